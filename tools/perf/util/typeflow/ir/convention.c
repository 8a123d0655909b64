// SPDX-License-Identifier: GPL-2.0
/*
 * gcc's debug info does not say that a function or a function pointer is ms_abi.
 * But its callers leave it a home area for its arguments: bytes at the bottom of
 * their frames, which they never use themselves.
 */
#include "typeflow/arch/arch.h"
#include "uses.h"

static void lower(s64 *lowest, struct tf_term term)
{
	if (tf_term__is(term, TF_NODE_FRAME))
		*lowest = min(*lowest, term.offset);
}

static void lower_by_register(s64 *lowest, const struct tf_timeline *timeline)
{
	for (u32 i = 0; i < timeline->count; i++)
		lower(lowest, timeline->holdings[i].term);
}

static bool has_home_area(const struct tf_graph *graph)
{
	const struct tf_arch *arch = graph->code->arch;
	s64 bottom = 0, used = -arch->entry_cfa;
	const struct tf_access *access;
	const struct tf_node *node;

	lower_by_register(&bottom, &graph->registers[arch->stack_pointer]);
	tf_graph__for_each_access(graph, access) {
		lower(&used, access->address);
		lower(&used, access->value);
		/* An element of an array: the constant is outside the sum. */
		node = access->address.node;
		if (node->kind == TF_NODE_SUM && tf_term__is(node->inputs[0], TF_NODE_FRAME))
			used = min(used, access->address.offset);
	}
	bottom = tf_add(bottom, arch->abi.home_bytes);
	for (u32 reg = 0; reg < arch->nr_regs && used >= bottom; reg++) {
		if (reg != arch->stack_pointer)
			lower_by_register(&used, &graph->registers[reg]);
	}
	return used >= bottom;
}

/* One that takes nothing in the usual first registers is ms_abi, and so are its tail calls. */
static bool is_foreign(const struct tf_abi *abi, const struct tf_signature *signature)
{
	for (u32 i = 0; i < signature->nr_arguments; i++) {
		u8 reg = signature->arguments[i].reg;

		if (reg == abi->args[0] || reg == abi->args[1])
			return false;
	}
	return signature->nr_arguments;
}

bool tf_graph__has_foreign_calls(const struct tf_graph *graph)
{
	const struct tf_code *code = graph->code;

	return code->arch->abi.home_bytes &&
	       (is_foreign(&code->arch->abi, &code->function->signature) || has_home_area(graph));
}
