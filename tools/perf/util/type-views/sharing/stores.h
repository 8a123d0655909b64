/* SPDX-License-Identifier: GPL-2.0 */
/* Adds the stores that a thread must have made, though no sample fell on them. */
#ifndef __PERF_TYPE_VIEWS_SHARING_STORES_H
#define __PERF_TYPE_VIEWS_SHARING_STORES_H

#include "util/type-views/common/accessors.h"

/* @list grows in @scratch; the stores get sites of their own, in @arena.  Return: 0 or -ENOMEM. */
int access_list__add_unsampled_stores(struct access_list *list, struct tf_arena *scratch,
				      struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_SHARING_STORES_H */
