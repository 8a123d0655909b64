// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the members whose addresses a function passes to others.  The callee of
 * lock(&p->lock) sees only a lock, but for the layout of *p that is a use of it.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "typeflow/base/arena.h"
#include "typeflow/solve/calls.h"
#include "typeflow/solve/gather.h"
#include "typeflow/types/path.h"
#include "analysis.h"

/* The largest struct that @access surely lies in, if that is more than what the callee sees. */
static bool find_owner(struct tf_solver *solver, const struct tf_access *access,
		       const struct tf_type *handed, struct tf_cand *owner)
{
	u64 size = handed->size;
	struct tf_cands cands;
	struct tf_cand *cand;

	tf_solver__cands(solver, access->address, access->instr, &cands);
	tf_cands__for_each(&cands, cand) {
		if (cand->inside && !cand->weak && cand->dominance >= TF_DOM_DOMINATES &&
		    tf_type__is_aggregate(cand->object.type) && cand->object.type->size > size) {
			*owner = *cand;
			size = cand->object.type->size;
		}
	}
	return size > handed->size;
}

/* What the callee touches is not known, so this takes it to be the first byte. */
static bool find_escape(struct tf_analysis *analysis, const struct tf_node *call, u8 reg,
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
	    !find_owner(&analysis->solver, &access, handed, &choice.cand) ||
	    !tf_place__find(&choice.place, choice.cand.object, &probe))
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

int tf_analysis__escapes(struct tf_analysis *analysis, struct tf_arena *arena,
			 struct tf_answer **answers, size_t *count)
{
	const struct tf_abi *abi = &analysis->code.arch->abi;
	struct tf_answer answer, *added;
	const struct tf_node *node;

	tf_graph__for_each_node(&analysis->graph, node) {
		if (node->kind != TF_NODE_RESULT || node->reg != abi->results[0])
			continue;
		for (u32 i = 0; i < abi->nr_args; i++) {
			if (!find_escape(analysis, node, abi->args[i], &answer))
				continue;
			added = tf_arena__append(arena, *answers, *count);
			if (!added || !answer.path)
				return -ENOMEM;
			*added = answer;
		}
	}
	return 0;
}
