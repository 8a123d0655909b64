/* SPDX-License-Identifier: GPL-2.0 */
/* How objects lie within each other.  Every object here is a TF_BASE_OBJECT value. */
#ifndef __PERF_TYPEFLOW_TYPES_NESTING_H
#define __PERF_TYPEFLOW_TYPES_NESTING_H

#include "value.h"

static inline bool tf_type__is(const struct tf_type *type, enum tf_kind kind)
{
	return type && type->kind == kind;
}

/* @type without its array dimensions. */
static inline const struct tf_type *tf_type__element(const struct tf_type *type)
{
	while (tf_type__is(type, TF_KIND_ARRAY))
		type = type->target;
	return type;
}

/* Whether it is a byte or an array of them, which may hold anything. */
static inline bool tf_type__is_bytes(const struct tf_type *type)
{
	type = tf_type__element(type);
	return tf_type__is(type, TF_KIND_INTEGER) && type->size == 1;
}

/* Whether it ends in an array that runs on past its size. */
bool tf_type__is_flexible(const struct tf_type *type);

/* The members [*@first, returned) include all that hold the byte at @offset. */
const struct tf_member *tf_type__members_at(const struct tf_type *type, u64 offset,
					    const struct tf_member **first);

/* Whether @member runs on past its size, up to @offset of its @owner. */
bool tf_member__runs_on(const struct tf_member *member, const struct tf_type *owner, u64 offset);

static inline bool tf_member__holds(const struct tf_member *member, const struct tf_type *owner,
				    u64 offset)
{
	return offset >= member->offset && (offset - member->offset < member->size ||
					    tf_member__runs_on(member, owner, offset));
}

/* The offset in [0, @size) that is a whole number of @size away from @offset. */
u64 tf_fold(s64 offset, u64 size);

/* Whether the stride is a whole number of such objects. */
static inline bool tf_object__steps_over(struct tf_value object)
{
	return object.stride && object.type->size && !(object.stride % object.type->size);
}

/* Whether the pointer is within the object, or within an array of such objects. */
static inline bool tf_object__is_inside(struct tf_value object)
{
	if ((u64)object.offset < object.type->size || tf_object__steps_over(object))
		return true;
	return object.offset >= 0 && object.offset < TF_MAX_FLEXIBLE_BYTES &&
	       tf_type__is_flexible(object.type);
}

/* Whether one pointer can be both: @inner is @outer itself, or a member of it at any depth. */
bool tf_object__embeds(struct tf_value outer, struct tf_value inner);

/* Whether @outer repeats all of @inner's members, as C code does for inheritance. */
bool tf_type__starts_like(const struct tf_type *outer, const struct tf_type *inner);

/* Whether @outer embeds @inner, or starts like it at the same address. */
bool tf_object__extends(struct tf_value outer, struct tf_value inner);

/* Whether some array explains the object's stride. */
bool tf_object__has_array(struct tf_value object);

/* Whether the offset is in the last element of an array that explains the stride. */
bool tf_object__ends_array(struct tf_value object);

/* The largest object that a pointer is in, whether it is @a or @b; or unknown. */
struct tf_value tf_object__common(struct tf_value a, struct tf_value b);

struct tf_embedded {
	u64 offsets[8];
	u32 count;
};

/* Finds the least nested places where @outer holds an @inner; none, if there are many. */
void tf_type__find_embedded(const struct tf_type *outer, const struct tf_type *inner,
			    struct tf_embedded *found);

#endif /* __PERF_TYPEFLOW_TYPES_NESTING_H */
