// SPDX-License-Identifier: GPL-2.0
/* Rules that tell, from the code around an access, which union arm or bit-field it means. */
#include "typeflow/solve/choose.h"

#define MAX_NEIGHBOURS 8

static bool rule_arm_by_bits(struct tf_trial *trial)
{
	trial->evidence.bits = tf_uses__bits(&trial->solver->uses, trial->access);
	return trial->evidence.bits;
}

/* Another variable may point right at one arm. */
static bool rule_arm_by_candidate(struct tf_trial *trial)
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
static bool rule_arm_by_pointee(struct tf_trial *trial)
{
	struct tf_member_evidence *evidence = &trial->evidence;
	const struct tf_access *access = trial->access;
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
static bool rule_arm_by_use(struct tf_trial *trial)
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
	evidence->is_indexed = use->is_address && !use->bits && !evidence->is_followed &&
			       !evidence->is_number;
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
static bool rule_arm_by_variable(struct tf_trial *trial)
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

static int score_target(const struct tf_member_evidence *evidence, const struct tf_type *target)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	struct tf_fitting fitting = { .solver = trial->solver, .may_cast = true };
	struct tf_term value = trial->access->value;

	return tf_fitting__score(fitting, value.node,
				 tf_value__object(target, tf_subtract(0, value.offset), 0));
}

/* Among arms that are pointers, the one whose target fits the accesses through the value. */
static bool rule_arm_by_fit(struct tf_trial *trial)
{
	trial->evidence.fit_score = score_target;
	return true;
}

static int score_neighbours(const struct tf_member_evidence *evidence, struct tf_value arm)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	struct tf_solver *solver = trial->solver;
	struct tf_term address = trial->access->address;
	int looked_at = 0, points;
	struct tf_place place;
	u64 fitting = 0;

	if (!tf_type__is(arm.type, TF_KIND_STRUCT) || address.node->kind < TF_NR_FIXED_NODES)
		return 0;

	tf_uses__for_each_access(&solver->uses, address.node, index) {
		const struct tf_access *other = &solver->graph->accesses[index];
		struct tf_value at = tf_value__plus(arm, other->address.offset - address.offset);

		if (at.offset == arm.offset || (u64)at.offset >= arm.type->size)
			continue;
		if (!tf_cfg__dominates(solver->graph->cfg, other->instr, trial->access->instr) &&
		    !tf_cfg__dominates(solver->graph->cfg, trial->access->instr, other->instr))
			continue;
		if (++looked_at > MAX_NEIGHBOURS)
			break;
		if (tf_solver__fits(solver, at, tf_solver__probe(solver, other), &place, &points) &&
		    points > 0)
			fitting |= 1ULL << at.offset % 64;
	}
	return min_t(int, TF_SCORE_PER_NEIGHBOUR * __builtin_popcountll(fitting),
		     TF_SCORE_MAX_NEIGHBOURS);
}

/* Code that uses one member of a struct in a union mostly uses others of it too. */
static bool rule_arm_by_neighbours(struct tf_trial *trial)
{
	trial->evidence.neighbours = score_neighbours;
	return true;
}

/* With nothing else to go by, a plain member is likelier than a wrapper or padding. */
static bool rule_arm_by_declaration(struct tf_trial *trial)
{
	trial->evidence.by_declaration = true;
	return true;
}

const struct tf_rule tf_arm_rules[] = {
	{ "arm-by-bits", TF_STAGE_EVIDENCE, .trial = rule_arm_by_bits },
	{ "arm-by-candidate", TF_STAGE_EVIDENCE, .trial = rule_arm_by_candidate },
	{ "arm-by-pointee", TF_STAGE_EVIDENCE, .trial = rule_arm_by_pointee },
	{ "arm-by-use", TF_STAGE_EVIDENCE, .trial = rule_arm_by_use },
	{ "arm-by-variable", TF_STAGE_EVIDENCE, .trial = rule_arm_by_variable },
	{ "arm-by-fit", TF_STAGE_EVIDENCE, .trial = rule_arm_by_fit },
	{ "arm-by-neighbours", TF_STAGE_EVIDENCE, .trial = rule_arm_by_neighbours },
	{ "arm-by-declaration", TF_STAGE_EVIDENCE, .trial = rule_arm_by_declaration },
	{}
};
