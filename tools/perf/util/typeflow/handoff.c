// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the members whose addresses a function passes to others.  The callee of
 * lock(&p->lock) sees only a lock, but for the layout of *p that is a use of it.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "analysis.h"
#include "arena.h"
#include "path.h"

/* The largest struct that @access surely lies in, if that is more than what the callee sees. */
static bool find_owner(struct tf_solver *solver, const struct tf_access *access,
		       const struct tf_type *handed, struct tf_view *owner)
{
	u64 size = handed->size;
	struct tf_views views;
	struct tf_view *view;

	tf_solver__views(solver, access->address, access->instr, &views);
	tf_views__for_each(&views, view) {
		if (view->inside && !view->weak && view->standing >= TF_STANDING_HOLDS &&
		    tf_type__is_aggregate(view->object.type) && view->object.type->size > size) {
			*owner = *view;
			size = view->object.type->size;
		}
	}
	return size > handed->size;
}

/* What the callee touches is not known, so this takes it to be the first byte. */
static bool find_handoff(struct tf_analysis *analysis, const struct tf_node *call, u8 reg,
			 struct tf_answer *answer)
{
	static const struct tf_uop uop = { .segment = TF_REG_NONE };
	struct tf_access access = {
		.address = tf_graph__register(&analysis->graph, reg, call->instr),
		.uop = &uop,
		.instr = call->instr,
	};
	const struct tf_type *handed = tf_solver__argument_type(&analysis->solver, call, reg);
	struct tf_probe probe = { .size = 1 };
	struct tf_choice choice;

	if (!handed || !access.address.node ||
	    !find_owner(&analysis->solver, &access, handed, &choice.view) ||
	    !tf_place__find(&choice.place, choice.view.object, &probe))
		return false;
	/* As bytes, or as a type that is only declared, it may be the whole that is passed. */
	if (!choice.place.offset && handed->size <= 1)
		return false;

	*answer = (struct tf_answer){
		.instruction = analysis->code.instrs[call->instr].address,
		.path = tf_paths__intern(analysis->paths, &choice.place),
		.size = probe.size,
		.class = TF_CLASS_TYPED,
		.loop_depth = tf_cfg__block(&analysis->cfg, call->instr)->loop_depth,
	};
	tf_answer__describe(answer, &access, &choice);
	return true;
}

int tf_analysis__handoffs(struct tf_analysis *analysis, struct tf_arena *arena,
			  struct tf_answer **answers, size_t *count)
{
	const struct tf_abi *abi = &analysis->code.arch->abi;
	struct tf_answer answer, *added;
	const struct tf_node *node;

	tf_graph__for_each_node(&analysis->graph, node) {
		if (node->kind != TF_NODE_RESULT || node->reg != abi->results[0])
			continue;
		for (u32 i = 0; i < abi->nr_args; i++) {
			if (!find_handoff(analysis, node, abi->args[i], &answer))
				continue;
			added = tf_arena__append(arena, *answers, *count);
			if (!added || !answer.path)
				return -ENOMEM;
			*added = answer;
		}
	}
	return 0;
}
