// SPDX-License-Identifier: GPL-2.0
/* Answers questions about a type: from what is known of it, or else by asking its reader. */
#include "store.h"

static const struct tf_type_ops *ops_of(const struct tf_type *type)
{
	static const struct tf_type_ops none;

	return type ? type->node->types->ops : &none;
}

/* The dimensions of an array of arrays are written outermost first. */
static const char *name_array(struct tf_type_node *node)
{
	char dimensions[TF_MAX_DECLARATORS * sizeof("[18446744073709551615]")];
	const struct tf_type *type = &node->type;
	size_t length = 0;

	for (; type && type->kind == TF_KIND_ARRAY; type = tf_type__target(type))
		length += scnprintf(dimensions + length, sizeof(dimensions) - length,
				    type->count ? "[%" PRIu64 "]" : "[]", (uint64_t)type->count);
	return tf_types__concat(node->types, tf_type__name(type), dimensions);
}

const char *tf_type__name(const struct tf_type *type)
{
	struct tf_type_node *node = type ? type->node : NULL;

	if (!type)
		return "void";
	if (node->name)
		return node->name;

	if (type->kind == TF_KIND_POINTER)
		node->name = tf_types__concat(node->types, tf_type__name(type->target),
					      type->flags & TF_TYPE_REFERENCE ? "&" : "*");
	else if (type->kind == TF_KIND_ARRAY)
		node->name = name_array(node);
	else
		node->name = type->kind == TF_KIND_FUNCTION ? "function" : ops_of(type)->name(type);
	return node->name;
}

const struct tf_type *tf_type__target(const struct tf_type *type)
{
	if (!type)
		return NULL;
	return type->kind == TF_KIND_FUNCTION ? ops_of(type)->result(type) : type->target;
}

static int compare_places(const void *left, const void *right)
{
	const struct tf_member *a = left, *b = right;

	return compare_values(a->offset, b->offset) ?: compare_values(a->index, b->index);
}

static void load_members(struct tf_type_node *node)
{
	struct tf_types *types = node->types;
	struct tf_member_type *caches;
	struct tf_member *members;
	bool sorted = true;
	u32 count;

	members = types->ops->members(&node->type, &count);
	caches = tf_arena__array(types->arena, count, sizeof(*caches));
	for (u32 i = 0; i < count; i++) {
		members[i].owner = &node->type;
		members[i].cache = &caches[i];
		sorted &= !i || members[i - 1].offset <= members[i].offset;
	}
	if (!sorted)
		qsort(members, count, sizeof(*members), compare_places);
	node->members = members;
	node->nr_members = count;
}

const struct tf_member *tf_type__members(const struct tf_type *type, u32 *count)
{
	*count = 0;
	if (!type || !(tf_type__is_aggregate(type) || type->kind == TF_KIND_FUNCTION))
		return NULL;
	if (!type->node->members)
		load_members(type->node);
	*count = type->node->nr_members;
	return type->node->members;
}

u32 tf_type__nr_members(const struct tf_type *type)
{
	return tf_type__members(type, &(u32){ 0 }) ? type->node->nr_members : 0;
}

const struct tf_type *tf_member__type(const struct tf_member *member)
{
	const struct tf_types *types = member->owner->node->types;
	struct tf_member_type *cache = member->cache;

	if (cache->generation < types->generation) {
		cache->generation = types->generation;
		cache->type = types->ops->member_type(member);
	}
	return cache->type;
}

u64 tf_member__alignment(const struct tf_member *member)
{
	const struct tf_type_ops *ops = ops_of(member->owner);
	u64 declared = ops->member_alignment ? ops->member_alignment(member) : 0;

	return declared ?: tf_type__alignment(tf_member__type(member));
}

/* Debug info does not say "packed", but a size or an offset that is out of line does. */
static u64 align_aggregate(const struct tf_type *type)
{
	u64 alignment = 1, limit = type->size & -type->size;

	tf_type__for_each_member(type, member) {
		u64 wanted = tf_member__alignment(member), offset = member->offset;

		alignment = max(alignment, wanted);
		if (offset % wanted && (!limit || (offset & -offset) < limit))
			limit = offset & -offset;
	}
	return limit ? min(alignment, limit) : alignment;
}

u64 tf_type__alignment(const struct tf_type *type)
{
	struct tf_type_node *node = type ? type->node : NULL;

	if (!type)
		return 1;
	if (node->alignment)
		return node->alignment;

	if (tf_type__is_aggregate(type))
		node->alignment = align_aggregate(type);
	else if (type->kind == TF_KIND_ARRAY)
		node->alignment = tf_type__alignment(type->target);
	else
		node->alignment = (type->size & -type->size) ?: 1;
	return node->alignment;
}

void tf_member__spelling(const struct tf_member *member, const char **before, const char **after)
{
	*before = tf_type__name(tf_member__type(member));
	*after = "";
	if (ops_of(member->owner)->spelling)
		ops_of(member->owner)->spelling(member, before, after);
}

struct tf_source_place tf_type__source(const struct tf_type *type, const struct tf_member *member)
{
	struct tf_source_place place = { .path = "", .access = "public" };

	if (ops_of(type)->source)
		ops_of(type)->source(type, member, &place);
	return place;
}

bool tf_member__defines_type(const struct tf_type *owner, const struct tf_member *member)
{
	return ops_of(owner)->defines_type && ops_of(owner)->defines_type(owner, member);
}

bool tf_type__has_alias(const struct tf_type *type, const char *name)
{
	return ops_of(type)->has_alias && ops_of(type)->has_alias(type, name);
}

const struct tf_type *tf_type__parameter(const struct tf_type *type)
{
	return ops_of(type)->parameter ? ops_of(type)->parameter(type) : NULL;
}

const struct tf_type *tf_type__vtable(const struct tf_type *type)
{
	return ops_of(type)->vtable ? ops_of(type)->vtable(type) : NULL;
}

const struct tf_type *tf_type__virtual_base(const struct tf_type *type, s64 offset)
{
	return ops_of(type)->virtual_base ? ops_of(type)->virtual_base(type, offset) : NULL;
}

bool tf_type__passed_by_address(const struct tf_type *type)
{
	return ops_of(type)->passed_by_address && ops_of(type)->passed_by_address(type);
}
