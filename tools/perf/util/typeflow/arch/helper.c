// SPDX-License-Identifier: GPL-2.0
/* Lifts a call to a helper that keeps the registers which the ABI would let it change. */
#include <strings.h>

#include "lifter.h"

static bool matches(const char *pattern, const char *symbol)
{
	while (*pattern && *pattern == *symbol) {
		pattern++;
		symbol++;
	}
	return *pattern == '*' || *pattern == *symbol;
}

void tf_insn__call_helper(struct tf_insn *insn, const char *symbol,
			  const struct tf_helper *helpers, size_t count)
{
	for (const struct tf_helper *helper = helpers; helper < helpers + count; helper++) {
		if (!matches(helper->name, symbol))
			continue;

		insn->flags |= TF_INSN_SERVES_CALLER;
		if (helper->number)
			tf_insn__number(insn, ffs(helper->number) - 1, TF_REG_NONE, TF_REG_NONE, 8);
		tf_insn__clobber(insn, helper->clobbers);
		return;
	}
}
