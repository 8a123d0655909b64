/* SPDX-License-Identifier: GPL-2.0 */
/* Which function a call goes to. */
#ifndef __PERF_TYPEFLOW_SOLVE_CALLS_H
#define __PERF_TYPEFLOW_SOLVE_CALLS_H

#include "solver.h"

/* The signature of the callee of a TF_NODE_RESULT, or NULL.  A pointer's goes to @indirect. */
const struct tf_signature *tf_solver__callee(struct tf_solver *solver, const struct tf_node *result,
					     struct tf_signature *indirect);

/* What the callee of a TF_NODE_RESULT takes @reg to point to, or NULL. */
const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg);

#endif /* __PERF_TYPEFLOW_SOLVE_CALLS_H */
