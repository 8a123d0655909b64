/* SPDX-License-Identifier: GPL-2.0 */
/* Sorting; and for arrays whose elements start with a u64 address, searching. */
#ifndef __PERF_TYPEFLOW_BASE_SORT_H
#define __PERF_TYPEFLOW_BASE_SORT_H

#include <linux/types.h>
#include <stdlib.h>

/* For qsort(); chain them with ?: to compare by several keys. */
#define compare_values(a, b) (((a) > (b)) - ((a) < (b)))

/* qsort(), for an array that may be empty and NULL. */
static inline void sort_elements(void *array, size_t count, size_t size,
				 int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}

#define sort_array(array, count, compare) sort_elements(array, count, sizeof(*(array)), compare)

static inline u64 tf_address_of(const void *array, size_t index, size_t size)
{
	return *(const u64 *)(array + index * size);
}

static inline int tf_compare_addresses(const void *a, const void *b)
{
	return compare_values(*(const u64 *)a, *(const u64 *)b);
}

static inline void tf_sort_by_address(void *array, size_t count, size_t size)
{
	sort_elements(array, count, size, tf_compare_addresses);
}

/* How many elements of a sorted @array come before @address. */
static inline size_t tf_count_below(const void *array, size_t count, size_t size, u64 address)
{
	size_t low = 0;

	/* A select and not a branch, which would be mispredicted every other time. */
	while (count > 1) {
		size_t half = count / 2;

		low = tf_address_of(array, low + half, size) < address ? low + half : low;
		count -= half;
	}
	return low + (count && tf_address_of(array, low, size) < address);
}

/* The first element of a sorted @array that has this @address, or NULL. */
#define tf_find_address(array, count, address) ({					\
	size_t __below = tf_count_below(array, count, sizeof(*(array)), address);	\
											\
	__below < (count) && tf_address_of(array, __below, sizeof(*(array))) == (address) ?	\
		&(array)[__below] : NULL;						\
})

#endif /* __PERF_TYPEFLOW_BASE_SORT_H */
