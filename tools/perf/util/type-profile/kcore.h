/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the modules apart in a kernel that perf reads through kcore. */
#ifndef __PERF_TYPE_PROFILE_KCORE_H
#define __PERF_TYPE_PROFILE_KCORE_H

#include <linux/types.h>

struct map;
struct maps;

/* Call this before kcore's maps replace those of @kmaps.  Return: 0 or -ENOMEM. */
int kcore_modules__save(struct maps *kmaps);
void kcore_modules__exit(void);

/*
 * The module's own map, if @ip is in a module that kcore's @map has replaced; or
 * NULL.  Its symbols must not be loaded: that would add maps amid kcore's.
 */
struct map *kcore_modules__find(struct map *map, u64 ip);

#endif /* __PERF_TYPE_PROFILE_KCORE_H */
