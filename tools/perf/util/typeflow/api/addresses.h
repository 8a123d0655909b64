/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's interface: how a data address follows from a sample's registers. */
#ifndef __PERF_TYPEFLOW_API_ADDRESSES_H
#define __PERF_TYPEFLOW_API_ADDRESSES_H

#include "answer.h"

struct typeflow;

enum tf_address_flag {
	TF_ADDRESS_VALID		= 1 << 0,
	TF_ADDRESS_ADDS_BIAS		= 1 << 1,	/* by which the image was moved */
	TF_ADDRESS_INT_INDEX		= 1 << 2,	/* the index has 32 bits */
	TF_ADDRESS_UNSIGNED_INDEX	= 1 << 3,	/* the same, with no sign */
};

/* An address: @base + @index * @scale + @offset.  Registers have DWARF's numbers, below 32. */
struct tf_address_expr {
	s64 offset;
	s32 scale;
	u8 base;
	u8 index;
	u8 flags;
};

/* The number that perf_event_open() has for a register of an expression. */
int typeflow__sampled_register(const struct typeflow *flow, u8 reg);

/* What an access does with its value, and what runs along with it. */
struct tf_operation {
	u64 address;
	u64 block_start;	/* the first instruction of its basic block */
	u64 block_last;
	u32 nr_others;		/* the instructions of that block that access no memory */
	u8 length;
	u8 value;		/* with @has_value, the register that is loaded */
	bool has_value;
	bool compares;		/* the value is loaded to be compared */
	bool adds;		/* it adds to the value in memory, and nothing depends on the sum */
	bool prefetches;	/* its function has a prefetch instruction */
};

/*
 * Of a sample with the @known answer; NULL if it is no access, or cannot be analysed.  This
 * sets @address if the sample's registers give that.  The file needs no debug info.
 */
const struct tf_operation *typeflow__operation(struct typeflow *flow, struct tf_query query,
					       const struct tf_answer *known,
					       struct tf_address_expr *address);

#endif /* __PERF_TYPEFLOW_API_ADDRESSES_H */
