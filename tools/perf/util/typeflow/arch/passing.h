/* SPDX-License-Identifier: GPL-2.0 */
/* What a calling convention is told of a value, and what it answers. */
#ifndef __PERF_TYPEFLOW_ARCH_PASSING_H
#define __PERF_TYPEFLOW_ARCH_PASSING_H

#include <linux/kernel.h>
#include <stdbool.h>

#define TF_WORD		8	/* the engine has only 64-bit architectures */
#define TF_MAX_SMALL	(2 * TF_WORD)
#define TF_MAX_VECTOR	64	/* no larger value is ever in registers */

/* What a value is made of. */
struct tf_scalars {
	u64 size;		/* in bytes */
	/* That of its members, without an attribute on the aggregate itself. */
	u64 natural_alignment;
	u64 general;		/* a bit for each byte of an integer or a pointer */
	u64 vector;		/* a bit for each byte of a float or a vector */
	u64 starts;		/* a bit for the first byte of each of those */
	u64 unit;		/* the size of each of those, unless they are @mixed */
	bool is_scalar;		/* it is one number, and no aggregate or array */
	bool mixed;		/* the floats and vectors are not all of one type */
	bool has_vectors;	/* some are vectors */
	bool has_x87;		/* some are System V's long double */
	bool unaligned;		/* a scalar lies at no multiple of its alignment */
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

/* How one value travels. */
struct tf_passing {
	u64 alignment;		/* on the stack */
	u8 mode;		/* an enum tf_pass_mode */
	u8 nr_general;		/* how many general registers it takes */
	u8 nr_vector;		/* and how many vector registers */
	bool starts_even;	/* its first general register has an even number */
	/* If too few registers are left, no later parameter gets them either. */
	bool takes_rest;
	bool may_be_split;	/* if too few are left, compilers disagree on where it goes */
	u8 offsets[2];		/* of the word in each of the general registers */
};

#endif /* __PERF_TYPEFLOW_ARCH_PASSING_H */
