// SPDX-License-Identifier: GPL-2.0
/*
 * Samples show only the access that missed the cache, and not those that then found the
 * line there.  So this lists what else a sampled function is likely to touch.
 */
#include "typeflow/callers/digest.h"
#include "typeflow/solve/gather.h"
#include "watch.h"

/* The blocks on the way to a sample, or one branch away: a few hits can run often and draw none. */
static bool *find_likely_blocks(const struct tf_cfg *cfg, const struct tf_touches *list)
{
	bool *sampled = tf_arena__array(cfg->code->arena, cfg->nr_blocks, sizeof(bool));
	bool *likely = tf_arena__array(cfg->code->arena, cfg->nr_blocks, sizeof(bool));

	for (size_t i = 0; i < list->nr_sampled; i++) {
		u32 instr = tf_code__at(cfg->code, list->sampled[i]), block;

		if (instr == TF_NOWHERE)
			continue;
		block = cfg->block_of[instr];
		sampled[block] = true;
		for (; block != TF_NOWHERE && !likely[block]; block = cfg->blocks[block].dominator)
			likely[block] = true;
	}
	for (u32 i = 0; i < cfg->nr_blocks; i++) {
		u32 above = cfg->blocks[i].dominator;

		likely[i] |= above != TF_NOWHERE && sampled[above] &&
			     cfg->blocks[above].nr_succs <= 2;
	}
	return likely;
}

/* The callee of lock(&p->lock) sees only a lock, but for the layout of *p that is a touch. */
static void add_argument(struct tf_analysis *analysis, const struct tf_node *call, u32 index,
			 struct tf_touches *list)
{
	static const struct tf_uop uop = { .segment = TF_REG_NONE };
	const struct tf_type *taken_as =
		tf_solver__argument_type(&analysis->solver, call,
					 analysis->code.arch->abi.args[index]);
	struct tf_access access = {
		.address = tf_graph__argument(&analysis->graph, index, call->instr),
		.uop = &uop,
		.instr = call->instr,
	};
	struct tf_answer answer = tf_analysis__blank_answer(analysis, call->instr);
	struct tf_probe probe = { .size = 1 };
	struct tf_cands cands;
	struct tf_place place;
	struct tf_cand *owner;

	if (!taken_as || !tf_term__may_be_pointer(access.address))
		return;
	tf_solver__cands(&analysis->solver, access.address, call->instr, &cands);
	tf_cands__rank(&cands);
	owner = cands.count ? tf_cands__owner(&cands, cands.cands) : NULL;
	if (!owner || !tf_cand__is_firm(owner) || !tf_place__find(&place, owner->object, &probe))
		return;
	answer.size = min_t(u64, taken_as->size, UINT16_MAX);
	answer.path = tf_paths__intern(analysis->paths, &place);
	tf_answer__describe_object(&answer, &access, owner);
	tf_answer__describe_place(&answer, &place, owner->object.stride);
	answer.flags &= TF_ANSWER_FLOATING;
	tf_arena__push(list->arena, list->answers, list->count, answer);
}

static void list_touches(struct tf_analysis *analysis, struct tf_touches *list)
{
	const bool *likely = find_likely_blocks(&analysis->cfg, list);
	const struct tf_results *results = &analysis->results;

	tf_analysis__solve_with_arguments(analysis);
	list->entry = analysis->function.entry;
	for (u32 i = 0; i < results->nr_sites; i++) {
		u32 index = results->sites[i].answer;

		if (index != TF_NOWHERE && results->answers[index].type &&
		    likely[analysis->cfg.block_of[i]])
			tf_arena__push(list->arena, list->answers, list->count,
				       results->answers[index]);
	}
	tf_graph__for_each_call(&analysis->graph, node) {
		tf_arena__push(list->arena, list->callees, list->nr_callees,
			       node->inputs[0].offset);
		for (u32 i = 0; likely[analysis->cfg.block_of[node->instr]] &&
				i < analysis->code.arch->abi.nr_args; i++)
			add_argument(analysis, node, i, list);
	}
}

void typeflow__touches(struct typeflow *flow, struct tf_touches *list)
{
	struct tf_analysis analysis;

	if (flow->info && !tf_analysis__start(&analysis, &flow->cache.context, list->sampled[0]))
		list_touches(&analysis, list);
	tf_arena__reset(flow->cache.context.scratch);
}
