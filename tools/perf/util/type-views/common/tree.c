// SPDX-License-Identifier: GPL-2.0
/*
 * Hands a type's sites to its members.  They go by their member paths and not by their
 * offsets, so that each arm of a union has its own.  Nodes are made only when they are
 * asked for: a type can have more members, all told, than there is memory.
 */
#include "view.h"

struct site_span site_span__of_type(const struct sampled_type *type, const struct sampled_dso *dso,
				    struct tf_arena *arena)
{
	struct site_span span = {};
	const struct type_site *site;

	sampled_type__for_each_site(type, site) {
		if (!dso || site->dso == dso)
			site_span__add(&span, site, arena);
	}
	return span;
}

struct type_count site_span__count(struct site_span span, const struct evsel *evsel)
{
	struct type_count count = {};
	const struct type_site *site;

	site_span__for_each(span, site) {
		if (!evsel || site->evsel == evsel)
			type_count__add(&count, &site->count);
	}
	return count;
}

bool site_span__is_unsure(struct site_span span)
{
	const struct type_site *site;
	s64 balance = 0;

	site_span__for_each(span, site)
		balance += site->answer.doubts ? site->count.nr_samples : -site->count.nr_samples;
	return balance > 0;
}

/*
 * The engine sorts a bit-field by its unit, which may start before earlier members.
 * This order also holds between two files' copies of a type.
 */
static int compare_members(const struct tf_member *a, const struct tf_member *b)
{
	return compare_values(member_first_bit(a), member_first_bit(b)) ?:
	       compare_values(b->offset, a->offset) ?: compare_values(a->index, b->index);
}

static int by_first_bit(const void *left, const void *right)
{
	const struct tf_member *const *a = left, *const *b = right;

	return compare_members(*a, *b);
}

static int compare_with_node(const void *member, const void *node)
{
	return compare_members(member, ((const struct member_node *)node)->member);
}

const struct tf_member **ordered_members(const struct tf_type *type, u32 *count,
					 struct tf_arena *arena)
{
	const struct tf_member *members = tf_type__members(type, count);
	const struct tf_member **ordered = tf_arena__array(arena, *count, sizeof(*ordered));

	if (!tf_type__is_aggregate(type))
		*count = 0;
	for (u32 i = 0; i < *count; i++)
		ordered[i] = &members[i];
	sort_array(ordered, *count, by_first_bit);
	return ordered;
}

static void member_node__set_type(struct member_node *node, const struct tf_type *type)
{
	node->aggregate = node->depth < TF_MAX_TYPE_DEPTH ? aggregate_in(type) : NULL;
	if (node->aggregate)
		tf_type__members(node->aggregate, &node->nr_children);
}

struct member_node *member_node__new(const struct tf_type *type, struct site_span sites,
				     site_path_t path_of, struct tf_arena *arena)
{
	struct member_node root = { .sites = sites, .path_of = path_of };

	member_node__set_type(&root, type);
	return tf_arena__dup(arena, &root, sizeof(root));
}

u32 member_node__expand(struct member_node *node, struct tf_arena *arena)
{
	const struct tf_member **members;
	const struct type_site *site;

	if (node->children || !node->nr_children)
		return node->nr_children;

	members = ordered_members(node->aggregate, &node->nr_children, arena);
	node->children = tf_arena__array(arena, node->nr_children, sizeof(*node->children));
	for (u32 i = 0; i < node->nr_children; i++) {
		node->children[i] = (struct member_node){
			.member = members[i],
			.parent = node,
			.path_of = node->path_of,
			.offset = node->offset + members[i]->offset,
			.depth = node->depth + 1,
		};
		member_node__set_type(&node->children[i], tf_member__type(members[i]));
	}
	site_span__for_each(node->sites, site) {
		const struct tf_path *path = node->path_of(site);
		struct member_node *child = path->depth <= node->depth ? NULL :
			bsearch(path->members[node->depth], node->children, node->nr_children,
				sizeof(*child), compare_with_node);

		if (child)
			site_span__add(&child->sites, site, arena);
	}
	return node->nr_children;
}

struct site_span member_node__own_sites(const struct member_node *node, struct tf_arena *arena)
{
	const struct type_site *site;
	struct site_span own = {};

	site_span__for_each(node->sites, site) {
		if (node->path_of(site)->depth <= node->depth)
			site_span__add(&own, site, arena);
	}
	return own;
}

const char *member_node__path(const struct member_node *node, struct tf_arena *arena)
{
	const char *path = NULL;

	for (; node->member; node = node->parent) {
		if (!member_is_named(node->member))
			continue;
		path = !path ? node->member->name :
		       view_text(arena, "%s%s.%s", node->member->name,
				 member_element(node->member) ? "[]" : "", path);
	}
	return path ?: "";
}
