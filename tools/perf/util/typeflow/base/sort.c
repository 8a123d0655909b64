// SPDX-License-Identifier: GPL-2.0
/*
 * A radix sort for arrays whose elements start with an address.  A kernel has
 * some 150,000 symbols, for which qsort() alone would take a tenth of a report.
 */
#include <stdlib.h>
#include <string.h>

#include "sort.h"

#define DIGIT_BITS	11
#define DIGIT_MASK	((1 << DIGIT_BITS) - 1)
#define FEW		1024

static int compare_addresses(const void *a, const void *b)
{
	u64 left = *(const u64 *)a, right = *(const u64 *)b;

	return (left > right) - (left < right);
}

static void sort_by_digit(const void *from, void *to, size_t count, size_t size, int shift)
{
	size_t starts[DIGIT_MASK + 2] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(tf_address_of(from, i, size) >> shift & DIGIT_MASK) + 1]++;
	for (int digit = 0; digit < DIGIT_MASK; digit++)
		starts[digit + 1] += starts[digit];
	for (size_t i = 0; i < count; i++) {
		size_t place = starts[tf_address_of(from, i, size) >> shift & DIGIT_MASK]++;

		memcpy(to + place * size, from + i * size, size);
	}
}

static void radix_sort(void *array, void *spare, size_t count, size_t size)
{
	void *from = array, *to = spare;
	u64 varying = 0;

	for (size_t i = 0; i < count; i++)
		varying |= tf_address_of(array, i, size) ^ tf_address_of(array, 0, size);

	for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
		if (!(varying >> shift & DIGIT_MASK))
			continue;

		sort_by_digit(from, to, count, size, shift);
		from = to;
		to = from == array ? spare : array;
	}
	if (from != array)
		memcpy(array, from, count * size);
}

void tf_sort_by_address(void *array, size_t count, size_t size)
{
	size_t in_order = 1;
	void *spare;

	while (in_order < count &&
	       tf_address_of(array, in_order - 1, size) <= tf_address_of(array, in_order, size))
		in_order++;
	if (in_order >= count)
		return;

	spare = count > FEW ? malloc(count * size) : NULL;
	if (spare)
		radix_sort(array, spare, count, size);
	else
		qsort(array, count, size, compare_addresses);
	free(spare);
}
