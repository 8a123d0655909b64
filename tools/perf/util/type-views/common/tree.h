/* SPDX-License-Identifier: GPL-2.0 */
/* A type as a tree of members, each with the sites that lie in it. */
#ifndef __PERF_TYPE_VIEWS_COMMON_TREE_H
#define __PERF_TYPE_VIEWS_COMMON_TREE_H

#include "util/type-profile/profile.h"

/* Some sites, in no order. */
struct site_span {
	const struct type_site **sites;
	size_t nr_sites;
};

/* The members that lead to a site. */
typedef const struct tf_path *(*site_path_t)(const struct type_site *site);

/* The type itself, or a member at some depth. */
struct member_node {
	const struct tf_member *member;	/* NULL at the root */
	/* The struct or union that it is, or is an array of; or NULL. */
	const struct tf_type *aggregate;
	struct member_node *parent;	/* NULL at the root */
	/* In the order of their first bits; NULL until member_node__expand(). */
	struct member_node *children;
	struct site_span sites;		/* all that lie within it */
	site_path_t path_of;		/* what put them there */
	u64 offset;			/* from the root, in element 0 of every array */
	u32 nr_children;		/* also before they are made */
	u16 depth;			/* 0 at the root */
	bool unfolded;			/* for a view's use */
};

#define site_span__for_each(span, site) \
	for (size_t __at = 0; __at < (span).nr_sites && ((site) = (span).sites[__at]); __at++)

#define site_span__add(span, site, arena) \
	tf_arena__push(arena, (span)->sites, (span)->nr_sites, site)

/* The sites of @type in @dso, or in all if that is NULL. */
struct site_span site_span__of_type(const struct sampled_type *type, const struct sampled_dso *dso,
				    struct tf_arena *arena);

/* The samples of one event, or of all if that is NULL. */
struct type_count site_span__count(struct site_span span, const struct evsel *evsel);

/* Whether most of its samples have doubts. */
bool site_span__is_unsure(struct site_span span);

/* The usual site_path_t: the member that is accessed. */
static inline const struct tf_path *type_site__path(const struct type_site *site)
{
	return site->answer.path;
}

/* Return: the root. */
struct member_node *member_node__new(const struct tf_type *type, struct site_span sites,
				     site_path_t path_of, struct tf_arena *arena);

/* Makes the children, if they are not there.  Return: how many. */
u32 member_node__expand(struct member_node *node, struct tf_arena *arena);

/* Those of its sites that lie in none of its members. */
struct site_span member_node__own_sites(const struct member_node *node, struct tf_arena *arena);

/* As "cfs.load.weight" or "pool[].alive"; "" if neither it nor what is around it has a name. */
const char *member_node__path(const struct member_node *node, struct tf_arena *arena);

/* An aggregate's members in the order of the tree. */
const struct tf_member **ordered_members(const struct tf_type *type, u32 *count,
					 struct tf_arena *arena);

/* Base classes and anonymous members are left out of a path, as they are in the source. */
static inline bool member_is_named(const struct tf_member *member)
{
	return member->name && !(member->flags & TF_MEMBER_BASE);
}

static inline u64 member_first_bit(const struct tf_member *member)
{
	return member->offset * 8 + member->bit_offset;
}

struct evlist;

/* The first of the events that measure what @evsel does.  It stands for them all. */
struct evsel *evsel__measure(struct evsel *evsel);

/* The samples of all the events of a measure, and their names with " + " between them. */
struct type_count measure__total(struct evsel *evsel);
const char *measure__name(struct evsel *evsel, struct tf_arena *arena);

/* The part of that total that @period is, in percent. */
double evsel__percent(struct evsel *evsel, u64 period);

bool evsel__measures_time(struct evsel *evsel);

/* The measure that "the profile" means: time if it was sampled, else the most sampled. */
struct evsel *evlist__main_measure(struct evlist *evlist);

bool type_site__is_main(const struct type_site *site);

/* The part of the profile that some @period of @site is; 0 if it measures something else. */
double type_site__percent(const struct type_site *site, u64 period);

bool evlist__has_arm_spe(struct evlist *evlist);

/* Whether its samples are made of the same hardware records as the main measure's. */
bool evsel__is_redundant(struct evsel *evsel);

static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

#endif /* __PERF_TYPE_VIEWS_COMMON_TREE_H */
