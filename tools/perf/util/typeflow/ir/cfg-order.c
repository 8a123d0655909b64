// SPDX-License-Identifier: GPL-2.0
/* Puts a graph's blocks in reverse postorder, and finds its dominators and loops. */
#include "cfg.h"

/* Loops that nest deeper are counted no further. */
#define MAX_LOOP_DEPTH 16

/* One number for each block, in each array. */
struct scratch {
	u32 *stack;
	u32 *seen;
	u32 *root;
};

/* Appends what @root reaches, and no earlier root did, to the order. */
static void order_from(struct tf_cfg *cfg, u32 root, struct scratch *scratch)
{
	u32 depth = 0, first = cfg->nr_ordered, *succs_done = scratch->seen;

	scratch->stack[depth++] = root;
	scratch->root[root] = root;
	while (depth) {
		u32 index = scratch->stack[depth - 1], next;
		const struct tf_block *block = &cfg->blocks[index];

		if (succs_done[index] == block->nr_succs) {
			cfg->order[cfg->nr_ordered++] = index;
			depth--;
			continue;
		}
		next = block->succs[succs_done[index]++];
		if (scratch->root[next] == TF_NOWHERE) {
			scratch->root[next] = root;
			scratch->stack[depth++] = next;
		}
	}
	for (u32 low = first, high = cfg->nr_ordered - 1; low < high; low++, high--) {
		u32 index = cfg->order[low];

		cfg->order[low] = cfg->order[high];
		cfg->order[high] = index;
	}
}

static void rank_blocks(struct tf_cfg *cfg, struct scratch *scratch)
{
	u32 position = 0;

	memset(scratch->root, 0xff, cfg->nr_blocks * sizeof(*scratch->root));
	order_from(cfg, TF_START_BLOCK, scratch);
	for (u32 i = 0; i < cfg->nr_blocks; i++) {
		if (scratch->root[i] == TF_NOWHERE && !tf_cfg__is_padding(cfg, &cfg->blocks[i]))
			order_from(cfg, i, scratch);
		cfg->blocks[i].rank = TF_NOWHERE;
		cfg->blocks[i].dominator = TF_NOWHERE;
		cfg->blocks[i].tree_first = TF_NOWHERE;
	}
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++) {
		struct tf_block *block = &cfg->blocks[cfg->order[rank]];

		block->rank = rank;
		block->position = position;
		position += block->end - block->first;
	}
}

/* On entry, nr_preds is no less than it will be. */
static void list_preds(struct tf_cfg *cfg, const u32 *root)
{
	for (struct tf_block *block = cfg->blocks; block < cfg->blocks + cfg->nr_blocks; block++) {
		block->preds = tf_arena__array(cfg->code->arena, block->nr_preds, sizeof(u32));
		block->nr_preds = 0;
	}
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++) {
		u32 from = cfg->order[rank];

		for (u32 i = 0; i < cfg->blocks[from].nr_succs; i++) {
			u32 to = cfg->blocks[from].succs[i];
			struct tf_block *succ = &cfg->blocks[to];

			if (root[to] == root[from] && root[to] != to &&
			    (!succ->nr_preds || succ->preds[succ->nr_preds - 1] != from))
				succ->preds[succ->nr_preds++] = from;
		}
	}
}

/*
 * The nearest common dominator of a block's predecessors.  What one of them has
 * climbed is stamped, or many exits to one label would take quadratic time.
 */
static u32 common_dominator(const struct tf_cfg *cfg, const struct tf_block *block, u32 *seen,
			    u32 stamp)
{
	const struct tf_block *blocks = cfg->blocks;
	u32 common = block->preds[0];

	for (u32 i = 1; i < block->nr_preds; i++) {
		u32 other = block->preds[i];

		if (blocks[other].nr_preds && blocks[other].dominator == TF_NOWHERE)
			continue;
		while (other != common && seen[other] != stamp) {
			u32 *lower = blocks[other].rank > blocks[common].rank ? &other : &common;

			seen[*lower] = stamp;
			*lower = blocks[*lower].dominator;
		}
	}
	return common;
}

static void find_dominators(struct tf_cfg *cfg, u32 *seen)
{
	bool changed = true;
	u32 stamp = 0;

	memset(seen, 0, cfg->nr_blocks * sizeof(*seen));
	while (changed) {
		changed = false;
		for (u32 rank = 0; rank < cfg->nr_ordered; rank++) {
			struct tf_block *block = &cfg->blocks[cfg->order[rank]];
			u32 dominator;

			if (!block->nr_preds)
				continue;
			dominator = common_dominator(cfg, block, seen, ++stamp);
			changed |= dominator != block->dominator;
			block->dominator = dominator;
		}
	}
}

/* A dominator ranks before all that it dominates, so that two sweeps do for a tree walk. */
static void number_tree(struct tf_cfg *cfg, u32 *next_child)
{
	u32 next_root = 0;

	for (u32 rank = cfg->nr_ordered; rank--;) {
		struct tf_block *block = &cfg->blocks[cfg->order[rank]];

		block->tree_size++;
		if (block->dominator != TF_NOWHERE)
			cfg->blocks[block->dominator].tree_size += block->tree_size;
	}
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++) {
		struct tf_block *block = &cfg->blocks[cfg->order[rank]];
		u32 *next = block->nr_preds ? &next_child[block->dominator] : &next_root;

		block->tree_first = *next;
		*next += block->tree_size;
		next_child[cfg->order[rank]] = block->tree_first + 1;
	}
}

static void mark_loop(struct tf_cfg *cfg, u32 head, struct scratch *scratch)
{
	u32 depth = 0, index = head;

	cfg->blocks[head].outer_loop = cfg->blocks[head].loop;
	for (;;) {
		const struct tf_block *block = &cfg->blocks[index];

		for (u32 i = 0; i < block->nr_preds; i++) {
			u32 pred = block->preds[i];

			if (scratch->seen[pred] == head ||
			    !tf_block__dominates(&cfg->blocks[head], &cfg->blocks[pred]))
				continue;
			scratch->seen[pred] = head;
			scratch->stack[depth++] = pred;
			cfg->blocks[pred].loop = head;
			cfg->blocks[pred].loop_depth++;
		}
		if (!depth)
			return;
		index = scratch->stack[--depth];
	}
}

void tf_cfg__order(struct tf_cfg *cfg)
{
	struct tf_arena *arena = cfg->code->arena;
	struct scratch scratch = {
		.stack = tf_arena__array(arena, cfg->nr_blocks, sizeof(u32)),
		.seen = tf_arena__array(arena, cfg->nr_blocks, sizeof(u32)),
		.root = tf_arena__array(arena, cfg->nr_blocks, sizeof(u32)),
	};

	cfg->order = tf_arena__array(arena, cfg->nr_blocks, sizeof(u32));
	rank_blocks(cfg, &scratch);
	list_preds(cfg, scratch.root);
	find_dominators(cfg, scratch.seen);
	number_tree(cfg, scratch.seen);

	memset(scratch.seen, 0xff, cfg->nr_blocks * sizeof(u32));
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++) {
		if (cfg->blocks[cfg->order[rank]].loop_depth < MAX_LOOP_DEPTH)
			mark_loop(cfg, cfg->order[rank], &scratch);
	}
}

u32 tf_cfg__last_instr(const struct tf_cfg *cfg, u32 index)
{
	const struct tf_block *block = &cfg->blocks[index];

	while (block->first == block->end) {
		if (block->dominator == TF_NOWHERE)
			return tf_code__at(cfg->code, cfg->code->function->entry);
		block = &cfg->blocks[block->dominator];
	}
	return block->end - 1;
}
