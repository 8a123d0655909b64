// SPDX-License-Identifier: GPL-2.0
/* Rules by which usage summaries and fit scores bear on the choice of a member. */
#include <linux/kernel.h>

#include "typeflow/types/weights.h"
#include "guess.h"

/* Whether the function itself shows that @type is kept in arrays. */
static bool sees_arrays(const struct tf_solver *solver, const struct tf_type *type)
{
	struct tf_summaries *summaries = solver->summaries;

	if (!solver->slice)
		return tf_summary__count(&summaries->own, TF_OBSERVED_ARRAY, type);
	summaries->asked_arrays = true;
	return summaries->assumes_arrays;
}

static bool is_in_arrays(const struct tf_solver *solver, const struct tf_type *type)
{
	return sees_arrays(solver, type) ||
	       tf_summary__count(solver->summaries->unit, TF_OBSERVED_ARRAY, type);
}

/*
 * An access outside the object is to the next element of an array, or else to
 * some larger object that this one is a member or the header of.
 */
bool tf_rule__outside_object(const struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	if (cand->inside)
		return false;
	if (!type->size || cand->weak || cand->storage != TF_STORAGE_POINTER ||
	    (cand->constraint && cand->constraint->object.offset &&
	     !is_in_arrays(trial->solver, type)))
		return true;
	return tf_cand__has_members(cand) && !(type->flags & TF_TYPE_RUST) &&
	       !is_in_arrays(trial->solver, type);
}

/*
 * An index that no array explains may count bytes along an array of such objects,
 * or may lead to something else altogether.
 */
bool tf_rule__unexplained_index(const struct tf_trial *trial)
{
	const struct tf_place *place = trial->place;
	const struct tf_cand *cand = trial->cand;

	if (!place->loose)
		return false;
	if (place->fit != TF_FIT_WHOLE || cand->weak)
		return true;
	if (cand->object.type->kind == TF_KIND_ARRAY)
		return false;
	return cand->storage != TF_STORAGE_POINTER ||
	       (place->depth && cand->object.stride <= 1 &&
		!sees_arrays(trial->solver, cand->object.type));
}

static int score_target(const struct tf_member_evidence *evidence, const struct tf_type *target)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	struct tf_term value = trial->access->value;

	return tf_solver__fit_score(trial->solver, value.node,
				    tf_value__object(target, tf_subtract(0, value.offset), 0),
				    (struct tf_value){});
}

/* Among arms that are pointers, the one whose target fits the accesses through the value. */
bool tf_rule__arm_by_fit(struct tf_trial *trial)
{
	trial->evidence.fit_score = score_target;
	return true;
}

/*
 * Arms that hold pointers are the easiest to recognise, so a count of uses
 * settles a choice only among those.  Otherwise it just names the likeliest.
 */
static int prior(const struct tf_member_evidence *evidence, const struct tf_member *arm)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	const struct tf_summaries *summaries = trial->solver->summaries;
	u32 own = tf_summary__count(&summaries->own, TF_OBSERVED_ARM, arm);
	u32 uses = own + tf_summary__count(summaries->unit, TF_OBSERVED_ARM, arm);

	if (!uses)
		return 0;
	return min_t(int, TF_SCORE_MAX_PRIOR_USES, 1 + (31 - __builtin_clz(uses)) / 2) +
	       (own ? TF_SCORE_PRIOR_IN_FUNCTION : 0) +
	       (evidence->is_followed ? TF_SCORE_PRIOR_FOLLOWED : 0);
}

bool tf_rule__arm_by_prior(struct tf_trial *trial)
{
	trial->evidence.prior = prior;
	trial->evidence.max_prior = TF_SCORE_MAX_PRIOR_USES + TF_SCORE_PRIOR_IN_FUNCTION +
				    (trial->evidence.is_followed ? TF_SCORE_PRIOR_FOLLOWED : 0);
	return true;
}
