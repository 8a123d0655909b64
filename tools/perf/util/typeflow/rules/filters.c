// SPDX-License-Identifier: GPL-2.0
/*
 * Rules that reject a candidate which an access happens to fit, but is probably not
 * about.  A wrong answer costs more than a missing one.
 */
#include <linux/kernel.h>

#include "typeflow/solve/choose.h"
#include "typeflow/types/weights.h"

static bool is_sure(const struct tf_cand *cand)
{
	return cand->inside && !tf_cand__is_later_element(cand) && !cand->weak &&
	       cand->dominance >= TF_DOM_LATER_IN_BLOCK && cand->evidence < TF_EVIDENCE_SCOPE &&
	       !(cand->constraint && cand->constraint->source == TF_SOURCE_INLINE);
}

/* A candidate that may well be about something else has to fit better than a sure one. */
static bool rule_poor_fit(struct tf_trial *trial)
{
	const struct tf_place *place = trial->place;
	const struct tf_cand *cand = trial->cand;
	u32 size = trial->access->uop->size;

	if (!cand->inside && cand->dominance < TF_DOM_DOMINATES)
		return true;
	/* Anything fits a class that is only declared, so nothing shows that a slot is still its. */
	if (place->leaf->kind == TF_KIND_OPAQUE && cand->storage == TF_STORAGE_STACK)
		return true;
	/* A pointer from a union may be of another type on each path. */
	if (cand->constraint && cand->dominance == TF_DOM_NONE && cand->node->kind == TF_NODE_LOAD &&
	    trial->solver->facts[cand->node->id].reason == TF_REASON_UNION)
		return true;
	if (tf_place__is_impossible(place, &trial->probe))
		return true;
	if (place->fit == TF_FIT_WHOLE || is_sure(cand))
		return false;
	if (place->fit == TF_FIT_RAW && !place->depth && size <= 8)
		return cand->dominance != TF_DOM_LIVE ||
		       tf_distance(cand->object.offset, 0) > TF_NEAR_CURSOR;
	/* Tests of flags are narrowed, and copies are widened. */
	if (place->fit == TF_FIT_PART)
		return !cand->inside || size != 1 || tf_cand__is_later_element(cand);
	if (place->fit == TF_FIT_RAGGED)
		return true;
	return size <= 8 &&
	       (!cand->inside || !place->depth || cand->dominance < TF_DOM_LATER_IN_BLOCK);
}

/* Whether the index is an offset that the object itself holds. */
static bool is_self_relative(const struct tf_trial *trial)
{
	const struct tf_access *load = tf_solver__offset_load(trial->solver,
							      trial->access->address.node);

	return load && load->address.node == trial->cand->node;
}

/*
 * An index that no array explains may count bytes along an array of such objects,
 * or may lead to something else altogether.
 */
static bool rule_unexplained_index(struct tf_trial *trial)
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
		(is_self_relative(trial) || !cand->in_array));
}

static const struct tf_rule rules[] = {
	{ "poor-fit", TF_STAGE_FILTER, .trial = rule_poor_fit },
	{ "unexplained-index", TF_STAGE_FILTER, .trial = rule_unexplained_index },
	{}
};

const struct tf_family tf_filter_rules = { .rules = rules };
