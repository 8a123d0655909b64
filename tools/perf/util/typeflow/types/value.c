// SPDX-License-Identifier: GPL-2.0
/* The lattice of values, and sums in it. */
#include "value.h"

bool tf_value__equal(struct tf_value a, struct tf_value b)
{
	u64 apart = tf_distance(a.offset, b.offset);

	if (a.base != b.base || a.type != b.type)
		return false;
	return !tf_value__has_offsets(a) ||
	       (a.stride == b.stride && !(a.stride ? apart % a.stride : apart));
}

struct tf_value tf_value__join(struct tf_value a, struct tf_value b)
{
	if (a.base != b.base || a.type != b.type) {
		if (tf_value__is_pointer(a) && tf_value__is_pointer(b))
			return tf_value__unknown();
		return a.base > b.base ? a : b;
	}
	if (tf_value__has_offsets(a))
		a.stride = tf_gcd(tf_gcd(a.stride, b.stride), tf_distance(a.offset, b.offset));
	return a;
}

struct tf_value tf_value__as_number(struct tf_value value)
{
	return value.base <= TF_BASE_NUMBER ? value : tf_value__number(0, 1);
}

static struct tf_value add_index(struct tf_value base, struct tf_value index, s64 scale)
{
	u64 step;

	index = tf_value__as_number(index);
	if (__builtin_mul_overflow(index.stride, tf_distance(scale, 0), &step))
		step = 1;
	base.stride = tf_gcd(base.stride, step);
	return tf_value__plus(base, (u64)index.offset * scale);
}

/* Two pointers into one array lie a whole number of elements apart. */
static struct tf_value difference(struct tf_value a, struct tf_value b)
{
	u64 stride = tf_gcd(a.stride, b.stride);

	if (a.base != b.base || a.type != b.type)
		return tf_value__unknown();
	if (a.base == TF_BASE_OBJECT)
		stride = tf_gcd(stride, a.type->size ?: 1);
	return tf_value__number((u64)a.offset - (u64)b.offset, stride);
}

struct tf_value tf_value__sum(struct tf_value base, struct tf_value index, s64 scale)
{
	if (base.base == TF_BASE_UNREACHED || index.base == TF_BASE_UNREACHED)
		return (struct tf_value){};

	if (tf_value__is_pointer(index) && scale == 1) {
		/* A CPU's offset leads from a per-CPU object to that CPU's copy of it. */
		if (base.base == TF_BASE_PERCPU && index.base != TF_BASE_PERCPU)
			return add_index(index, tf_value__number(base.offset, base.stride), 1);
		if (!tf_value__is_pointer(base))
			return add_index(index, base, 1);
		if (base.base != TF_BASE_PERCPU && index.base == TF_BASE_PERCPU)
			return tf_value__sum(index, base, 1);
		return tf_value__unknown();
	}
	if (tf_value__is_pointer(index) && tf_value__is_pointer(base) && scale == -1)
		return difference(base, index);
	if (base.base == TF_BASE_UNKNOWN ||
	    (base.base == TF_BASE_NUMBER && index.base == TF_BASE_UNKNOWN && scale == 1))
		return tf_value__unknown();
	return add_index(base, index, scale);
}
