/* SPDX-License-Identifier: GPL-2.0 */
/* A call that may allocate: what the callee does, and what the caller makes of it. */
#ifndef __PERF_TYPEFLOW_ALLOCATIONS_ALLOCATOR_H
#define __PERF_TYPEFLOW_ALLOCATIONS_ALLOCATOR_H

#include "typeflow/api/allocations.h"
#include "typeflow/callers/digest.h"

/* What a function does with blocks of memory. */
struct tf_conduct {
	bool *returned;	/* for each call of its digest, whether it returns that one's result */
	bool *used;		/* likewise, whether it may take that for a block of some type */
	u16 frees;	/* a bit for each argument that it treats as a block that is given back */
	bool carves;	/* it returns what it takes off a free list, or cuts off a larger block */
	bool echoes;		/* it returns its first argument, as memset() does */
	bool has_effect;	/* it changes memory outside its frame, or calls something */
};

/* This needs no debug info.  Nothing is set for a function that cannot be analysed. */
const struct tf_conduct *tf_digest__conduct(const struct tf_digest *digest);

/* How well an argument of a call agrees with the size of the type. */
enum tf_size_fit { TF_SIZE_NONE, TF_SIZE_LARGER, TF_SIZE_MULTIPLE, TF_SIZE_EXACT };

/* A pointer that a call gives. */
struct tf_call_result {
	struct tf_allocation allocation;	/* should it be one */
	/* The type that the callee says it points to; NULL for void and for bytes. */
	const struct tf_type *declared;
	u8 size_fit;			/* an enum tf_size_fit */
	bool initialised;	/* the caller writes to several members before it reads any */
	bool is_number;			/* the callee declares it to be no pointer */
	bool echoed;			/* it looks like the first argument over again */
};

/* Sorted by their calls. */
struct tf_call_results {
	struct tf_call_result *all;
	u32 count;
};

/* Those of the function at @address, or NULL if it is not described. */
const struct tf_call_results *tf_cache__call_results(struct tf_cache *cache, u64 address);

/* Whether what the two sides show is enough.  Of the @callee, nothing may be known. */
bool tf_call_result__is_allocation(const struct tf_call_result *result,
				   const struct tf_conduct *callee);

#endif /* __PERF_TYPEFLOW_ALLOCATIONS_ALLOCATOR_H */
