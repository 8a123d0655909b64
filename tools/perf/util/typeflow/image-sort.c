// SPDX-License-Identifier: GPL-2.0
/*
 * Sorts and searches arrays whose elements start with an address.  A kernel has
 * some 150,000 symbols, for which qsort() alone would take a tenth of a report.
 */
#include <stdlib.h>
#include <string.h>

#include "image-sort.h"

#define DIGIT_BITS	11
#define DIGIT_MASK	((1 << DIGIT_BITS) - 1)
#define FEW		1024

struct key {
	u64 address;
	size_t index;
};

static u64 address_of(const void *array, size_t index, size_t size)
{
	return *(const u64 *)(array + index * size);
}

static int compare_addresses(const void *a, const void *b)
{
	u64 left = *(const u64 *)a, right = *(const u64 *)b;

	return (left > right) - (left < right);
}

static void sort_by_digit(const struct key *from, struct key *to, size_t count, int shift)
{
	size_t starts[DIGIT_MASK + 2] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(from[i].address >> shift & DIGIT_MASK) + 1]++;
	for (int digit = 0; digit < DIGIT_MASK; digit++)
		starts[digit + 1] += starts[digit];
	for (size_t i = 0; i < count; i++)
		to[starts[from[i].address >> shift & DIGIT_MASK]++] = from[i];
}

/* Moves each element to where its key has gone, one cycle of the permutation at a time. */
static void permute(void *array, size_t count, size_t size, struct key *keys, void *spare)
{
	for (size_t first = 0; first < count; first++) {
		size_t to = first;

		memcpy(spare, array + first * size, size);
		while (keys[to].index != first) {
			size_t from = keys[to].index;

			memcpy(array + to * size, array + from * size, size);
			keys[to].index = to;
			to = from;
		}
		keys[to].index = to;
		memcpy(array + to * size, spare, size);
	}
}

static void radix_sort(void *array, size_t count, size_t size, struct key *keys)
{
	struct key *spare = keys + count;
	u64 varying = 0;

	for (size_t i = 0; i < count; i++) {
		keys[i] = (struct key){ address_of(array, i, size), i };
		varying |= keys[i].address ^ keys[0].address;
	}
	for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
		struct key *sorted = spare;

		if (!(varying >> shift & DIGIT_MASK))
			continue;

		sort_by_digit(keys, sorted, count, shift);
		spare = keys;
		keys = sorted;
	}
	permute(array, count, size, keys, spare);
}

void tf_sort_by_address(void *array, size_t count, size_t size)
{
	size_t in_order = 1;
	struct key *keys;

	while (in_order < count &&
	       address_of(array, in_order - 1, size) <= address_of(array, in_order, size))
		in_order++;
	if (in_order >= count)
		return;

	keys = count > FEW ? malloc(2 * count * sizeof(*keys)) : NULL;
	if (keys)
		radix_sort(array, count, size, keys);
	else
		qsort(array, count, size, compare_addresses);
	free(keys);
}

size_t tf_count_below(const void *array, size_t count, size_t size, u64 address)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (address_of(array, middle, size) < address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}
