/* SPDX-License-Identifier: GPL-2.0 */
/* Solves for the types of a function's values. */
#ifndef __PERF_TYPEFLOW_SOLVE_FIXPOINT_H
#define __PERF_TYPEFLOW_SOLVE_FIXPOINT_H

#include "solver.h"

/* How often types flow backwards, each time followed by a forward pass. */
#define TF_MAX_ROUNDS 8

/*
 * Starts a solver whose @rules, @graph and @uses are set, and takes it to its fixpoint.
 * Return: 0 or -ENOMEM.
 */
int tf_solver__solve(struct tf_solver *solver);

/* Brings it back there, after new constraints. */
void tf_solver__resume(struct tf_solver *solver);

/* These work out @fact from @node's inputs: for any node, and where paths meet. */

void tf_solver__evaluate(struct tf_solver *solver, const struct tf_node *node,
			 struct tf_fact *fact);
void tf_solver__merge(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact);

#endif /* __PERF_TYPEFLOW_SOLVE_FIXPOINT_H */
