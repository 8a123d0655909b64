/* SPDX-License-Identifier: GPL-2.0 */
/* Tells from a function's code that its calls may not follow the usual convention. */
#ifndef __PERF_TYPEFLOW_IR_CONVENTION_H
#define __PERF_TYPEFLOW_IR_CONVENTION_H

#include "graph.h"

/* If so, a callee's prototype does not say what is in which register. */
bool tf_graph__has_foreign_calls(const struct tf_graph *graph);

#endif /* __PERF_TYPEFLOW_IR_CONVENTION_H */
