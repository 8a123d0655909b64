/* SPDX-License-Identifier: GPL-2.0 */
/* How a value follows from the one that it was a round before. */
#ifndef __PERF_TYPEFLOW_ADDRESSES_RECURRENCE_H
#define __PERF_TYPEFLOW_ADDRESSES_RECURRENCE_H

#include "typeflow/base/table.h"
#include "loops.h"

enum tf_recurrence_kind {
	TF_RECURRENCE_NONE,
	TF_RECURRENCE_ADDS,	/* @step is added, or what does not depend on the value */
	TF_RECURRENCE_MIXES,	/* other arithmetic */
	TF_RECURRENCE_LOADS,	/* on the way, something is loaded through the value */
};

struct tf_recurrence {
	s64 step;
	u8 kind;
	bool inexact;	/* @step is not all that is added */
	bool uneven;	/* on some paths nothing is, or the value starts anew */
	bool wraps;	/* it is masked, or a remainder is taken */
	bool linked;	/* it is the value, or a pointer that is loaded from where that points */
	bool branches;	/* from one of several places */
};

/* What is known of a node; @recurrence is valid during one @search. */
struct tf_recurrence_note {
	struct tf_recurrence recurrence;
	u32 search;
	bool dereferenced;	/* as a struct would be, and not by bytes */
	bool in_chase;		/* it lies on the cycle of a TF_RECURRENCE_LOADS */
};

/* Searches of one graph.  The members from @target on are those of the current one. */
struct tf_recurrences {
	const struct tf_graph *graph;
	struct tf_recurrence_note *notes;
	struct tf_table last_store;	/* by address: an access's index + 1 */
	u32 *earlier_store;		/* likewise, for each access */
	u32 steps_left;			/* at 0, no result counts */
	const struct tf_node *target;
	const struct tf_node **visited;
	u32 nr_visited;
	u32 search;
	u32 first_rank;
};

/* Return: false if memory ran out. */
bool tf_recurrences__init(struct tf_recurrences *all, const struct tf_graph *graph);
void tf_recurrences__exit(struct tf_recurrences *all);

/* The first few stores to @address, where that is the same term. */
#define tf_recurrences__for_each_store(all, address, store)				\
	for (const struct tf_access *store = tf_recurrences__store(all, address, NULL);	\
	     store; store = tf_recurrences__store(all, address, store))

const struct tf_access *tf_recurrences__store(const struct tf_recurrences *all,
					      struct tf_term address, const struct tf_access *before);

/*
 * How @next follows from @node in @loop.  For a load, any load from its address stands for it.
 * For a phi, @next has no node, and all its inputs from the round before are taken.
 */
struct tf_recurrence tf_recurrences__find(struct tf_recurrences *all, const struct tf_node *node,
					  struct tf_term next, u32 loop);

static inline bool tf_recurrence__moves(struct tf_recurrence recurrence)
{
	return recurrence.kind > TF_RECURRENCE_ADDS ||
	       (recurrence.kind && (recurrence.step || recurrence.inexact));
}

#define TF_MAX_SOURCES 4

/* A value that the graph does not follow comes from all that its instruction reads. */
u32 tf_graph__sources(const struct tf_graph *graph, const struct tf_node *node,
		      struct tf_term sources[TF_MAX_SOURCES], bool *is_product);

#endif /* __PERF_TYPEFLOW_ADDRESSES_RECURRENCE_H */
