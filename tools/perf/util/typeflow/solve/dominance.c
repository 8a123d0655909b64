// SPDX-License-Identifier: GPL-2.0
/* Finds how far a constraint from one part of a function holds at an instruction in another. */
#include <linux/kernel.h>

#include "gather.h"

#define MAX_WEIGHED_RANGES 16U

static inline void weigh_point(struct tf_point here, struct tf_point there, struct tf_cand *cand)
{
	u32 distance = tf_distance(there.position, here.position);
	enum tf_dominance dominance = TF_DOM_NONE;

	if (there.tree_first == here.tree_first)
		dominance = there.position <= here.position ? TF_DOM_DOMINATES : TF_DOM_LATER_IN_BLOCK;
	else if (here.tree_first - there.tree_first < there.tree_size)
		dominance = TF_DOM_DOMINATES;
	else if (there.tree_first - here.tree_first < here.tree_size)
		dominance = TF_DOM_DOMINATED;

	if (dominance > cand->dominance ||
	    (dominance == cand->dominance && distance < cand->distance)) {
		cand->dominance = dominance;
		cand->distance = distance;
	}
}

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_constraint *constraint,
			    struct tf_cand *cand)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	const struct tf_span *spans = constraint->spans;
	u32 instr = gather->instr, count = constraint->nr_spans;
	struct tf_point here;

	for (u32 i = 0; i < count; i++) {
		if (spans[i].first <= instr && instr < spans[i].end) {
			cand->dominance = TF_DOM_LIVE;
			cand->distance = min(cand->distance, instr - spans[i].first);
			cand->depth = max(cand->depth, spans[i].depth + 1);
		}
	}
	if (cand->dominance == TF_DOM_LIVE)
		return;

	here = tf_cfg__point(cfg, instr);
	for (u32 i = 0; i < count; i++) {
		if (spans[i].first < cfg->code->nr_instrs)
			weigh_point(here, spans[i].start, cand);
	}
}

void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_cand *cand)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	const struct tf_code *code = cfg->code;

	if (tf_scope__holds(scope, code->instrs[gather->instr].address)) {
		cand->dominance = TF_DOM_LIVE;
		return;
	}
	for (u32 i = 0; i < min(scope->nr_ranges, MAX_WEIGHED_RANGES); i++) {
		u32 first = tf_code__from(code, scope->ranges[i].start);

		if (first < code->nr_instrs)
			weigh_point(tf_cfg__point(cfg, gather->instr), tf_cfg__point(cfg, first), cand);
	}
}
