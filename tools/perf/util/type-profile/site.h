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

/*
 * From its event, map, symbol, sampled_ip and stepped_back, fills in a site's engine,
 * answer, outcome and blamed instruction.  Return: 0 or -ENOMEM.
 */
int type_site__look_up(struct type_site *site);

/* Gives @other the answer and the outcome for the second operand of @site.  Return: the same. */
int type_site__look_up_other(struct type_site *other, const struct type_site *site);

#endif /* __PERF_TYPE_PROFILE_SITE_H */
