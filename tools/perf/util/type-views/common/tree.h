/* SPDX-License-Identifier: GPL-2.0 */
/* A type as a tree of members, each with the sites that lie in it. */
#ifndef __PERF_TYPE_VIEWS_COMMON_TREE_H
#define __PERF_TYPE_VIEWS_COMMON_TREE_H

#include "util/typeflow/base/sort.h"
#include "events.h"

/* Some sites, in no order. */
struct site_span {
	const struct type_site **sites;
	size_t nr_sites;
};

/* The members that lead to a site. */
typedef const struct tf_path *(*site_path_t)(const struct type_site *site);

/**
 * struct member_node - the type itself, or a member at some depth
 * @member: NULL at the root
 * @aggregate: the struct or union that it is, or is an array of; or NULL
 * @parent: NULL at the root
 * @children: in the order of their first bits; NULL until member_node__expand()
 * @sites: all that lie within it
 * @path_of: what put them there
 * @offset: from the root, in element 0 of every array
 * @nr_children: also before they are made
 * @depth: 0 at the root
 * @unfolded: for a view's use
 */
struct member_node {
	const struct tf_member *member;
	const struct tf_type *aggregate;
	struct member_node *parent;
	struct member_node *children;
	struct site_span sites;
	site_path_t path_of;
	u64 offset;
	u32 nr_children;
	u16 depth;
	bool unfolded;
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

#endif /* __PERF_TYPE_VIEWS_COMMON_TREE_H */
