// SPDX-License-Identifier: GPL-2.0
/* Goes through a graph from the uses of values to the values. */
#include "uses.h"

/* How many masks lie between the load and the store of a bit-field's unit. */
#define MAX_BIT_OPERATIONS 6

static bool has_constant(const struct tf_node *node)
{
	return node->nr_inputs == 2 && tf_term__is(node->inputs[1], TF_NODE_ZERO);
}

/* The bits that @term has otherwise than the memory at @address, if it was loaded from there. */
static bool changed_bits(struct tf_term term, struct tf_term address, int depth, u64 *bits,
			 struct tf_node **load)
{
	struct tf_node *node = term.node;

	if (!node || depth > MAX_BIT_OPERATIONS)
		return false;
	if (node->kind == TF_NODE_LOAD) {
		*load = node;
		return tf_term__equal(node->inputs[0], address);
	}
	if (node->kind != TF_NODE_AND && node->kind != TF_NODE_OR && node->kind != TF_NODE_XOR &&
	    node->kind != TF_NODE_NARROW && node->kind != TF_NODE_SUM)
		return false;

	if (!changed_bits(node->inputs[0], address, depth + 1, bits, load))
		return changed_bits(node->inputs[1], address, depth + 1, bits, load);
	if (has_constant(node))
		*bits |= node->kind == TF_NODE_AND ? ~node->inputs[1].offset :
						     node->inputs[1].offset;
	return true;
}

static u64 within(u64 bits, u32 size)
{
	return size < 8 ? bits & ((1ULL << 8 * size) - 1) : bits;
}

u64 tf_uses__bits(const struct tf_uses *uses, const struct tf_access *access)
{
	struct tf_node *load;
	u64 bits = 0;

	if (access->uop->op == TF_OP_STORE)
		changed_bits(access->value, access->address, 0, &bits, &load);
	else if (access->value.node)
		bits = uses->of_node[access->value.node->id].bits;
	return within(bits, access->uop->size);
}

static void pass_bits_down(struct tf_uses *uses, const struct tf_node *node)
{
	u64 own = uses->of_node[node->id].bits, bits = own ?: ~0ULL;
	const struct tf_node *input = node->inputs[0].node;
	u64 constant = node->inputs[1].offset;

	if (node->kind == TF_NODE_AND && has_constant(node)) {
		/* These masks only stand for the width of a register. */
		bits = !own && (constant == 0xff || constant == 0xffff) && input->narrow &&
		       input->kind == TF_NODE_LOAD ? 0 : bits & constant;
	} else if (node->kind == TF_NODE_SHR) {
		bits <<= constant & 63;
	} else if (node->kind == TF_NODE_NARROW ||
		   (node->kind == TF_NODE_XOR && has_constant(node))) {
		bits = own;
	} else if (node->kind == TF_NODE_SUM && input->kind == TF_NODE_ZERO && node->scale > 0 &&
		   !(node->scale & (node->scale - 1))) {
		input = node->inputs[1].node;
		bits = own >> __builtin_ctzll(node->scale);
	} else {
		return;
	}
	uses->of_node[input->id].bits |= bits;
}

static void note_operands(struct tf_uses *uses, const struct tf_node *node)
{
	uses->of_node[node->id].is_number |= node->counted;
	if (uses->of_node[node->id].is_number && tf_node__merges(node)) {
		tf_node__for_each_input(node, input) {
			if (input->node && input->node->kind == TF_NODE_LOAD)
				uses->of_node[input->node->id].is_number = true;
		}
	}
	if (node->kind == TF_NODE_RESULT)
		uses->of_node[node->inputs[0].node->id].is_called = true;
	if (node->kind < TF_NODE_SUM || node->kind > TF_NODE_SHR)
		return;

	pass_bits_down(uses, node);
	if (node->kind == TF_NODE_SUM) {
		if (node->scale != 1 && node->scale != -1)
			uses->of_node[node->inputs[1].node->id].is_number = true;
	} else if (node->kind == TF_NODE_SHR || node->kind == TF_NODE_XOR) {
		uses->of_node[node->inputs[0].node->id].is_number = true;
	}
}

static void note_merges(struct tf_uses *uses, const struct tf_node *node)
{
	if (!tf_node__merges(node) || !tf_use__is_followed(&uses->of_node[node->id]))
		return;

	tf_node__for_each_input(node, input) {
		if (input->node && input->node != node && !input->offset)
			uses->of_node[input->node->id].becomes = node;
	}
}

/* Marks @first and all that goes into it. */
static void mark_from(struct tf_uses *uses, struct tf_node *first, bool as_address)
{
	struct tf_node **stack = uses->stack;
	u32 depth = 0;

	if (!first || (as_address ? uses->of_node[first->id].is_address :
				    uses->of_node[first->id].needed))
		return;

	stack[depth++] = first;
	uses->of_node[first->id].needed = true;
	uses->of_node[first->id].is_address |= as_address;
	while (depth) {
		const struct tf_node *node = stack[--depth];

		for (u32 i = 0; i < node->nr_inputs; i++) {
			struct tf_node *input = node->inputs[i].node;
			struct tf_use *use = input ? &uses->of_node[input->id] : NULL;

			if (!use || (as_address ? use->is_address : use->needed))
				continue;
			use->needed = true;
			use->is_address |= as_address;
			stack[depth++] = input;
		}
	}
}

void tf_uses__need(struct tf_uses *uses, struct tf_node *node)
{
	mark_from(uses, node, true);
}

void tf_uses__find(struct tf_uses *uses, const struct tf_graph *graph)
{
	struct tf_arena *arena = graph->code->arena;
	const struct tf_access *access;
	struct tf_node *node;

	uses->stack = tf_arena__take_array(arena, graph->nr_nodes, sizeof(*uses->stack));
	uses->of_node = tf_arena__array(arena, graph->nr_nodes, sizeof(*uses->of_node));
	uses->next_access = tf_arena__array(arena, graph->nr_accesses, sizeof(*uses->next_access));

	for (node = graph->last_node; node; node = node->previous) {
		uses->of_node[node->id].first_access = TF_NOWHERE;
		note_operands(uses, node);
	}

	for (u32 i = graph->nr_accesses; i--;) {
		struct tf_use *use = &uses->of_node[graph->accesses[i].address.node->id];

		uses->next_access[i] = use->first_access;
		use->first_access = i;
		mark_from(uses, graph->accesses[i].address.node, true);
	}
	tf_graph__for_each_access(graph, access) {
		u64 bits = 0;

		if (access->uop->op != TF_OP_STORE)
			continue;
		if (access->uop->size == 8)
			mark_from(uses, access->value.node, false);
		/* The load of a read-modify-write is about the bits that change. */
		if (changed_bits(access->value, access->address, 0, &bits, &node) && bits)
			uses->of_node[node->id].bits = bits;
	}
	for (node = graph->last_node; node; node = node->previous) {
		note_merges(uses, node);
		/* The type of a function pointer gives those of its arguments. */
		if (uses->of_node[node->id].is_called)
			mark_from(uses, node, false);
	}
	uses->foreign_calls = tf_graph__has_foreign_calls(graph);
}
