/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's interface: how a data address follows from the registers that a sample has recorded. */
#ifndef __PERF_TYPEFLOW_API_ADDRESSES_H
#define __PERF_TYPEFLOW_API_ADDRESSES_H

#include "answer.h"

struct typeflow;

enum tf_address_flag {
	TF_ADDRESS_VALID		= 1 << 0,
	TF_ADDRESS_ADDS_BIAS		= 1 << 1,	/* by which the image was moved */
	TF_ADDRESS_ADDS_CPU		= 1 << 2,	/* the offset of this CPU's data */
	TF_ADDRESS_INT_INDEX		= 1 << 3,	/* the index has 32 bits */
	TF_ADDRESS_UNSIGNED_INDEX	= 1 << 4,	/* the same, with no sign */
};

/* An address: @base + @index * @scale + @offset.  Registers have DWARF's numbers, below 32. */
struct tf_address_expr {
	s64 offset;
	s32 scale;
	u8 base;
	u8 index;
	u8 flags;
};

/**
 * typeflow__address_exprs - what a sample's registers tell
 * @flow: the engine; its file needs no debug info
 * @query: the sample
 * @known: the answer to that
 * @address: set to the expression for its data address, which may not be valid
 * @cpu: likewise; in a kernel, its base register is this CPU's offset plus the rest
 */
void typeflow__address_exprs(struct typeflow *flow, struct tf_query query,
			     const struct tf_answer *known, struct tf_address_expr *address,
			     struct tf_address_expr *cpu);

/* The number that perf_event_open() has for a register of an expression. */
int typeflow__sampled_register(const struct typeflow *flow, u8 reg);

#endif /* __PERF_TYPEFLOW_API_ADDRESSES_H */
