// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the ways in which one node's type depends on another's: on its inputs,
 * and on whatever the rules say that they need.
 */
#include <errno.h>

#include "typeflow/arch/arch.h"
#include "rules.h"
#include "slice.h"

struct tf_edge {
	struct tf_edge *next;
	const struct tf_node *node;
};

static void add_edge(struct tf_slice *slice, struct tf_arena *arena, const struct tf_node *node,
		     const struct tf_node *from)
{
	struct tf_edge *edge;

	if (!node || node == from || node->kind == TF_NODE_ZERO)
		return;
	edge = tf_arena__take(arena, sizeof(*edge));
	if (!edge)
		return;
	*edge = (struct tf_edge){ slice->edges[node->id], from };
	slice->edges[node->id] = edge;
}

/* A function pointer's type gives those of its arguments. */
static void add_argument_edges(struct tf_slice *slice, const struct tf_graph *graph,
			       const struct tf_node *result)
{
	const struct tf_abi *abi = &graph->code->arch->abi;

	for (u32 i = 0; i <= abi->nr_args; i++) {
		u8 reg = i < abi->nr_args ? abi->args[i] : abi->result_address;
		struct tf_term argument = tf_graph__register(graph, reg, result->instr);

		if (!tf_term__is(argument, TF_NODE_IMAGE))
			add_edge(slice, graph->code->arena, argument.node, result->inputs[0].node);
	}
}

static bool is_direct_call(const struct tf_node *node)
{
	return node->kind == TF_NODE_RESULT && tf_term__is(node->inputs[0], TF_NODE_IMAGE);
}

static void add_node_edges(struct tf_slice *slice, const struct tf_graph *graph,
			   const struct tf_node *node, u8 needs)
{
	if ((needs & TF_NEEDS_CALLEE) && node->kind == TF_NODE_RESULT &&
	    node->reg == graph->code->arch->abi.results[0] && !is_direct_call(node))
		add_argument_edges(slice, graph, node);
	if (!((needs & TF_NEEDS_MERGE) && tf_node__merges(node)) &&
	    !((needs & TF_NEEDS_SUM) && node->kind == TF_NODE_SUM))
		return;

	tf_node__for_each_input(node, input) {
		if (tf_uses__leads_somewhere(slice->uses, *input) &&
		    input->node->kind != TF_NODE_FRAME)
			add_edge(slice, graph->code->arena, input->node, node);
	}
}

int tf_slice__init(struct tf_slice *slice, const struct tf_graph *graph, const struct tf_uses *uses,
		   u8 needs)
{
	struct tf_arena *arena = graph->code->arena;
	const struct tf_access *access;
	const struct tf_node *node;

	*slice = (struct tf_slice){
		.uses = uses,
		.holds = tf_arena__array(arena, graph->nr_nodes, sizeof(*slice->holds)),
		.edges = tf_arena__array(arena, graph->nr_nodes, sizeof(*slice->edges)),
		.stack = tf_arena__take_array(arena, graph->nr_nodes, sizeof(*slice->stack)),
	};
	if (arena->exhausted)
		return -ENOMEM;

	tf_graph__for_each_access(graph, access) {
		if ((needs & TF_NEEDS_ADDRESS) && access->uop->size == 8)
			add_edge(slice, arena, access->value.node, access->address.node);
	}
	tf_graph__for_each_node(graph, node)
		add_node_edges(slice, graph, node, needs);
	return arena->exhausted ? -ENOMEM : 0;
}

static void push(struct tf_slice *slice, u32 *depth, const struct tf_node *node)
{
	if (!node || slice->holds[node->id])
		return;
	slice->holds[node->id] = true;
	slice->size++;
	slice->stack[(*depth)++] = node;
}

void tf_slice__add(struct tf_slice *slice, const struct tf_node *node)
{
	u32 depth = 0;

	for (push(slice, &depth, node); depth;) {
		const struct tf_edge *edge;

		node = slice->stack[--depth];
		for (edge = slice->edges[node->id]; edge; edge = edge->next)
			push(slice, &depth, edge->node);

		/* Most merges are of dead registers, and the solver leaves those alone. */
		if (is_direct_call(node) ||
		    (tf_node__merges(node) && !slice->uses->of_node[node->id].needed))
			continue;
		tf_node__for_each_input(node, input)
			push(slice, &depth, input->node);
	}
}
