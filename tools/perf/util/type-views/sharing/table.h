/* SPDX-License-Identifier: GPL-2.0 */
/* The table of a type's writers and readers. */
#ifndef __PERF_TYPE_VIEWS_SHARING_TABLE_H
#define __PERF_TYPE_VIEWS_SHARING_TABLE_H

#include <stdio.h>

struct sampled_type;
struct tf_arena;

void sampled_type__fprintf_users(const struct sampled_type *type, FILE *out, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_SHARING_TABLE_H */
