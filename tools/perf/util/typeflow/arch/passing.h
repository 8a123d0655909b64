/* SPDX-License-Identifier: GPL-2.0 */
/* What a calling convention is told of a value, and what it answers. */
#ifndef __PERF_TYPEFLOW_ARCH_PASSING_H
#define __PERF_TYPEFLOW_ARCH_PASSING_H

#include <linux/kernel.h>
#include <stdbool.h>

#define TF_WORD		8	/* the engine has only 64-bit architectures */
#define TF_MAX_SMALL	(2 * TF_WORD)
#define TF_MAX_VECTOR	64	/* no larger value is ever in registers */

/**
 * struct tf_scalars - what a value is made of
 * @size: in bytes
 * @natural_alignment: that of its members, without an attribute on the aggregate itself
 * @general: a bit for each byte of an integer or a pointer
 * @vector: a bit for each byte of a float or a vector
 * @starts: a bit for the first byte of each of those
 * @unit: the size of each of those, unless they are @mixed
 * @is_scalar: it is one number, and no aggregate or array
 * @mixed: the floats and vectors are not all of one type
 * @has_vectors: some are vectors
 * @has_x87: some are System V's long double
 * @unaligned: a scalar lies at no multiple of its alignment
 */
struct tf_scalars {
	u64 size;
	u64 natural_alignment;
	u64 general;
	u64 vector;
	u64 starts;
	u64 unit;
	bool is_scalar;
	bool mixed;
	bool has_vectors;
	bool has_x87;
	bool unaligned;
};

static inline u64 tf_byte_mask(u64 offset, u64 size)
{
	return offset < 64 && size ? (~0ULL >> (64 - min_t(u64, size, 64))) << offset : 0;
}

enum tf_pass_mode {
	TF_PASS_UNCERTAIN,	/* it depends on the compiler, its options, or more than is known */
	TF_PASS_IN_REGISTERS,	/* if enough are left */
	TF_PASS_IN_MEMORY,	/* on the stack; a result, where the caller points to */
	TF_PASS_BY_ADDRESS,	/* as a pointer to a copy */
};

/**
 * struct tf_passing - how one value travels
 * @alignment: on the stack
 * @mode: an enum tf_pass_mode
 * @nr_general: how many general registers it takes
 * @nr_vector: and how many vector registers
 * @starts_even: its first general register has an even number
 * @takes_rest: if too few registers are left, no later parameter gets them either
 * @may_be_split: if too few are left, compilers disagree on where it goes
 * @offsets: of the word in each of the general registers
 */
struct tf_passing {
	u64 alignment;
	u8 mode;
	u8 nr_general;
	u8 nr_vector;
	bool starts_even;
	bool takes_rest;
	bool may_be_split;
	u8 offsets[2];
};

#endif /* __PERF_TYPEFLOW_ARCH_PASSING_H */
