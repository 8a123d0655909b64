/* SPDX-License-Identifier: GPL-2.0 */
/* Asks the engine about a sampled instruction, and checks its answer against the sample. */
#ifndef __PERF_TYPE_PROFILE_SITE_H
#define __PERF_TYPE_PROFILE_SITE_H

#include <linux/types.h>
#include <stdbool.h>

struct map;
struct perf_env;
struct perf_sample;
struct thread;
struct type_site;
struct typeflow;

/* Whether the engine knows the architecture of the recorded machine. */
bool perf_env__has_typeflow(struct perf_env *env);

/* Whether annotate-data.c answers for this code, and not the engine: powerpc and i386. */
bool map__has_type_tracker(struct map *map, struct thread *thread);

/**
 * type_site__look_up - fill in a site's answer, outcome and blamed instruction
 * @site: with its map, symbol, sampled_ip and stepped_back
 * @flow: set to the engine that answered, or NULL
 *
 * Return: 0 or -ENOMEM.
 */
int type_site__look_up(struct type_site *site, struct typeflow **flow);

/* Whether the data address of @sample shows that the type of @site is not what it accessed. */
bool type_site__is_contradicted(const struct type_site *site, const struct perf_sample *sample);

#endif /* __PERF_TYPE_PROFILE_SITE_H */
