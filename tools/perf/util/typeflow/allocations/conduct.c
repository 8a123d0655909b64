// SPDX-License-Identifier: GPL-2.0
/*
 * Knows allocators by what they do.  One that gives out a block loads its address from
 * somewhere, and replaces that with the address of the next.  One that takes a block back
 * reads a header before it, or links it into a list.
 */
#include <linux/log2.h>

#include "allocator.h"

#define LARGEST_HEADER	64
#define SMALLEST_CHUNK	1024
#define MAX_MERGED	4
/* No allocator is a larger function, and every store is compared with every load. */
#define MAX_ACCESSES	2000

/* Marks in @held, by node, all that the marked values are made from without being loaded. */
static void mark_sources(const struct tf_graph *graph, bool *held)
{
	for (bool again = true; again;) {
		again = false;
		for (const struct tf_node *node = graph->last_node; node; node = node->previous) {
			u32 count = tf_node__merges(node) ? node->nr_inputs :
				    node->kind == TF_NODE_SUM ? 1 + (node->scale == 1) :
				    node->kind == TF_NODE_AND || node->kind == TF_NODE_OR;

			for (u32 i = 0; held[node->id] && i < count; i++) {
				const struct tf_node *input = node->inputs[i].node;

				again |= input && !held[input->id] && input->id > node->id;
				if (input)
					held[input->id] = true;
			}
		}
	}
}

static bool *find_returned(const struct tf_graph *graph, struct tf_conduct *conduct)
{
	const struct tf_code *code = graph->code;
	const struct tf_node *node, *first = graph->entry[code->arch->abi.args[0]];
	bool *returned = tf_arena__array(code->arena, graph->nr_nodes, sizeof(bool));
	u32 nr_echoes = 0, nr_exits = 0;

	for (u32 i = 0; i < code->nr_instrs; i++) {
		if (code->instrs[i].flow != TF_FLOW_RETURN)
			continue;
		node = tf_graph__register(graph, code->arch->abi.results[0], i).node;
		if (node)
			returned[node->id] = true;
		nr_echoes += node == first;
		nr_exits++;
	}
	conduct->echoes = nr_echoes && 2 * nr_echoes >= nr_exits;

	tf_graph__for_each_call(graph, call) {
		conduct->has_effect = true;
		if (code->instrs[call->instr].flow == TF_FLOW_CALL && !returned[call->id])
			continue;
		/* A wrapper may return the block by way of memset(). */
		returned[call->id] = true;
		first = tf_graph__argument(graph, 0, call->instr).node;
		if (first && first->kind == TF_NODE_RESULT &&
		    tf_term__equal(tf_graph__argument(graph, 1, call->instr),
				   tf_graph__fixed(graph, TF_NODE_ZERO, 0)))
			returned[first->id] = true;
	}
	mark_sources(graph, returned);
	return returned;
}

static void mark(bool *marks, struct tf_term term)
{
	if (term.node)
		marks[term.node->id] = true;
}

/* The values that are followed, stored or passed on. */
static bool *find_used(const struct tf_graph *graph)
{
	bool *used = tf_arena__array(graph->code->arena, graph->nr_nodes, sizeof(bool));
	const struct tf_access *access;

	tf_graph__for_each_access(graph, access) {
		mark(used, access->address);
		if (access->uop->op == TF_OP_STORE && access->uop->size == sizeof(u64))
			mark(used, access->value);
	}
	tf_graph__for_each_call(graph, node) {
		for (u32 i = 0; i < TF_NR_PASSED; i++)
			mark(used, tf_graph__argument(graph, i, node->instr));
	}
	mark_sources(graph, used);
	return used;
}

/* Whether @value is made from @source, in a few steps, by sums, masks and merges. */
static bool is_made_from(struct tf_term value, const struct tf_node *source, int steps)
{
	const struct tf_node *node = value.node;

	if (!node || node == source)
		return node;
	if (!steps || node->kind < TF_NODE_SUM || node->nr_inputs > MAX_MERGED)
		return false;
	tf_node__for_each_input(node, input) {
		if (is_made_from(*input, source, steps - 1))
			return true;
	}
	return false;
}

/* Whether @store puts the address of the block after that of @load where that was. */
static bool advances(const struct tf_access *store, const struct tf_node *load)
{
	struct tf_term next = store->value;

	/* A link may be scrambled. */
	if (tf_term__is(next, TF_NODE_XOR))
		next = next.node->inputs[!tf_term__is(next.node->inputs[0], TF_NODE_LOAD)];
	if (tf_term__is(next, TF_NODE_LOAD) && next.node != load)
		return is_made_from(next.node->inputs[0], load, 2);
	return next.node == load ? tf_distance(next.offset, 0) >= 2 * sizeof(u64) :
				   is_made_from(next, load, 3);
}

static bool carves(const struct tf_graph *graph, const struct tf_access *store,
		   const bool *returned)
{
	const struct tf_access *load;

	tf_graph__for_each_access(graph, load) {
		const struct tf_node *node = load->value.node;

		if (load->uop->op == TF_OP_LOAD && tf_term__equal(load->address, store->address) &&
		    node && returned[node->id] && advances(store, node))
			return true;
	}
	return false;
}

/* Whether @node finds the page or the chunk that @block lies in. */
static bool finds_chunk(const struct tf_node *node, const struct tf_node *block)
{
	s64 constant;

	if ((node->kind != TF_NODE_AND && node->kind != TF_NODE_SHR) ||
	    !tf_term__is(node->inputs[1], TF_NODE_ZERO))
		return false;
	constant = node->inputs[1].offset;
	return (node->kind == TF_NODE_AND ? constant <= -SMALLEST_CHUNK :
					    constant >= ilog2(SMALLEST_CHUNK)) &&
	       is_made_from(node->inputs[0], block, 3);
}

static bool frees(const struct tf_graph *graph, const struct tf_node *block)
{
	bool is_listed = false, is_linked = false;
	const struct tf_access *access;
	const struct tf_node *node;

	tf_graph__for_each_node(graph, node)
		is_linked |= finds_chunk(node, block);
	tf_graph__for_each_access(graph, access) {
		if (access->uop->op == TF_OP_LOAD) {
			if (access->address.node == block && access->address.offset < 0 &&
			    access->address.offset >= -LARGEST_HEADER)
				return true;
		} else if (access->uop->size == sizeof(u64) &&
			   !tf_term__is(access->address, TF_NODE_FRAME)) {
			is_listed |= access->value.node == block;
			is_linked |= access->address.node == block &&
				     tf_term__is(access->value, TF_NODE_LOAD);
		}
	}
	return is_listed && is_linked;
}

static const void *write_conduct(const struct tf_digest *digest, const struct tf_graph *graph,
				 struct tf_arena *kept)
{
	const struct tf_abi *abi = &graph->code->arch->abi;
	struct tf_conduct conduct = {
		.returned = tf_arena__array(kept, digest->nr_calls, sizeof(bool)),
		.used = tf_arena__array(kept, digest->nr_calls, sizeof(bool)),
	};
	const bool *returned = find_returned(graph, &conduct), *used = find_used(graph);
	const struct tf_access *access;

	tf_graph__for_each_call(graph, node) {
		const struct tf_call *call =
			tf_digest__call(digest, graph->code->instrs[node->instr].address);

		if (!call)
			continue;
		conduct.returned[call - digest->calls] = returned[node->id];
		/* What is only returned has the function's own type, if its size is passed. */
		conduct.used[call - digest->calls] =
			used[node->id] ||
			(returned[node->id] &&
			 (tf_term__is(tf_graph__argument(graph, 0, node->instr), TF_NODE_ZERO) ||
			  tf_term__is(tf_graph__argument(graph, 1, node->instr), TF_NODE_ZERO)));
	}
	tf_graph__for_each_access(graph, access) {
		if (access->uop->op != TF_OP_STORE || tf_term__is(access->address, TF_NODE_FRAME))
			continue;
		conduct.has_effect = true;
		if (access->uop->size == sizeof(u64) && graph->nr_accesses <= MAX_ACCESSES)
			conduct.carves = conduct.carves || carves(graph, access, returned);
	}
	for (u32 i = 0; i < abi->nr_args && conduct.has_effect; i++) {
		if (graph->entry[abi->args[i]])
			conduct.frees |= frees(graph, graph->entry[abi->args[i]]) << i;
	}
	return tf_arena__dup(kept, &conduct, sizeof(conduct));
}

const struct tf_conduct *tf_digest__conduct(const struct tf_digest *digest)
{
	static const struct tf_conduct unknown;

	return tf_digest__chapter(digest, write_conduct) ?: &unknown;
}
