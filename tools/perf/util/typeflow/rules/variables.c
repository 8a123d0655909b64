// SPDX-License-Identifier: GPL-2.0
/* Rules for the variables that debug info locates, in registers and in the frame. */
#include <linux/kernel.h>

#include "typeflow/solve/gather.h"
#include "typeflow/types/weights.h"

static bool rule_location(struct tf_solver *solver)
{
	tf_constraints__from_locations(&solver->constraints, false);
	return true;
}

/*
 * Objects share the frame, and a scope is longer than its variables' lives.  What
 * tells best is the nearest use of an object's address: after a store, or
 * before a load.
 */
static bool rule_nearest_use(struct tf_gather *gather)
{
	struct tf_cand *cand = gather->cand;
	const struct tf_frame_object *object;
	bool ahead = cand->dominance == TF_DOM_LATER_IN_BLOCK ||
		     cand->dominance == TF_DOM_DOMINATED;

	if (cand->node->kind != TF_NODE_FRAME)
		return false;

	object = container_of(cand->constraint, struct tf_frame_object, constraint);
	if (object->scope && cand->dominance == TF_DOM_LIVE) {
		cand->depth = 1 + (object->scope - gather->solver->code->function->scopes);
		cand->distance = TF_DISTANCE_IN_SCOPE;
		cand->dominance = TF_DOM_DOMINATES;
	} else if (object->scope) {
		cand->distance = TF_DISTANCE_OUT_OF_SCOPE * (cand->distance + TF_DISTANCE_IN_SCOPE);
		cand->dominance = TF_DOM_LATER_IN_BLOCK;
	} else if (cand->dominance == TF_DOM_LIVE) {
		cand->distance = 0;
	} else if (cand->dominance == TF_DOM_NONE && cand->distance <= TF_DISTANCE_AT_JOIN) {
		cand->dominance = TF_DOM_DOMINATES;
		cand->distance *= TF_DISTANCE_WRONG_SIDE;
	} else if (cand->dominance != TF_DOM_NONE) {
		cand->dominance = TF_DOM_DOMINATES;
		cand->distance *= ahead == tf_gather__stores(gather) ? 1 : TF_DISTANCE_WRONG_SIDE;
	}
	return true;
}

static const struct tf_rule rules[] = {
	{ "location", TF_STAGE_SEED, .constrain = rule_location },
	{ "nearest-use", TF_STAGE_CANDIDATE, .gather = rule_nearest_use },
	{}
};

const struct tf_family tf_variable_rules = { .rules = rules };
