// SPDX-License-Identifier: GPL-2.0
/* Rules for a kernel's running task and its per-CPU data. */
#include "typeflow/elf/image.h"
#include "typeflow/solve/choose.h"
#include "typeflow/solve/gather.h"

/* Some kernels keep the running task in a register. */
static bool rule_current_task(struct tf_forward *forward)
{
	const struct tf_code *code = forward->solver->code;
	const char *name = code->arch->task_type;

	if (forward->node->kind != TF_NODE_TASK || !name)
		return false;
	tf_fact__point_to(forward->fact, code->info->ops->struct_named(code->info, code->function, name),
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

static const struct tf_rule rules[] = {
	{ "current-task", TF_STAGE_FORWARD, .forward = rule_current_task },
	{ "cpu-offset", TF_STAGE_FORWARD, .forward = rule_cpu_offset },
	{ "unknown-cpu", TF_STAGE_CANDIDATE, .gather = rule_unknown_cpu },
	{}
};

const struct tf_family tf_kernel_rules = { .rules = rules };
