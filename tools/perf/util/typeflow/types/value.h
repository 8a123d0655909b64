/* SPDX-License-Identifier: GPL-2.0 */
/* What can be known about a value: a small algebra of pure functions. */
#ifndef __PERF_TYPEFLOW_TYPES_VALUE_H
#define __PERF_TYPEFLOW_TYPES_VALUE_H

#include "typeflow/api/types.h"

/*
 * The lattice, from the bottom:
 *
 *	UNREACHED  <  NUMBER  <  each kind of pointer  <  UNKNOWN
 *
 * A number that meets a pointer is NULL or an error code, which nothing
 * dereferences, so the pointer stays.  Pointers to objects of two types are two
 * kinds.  Within one base, a value is below another if its offsets are a subset.
 */
enum tf_base {
	TF_BASE_UNREACHED,
	TF_BASE_NUMBER,
	TF_BASE_IMAGE,
	TF_BASE_FRAME,
	TF_BASE_PERCPU,		/* some CPU's offset */
	TF_BASE_OBJECT,		/* the start of an object of a type */
	TF_BASE_UNKNOWN,
};

/*
 * @base + @offset + k * @stride, for some integer k.  Of the offsets that say
 * the same, @offset is the one met first: that of a loop's first round.
 */
struct tf_value {
	const struct tf_type *type;
	s64 offset;
	u64 stride;
	u8 base;
};

static inline struct tf_value tf_value__number(s64 offset, u64 stride)
{
	return (struct tf_value){ .base = TF_BASE_NUMBER, .offset = offset, .stride = stride };
}

static inline struct tf_value tf_value__object(const struct tf_type *type, s64 offset, u64 stride)
{
	return (struct tf_value){ type, offset, stride, TF_BASE_OBJECT };
}

static inline struct tf_value tf_value__unknown(void)
{
	return (struct tf_value){ .base = TF_BASE_UNKNOWN };
}

static inline bool tf_value__is_pointer(struct tf_value value)
{
	return value.base > TF_BASE_NUMBER && value.base < TF_BASE_UNKNOWN;
}

static inline bool tf_value__has_offsets(struct tf_value value)
{
	return value.base != TF_BASE_UNREACHED && value.base != TF_BASE_UNKNOWN;
}

static inline struct tf_value tf_value__plus(struct tf_value value, s64 offset)
{
	if (tf_value__has_offsets(value))
		value.offset = (u64)value.offset + (u64)offset;
	return value;
}

static inline u64 tf_gcd(u64 a, u64 b)
{
	while (b) {
		u64 rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* How far apart two offsets are. */
static inline u64 tf_distance(s64 a, s64 b)
{
	return a < b ? (u64)b - (u64)a : (u64)a - (u64)b;
}

/* Whether both stand for the same set of values. */
bool tf_value__equal(struct tf_value a, struct tf_value b);

/* The least upper bound. */
struct tf_value tf_value__join(struct tf_value a, struct tf_value b);

/* @base + @index * @scale.  Beside a pointer, or scaled, an unknown value is an index. */
struct tf_value tf_value__sum(struct tf_value base, struct tf_value index, s64 scale);

/* What @value tells when it is used as an integer. */
struct tf_value tf_value__as_number(struct tf_value value);

#endif /* __PERF_TYPEFLOW_TYPES_VALUE_H */
