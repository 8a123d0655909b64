/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A set of nodes together with all that their types can depend on.  Solving
 * just those gives them the same facts and constraints as solving the whole function.
 */
#ifndef __PERF_TYPEFLOW_SOLVE_SLICE_H
#define __PERF_TYPEFLOW_SOLVE_SLICE_H

#include "typeflow/ir/uses.h"

struct tf_informant;

/**
 * struct tf_slice - a slice of a graph
 * @uses: of that graph
 * @holds: for each node, whether it is in the slice
 * @informants: for each node, those that types flow back to it from
 * @stack: room for each node
 * @size: how many nodes it holds
 * @assumes_steps: stands in for the summary on which types are kept in arrays,
 *	which only the whole function teaches
 * @asked_steps: that was made use of
 */
struct tf_slice {
	const struct tf_uses *uses;
	bool *holds;
	struct tf_informant **informants;
	const struct tf_node **stack;
	u32 size;
	bool assumes_steps;
	bool asked_steps;
};

/* Makes an empty slice.  Return: 0 or -ENOMEM. */
int tf_slice__init(struct tf_slice *slice, const struct tf_graph *graph,
		   const struct tf_uses *uses);

/* @node may be NULL. */
void tf_slice__add(struct tf_slice *slice, const struct tf_node *node);

#endif /* __PERF_TYPEFLOW_SOLVE_SLICE_H */
