/* SPDX-License-Identifier: GPL-2.0 */
/* A function's control-flow graph, its order and its dominators. */
#ifndef __PERF_TYPEFLOW_IR_CFG_H
#define __PERF_TYPEFLOW_IR_CFG_H

#include "code.h"

/* Instructions that always run together. */
struct tf_block {
	u32 first;	/* its first instruction */
	/*
	 * The one after its last; equal to @first for the start block and for the hubs that stand
	 * between indirect jumps and their targets.
	 */
	u32 end;
	u32 *preds;	/* the blocks that lead here, in the order of @rank; none for a root */
	u32 *succs;	/* the blocks that it leads to */
	u32 nr_preds;	/* how many */
	u32 nr_succs;	/* how many */
	u32 rank;	/* its place in reverse postorder, or TF_NOWHERE for padding */
	u32 position;	/* how many instructions the blocks of lower rank have */
	u32 dominator;	/* the immediate one, or TF_NOWHERE for a root */
	u32 tree_first;	/* its number in a preorder walk of the dominator tree */
	u32 tree_size;	/* how many blocks it dominates, itself included */
	u32 loop;	/* the head of the innermost loop around it, or TF_START_BLOCK */
	u32 outer_loop;	/* the same, but for the one that it heads */
	u8 loop_depth;	/* how many loops are around it */
};

/* Block 0 is empty and leads to the function's entry. */
#define TF_START_BLOCK 0

/*
 * Code that no known edge reaches starts a root of its own, and its edges into
 * the rest are left out.
 */
struct tf_cfg {
	struct tf_code *code;
	struct tf_block *blocks;
	u32 *block_of;		/* for each instruction */
	u32 *order;		/* blocks by rank */
	u32 nr_blocks;
	u32 nr_ordered;
};

void tf_cfg__build(struct tf_cfg *cfg, struct tf_code *code);

/* The second half of tf_cfg__build(): from @succs to all that follows it in struct tf_block. */
void tf_cfg__order(struct tf_cfg *cfg);

/* A table of the instructions that some indirect jumps can go to. */
struct tf_jump_table {
	u32 *targets;
	u32 *jumps;
	u32 nr_targets;
	u32 nr_jumps;
};

/* In jumptable.c.  Return: how many @tables there are. */
u32 tf_code__find_jump_tables(struct tf_code *code, struct tf_jump_table **tables);

bool tf_cfg__is_padding(const struct tf_cfg *cfg, const struct tf_block *block);

static inline const struct tf_block *tf_cfg__block(const struct tf_cfg *cfg, u32 instr)
{
	return &cfg->blocks[cfg->block_of[instr]];
}

/* Whether predecessor number @index of @block starts another round.  Those come last. */
static inline bool tf_cfg__goes_back(const struct tf_cfg *cfg, u32 block, u32 index)
{
	return cfg->blocks[cfg->blocks[block].preds[index]].rank >= cfg->blocks[block].rank;
}

static inline bool tf_block__dominates(const struct tf_block *a, const struct tf_block *b)
{
	return b->tree_first - a->tree_first < a->tree_size;
}

/* Whether every path to instruction @b passes instruction @a. */
static inline bool tf_cfg__dominates(const struct tf_cfg *cfg, u32 a, u32 b)
{
	if (cfg->block_of[a] == cfg->block_of[b])
		return a <= b;
	return tf_block__dominates(tf_cfg__block(cfg, a), tf_cfg__block(cfg, b));
}

/* Grows along every path that takes no back edge. */
static inline u32 tf_cfg__position(const struct tf_cfg *cfg, u32 instr)
{
	const struct tf_block *block = tf_cfg__block(cfg, instr);

	return block->position + instr - block->first;
}

/* The last instruction that surely ran when @block ends. */
u32 tf_cfg__last_instr(const struct tf_cfg *cfg, u32 block);

#endif /* __PERF_TYPEFLOW_IR_CFG_H */
