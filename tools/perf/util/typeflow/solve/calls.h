/* SPDX-License-Identifier: GPL-2.0 */
/* What signatures say about the values that cross a call. */
#ifndef __PERF_TYPEFLOW_SOLVE_CALLS_H
#define __PERF_TYPEFLOW_SOLVE_CALLS_H

#include "solver.h"

/* What the callee of a TF_NODE_RESULT takes @reg to point to, or NULL. */
const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg);

#endif /* __PERF_TYPEFLOW_SOLVE_CALLS_H */
