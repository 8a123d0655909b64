// SPDX-License-Identifier: GPL-2.0
/* Finds the signature of the function that a call goes to. */
#include "typeflow/elf/image.h"
#include "typeflow/ir/abi.h"
#include "calls.h"
#include "gather.h"

const struct tf_signature *tf_solver__callee(struct tf_solver *solver, const struct tf_node *result,
					     struct tf_signature *indirect)
{
	const struct tf_code *code = solver->code;
	struct tf_term target = result->inputs[0];
	struct tf_value value = tf_solver__value(solver, target);
	struct tf_cand cand;

	if (tf_term__is(target, TF_NODE_IMAGE))
		return code->info->ops->callee(code->info, code->function, target.offset);
	if (value.base == TF_BASE_IMAGE && !value.stride)
		return code->info->ops->callee(code->info, code->function,
					       tf_image__call_target(code->image, value.offset));
	if (!tf_solver__best_cand(solver, target, result->instr, &cand) || cand.weak ||
	    cand.object.type->kind != TF_KIND_FUNCTION)
		return NULL;

	*indirect = (struct tf_signature){
		.type = cand.object.type,
		.intact = !(cand.object.type->flags & TF_TYPE_FOREIGN),
	};
	return indirect;
}

const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg)
{
	struct tf_signature indirect;
	const struct tf_signature *callee = tf_solver__callee(solver, result, &indirect);
	struct tf_passed passed;

	if (!callee || solver->uses.foreign_calls)
		return NULL;
	tf_abi__assign(solver->code->arch, callee, &passed);
	return tf_passed__pointee(&passed, reg);
}
