/* SPDX-License-Identifier: GPL-2.0 */
/* How each value of a function changes with its loops and with its arguments. */
#ifndef __PERF_TYPEFLOW_ADDRESSES_MOTION_H
#define __PERF_TYPEFLOW_ADDRESSES_MOTION_H

#include "recurrence.h"

/* What is done to a value on its way into another.  Of several, the last one here tells. */
enum tf_effect {
	TF_EFFECT_NONE,
	TF_EFFECT_SCALED,	/* by a constant */
	TF_EFFECT_WRAPPED,	/* masked, shifted or divided */
	TF_EFFECT_LOADED,
	TF_EFFECT_HASHED,
};

/* What one @loop does to a value.  The rest is as in struct tf_pattern, but by index plus 1. */
struct tf_change {
	s64 step;
	u32 loop;
	u32 known;
	u32 stream_load;
	u8 kind;
	bool inexact;
	bool linked;
	bool branches;
};

/* The two innermost loops that change a value, the inner first.  A zeroed one never changes. */
struct tf_motion {
	struct tf_change changes[2];
	struct tf_dependence args[TF_NR_PATTERN_ARGS];
};

struct tf_motions {
	const struct tf_graph *graph;
	struct tf_loops loops;
	struct tf_recurrences recurrences;
	const struct tf_motion **of_node;
	struct tf_table passed;		/* by node and loop: how many calls are given it */
};

/* Return: false if memory ran out. */
bool tf_motions__init(struct tf_motions *motions, const struct tf_graph *graph,
		      struct tf_arena *kept);
void tf_motions__exit(struct tf_motions *motions);

/* The motion of @node, which may be NULL, as it is seen from within @loop. */
struct tf_motion tf_motions__of(struct tf_motions *motions, const struct tf_node *node, u32 loop);

/* Whether a store in @loop, or another call than one, may change what @pointer leads to. */
bool tf_motions__may_change(const struct tf_motions *motions, struct tf_term pointer, u32 loop);

/* @factor is for TF_EFFECT_SCALED. */
struct tf_motion tf_motion__apply(struct tf_motion motion, enum tf_effect effect, s64 factor);

/* The sum of two values, whose loops are those of @cfg or else the same. */
struct tf_motion tf_motion__add(const struct tf_cfg *cfg, struct tf_motion a, struct tf_motion b);

/* In trips.c. */

/* The expression for a sample at the instruction at @address. */
struct tf_trip_site {
	u64 address;
	struct tf_trip_expr expr;
};

/* @constant has for each block that heads a loop its rounds, if constants say so. */
struct tf_trips {
	struct tf_trip_site *sites;
	u32 nr_sites;
	u32 *constant;
};

/* All is in scratch memory, and that tells if it ran out. */
void tf_trips__find(struct tf_trips *trips, struct tf_motions *motions);

#endif /* __PERF_TYPEFLOW_ADDRESSES_MOTION_H */
