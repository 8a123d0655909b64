/* SPDX-License-Identifier: GPL-2.0 */
/* The sampled types: one for each identity, however many DSOs define it. */
#ifndef __PERF_TYPE_PROFILE_TYPES_H
#define __PERF_TYPE_PROFILE_TYPES_H

struct sampled_type;
struct tf_answer;
struct tf_type;
struct type_site;

/* Adds a typed @site to its type, which may be a new one.  Return: 0 or -ENOMEM. */
int sampled_types__add_site(struct type_site *site);

/**
 * sampled_types__import - put any engine's answer in the terms of the profile
 * @answer: if its type has samples, its type and its path become those that the
 *	sites have, and can be compared with theirs by address
 * @type: set to that type, or to NULL
 *
 * Return: 0 or -ENOMEM.
 */
int sampled_types__import(struct tf_answer *answer, struct sampled_type **type);

/* Counts a site for the member that leads to it, if its type has samples. */
int sampled_types__count_behind(struct type_site *site, void *unused);

/* Drops what has no samples, counts the parts, and sorts all by falling period. */
void sampled_types__finish(void);
void sampled_types__exit(void);

/* Unlinks the sites without samples from @list. */
void type_sites__drop_empty(struct type_site **list);

/* The struct or union that @type is, or is an array of; else NULL. */
const struct tf_type *aggregate_in(const struct tf_type *type);

#endif /* __PERF_TYPE_PROFILE_TYPES_H */
