// SPDX-License-Identifier: GPL-2.0
/*
 * Classifies pointers by the phi nodes at the heads of loops.  The hardware
 * prefetches a strided walk by itself; a program can do so for an indirect or a
 * linked one; nobody can for the rest, which is where this errs.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "typeflow/arch/arch.h"
#include "walk.h"

#define MAX_DEPTH		24
#define MAX_BLOCKS_WAITED	32
#define MAX_CHASE_MERGES	2
#define MAX_CHASE_INPUTS	8U
#define MAX_SPILL_DISTANCE	32
/* What a call and an instruction of an inner loop are taken to cost, in instructions. */
#define CALL_WORK		50
#define INNER_LOOP_WORK		8

int tf_walks__init(struct tf_walks *walks, const struct tf_graph *graph)
{
	struct tf_arena *arena = graph->code->arena;

	*walks = (struct tf_walks){
		.graph = graph,
		.of_node = tf_arena__array(arena, graph->nr_nodes, sizeof(*walks->of_node)),
		.known = tf_arena__array(arena, graph->nr_nodes, sizeof(*walks->known)),
		.loop_work = tf_arena__array(arena, graph->cfg->nr_blocks, sizeof(u32)),
	};
	return arena->exhausted ? -ENOMEM : 0;
}

static u32 work_of(const struct tf_code *code, u32 first, u32 end)
{
	u32 work = 0;

	for (u32 i = first; i < end; i++)
		work += code->instrs[i].flow == TF_FLOW_CALL ? CALL_WORK : 1;
	return work;
}

static bool runs_every_round(const struct tf_cfg *cfg, const struct tf_block *header,
			     const struct tf_block *block)
{
	for (u32 i = 0; i < header->nr_preds; i++) {
		const struct tf_block *latch = &cfg->blocks[header->preds[i]];

		if (tf_block__dominates(header, latch) && !tf_block__dominates(block, latch))
			return false;
	}
	return true;
}

/*
 * The loop is taken to be what its header dominates, and is as deeply nested.  A search
 * of a list does its real work only once, so what a round can skip does not count.
 */
static u32 loop_work(struct tf_walks *walks, u32 index)
{
	const struct tf_cfg *cfg = walks->graph->cfg;
	const struct tf_block *header = &cfg->blocks[index], *block;

	if (walks->loop_work[index])
		return walks->loop_work[index];

	for (block = cfg->blocks; block < cfg->blocks + cfg->nr_blocks; block++) {
		if (block->loop_depth < header->loop_depth || !tf_block__dominates(header, block) ||
		    (block->loop_depth == header->loop_depth && !runs_every_round(cfg, header, block)))
			continue;
		walks->loop_work[index] += work_of(cfg->code, block->first, block->end) *
			(block->loop_depth > header->loop_depth ? INNER_LOOP_WORK : 1);
	}
	return walks->loop_work[index];
}

/* The inner loop decides, and within one loop the less predictable part. */
static struct tf_walk combine(struct tf_walk a, struct tf_walk b)
{
	if (a.loop_depth != b.loop_depth)
		return a.loop_depth > b.loop_depth ? a : b;
	return a.kind >= b.kind ? a : b;
}

static u8 depth_of(const struct tf_walks *walks, const struct tf_node *node)
{
	if (node->kind <= TF_NODE_ENTRY)
		return 0;
	if (node->kind == TF_NODE_PHI)
		return walks->graph->cfg->blocks[node->link].loop_depth;
	return tf_cfg__block(walks->graph->cfg, node->instr)->loop_depth;
}

/* Whether @term is @phi plus something that its loop does not change; unless @moved, not plus 0. */
static bool advances(const struct tf_walks *walks, struct tf_term term, const struct tf_node *phi,
		     bool moved, int depth)
{
	const struct tf_node *node = term.node;

	moved |= term.offset != 0;
	if (!node || depth > MAX_DEPTH / 4)
		return false;
	if (node == phi)
		return moved;

	if (node->kind == TF_NODE_SUM) {
		const struct tf_node *base = node->inputs[0].node, *index = node->inputs[1].node;

		return base == phi ? depth_of(walks, index) < depth_of(walks, phi) :
		       index == phi && node->scale == 1 &&
		       depth_of(walks, base) < depth_of(walks, phi);
	}
	/* A counter may be narrowed or wrapped, and advanced on only one of two paths. */
	if (tf_node__merges(node) && node->nr_inputs == 2 && node->inputs[0].node == phi &&
	    advances(walks, node->inputs[1], phi, moved, depth + 1))
		return true;
	return (node->kind == TF_NODE_NARROW || node->kind == TF_NODE_AND ||
		tf_node__merges(node)) && advances(walks, node->inputs[0], phi, moved, depth + 1);
}

/* Whether @node is loaded through @phi, with an index or on only some paths. */
static bool chases(const struct tf_node *node, const struct tf_node *phi, int depth)
{
	const struct tf_node *address;

	if (!node || node == phi || depth > MAX_CHASE_MERGES)
		return false;
	if (node->kind == TF_NODE_LOAD) {
		address = node->inputs[0].node;
		return address == phi || (address->kind == TF_NODE_SUM && address->inputs[0].node == phi);
	}
	for (u32 i = 0; tf_node__merges(node) && i < min(node->nr_inputs, MAX_CHASE_INPUTS); i++) {
		if (chases(node->inputs[i].node, phi, depth + 1))
			return true;
	}
	return false;
}

static struct tf_walk walk_of(struct tf_walks *walks, const struct tf_node *node, int depth);

static struct tf_walk round_of(struct tf_walks *walks, const struct tf_node *phi,
			       struct tf_term next, int depth)
{
	struct tf_walk walk = {
		.kind = TF_WALK_SCATTERED,
		.loop_depth = depth_of(walks, phi),
		.work = loop_work(walks, phi->link),
	}, computed;

	if (advances(walks, next, phi, /*moved=*/false, 0)) {
		walk.kind = TF_WALK_STRIDED;
	} else if (tf_term__is(next, TF_NODE_LOAD) && next.node->inputs[0].node == phi) {
		walk.kind = TF_WALK_LINKED;
	} else if (chases(next.node, phi, 0)) {
		walk.kind = TF_WALK_CHASED;
	} else {
		/* A rotated loop fetches the next element at its bottom. */
		computed = walk_of(walks, next.node, depth + 1);
		if (computed.kind == TF_WALK_INDIRECT && computed.loop_depth == walk.loop_depth)
			return computed;
	}
	return walk;
}

static struct tf_walk merge(struct tf_walks *walks, const struct tf_node *node, int depth)
{
	const struct tf_block *blocks = walks->graph->cfg->blocks;
	const struct tf_block *block = node->kind == TF_NODE_PHI ? &blocks[node->link] : NULL;
	struct tf_walk rounds = {}, others = {};

	for (u32 i = 0; i < node->nr_inputs; i++) {
		struct tf_term input = node->inputs[i];

		if (input.node == node && !input.offset)
			continue;
		if (block && tf_block__dominates(block, &blocks[block->preds[i]]))
			rounds = combine(rounds, round_of(walks, node, input, depth));
		else
			others = combine(others, walk_of(walks, input.node, depth + 1));
	}
	/* What a loop starts with may come from an earlier loop, which has ended by then. */
	return rounds.kind ? rounds : others;
}

static struct tf_walk compute(struct tf_walks *walks, const struct tf_node *node, int depth)
{
	struct tf_walk left = walk_of(walks, node->inputs[0].node, depth + 1);

	if (node->nr_inputs > 1)
		left = combine(left, walk_of(walks, node->inputs[1].node, depth + 1));
	if (left.kind == TF_WALK_STRIDED &&
	    (node->kind == TF_NODE_XOR || node->kind == TF_NODE_SHR))
		left.kind = TF_WALK_SCATTERED;
	return left;
}

static struct tf_walk load(struct tf_walks *walks, const struct tf_node *node, int depth)
{
	struct tf_walk walk = walk_of(walks, node->inputs[0].node, depth + 1);

	if (walk.kind)
		walk.kind = walk.kind == TF_WALK_STRIDED ? TF_WALK_INDIRECT : TF_WALK_SCATTERED;
	return walk;
}

static struct tf_walk walk_of(struct tf_walks *walks, const struct tf_node *node, int depth)
{
	struct tf_walk *walk;

	if (!node || node->kind <= TF_NODE_ENTRY)
		return (struct tf_walk){};

	walk = &walks->of_node[node->id];
	if (walks->known[node->id])
		return *walk;

	/* This is also what a value finds that depends on itself. */
	walks->known[node->id] = true;
	walk->loop_depth = depth_of(walks, node);
	walk->kind = walk->loop_depth ? TF_WALK_SCATTERED : TF_WALK_NONE;
	if (depth > MAX_DEPTH)
		return *walk;

	if (tf_node__merges(node))
		*walk = merge(walks, node, depth);
	else if (node->kind == TF_NODE_LOAD)
		*walk = load(walks, node, depth);
	else if (node->kind >= TF_NODE_SUM)
		*walk = compute(walks, node, depth);
	return *walk;
}

/* The values that another is computed from. */
struct roots {
	u32 last;		/* the instruction that gives the latest */
	u8 parameters;
	bool others;		/* some are no parameters */
};

/* The graph follows only spills as wide as a pointer, and a hash is often narrower. */
static const struct tf_node *unspilled(const struct tf_graph *graph, const struct tf_node *node)
{
	if (!node || node->kind != TF_NODE_LOAD || !tf_term__is(node->inputs[0], TF_NODE_FRAME))
		return node;

	for (u32 i = node->link; i-- && node->link - i < MAX_SPILL_DISTANCE;) {
		const struct tf_access *store = &graph->accesses[i];

		if (store->uop->op == TF_OP_STORE && store->address.node == node->inputs[0].node &&
		    store->address.offset == node->inputs[0].offset)
			return tf_cfg__dominates(graph->cfg, store->instr, node->instr) ?
			       store->value.node : node;
	}
	return node;
}

/* A global that is loaded on the way, such as a table or its mask, could be loaded earlier. */
static void find_roots(const struct tf_graph *graph, const struct tf_node *node, int depth,
		       struct roots *roots)
{
	const struct tf_abi *abi = &graph->code->arch->abi;

	node = unspilled(graph, node);
	if (!node || node->kind < TF_NODE_ENTRY ||
	    (node->kind == TF_NODE_LOAD && tf_term__is(node->inputs[0], TF_NODE_IMAGE)))
		return;

	if (node->kind == TF_NODE_ENTRY) {
		for (u32 i = 0; i < TF_NR_CALL_ARGUMENTS; i++)
			roots->parameters |= (node->reg == abi->args[i]) << i;
	} else if (node->kind >= TF_NODE_SUM && node->kind <= TF_NODE_SELECT &&
		   depth < MAX_DEPTH / 4) {
		/* The mask of a hash follows from a table's size, however it is computed. */
		for (u32 i = 0; node->kind == TF_NODE_AND && i < node->nr_inputs; i++) {
			struct roots hash = {};

			find_roots(graph, node->inputs[i].node, depth + 2, &hash);
			if (hash.parameters && !hash.others) {
				roots->parameters |= hash.parameters;
				return;
			}
		}
		tf_node__for_each_input(node, input)
			find_roots(graph, input->node, depth + 1, roots);
	} else {
		if (!roots->others || tf_cfg__dominates(graph->cfg, roots->last, node->instr))
			roots->last = node->instr;
		roots->others = true;
	}
}

/* The work that is always done after instruction @known and before @instr, in one loop. */
static u32 work_between(const struct tf_cfg *cfg, u32 known, u32 instr)
{
	const struct tf_block *start = tf_cfg__block(cfg, known), *block = tf_cfg__block(cfg, instr);
	u32 work = 0, end = instr;

	if (start->loop_depth != block->loop_depth)
		return 0;
	for (int steps = 0; block != start; steps++) {
		if (steps == MAX_BLOCKS_WAITED || block->dominator == TF_NOWHERE)
			return 0;
		work += work_of(cfg->code, block->first, end);
		block = &cfg->blocks[block->dominator];
		end = block->end;
	}
	return work + work_of(cfg->code, known + 1, end);
}

struct tf_walk tf_walks__of(struct tf_walks *walks, const struct tf_node *node, u32 instr)
{
	const struct tf_code *code = walks->graph->code;
	struct roots roots = { .last = tf_code__at(code, code->function->entry) };
	struct tf_walk walk = walk_of(walks, node, 0);

	find_roots(walks->graph, node, 0, &roots);
	walk.parameters = roots.others ? 0 : roots.parameters;
	if ((roots.others || roots.parameters) && roots.last < code->nr_instrs) {
		walk.known = code->instrs[roots.last].address;
		walk.wait = work_between(walks->graph->cfg, roots.last, instr);
	}
	return walk;
}
