/* SPDX-License-Identifier: GPL-2.0 */
/* How an access's address follows from the registers that a sample has recorded. */
#ifndef __PERF_TYPEFLOW_IR_RECIPE_H
#define __PERF_TYPEFLOW_IR_RECIPE_H

#include "typeflow/types/answer.h"
#include "graph.h"

/* From the registers just before its instruction, or just @after. */
struct tf_recipe tf_access__recipe(const struct tf_graph *graph, const struct tf_access *access,
				   bool after);

/* A @base register that holds this CPU's offset plus @offset, before @instr. */
struct tf_recipe tf_graph__cpu_recipe(const struct tf_graph *graph, u32 instr);

#endif /* __PERF_TYPEFLOW_IR_RECIPE_H */
