// SPDX-License-Identifier: GPL-2.0
/* Takes a type apart into the scalars that calling conventions go by. */
#include "typeflow/types/nesting.h"
#include "abi.h"

struct walk {
	struct tf_scalars found;
	u32 steps;
	bool uncertain;		/* compilers disagree, or a part is not known */
};

/* A vector is an array that is aligned more strictly than its elements. */
static bool is_vector(const struct tf_type *type)
{
	return type->kind == TF_KIND_ARRAY &&
	       tf_type__alignment(type) > tf_type__alignment(type->target);
}

/* A complex number is two floats, each of the size that it is aligned to. */
static void add_float(struct walk *walk, const struct tf_type *type, u64 offset)
{
	struct tf_scalars *found = &walk->found;
	u64 unit = tf_type__alignment(type);
	bool vector = is_vector(type);

	found->mixed |= found->vector && (found->unit != unit || found->has_vectors != vector);
	found->has_vectors |= vector;
	/* Debug info tells it from a 128-bit IEEE float by nothing but its name. */
	found->has_x87 |= !vector && unit == 16 && !strstr(tf_type__name(type), "128");
	walk->uncertain |= vector && unit < TF_WORD;
	found->unit = unit;
	found->vector |= tf_byte_mask(offset, type->size);
	found->starts |= tf_byte_mask(offset, 1) | tf_byte_mask(offset + type->size - unit, 1);
}

static void add_scalars(struct walk *walk, const struct tf_type *type, u64 offset);

static void add_members(struct walk *walk, const struct tf_type *type, u64 offset)
{
	const struct tf_member *member;
	u32 count;

	for (member = tf_type__members(type, &count); count-- && !walk->uncertain; member++) {
		if (member->bit_size)
			walk->found.general |= tf_byte_mask(
				offset + member->offset + member->bit_offset / 8,
				DIV_ROUND_UP(member->bit_offset % 8 + member->bit_size, 8));
		else
			add_scalars(walk, tf_member__type(member), offset + member->offset);
	}
}

static void add_scalars(struct walk *walk, const struct tf_type *type, u64 offset)
{
	if (!type || type->kind == TF_KIND_OPAQUE || ++walk->steps > TF_MAX_MEMBER_STEPS ||
	    (type->kind == TF_KIND_ARRAY && !type->size)) {
		walk->uncertain = true;
	} else if (tf_type__is_aggregate(type)) {
		add_members(walk, type, offset);
	} else if (type->kind == TF_KIND_ARRAY && !is_vector(type)) {
		for (u64 i = 0; i < type->count && !walk->uncertain; i++)
			add_scalars(walk, type->target, offset + i * type->target->size);
	} else {
		walk->found.unaligned |= offset % tf_type__alignment(type);
		if (type->kind == TF_KIND_FLOAT || type->kind == TF_KIND_ARRAY)
			add_float(walk, type, offset);
		else
			walk->found.general |= tf_byte_mask(offset, type->size);
	}
}

static u64 natural_alignment(const struct tf_type *type)
{
	u64 alignment = 1;

	if (!tf_type__is_aggregate(type))
		return tf_type__alignment(type);
	tf_type__for_each_member(type, member)
		alignment = max(alignment, tf_member__alignment(member));
	return alignment;
}

struct tf_passing tf_abi__classify(const struct tf_abi *abi, const struct tf_type *type,
				   bool is_result)
{
	struct tf_passing how = {};
	struct walk walk = {};

	if (tf_type__is_aggregate(type) && tf_type__passed_by_address(type))
		return (struct tf_passing){ .mode = TF_PASS_BY_ADDRESS };
	if (!type || type->size <= TF_MAX_VECTOR)
		add_scalars(&walk, type, 0);
	if (walk.uncertain)
		return how;

	how.alignment = tf_type__alignment(type);
	walk.found.size = type->size;
	walk.found.natural_alignment = natural_alignment(type);
	walk.found.is_scalar = type->kind == TF_KIND_FLOAT || type->kind == TF_KIND_INTEGER;
	how.mode = abi->classify(&walk.found, is_result, &how);
	return how.mode == TF_PASS_UNCERTAIN ? (struct tf_passing){} : how;
}
