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

static void add_block(struct tf_loops *loops, u32 index)
{
	const struct tf_cfg *cfg = loops->cfg;
	const struct tf_block *block = &cfg->blocks[index];
	struct tf_work work = block->nr_preds ? unreached : (struct tf_work){};

	for (u32 i = 0; i < block->nr_preds; i++) {
		if (!tf_cfg__goes_back(cfg, index, i))
			work = least(work, work_after(loops, block->preds[i]));
	}
	work.loops += index != TF_NO_LOOP && block->loop == index;
	for (u32 i = block->first; i < block->end; i++) {
		loops->reach[i] = work;
		work.instructions++;
		work.calls += cfg->code->instrs[i].flow == TF_FLOW_CALL;
	}
}

void tf_loops__find(struct tf_loops *loops, const struct tf_cfg *cfg, struct tf_arena *kept)
{
	loops->cfg = cfg;
	loops->reach = tf_arena__array(kept, cfg->code->nr_instrs, sizeof(struct tf_work));
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++)
		add_block(loops, cfg->order[rank]);
}

u32 tf_loops__common(const struct tf_loops *loops, u32 a, u32 b)
{
	const struct tf_block *blocks = loops->cfg->blocks;

	while (a != b) {
		if (blocks[a].rank > blocks[b].rank)
			a = blocks[a].outer_loop;
		else
			b = blocks[b].outer_loop;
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
