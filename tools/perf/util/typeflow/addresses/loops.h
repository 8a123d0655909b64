/* SPDX-License-Identifier: GPL-2.0 */
/* How a function's loops nest, and how much runs in them. */
#ifndef __PERF_TYPEFLOW_ADDRESSES_LOOPS_H
#define __PERF_TYPEFLOW_ADDRESSES_LOOPS_H

#include "typeflow/api/patterns.h"
#include "typeflow/callers/origin.h"

/* A loop goes by the block that heads it.  The calls of the function are the outermost. */
#define TF_NO_LOOP TF_START_BLOCK

struct tf_loops {
	const struct tf_cfg *cfg;
	struct tf_work *reach;	/* for each instruction, from the entry to just before it */
};

void tf_loops__find(struct tf_loops *loops, const struct tf_cfg *cfg, struct tf_arena *kept);

static inline u32 tf_loops__at(const struct tf_loops *loops, u32 instr)
{
	return tf_cfg__block(loops->cfg, instr)->loop;
}

/* The innermost loop that holds the loops @a and @b, or is one of them. */
u32 tf_loops__common(const struct tf_loops *loops, u32 a, u32 b);

struct tf_work tf_loops__round(const struct tf_loops *loops, u32 loop);

static inline struct tf_work tf_work__add(struct tf_work a, struct tf_work b)
{
	return (struct tf_work){ a.instructions + b.instructions, a.calls + b.calls,
				 a.loops + b.loops };
}

static inline struct tf_work tf_work__subtract(struct tf_work a, struct tf_work b)
{
	return (struct tf_work){
		a.instructions > b.instructions ? a.instructions - b.instructions : 0,
		a.calls > b.calls ? a.calls - b.calls : 0,
		a.loops > b.loops ? a.loops - b.loops : 0,
	};
}

/* In trips.c. */

/* The expression for a sample at the instruction at @address. */
struct tf_trip_site {
	u64 address;
	struct tf_trip_expr expr;
};

/* Sets @sites, in scratch memory.  Return: how many there are. */
u32 tf_loops__find_trips(const struct tf_loops *loops, const struct tf_graph *graph,
			 const struct tf_form *const *forms, struct tf_trip_site **sites);

#endif /* __PERF_TYPEFLOW_ADDRESSES_LOOPS_H */
