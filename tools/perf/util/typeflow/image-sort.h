/* SPDX-License-Identifier: GPL-2.0 */
/* For arrays whose elements start with a u64 address. */
#ifndef __PERF_TYPEFLOW_IMAGE_SORT_H
#define __PERF_TYPEFLOW_IMAGE_SORT_H

#include <linux/types.h>
#include <stddef.h>

void tf_sort_by_address(void *array, size_t count, size_t size);

/* How many elements of a sorted @array come before @address. */
size_t tf_count_below(const void *array, size_t count, size_t size, u64 address);

#endif /* __PERF_TYPEFLOW_IMAGE_SORT_H */
