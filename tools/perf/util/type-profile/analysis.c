// SPDX-License-Identifier: GPL-2.0
/* Which analyses are on, and where each has its data. */
#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "analysis.h"

static DECLARE_BITMAP(wanted, TYPE_MAX_ANALYSES);

unsigned int type_analysis__index(const struct type_analysis *analysis)
{
	unsigned int index = 0;

	while (type_analyses[index] != analysis)
		index++;
	return index;
}

void type_analysis__want(const struct type_analysis *analysis)
{
	__set_bit(type_analysis__index(analysis), wanted);
	for (size_t i = 0; i < ARRAY_SIZE(analysis->needs) && analysis->needs[i]; i++)
		type_analysis__want(analysis->needs[i]);
}

bool type_analysis__is_on(const struct type_analysis *analysis)
{
	return analysis->always || test_bit(type_analysis__index(analysis), wanted);
}

size_t type_analysis__offset(const struct type_analysis *analysis, enum type_scope scope)
{
	size_t offset = 0;

	for (const struct type_analysis *const *row = type_analyses; *row != analysis; row++)
		offset += round_up((*row)->data_size[scope], sizeof(u64));
	return offset;
}
