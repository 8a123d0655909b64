/* SPDX-License-Identifier: GPL-2.0 */
/* Asks the engine about a sampled instruction. */
#ifndef __PERF_TYPE_PROFILE_SITE_H
#define __PERF_TYPE_PROFILE_SITE_H

#include <linux/types.h>
#include <stdbool.h>

struct map;
struct perf_env;
struct thread;
struct type_site;

/* Whether the engine knows the architecture of the recorded machine. */
bool perf_env__has_typeflow(struct perf_env *env);

/* Whether annotate-data.c answers for this code, and not the engine: powerpc and i386. */
bool map__has_type_tracker(struct map *map, struct thread *thread);

/* The site with the event, DSO, sampled_ip, skid and variant of @key; or NULL. */
struct type_site *type_site__find(const struct type_site *key);

/* As type_site__new(), for a site that is to be found in that way. */
struct type_site *type_site__add(struct type_site *key);

#endif /* __PERF_TYPE_PROFILE_SITE_H */
