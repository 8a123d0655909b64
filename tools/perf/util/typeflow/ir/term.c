// SPDX-License-Identifier: GPL-2.0
/*
 * Arithmetic on terms.  Constants move out into the term's offset, and the same
 * operation on the same nodes gives the same node, so that (%rax,%rdx,8) is the
 * value that a lea put into another register.
 */
#include "graph.h"

/* How far to look for a free bucket, before a node goes unshared. */
#define MAX_PROBES 32

void tf_graph__init_nodes(struct tf_graph *graph)
{
	u32 entry = tf_code__at(graph->code, graph->code->function->entry);

	graph->computed_mask = 63;
	while (graph->computed_mask < graph->code->nr_instrs)
		graph->computed_mask = graph->computed_mask * 2 + 1;
	graph->computed = tf_arena__array(graph->code->arena, graph->computed_mask + 1,
					  sizeof(*graph->computed));
	graph->accesses = tf_arena__take_array(graph->code->arena, graph->code->nr_accesses,
					       sizeof(*graph->accesses));

	for (int kind = 0; kind < TF_NR_FIXED_NODES; kind++)
		graph->fixed[kind] = tf_graph__new_node(graph, kind, entry, 0);
}

static struct tf_node *pure_node(struct tf_graph *graph, enum tf_node_kind kind,
				 struct tf_term left, struct tf_term right, s64 scale, u32 instr)
{
	u64 hash = ((u64)left.node->id << 32 | right.node->id) ^ (u64)scale << 20 ^
		   (u64)left.offset << 44 ^ (u64)right.offset * 0x10001 ^ (u64)kind << 58;
	struct tf_node **bucket, *node;

	hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15ULL >> 32;
	for (int probes = 0; probes < MAX_PROBES; probes++) {
		bucket = &graph->computed[hash++ & graph->computed_mask];
		node = *bucket;
		if (!node)
			break;
		if (node->kind == kind && node->scale == scale &&
		    tf_term__equal(node->inputs[0], left) && tf_term__equal(node->inputs[1], right))
			return node;
	}
	if (instr == TF_NOWHERE)
		return NULL;

	node = tf_graph__new_node(graph, kind, instr, 2);
	node->scale = scale;
	node->inputs[0] = left;
	node->inputs[1] = right;
	node->narrow = kind == TF_NODE_NARROW ||
		       ((left.node->narrow || left.node->kind == TF_NODE_ZERO) &&
			(right.node->narrow || right.node->kind == TF_NODE_ZERO));
	*bucket = node;
	return node;
}

/* Writes @node as a multiple of another, and returns the factor. */
static u64 factor_out(struct tf_node **node)
{
	u64 factor = (*node)->scale;

	if ((*node)->kind != TF_NODE_SUM || (*node)->inputs[0].node->kind != TF_NODE_ZERO)
		return 1;
	*node = (*node)->inputs[1].node;
	return factor;
}

static struct tf_node *add_nodes(struct tf_graph *graph, struct tf_node *base,
				 struct tf_node *index, u64 scale, u32 instr)
{
	struct tf_node *base_root = base;
	u64 base_factor = factor_out(&base_root);

	scale *= factor_out(&index);
	if (base_root == index) {
		base = graph->fixed[TF_NODE_ZERO];
		scale += base_factor;
	}
	if (index->kind == TF_NODE_ZERO || !scale)
		return base;
	if (scale == 1 && base->kind == TF_NODE_ZERO)
		return index;

	if (scale == 1 && (base_factor != 1 || base->id > index->id)) {
		base = index;
		index = base_root;
		scale = base_factor;
	}
	return pure_node(graph, TF_NODE_SUM, (struct tf_term){ base, 0 },
			 (struct tf_term){ index, 0 }, scale, instr);
}

struct tf_term tf_graph__sum(struct tf_graph *graph, struct tf_term base, struct tf_term index,
			     s64 scale, u32 instr)
{
	return (struct tf_term){
		add_nodes(graph, base.node, index.node, scale, instr),
		tf_add(base.offset, (u64)index.offset * scale),
	};
}

static s64 extend(u64 value, u32 size, bool is_signed)
{
	int unused_bits = 64 - 8 * size;

	value <<= unused_bits;
	return is_signed ? (s64)value >> unused_bits : (s64)(value >> unused_bits);
}

/* An index is taken not to overflow 32 bits, so that its offset and its factor stay outside. */
struct tf_term tf_graph__narrow(struct tf_graph *graph, struct tf_term term, u32 size,
				bool is_signed, u32 instr)
{
	struct tf_term zero = tf_graph__fixed(graph, TF_NODE_ZERO, 0);
	struct tf_term root = { term.node, 0 };
	s64 factor;

	if (!size || size >= 8)
		return term;
	if (term.node->kind == TF_NODE_ZERO)
		return tf_term__plus(zero, extend(term.offset, size, is_signed));
	if (size < 4)
		return tf_graph__bitwise(graph, TF_NODE_AND, term,
					 tf_term__plus(zero, extend(-1, size, false)), instr);

	term.offset = extend(term.offset, size, true);
	if (term.node->narrow)
		return term;

	factor = factor_out(&root.node);
	root.node = pure_node(graph, TF_NODE_NARROW, root, zero, 0, instr);
	return tf_graph__sum(graph, tf_term__plus(zero, term.offset), root, factor, instr);
}

static u64 fold_bitwise(enum tf_node_kind kind, u64 left, u64 right)
{
	if (kind == TF_NODE_SHR)
		return left >> (right & 63);
	return kind == TF_NODE_AND ? left & right :
	       kind == TF_NODE_OR  ? left | right :
				     left ^ right;
}

struct tf_term tf_graph__bitwise(struct tf_graph *graph, enum tf_node_kind kind,
				 struct tf_term left, struct tf_term right, u32 instr)
{
	if (left.node->kind == TF_NODE_ZERO && right.node->kind == TF_NODE_ZERO)
		return tf_graph__fixed(graph, TF_NODE_ZERO,
				       fold_bitwise(kind, left.offset, right.offset));
	/* A constant is always the second input. */
	if (left.node->kind == TF_NODE_ZERO && kind != TF_NODE_SHR)
		return tf_graph__bitwise(graph, kind, right, left, instr);
	if ((kind == TF_NODE_AND || kind == TF_NODE_OR) && tf_term__equal(left, right))
		return left;
	/* Compilers add to an aligned object's address by setting its low bits. */
	if (kind == TF_NODE_OR && left.node->kind == TF_NODE_FRAME &&
	    right.node->kind == TF_NODE_ZERO)
		return tf_term__plus(left, right.offset);

	return (struct tf_term){ pure_node(graph, kind, left, right, 0, instr), 0 };
}
