/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's interface: which type a call allocates or frees. */
#ifndef __PERF_TYPEFLOW_API_ALLOCATIONS_H
#define __PERF_TYPEFLOW_API_ALLOCATIONS_H

#include "callers.h"

enum allocation_kind { ALLOCATION_NONE, ALLOCATION_MAKES, ALLOCATION_TOUCHES, ALLOCATION_FREES };

/**
 * struct tf_allocation - a call that gives or takes back a block of memory
 * @call: its address
 * @type: what the caller has in the block, or in each of its elements; NULL if that is not known
 * @owner: the struct that the caller stores the block's address in, or NULL
 * @owner_offset: of the member
 */
struct tf_allocation {
	u64 call;
	const struct tf_type *type;
	const struct tf_type *owner;
	u64 owner_offset;
};

/**
 * struct tf_ascent - a sample, as it is followed from an allocator to the code that called that
 * @frame: how far
 * @found: the best so far
 * @flow: the engine of @found; NULL as long as no allocator has been met
 * @kind: an enum allocation_kind, for @found
 * @fresh: private: the function that is reached returns a new block
 * @freed: private: a bit for each of its arguments that it frees
 * @touched: private: likewise, for the one that the sample writes to
 */
struct tf_ascent {
	struct tf_caller_frame frame;
	struct tf_allocation found;
	struct typeflow *flow;
	u8 kind;
	bool fresh;
	u16 freed;
	u16 touched;
};

/*
 * Starts at a sample, which is known to be in an allocator (ALLOCATION_MAKES), or to touch new
 * memory without a type, as in memcpy() (ALLOCATION_TOUCHES), or neither.  @flow may be NULL.
 */
struct tf_ascent typeflow__start_ascent(struct typeflow *flow, u64 address,
					enum allocation_kind known);

/* @sized: the size that the call asks for, or what its callee does, shows that it allocates. */
typedef void (*tf_allocation_visitor)(const struct tf_allocation *allocation, bool sized,
				      void *context);

#define TF_NEAR_BYTES (32 << 10)

/*
 * Calls @visit for what may be an allocation in the code near @address.  Further away, only
 * the functions that mention @size are looked at.
 */
void typeflow__allocations_near(struct typeflow *flow, u64 address, u64 size,
				tf_allocation_visitor visit, void *context);

#endif /* __PERF_TYPEFLOW_API_ALLOCATIONS_H */
