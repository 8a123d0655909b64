// SPDX-License-Identifier: GPL-2.0
/* Rules that tell, from the code around an access, which union arm or bit-field it means. */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "choose.h"
#include "gather.h"

bool tf_rule__arm_by_bits(struct tf_trial *trial)
{
	trial->evidence.bits = tf_uses__bits(&trial->solver->uses, trial->access);
	return trial->evidence.bits;
}

/* Another variable may point right at one arm. */
bool tf_rule__arm_by_candidate(struct tf_trial *trial)
{
	struct tf_member_evidence *evidence = &trial->evidence;
	const struct tf_cand *cand;

	tf_cands__for_each(trial->cands, cand) {
		if (evidence->nr_objects < TF_MAX_EVIDENCE && cand != trial->cand && cand->inside &&
		    (cand->dominance == TF_DOM_LIVE || cand->dominance == TF_DOM_LATER_IN_BLOCK))
			evidence->objects[evidence->nr_objects++] = cand->object;
	}
	return evidence->nr_objects > 1;
}

static void add_pointee(struct tf_member_evidence *evidence, struct tf_value object)
{
	if (evidence->nr_pointees < TF_MAX_EVIDENCE)
		evidence->pointees[evidence->nr_pointees++] = object;
}

/* A load's own fact follows from the choice, so only its constraints may go into that. */
bool tf_rule__arm_by_pointee(struct tf_trial *trial)
{
	struct tf_member_evidence *evidence = &trial->evidence;
	const struct tf_access *access = trial->access;
	const struct tf_constraint *said;
	const struct tf_cand *cand;
	struct tf_cands cands;

	if (!access->value.node || access->uop->size != 8)
		return false;

	if (access->uop->op == TF_OP_LOAD) {
		tf_solver__for_each_constraint(trial->solver, access->value.node, said) {
			if (said->source != TF_SOURCE_SCOPE)
				add_pointee(evidence,
					    tf_value__plus(said->object, access->value.offset));
		}
		return evidence->nr_pointees;
	}

	tf_solver__cands(trial->solver, access->value, access->instr, &cands);
	tf_cands__for_each(&cands, cand) {
		if (cand->inside)
			add_pointee(evidence, cand->object);
	}
	evidence->is_called = cands.region == TF_REGION_CODE;
	return evidence->nr_pointees || evidence->is_called;
}

/* The value is called, dereferenced, or used as a number. */
bool tf_rule__arm_by_use(struct tf_trial *trial)
{
	struct tf_member_evidence *evidence = &trial->evidence;
	const struct tf_solver *solver = trial->solver;
	struct tf_term value = trial->access->value;
	const struct tf_use *use;

	if (!value.node)
		return false;
	if (value.node->kind < TF_NR_FIXED_NODES) {
		evidence->is_null = tf_term__is(value, TF_NODE_ZERO) && !value.offset;
		evidence->is_number = tf_term__is(value, TF_NODE_ZERO) && value.offset &&
				      !tf_solver__is_address(solver, value.offset);
		return true;
	}

	use = &solver->uses.of_node[value.node->id];
	evidence->is_called |= use->is_called;
	evidence->is_followed = tf_use__is_followed(use);
	evidence->is_number = use->is_number || value.node->narrow;
	if (trial->access->uop->op == TF_OP_STORE && value.node->kind != TF_NODE_LOAD)
		evidence->is_number |=
			solver->facts[value.node->id].cand.object.base == TF_BASE_NUMBER;
	return true;
}

static void note_holder(struct tf_member_evidence *evidence, const char *name,
			const struct tf_type *type)
{
	if (name && evidence->nr_names < TF_MAX_EVIDENCE)
		evidence->names[evidence->nr_names++] = name;
	if (evidence->nr_types < TF_MAX_EVIDENCE)
		evidence->types[evidence->nr_types++] = type;
	evidence->is_number |= type->kind == TF_KIND_INTEGER || type->kind == TF_KIND_FLOAT;
}

/* The names and types of the variables, parameters and members that hold the value. */
bool tf_rule__arm_by_variable(struct tf_trial *trial)
{
	struct tf_term value = trial->access->value;
	const struct tf_label *label;
	const struct tf_fact *fact;

	if (!value.node || value.node->kind < TF_NR_FIXED_NODES)
		return false;

	fact = &trial->solver->facts[value.node->id];
	if (trial->access->uop->op == TF_OP_STORE && fact->holder.type && !value.offset)
		note_holder(&trial->evidence, fact->holder.name, fact->holder.type);
	label = tf_solver__known(trial->solver, value.node)->labels;
	for (int i = 0; label && i < TF_MAX_EVIDENCE; i++, label = label->next)
		note_holder(&trial->evidence, label->name, label->type);
	return trial->evidence.nr_types;
}
