// SPDX-License-Identifier: GPL-2.0
/* Finds how far a constraint from one part of a function holds at an instruction in another. */
#include <linux/kernel.h>

#include "gather.h"

#define MAX_WEIGHED_RANGES 16U

static void weigh_point(const struct tf_gather *gather, u32 first, struct tf_cand *cand)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	u32 here = gather->instr, distance;
	enum tf_dominance dominance = TF_DOM_NONE;

	if (first >= cfg->code->nr_instrs)
		return;

	if (tf_cfg__dominates(cfg, first, here))
		dominance = TF_DOM_DOMINATES;
	else if (cfg->block_of[first] == cfg->block_of[here])
		dominance = TF_DOM_LATER_IN_BLOCK;
	else if (tf_cfg__dominates(cfg, here, first))
		dominance = TF_DOM_DOMINATED;

	distance = tf_distance(tf_cfg__position(cfg, first), tf_cfg__position(cfg, here));
	if (dominance > cand->dominance ||
	    (dominance == cand->dominance && distance < cand->distance)) {
		cand->dominance = dominance;
		cand->distance = distance;
	}
}

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_span *spans,
			    struct tf_cand *cand)
{
	const struct tf_span *span;

	for (span = spans; span; span = span->next) {
		if (span->first <= gather->instr && gather->instr < span->end) {
			cand->dominance = TF_DOM_LIVE;
			cand->distance = min(cand->distance, gather->instr - span->first);
			cand->depth = max(cand->depth, span->depth + 1);
		}
	}
	for (span = spans; span && cand->dominance != TF_DOM_LIVE; span = span->next)
		weigh_point(gather, span->first, cand);
}

void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_cand *cand)
{
	const struct tf_code *code = gather->solver->code;

	if (tf_scope__holds(scope, code->instrs[gather->instr].address)) {
		cand->dominance = TF_DOM_LIVE;
		return;
	}
	for (u32 i = 0; i < min(scope->nr_ranges, MAX_WEIGHED_RANGES); i++)
		weigh_point(gather, tf_code__from(code, scope->ranges[i].start), cand);
}
