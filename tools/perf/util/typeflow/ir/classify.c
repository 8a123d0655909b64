// SPDX-License-Identifier: GPL-2.0
/*
 * Classifies a type as section 3.2.3 of the System V x86-64 psABI does, or the
 * parameter passing rules of AAPCS64.  Both go by the scalars that a value is made of.
 */
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/types/nesting.h"
#include "classify.h"

#define WORD		8
#define MAX_SMALL	(2 * WORD)
#define MAX_HOMOGENEOUS	4	/* members of an aggregate in AAPCS64's vector registers */
#define MAX_VECTOR	64	/* and no larger value is ever in registers */

/**
 * struct scalars - what a value is made of
 * @general: a bit for each byte of an integer or a pointer
 * @vector: a bit for each byte of a float or a vector
 * @starts: a bit for the first byte of each of those
 * @unit: the size of each of those, unless they are @mixed
 * @steps: counts the types that were looked at
 * @mixed: the floats and vectors are not all of one type
 * @has_vectors: some are vectors
 * @has_x87: some are System V's long double
 * @unaligned: a scalar lies at no multiple of its alignment
 * @uncertain: compilers disagree, or a part is not known
 */
struct scalars {
	u64 general;
	u64 vector;
	u64 starts;
	u64 unit;
	u32 steps;
	bool mixed;
	bool has_vectors;
	bool has_x87;
	bool unaligned;
	bool uncertain;
};

static u64 byte_mask(u64 offset, u64 size)
{
	return offset < MAX_VECTOR && size ? (~0ULL >> (64 - min_t(u64, size, 64))) << offset : 0;
}

/* A vector is an array that is aligned more strictly than its elements. */
static bool is_vector(const struct tf_type *type)
{
	return type->kind == TF_KIND_ARRAY &&
	       tf_type__alignment(type) > tf_type__alignment(type->target);
}

/* A complex number is two floats, each of the size that it is aligned to. */
static void add_float(struct scalars *found, const struct tf_type *type, u64 offset)
{
	u64 unit = tf_type__alignment(type);
	bool vector = is_vector(type);

	found->mixed |= found->vector && (found->unit != unit || found->has_vectors != vector);
	found->has_vectors |= vector;
	/* Debug info tells it from a 128-bit IEEE float by nothing but its name. */
	found->has_x87 |= !vector && unit == 16 && !strstr(tf_type__name(type), "128");
	found->uncertain |= vector && unit < WORD;
	found->unit = unit;
	found->vector |= byte_mask(offset, type->size);
	found->starts |= byte_mask(offset, 1) | byte_mask(offset + type->size - unit, 1);
}

static void add_scalars(struct scalars *found, const struct tf_type *type, u64 offset);

static void add_members(struct scalars *found, const struct tf_type *type, u64 offset)
{
	const struct tf_member *member;
	u32 count;

	for (member = tf_type__members(type, &count); count-- && !found->uncertain; member++) {
		if (member->bit_size)
			found->general |= byte_mask(offset + member->offset + member->bit_offset / 8,
						    DIV_ROUND_UP(member->bit_offset % 8 +
								 member->bit_size, 8));
		else
			add_scalars(found, tf_member__type(member), offset + member->offset);
	}
}

static void add_scalars(struct scalars *found, const struct tf_type *type, u64 offset)
{
	if (!type || type->kind == TF_KIND_OPAQUE || ++found->steps > TF_MAX_MEMBER_STEPS ||
	    (type->kind == TF_KIND_ARRAY && !type->size)) {
		found->uncertain = true;
	} else if (tf_type__is_aggregate(type)) {
		add_members(found, type, offset);
	} else if (type->kind == TF_KIND_ARRAY && !is_vector(type)) {
		for (u64 i = 0; i < type->count && !found->uncertain; i++)
			add_scalars(found, type->target, offset + i * type->target->size);
	} else {
		found->unaligned |= offset % tf_type__alignment(type);
		if (type->kind == TF_KIND_FLOAT || type->kind == TF_KIND_ARRAY)
			add_float(found, type, offset);
		else
			found->general |= byte_mask(offset, type->size);
	}
}

static enum tf_pass_mode classify_sysv(const struct tf_type *type, const struct scalars *found,
				       bool is_result, struct tf_passing *how)
{
	/* A wide vector is in a register only if the code was compiled for one that wide. */
	if (type->size > MAX_SMALL && found->has_vectors && found->unit == type->size)
		return TF_PASS_UNCERTAIN;
	/* A result is on the x87 stack, which takes no other register. */
	if (found->has_x87 && is_result && type->kind == TF_KIND_FLOAT)
		return TF_PASS_IN_REGISTERS;
	if (type->size > MAX_SMALL || found->unaligned)
		return TF_PASS_IN_MEMORY;
	if (found->has_x87 && (found->general || found->mixed))
		return TF_PASS_UNCERTAIN;
	if (found->has_x87)
		return is_result ? TF_PASS_IN_REGISTERS : TF_PASS_IN_MEMORY;

	for (u32 offset = 0; offset < type->size; offset += WORD) {
		if (found->general & byte_mask(offset, WORD))
			how->offsets[how->nr_general++] = offset;
		else if (found->vector & byte_mask(offset, WORD))
			how->nr_vector += !offset || how->nr_general ||
					  (found->starts & byte_mask(offset, WORD));
		/* A hole may be an unnamed bit-field, which gcc passes and clang does not. */
		else if (type->size > 1)
			return TF_PASS_UNCERTAIN;
	}
	return TF_PASS_IN_REGISTERS;
}

/* Of the members, without an attribute on the aggregate itself. */
static u64 natural_alignment(const struct tf_type *type)
{
	const struct tf_member *member;
	u64 alignment = 1;
	u32 count;

	if (!tf_type__is_aggregate(type))
		return tf_type__alignment(type);
	for (member = tf_type__members(type, &count); count--; member++)
		alignment = max(alignment, tf_member__alignment(member));
	return alignment;
}

static enum tf_pass_mode classify_aapcs64(const struct tf_type *type, const struct scalars *found,
					  struct tf_passing *how)
{
	bool homogeneous = found->vector == byte_mask(0, type->size) && found->vector &&
			   !found->general && !found->mixed && found->unit <= MAX_SMALL &&
			   type->size <= MAX_HOMOGENEOUS * found->unit;

	how->alignment = min_t(u64, natural_alignment(type), MAX_SMALL);
	if (!homogeneous && type->size > MAX_SMALL)
		return TF_PASS_BY_ADDRESS;
	/* gcc gives an empty C++ class a register, and some versions of clang do not. */
	if (type->size && !found->general && !found->vector)
		return TF_PASS_UNCERTAIN;

	if (homogeneous)
		how->nr_vector = type->size / found->unit;
	for (u32 offset = 0; !homogeneous && offset < type->size; offset += WORD)
		how->offsets[how->nr_general++] = offset;
	return TF_PASS_IN_REGISTERS;
}

struct tf_passing tf_abi__classify(const struct tf_abi *abi, const struct tf_type *type,
				   bool is_result)
{
	struct tf_passing how = {};
	struct scalars found = {};

	if (tf_type__is_aggregate(type) && tf_type__passed_by_address(type))
		return (struct tf_passing){ .mode = TF_PASS_BY_ADDRESS };
	if (!type || type->size <= MAX_VECTOR)
		add_scalars(&found, type, 0);
	if (found.uncertain)
		return how;

	how.alignment = tf_type__alignment(type);
	how.mode = abi->rules == TF_ABI_SYSV ? classify_sysv(type, &found, is_result, &how) :
					       classify_aapcs64(type, &found, &how);
	return how.mode == TF_PASS_UNCERTAIN ? (struct tf_passing){} : how;
}
