// SPDX-License-Identifier: GPL-2.0
/* How what is said in one part of a function stands at an instruction in another. */
#include <linux/kernel.h>

#include "gather.h"

#define MAX_WEIGHED_RANGES 16U

static void weigh_point(const struct tf_gather *gather, u32 first, struct tf_view *view)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	u32 here = gather->instr, distance;
	enum tf_standing standing = TF_STANDING_ELSEWHERE;

	if (first >= cfg->code->nr_instrs)
		return;

	if (tf_cfg__dominates(cfg, first, here))
		standing = TF_STANDING_HOLDS;
	else if (cfg->block_of[first] == cfg->block_of[here])
		standing = TF_STANDING_SOON;
	else if (tf_cfg__dominates(cfg, here, first))
		standing = TF_STANDING_AHEAD;

	distance = tf_distance(tf_cfg__position(cfg, first), tf_cfg__position(cfg, here));
	if (standing > view->standing ||
	    (standing == view->standing && distance < view->distance)) {
		view->standing = standing;
		view->distance = distance;
	}
}

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_hint_span *spans,
			    struct tf_view *view)
{
	const struct tf_hint_span *span;

	for (span = spans; span; span = span->next) {
		if (span->first <= gather->instr && gather->instr < span->end) {
			view->standing = TF_STANDING_LIVE;
			view->distance = min(view->distance, gather->instr - span->first);
			view->depth = max(view->depth, span->depth + 1);
		}
	}
	for (span = spans; span && view->standing != TF_STANDING_LIVE; span = span->next)
		weigh_point(gather, span->first, view);
}

void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_view *view)
{
	const struct tf_code *code = gather->solver->code;

	if (tf_scope__holds(scope, code->instrs[gather->instr].address)) {
		view->standing = TF_STANDING_LIVE;
		return;
	}
	for (u32 i = 0; i < min(scope->nr_ranges, MAX_WEIGHED_RANGES); i++)
		weigh_point(gather, tf_code__from(code, scope->ranges[i].start), view);
}
