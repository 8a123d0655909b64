// SPDX-License-Identifier: GPL-2.0
/*
 * Every path to an instruction passes its dominators.  So the least work between one of
 * those and the instruction is the difference of their least distances from the entry.
 */
#include "loops.h"

static const struct tf_work unreached = { UINT32_MAX, UINT16_MAX, UINT16_MAX };

static struct tf_work least(struct tf_work a, struct tf_work b)
{
	return (struct tf_work){
		min(a.instructions, b.instructions), min(a.calls, b.calls), min(a.loops, b.loops),
	};
}

/* The work up to the end of @block. */
static struct tf_work work_after(const struct tf_loops *loops, u32 block)
{
	u32 last = tf_cfg__last_instr(loops->cfg, block);

	if (block == TF_START_BLOCK || last == TF_NOWHERE)
		return (struct tf_work){};
	return tf_work__add(loops->reach[last], (struct tf_work){
		1, loops->cfg->code->instrs[last].flow == TF_FLOW_CALL, 0 });
}

static u32 outer_loop(const struct tf_loops *loops, u32 loop)
{
	const struct tf_block *blocks = loops->cfg->blocks;
	u32 outer = loop;

	while (outer != TF_NO_LOOP && blocks[outer].loop_depth >= blocks[loop].loop_depth)
		outer = blocks[loop].loop_depth > 1 ? loops->innermost[blocks[outer].dominator] :
						      TF_NO_LOOP;
	return outer;
}

static void add_block(struct tf_loops *loops, u32 index)
{
	const struct tf_cfg *cfg = loops->cfg;
	const struct tf_block *block = &cfg->blocks[index];
	struct tf_work work = block->nr_preds ? unreached : (struct tf_work){};
	u32 loop = block->nr_preds ? loops->innermost[block->dominator] : TF_NO_LOOP;
	bool heads_loop = false;

	for (u32 i = 0; i < block->nr_preds; i++) {
		if (tf_cfg__goes_back(cfg, index, i))
			heads_loop |= tf_block__dominates(block, &cfg->blocks[block->preds[i]]);
		else
			work = least(work, work_after(loops, block->preds[i]));
	}
	while (loop != TF_NO_LOOP && cfg->blocks[loop].loop_depth > block->loop_depth)
		loop = outer_loop(loops, loop);
	loops->innermost[index] = heads_loop ? index : loop;

	work.loops += heads_loop;
	for (u32 i = block->first; i < block->end; i++) {
		loops->reach[i] = work;
		work.instructions++;
		work.calls += cfg->code->instrs[i].flow == TF_FLOW_CALL;
	}
}

void tf_loops__find(struct tf_loops *loops, const struct tf_graph *graph, struct tf_arena *kept)
{
	const struct tf_cfg *cfg = graph->cfg;

	*loops = (struct tf_loops){
		.graph = graph,
		.cfg = cfg,
		.innermost = tf_arena__array(cfg->code->arena, cfg->nr_blocks, sizeof(u32)),
		.reach = tf_arena__array(kept, cfg->code->nr_instrs, sizeof(struct tf_work)),
	};
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++)
		add_block(loops, cfg->order[rank]);
}

u32 tf_loops__common(const struct tf_loops *loops, u32 a, u32 b)
{
	const struct tf_block *blocks = loops->cfg->blocks;

	while (a != b) {
		if (blocks[a].rank > blocks[b].rank)
			a = outer_loop(loops, a);
		else
			b = outer_loop(loops, b);
	}
	return a;
}

struct tf_work tf_loops__round(const struct tf_loops *loops, u32 loop)
{
	const struct tf_block *head = &loops->cfg->blocks[loop];
	struct tf_work work = unreached;

	for (u32 i = 0; i < head->nr_preds; i++) {
		if (tf_cfg__goes_back(loops->cfg, loop, i))
			work = least(work, work_after(loops, head->preds[i]));
	}
	return tf_work__subtract(work, head->first < head->end ? loops->reach[head->first] :
								 work_after(loops, loop));
}
