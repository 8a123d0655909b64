/* SPDX-License-Identifier: GPL-2.0 */
/* Which of its function's arguments a pointer comes from.  This needs no types. */
#ifndef __PERF_TYPEFLOW_CALLERS_ORIGIN_H
#define __PERF_TYPEFLOW_CALLERS_ORIGIN_H

#include "typeflow/api/callers.h"
#include "typeflow/arch/arch.h"
#include "typeflow/ir/graph.h"

/* The registers for arguments, and the one that points to a result. */
#define TF_NR_PASSED (TF_MAX_ARG_REGS + 1)

/* The @index'th of those, or TF_REG_NONE. */
static inline u8 tf_abi__passed_reg(const struct tf_abi *abi, u32 index)
{
	if (index < abi->nr_args)
		return abi->args[index];
	return index == abi->nr_args && abi->result_address != abi->args[0] ? abi->result_address :
									      TF_REG_NONE;
}

/* What it holds just before @instr; a term without a node if there is no such register. */
static inline struct tf_term tf_graph__argument(const struct tf_graph *graph, u32 index, u32 instr)
{
	u8 reg = tf_abi__passed_reg(&graph->code->arch->abi, index);

	return reg == TF_REG_NONE ? (struct tf_term){} : tf_graph__register(graph, reg, instr);
}

struct tf_form;

/* Works out every node as a sum of arguments.  Return: NULL if memory ran out. */
const struct tf_form *tf_graph__forms(const struct tf_graph *graph);

struct tf_origin tf_forms__origin(const struct tf_form *forms, struct tf_term term);

/* @inner is relative to a pointer that itself has the origin @outer. */
struct tf_origin tf_origin__within(struct tf_origin inner, struct tf_origin outer);

#endif /* __PERF_TYPEFLOW_CALLERS_ORIGIN_H */
