// SPDX-License-Identifier: GPL-2.0
/* Walks types to see which objects lie within which. */
#include "nesting.h"

/* Members that start before an offset and may still hold it: bit-fields, bases, variants. */
#define MAX_OVERLAPPING 64

/* How many levels a container_of() may climb. */
#define MAX_EMBEDDING_DEPTH 5

static bool is_flexible(const struct tf_type *type, int *steps)
{
	const struct tf_member *members;
	u32 count;

	if (tf_type__is(type, TF_KIND_ARRAY))
		return type->count <= 1;
	if (!tf_type__is_aggregate(type))
		return false;

	members = tf_type__members(type, &count);
	while (count-- && --*steps > 0) {
		if (is_flexible(tf_member__type(&members[count]), steps))
			return true;
		if (type->kind != TF_KIND_UNION)
			break;
	}
	return false;
}

bool tf_type__is_flexible(const struct tf_type *type)
{
	int steps = MAX_OVERLAPPING;

	return is_flexible(type, &steps);
}

const struct tf_member *tf_type__members_at(const struct tf_type *type, u64 offset,
					    const struct tf_member **first)
{
	u32 low, end;
	const struct tf_member *members = tf_type__members(type, &end);

	*first = members;
	if (!end)
		return members;

	low = end = tf_count_below(members, end, sizeof(*members), offset + 1);
	if (type->kind == TF_KIND_UNION)
		return members + end;

	while (low && end - low < MAX_OVERLAPPING) {
		const struct tf_member *member = &members[--low];

		if (member->size && !member->bit_size && !(member->flags & TF_MEMBER_BASE) &&
		    !(type->flags & TF_TYPE_RUST) &&
		    (!low || (member[-1].offset < member->offset && !member[-1].bit_size)))
			break;
	}
	*first = members + low;
	return members + end;
}

bool tf_member__runs_on(const struct tf_member *member, const struct tf_type *owner, u64 offset)
{
	u32 count;
	const struct tf_member *members = tf_type__members(owner, &count);
	bool has_room = member == &members[count - 1];

	/* A union of a struct and bytes is there to give the struct's array some room. */
	if (owner->kind == TF_KIND_UNION)
		has_room = offset >= owner->size || !member->size ||
			   (count == 2 &&
			    tf_type__is_bytes(tf_member__type(&members[member == members])));
	return has_room && tf_type__is_flexible(tf_member__type(member));
}

u64 tf_fold(s64 offset, u64 size)
{
	if (offset >= 0)
		return (u64)offset < size ? (u64)offset : offset % size;
	return size - 1 - ~(u64)offset % size;
}

/* Calls @visit for an object and then for those within it, until one returns true. */
struct visitor {
	bool (*visit)(struct visitor *visitor, struct tf_value object);
	struct tf_value other;
	struct tf_value found;
	u64 smallest;
	int steps;
};

static bool visit_all(struct visitor *visitor, struct tf_value object, int depth)
{
	const struct tf_member *member, *end;
	const struct tf_type *type = object.type;

	if (!type || depth > TF_MAX_TYPE_DEPTH || ++visitor->steps > TF_MAX_MEMBER_STEPS)
		return false;
	if (visitor->visit(visitor, object))
		return true;

	if (type->kind == TF_KIND_ARRAY) {
		object.type = tf_type__target(type);
		if (!object.type || !object.type->size)
			return false;
		object.offset = tf_fold(object.offset, object.type->size);
		object.stride = tf_gcd(object.stride, object.type->size);
		return visit_all(visitor, object, depth + 1);
	}
	if (!tf_type__is_aggregate(type))
		return false;

	if (tf_object__steps_over(object) && !tf_type__is_flexible(type))
		object = tf_value__object(type, tf_fold(object.offset, type->size), 0);
	if (object.offset < 0)
		return false;
	for (end = tf_type__members_at(type, object.offset, &member); member < end; member++) {
		if ((member->size >= visitor->smallest || (u64)object.offset >= type->size ||
		     !member->size || member == end - 1) &&
		    tf_member__holds(member, type, object.offset) &&
		    visit_all(visitor,
			      tf_value__object(tf_member__type(member),
					       object.offset - member->offset, object.stride),
			      depth + 1))
			return true;
	}
	return false;
}

static bool is_other(struct visitor *visitor, struct tf_value object)
{
	return object.type == visitor->other.type && !object.offset;
}

bool tf_object__embeds(struct tf_value outer, struct tf_value inner)
{
	struct visitor visitor = {
		.visit = is_other, .other = inner, .smallest = inner.type->size,
	};

	if (tf_object__steps_over(inner))
		inner.offset = tf_fold(inner.offset, inner.type->size);
	outer.offset = (u64)outer.offset - (u64)inner.offset;
	if (outer.type == inner.type && tf_object__steps_over(outer))
		outer.offset = tf_fold(outer.offset, outer.type->size);
	if (outer.type->kind == TF_KIND_ARRAY && !tf_object__is_inside(outer))
		return false;
	return visit_all(&visitor, outer, 0);
}

bool tf_type__starts_like(const struct tf_type *outer, const struct tf_type *inner)
{
	const struct tf_member *own, *repeated;
	u32 count, nr_repeated;

	if (!tf_type__is(outer, TF_KIND_STRUCT) || !tf_type__is(inner, TF_KIND_STRUCT) ||
	    outer->size < inner->size)
		return false;

	own = tf_type__members(inner, &count);
	repeated = tf_type__members(outer, &nr_repeated);
	if (count < 2 || nr_repeated < count)
		return false;
	for (u32 i = 0; i < count; i++) {
		if (own[i].offset != repeated[i].offset || own[i].size != repeated[i].size ||
		    strcmp(own[i].name ?: "", repeated[i].name ?: ""))
			return false;
	}
	return true;
}

bool tf_object__extends(struct tf_value outer, struct tf_value inner)
{
	return tf_object__embeds(outer, inner) ||
	       (outer.offset == inner.offset && tf_type__starts_like(outer.type, inner.type));
}

static bool explains_stride(struct visitor *visitor, struct tf_value object)
{
	const struct tf_type *element;

	if (object.type->kind != TF_KIND_ARRAY)
		return false;
	element = tf_type__target(object.type);
	return element && element->size && !(visitor->other.stride % element->size) &&
	       (object.type->count <= 1 || visitor->other.stride < object.type->size);
}

bool tf_object__has_array(struct tf_value object)
{
	struct visitor visitor = { .visit = explains_stride, .other = object };

	return !object.stride || tf_object__steps_over(object) || visit_all(&visitor, object, 0);
}

static bool is_last_element(struct visitor *visitor, struct tf_value object)
{
	return explains_stride(visitor, object) && object.type->count > 2 &&
	       object.type->size - object.offset <= visitor->other.stride;
}

bool tf_object__ends_array(struct tf_value object)
{
	struct visitor visitor = { .visit = is_last_element, .other = object };

	return object.stride && visit_all(&visitor, object, 0);
}

static bool is_in_other(struct visitor *visitor, struct tf_value object)
{
	visitor->found = object;
	return tf_object__embeds(visitor->other, object);
}

struct tf_value tf_object__common(struct tf_value a, struct tf_value b)
{
	struct visitor visitor = { .visit = is_in_other, .other = b };

	/* Each step walks the other object, so it gets few of them. */
	visitor.steps = TF_MAX_MEMBER_STEPS - MAX_OVERLAPPING;
	return visit_all(&visitor, a, 0) ? visitor.found : tf_value__unknown();
}

static void find_embedded(const struct tf_type *outer, const struct tf_type *inner, u64 start,
			  int depth, struct tf_embedded *found, int *steps)
{
	if (outer == inner && found->count++ < ARRAY_SIZE(found->offsets))
		found->offsets[found->count - 1] = start;
	if (outer == inner || !depth || !tf_type__is_aggregate(outer))
		return;

	tf_type__for_each_member(outer, member) {
		if (member->size >= inner->size && --*steps > 0)
			find_embedded(tf_member__type(member), inner, start + member->offset,
				      depth - !!member->name, found, steps);
	}
}

void tf_type__find_embedded(const struct tf_type *outer, const struct tf_type *inner,
			    struct tf_embedded *found)
{
	int steps = TF_MAX_MEMBER_STEPS;

	found->count = 0;
	for (int depth = 1; !found->count && depth <= MAX_EMBEDDING_DEPTH; depth++)
		find_embedded(outer, inner, 0, depth, found, &steps);
	if (found->count > ARRAY_SIZE(found->offsets))
		found->count = 0;
}
