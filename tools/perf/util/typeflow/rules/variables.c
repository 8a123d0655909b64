// SPDX-License-Identifier: GPL-2.0
/* Rules for variables: in registers, in the frame, and a kernel's running task and per-CPU data. */
#include "typeflow/solve/choose.h"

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

/* Some kernels keep the running task in a register. */
static bool rule_current_task(struct tf_forward *forward)
{
	const struct tf_code *code = forward->solver->code;
	const char *name = code->arch->task_type;

	if (forward->node->kind != TF_NODE_TASK || !name)
		return false;
	tf_fact__point_to(forward->fact,
			  code->info->ops->struct_named(code->info, code->function, name),
			  TF_REASON_NO_VARIABLE);
	return true;
}

static bool rule_cpu_offset(struct tf_forward *forward)
{
	const struct tf_global *global = forward->from ? forward->from->cand.global : NULL;

	if (!global ||
	    tf_image__role(forward->solver->code->image, global->address) != TF_ROLE_PERCPU_OFFSET)
		return false;
	forward->fact->cand.object = (struct tf_value){ .base = TF_BASE_PERCPU };
	return true;
}

/* What is added to a per-CPU variable, and is no index into it, can only be some CPU's offset. */
static bool rule_unknown_cpu(struct tf_gather *gather)
{
	struct tf_cand *cand = gather->cand;

	if (cand->node->kind != TF_NODE_IMAGE || cand->storage != TF_STORAGE_PERCPU ||
	    cand->object.stride != 1 || tf_object__has_array(cand->object))
		return false;
	cand->object.stride = gather->address.stride = 0;
	return true;
}

const struct tf_rule tf_variable_rules[] = {
	{ "location", TF_STAGE_SEED, .constrain = rule_location },
	{ "nearest-use", TF_STAGE_CANDIDATE, .gather = rule_nearest_use },
	{ "current-task", TF_STAGE_FORWARD, .forward = rule_current_task },
	{ "cpu-offset", TF_STAGE_FORWARD, .forward = rule_cpu_offset },
	{ "unknown-cpu", TF_STAGE_CANDIDATE, .gather = rule_unknown_cpu },
	{}
};
