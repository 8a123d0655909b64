// SPDX-License-Identifier: GPL-2.0
/*
 * Each DSO has its own engine, and so its own copy of a struct that a program
 * shares with its libraries.  The copy that is sampled first stands for all with
 * its identity, and answers about the others are translated to its members.
 */
#include <linux/list_sort.h>

#include "analysis.h"

const struct tf_type *aggregate_in(const struct tf_type *type)
{
	for (int i = 0; i < TF_MAX_TYPE_DEPTH && type && type->kind == TF_KIND_ARRAY; i++)
		type = tf_type__target(type);
	return tf_type__is_aggregate(type) ? type : NULL;
}

const struct tf_type *member_element(const struct tf_member *member)
{
	const struct tf_type *type = tf_member__type(member);

	return tf_type__is_aggregate(type) ? NULL : aggregate_in(type);
}

static void sampled_type__import(const struct sampled_type *type, struct tf_answer *answer)
{
	const struct tf_member *members[TF_MAX_TYPE_DEPTH];
	u32 depth = tf_path__members_in(answer->path, answer->type, type->type, members);
	u64 key = tf_hash__string(answer->path->text);
	struct tf_path *path;

	for (u32 i = 0; i < depth; i++)
		key = tf_hash__mix(key, (uintptr_t)members[i]);

	path = type_profile__keep(type->profile, sizeof(*path) + depth * sizeof(*members), NULL,
				  key);
	path->text = answer->path->text;
	path->depth = depth;
	memcpy(path->members, members, depth * sizeof(*members));
	answer->type = type->type;
	answer->path = path;
}

/* Makes @answer one about the element of the array that is the last of its first @depth members. */
static void enter_element(struct tf_answer *answer, u32 depth, struct tf_arena *arena)
{
	const struct tf_path *outer = answer->path;
	size_t bytes = (outer->depth - depth) * sizeof(*outer->members);
	struct tf_path *path = tf_arena__alloc(arena, sizeof(*path) + bytes);

	path->text = outer->text;
	path->depth = outer->depth - depth;
	memcpy(path->members, outer->members + depth, bytes);
	for (u32 i = 0; i < depth; i++) {
		answer->offset -= outer->members[i]->offset;
		if (outer->members[i]->name && !(outer->members[i]->flags & TF_MEMBER_BASE))
			path->text = strchr(path->text, '.') ? strchr(path->text, '.') + 1 : "";
	}
	answer->type = member_element(outer->members[depth - 1]);
	answer->path = path;
	answer->distance = TF_UNKNOWN_DISTANCE;
}

/* An array's elements count as their holder, unless the user has named their type and not it. */
static void prefer_named_element(struct tf_answer *answer, struct tf_arena *arena)
{
	if (!type_conf.is_named || !answer->type || type_conf.is_named(answer->type))
		return;

	for (u32 i = 0; i < answer->path->depth; i++) {
		const struct tf_type *element = member_element(answer->path->members[i]);

		if (element && type_conf.is_named(element)) {
			enter_element(answer, i + 1, arena);
			return;
		}
	}
}

struct sampled_type *type_profile__find_type(struct type_profile *profile,
					     const struct tf_type *type)
{
	return type ? tf_table__pointer(&profile->types_by_identity, tf_type__identity(type)) :
		      NULL;
}

struct sampled_type *type_profile__import(struct type_profile *profile, struct tf_answer *answer)
{
	struct sampled_type *type;

	prefer_named_element(answer, &profile->arena);
	type = type_profile__find_type(profile, answer->type);
	if (type)
		sampled_type__import(type, answer);
	return type;
}

static struct sampled_type *findnew_type(struct type_profile *profile, const struct tf_type *layout)
{
	u64 identity = tf_type__identity(layout);
	struct sampled_type *type = tf_table__pointer(&profile->types_by_identity, identity);

	if (type)
		return type;

	type = tf_arena__alloc(&profile->arena, sizeof(*type));
	type_data__new(type, &profile->arena);
	tf_table__set(&profile->types_by_identity, identity, (uintptr_t)type);
	INIT_LIST_HEAD(&type->node);
	type->profile = profile;
	type->type = layout;
	type->name = type->title = tf_type__name(layout);
	type->identity = identity;
	return type;
}

struct type_part *sampled_type__part(const struct sampled_type *type, const struct sampled_dso *dso)
{
	for (size_t i = 0; i < type->nr_parts; i++) {
		if (type->parts[i].dso == dso)
			return &type->parts[i];
	}
	return NULL;
}

void sampled_types__add_site(struct type_profile *profile, struct type_site *site)
{
	struct sampled_type *type;

	prefer_named_element(&site->answer, &profile->arena);
	type = findnew_type(profile, site->answer.type);
	if (!sampled_type__part(type, site->dso))
		tf_arena__push(&profile->arena, type->parts, type->nr_parts,
			       (struct type_part){ .dso = site->dso, .type = site->answer.type });
	if (list_empty(&type->node))
		list_add_tail(&type->node, &profile->types);

	site->type = type;
	site->name = type->name;
	site->next = type->sites;
	type->sites = site;
	sampled_type__import(type, &site->answer);
}

/* A site has no samples if they were hidden, or all went to another variant. */
static void type_sites__drop_empty(struct type_site **list)
{
	while (*list) {
		if ((*list)->count.nr_samples)
			list = &(*list)->next;
		else
			*list = (*list)->next;
	}
}

static int compare_parts(const void *left, const void *right)
{
	const struct type_part *a = left, *b = right;

	return !a->count.nr_samples - !b->count.nr_samples ?:
	       type_count__compare(&a->count, &b->count);
}

static void count_parts(struct sampled_type *type)
{
	struct type_site *site;

	for (size_t i = 0; i < type->nr_parts; i++)
		type->parts[i].count = (struct type_count){};
	sampled_type__for_each_site(type, site)
		type_count__add(&sampled_type__part(type, site->dso)->count, &site->count);

	qsort(type->parts, type->nr_parts, sizeof(*type->parts), compare_parts);
	while (type->nr_parts && !type->parts[type->nr_parts - 1].count.nr_samples)
		type->nr_parts--;
}

static int compare_types(void *context __maybe_unused, const struct list_head *left,
			 const struct list_head *right)
{
	const struct sampled_type *a = list_entry(left, struct sampled_type, node);
	const struct sampled_type *b = list_entry(right, struct sampled_type, node);

	return type_count__compare(&a->count, &b->count) ?: strcmp(a->name, b->name);
}

void sampled_types__finish(struct type_profile *profile)
{
	struct sampled_type *type, *next;

	list_for_each_entry_safe(type, next, &profile->types, node) {
		type_sites__drop_empty(&type->sites);
		count_parts(type);
		if (!type->sites)
			list_del_init(&type->node);
	}
	list_sort(NULL, &profile->types, compare_types);
	sampled_types__find_titles(profile);
}
