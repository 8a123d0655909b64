/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A set of nodes together with all that their types can depend on.  Solving
 * just those gives them the same facts and constraints as solving the whole function.
 */
#ifndef __PERF_TYPEFLOW_SOLVE_SLICE_H
#define __PERF_TYPEFLOW_SOLVE_SLICE_H

#include "typeflow/ir/uses.h"

struct tf_edge;

/**
 * struct tf_slice - a slice of a graph
 * @uses: of that graph
 * @holds: for each node, whether it is in the slice
 * @edges: for each node, those that types flow back to it from
 * @stack: room for each node
 * @size: how many nodes it holds
 */
struct tf_slice {
	const struct tf_uses *uses;
	bool *holds;
	struct tf_edge **edges;
	const struct tf_node **stack;
	u32 size;
};

/* Makes an empty slice, for rules with these enum tf_dependency bits.  Return: 0 or -ENOMEM. */
int tf_slice__init(struct tf_slice *slice, const struct tf_graph *graph,
		   const struct tf_uses *uses, u8 needs);

/* @node may be NULL. */
void tf_slice__add(struct tf_slice *slice, const struct tf_node *node);

#endif /* __PERF_TYPEFLOW_SOLVE_SLICE_H */
