/* SPDX-License-Identifier: GPL-2.0 */
/* The sampled types: one for each identity, however many DSOs define it. */
#ifndef __PERF_TYPE_PROFILE_TYPES_H
#define __PERF_TYPE_PROFILE_TYPES_H

struct sampled_type;
struct tf_answer;
struct tf_member;
struct tf_type;
struct type_profile;
struct type_site;

/* Adds a typed @site to its type, which may be a new one.  Return: 0 or -ENOMEM. */
int sampled_types__add_site(struct type_profile *profile, struct type_site *site);

/* The one that stands for any engine's @type; NULL if that has no sites, or is NULL. */
struct sampled_type *type_profile__find_type(struct type_profile *profile, const struct tf_type *type);

/**
 * type_profile__import - put any engine's answer in the terms of a profile
 * @profile: that profile
 * @answer: if its type has samples, its type and its path become those that the
 *	sites have, and can be compared with theirs by address
 * @type: set to that type, or to NULL
 *
 * Return: 0 or -ENOMEM.
 */
int type_profile__import(struct type_profile *profile, struct tf_answer *answer,
			 struct sampled_type **type);

/* Drops what has no samples, counts the parts, and sorts all by falling period. */
void sampled_types__finish(struct type_profile *profile);

/* Unlinks the sites without samples from @list. */
void type_sites__drop_empty(struct type_site **list);

/* The struct or union that @type is, or is an array of; else NULL. */
const struct tf_type *aggregate_in(const struct tf_type *type);
/* The one that @member is an array of, or NULL. */
const struct tf_type *member_element(const struct tf_member *member);

#endif /* __PERF_TYPE_PROFILE_TYPES_H */
