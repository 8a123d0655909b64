// SPDX-License-Identifier: GPL-2.0
/* Collects what the code around an access shows about which union arm or bit-field it means. */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "solver.h"

#define PRIOR_FOR_USES		4
#define PRIOR_FOR_OWN		3
#define PRIOR_FOR_POINTER	6

static void note_objects(const struct tf_cands *cands, const struct tf_cand *chosen,
			 struct tf_member_evidence *evidence)
{
	const struct tf_cand *cand;

	evidence->objects[evidence->nr_objects++] = chosen->object;
	tf_cands__for_each(cands, cand) {
		if (evidence->nr_objects < TF_MAX_EVIDENCE && cand != chosen && cand->inside &&
		    (cand->dominance == TF_DOM_LIVE || cand->dominance == TF_DOM_LATER_IN_BLOCK))
			evidence->objects[evidence->nr_objects++] = cand->object;
	}
}

/* A load's own fact follows from the choice, so only its constraints may go into that. */
static void note_pointees(struct tf_solver *solver, const struct tf_access *access,
			  struct tf_member_evidence *evidence)
{
	const struct tf_constraint *constraint =
		solver->constraints.of_node[access->value.node->id].first;
	const struct tf_cand *cand;
	struct tf_cands cands;

	if (access->uop->op == TF_OP_LOAD) {
		for (; constraint && evidence->nr_pointees < TF_MAX_EVIDENCE;
		     constraint = constraint->next) {
			if (constraint->source != TF_SOURCE_SCOPE)
				evidence->pointees[evidence->nr_pointees++] =
					tf_value__plus(constraint->object, access->value.offset);
		}
		return;
	}

	tf_solver__cands(solver, access->value, access->instr, &cands);
	tf_cands__for_each(&cands, cand) {
		if (evidence->nr_pointees < TF_MAX_EVIDENCE && cand->inside)
			evidence->pointees[evidence->nr_pointees++] = cand->object;
	}
	if (cands.region == TF_REGION_CODE)
		evidence->is_called = true;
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

static void note_uses(const struct tf_solver *solver, const struct tf_access *access,
		      struct tf_member_evidence *evidence)
{
	struct tf_term value = access->value;
	const struct tf_use *use = &solver->uses.of_node[value.node->id];
	const struct tf_label *label = solver->constraints.of_node[value.node->id].labels;
	const struct tf_fact *fact = &solver->facts[value.node->id];

	if (value.node->kind < TF_NR_FIXED_NODES) {
		evidence->is_number = tf_term__is(value, TF_NODE_ZERO) && value.offset &&
				   !tf_solver__is_address(solver, value.offset);
		return;
	}

	evidence->is_called |= use->is_called;
	evidence->is_followed = tf_use__is_followed(use);
	evidence->is_number = use->is_number || value.node->narrow;
	if (access->uop->op == TF_OP_STORE) {
		evidence->is_number |= value.node->kind != TF_NODE_LOAD &&
				    fact->cand.object.base == TF_BASE_NUMBER;
		if (fact->holder.type && !value.offset)
			note_holder(evidence, fact->holder.name, fact->holder.type);
	}
	for (int i = 0; label && i < TF_MAX_EVIDENCE; i++, label = label->next)
		note_holder(evidence, label->name, label->type);
	evidence->is_number &= !evidence->is_followed && !evidence->nr_pointees;
}

static int fit_score(const struct tf_member_evidence *evidence, const struct tf_type *target)
{
	const struct tf_access_evidence *found = container_of(evidence, struct tf_access_evidence,
							      evidence);
	struct tf_term value = found->access->value;

	return tf_solver__fit_score(found->solver, value.node,
				    tf_value__object(target, tf_subtract(0, value.offset), 0),
				    (struct tf_value){});
}

/*
 * Arms that hold pointers are the easiest to recognise, so a count of uses
 * settles a choice only among those.  Otherwise it just names the likeliest.
 */
static int prior(const struct tf_member_evidence *evidence, const struct tf_member *arm)
{
	const struct tf_solver *solver =
		container_of(evidence, struct tf_access_evidence, evidence)->solver;
	u32 own = tf_summary__count(&solver->summary, TF_OBSERVED_ARM, arm);
	u32 uses = own + tf_summary__count(solver->unit_summary, TF_OBSERVED_ARM, arm);

	if (!uses)
		return 0;
	return min(PRIOR_FOR_USES, 1 + (31 - __builtin_clz(uses)) / 2) +
	       (own ? PRIOR_FOR_OWN : 0) + (evidence->is_followed ? PRIOR_FOR_POINTER : 0);
}

void tf_solver__member_evidence(struct tf_solver *solver, const struct tf_access *access,
				const struct tf_cands *cands, const struct tf_cand *chosen,
				struct tf_access_evidence *found)
{
	struct tf_member_evidence *evidence = &found->evidence;

	*found = (struct tf_access_evidence){
		.evidence = { .bits = tf_uses__bits(&solver->uses, access),
			   .fit_score = fit_score,
			   .prior = prior,
			   .max_prior = PRIOR_FOR_USES + PRIOR_FOR_OWN },
		.solver = solver,
		.access = access,
	};
	note_objects(cands, chosen, evidence);
	if (!access->value.node)
		return;

	tf_solver__depend_on(solver, access->value.node);
	if (access->uop->size == 8)
		note_pointees(solver, access, evidence);
	note_uses(solver, access, evidence);
	evidence->max_prior += evidence->is_followed ? PRIOR_FOR_POINTER : 0;
}
