/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps in the build-id cache what data types need of a kernel and its modules. */
#ifndef __PERF_TYPE_PROFILE_KERNEL_CACHE_H
#define __PERF_TYPE_PROFILE_KERNEL_CACHE_H

#include <linux/types.h>
#include <stdbool.h>

struct dso;
struct machine;
struct map;

/* perf record --keep-kernel */
extern bool build_id_cache__keeps_kernel;

#ifdef HAVE_LIBDW_SUPPORT

/* With that option, keeps the files of @dso: a kernel, or a module that has only a name. */
void kernel_cache__add(struct dso *dso, struct machine *machine);

/* A sample at @ip in kcore's @map hits the module that is there, if that can be cached. */
void kernel_cache__mark_module(struct map *map, u64 ip);

#else

#define kernel_cache__add(dso, machine) ((void)(dso), (void)(machine))
#define kernel_cache__mark_module(map, ip) ((void)(map), (void)(ip))

#endif

#endif /* __PERF_TYPE_PROFILE_KERNEL_CACHE_H */
