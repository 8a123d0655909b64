// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses among the candidates of an address: first the one that is best known and
 * that the access fits, then the largest object that is known to be around it,
 * because that is the one that people lay out.
 */
#include <linux/kernel.h>

#include "typeflow/types/weights.h"
#include "choose.h"
#include "gather.h"

static struct tf_probe probe_of(const struct tf_access *access)
{
	return (struct tf_probe){ .size = access->uop->size, .flags = access->uop->flags };
}

bool tf_trial__run(struct tf_trial *trial, const struct tf_rule **rejected_by)
{
	const struct tf_rules *rules = trial->solver->rules;
	struct tf_probe probe = probe_of(trial->access);

	*rejected_by = tf_rules__first(rules, TF_STAGE_FILTER, filter, trial);
	if (*rejected_by || !tf_place__find(trial->place, tf_cand__object(trial->cand), &probe))
		return false;

	tf_rules__first(rules, TF_STAGE_PLACE, place, trial->place, &probe);
	*rejected_by = tf_rules__first(rules, TF_STAGE_PLACE_FILTER, filter, trial);
	return !*rejected_by;
}

static int rank_place(const struct tf_place *place)
{
	if (place->fit == TF_FIT_RAW)
		return place->depth ? TF_RANK_BUFFER : TF_RANK_WORD_OF_BYTES;
	if (!place->depth)
		return place->fit == TF_FIT_WHOLE ? TF_RANK_SCALAR : TF_RANK_BYTES;
	if (place->in_bytes)
		return TF_RANK_BYTE_MEMBER;
	if (place->fit == TF_FIT_RAGGED)
		return TF_RANK_RAGGED;
	return TF_RANK_MEMBER + (place->fit == TF_FIT_WHOLE ? TF_RANK_WHOLE : -TF_RANK_WHOLE);
}

/* How good an answer @cand gives, at @place: 1 or more. */
static int rank_answer(const struct tf_cand *cand, const struct tf_place *place)
{
	int rank = rank_place(place) + tf_cand__certainty(cand);

	if (!cand->inside)
		rank += tf_cand__has_members(cand) ? TF_RANK_NEIGHBOUR : TF_RANK_SCALAR_NEIGHBOUR;
	if (tf_cand__is_later_element(cand))
		rank += TF_RANK_LATER_ELEMENT;
	if (place->loose)
		rank += TF_RANK_UNEXPLAINED_INDEX;
	return max(rank, 1);
}

static u32 count_embedded(const struct tf_cands *cands, const struct tf_cand *outer)
{
	const struct tf_cand *cand;
	u32 count = 0;

	tf_cands__for_each(cands, cand)
		count += cand->object.type != outer->object.type && !cand->weak &&
			 tf_cand__has_members(cand) &&
			 tf_object__embeds(outer->object, cand->object);
	return count;
}

/*
 * Macros cast pointers to types that nothing is ever read as.  So between two
 * variables that disagree, one that the others are members of wins.
 */
bool tf_rule__corroborated(const struct tf_cands *cands, const struct tf_cand *a,
			   const struct tf_cand *b)
{
	return cands->count > 2 && a->inside && b->inside &&
	       a->object.type->size > b->object.type->size && a->storage != TF_STORAGE_STACK &&
	       !tf_object__extends(a->object, b->object) &&
	       count_embedded(cands, a) > count_embedded(cands, b);
}

static bool wins_tie(const struct tf_trial *trial, const struct tf_cand *a, const struct tf_cand *b)
{
	const struct tf_rules *rules = trial->solver->rules;

	if (tf_rules__first(rules, TF_STAGE_TIE, tie, trial->cands, a, b))
		return true;
	return !tf_rules__first(rules, TF_STAGE_TIE, tie, trial->cands, b, a) &&
	       tf_cand__is_nearer(a, b);
}

static enum tf_reason reason_for_none(const struct tf_solver *solver, const struct tf_node *node,
				      const struct tf_cands *cands)
{
	if (cands->count)
		return TF_REASON_MISFIT;
	if (cands->region)
		return TF_REASON_NO_GLOBAL;
	return solver->facts[node->id].reason ?: TF_REASON_NO_VARIABLE;
}

/* @placed is the candidate that @trial->place is left for, if any. */
static struct tf_cand *find_best(struct tf_trial *trial, struct tf_cands *cands,
				 const struct tf_cand **placed)
{
	struct tf_cand *cand, *best = NULL;
	const struct tf_rule *rejected_by;
	int best_rank = 0;

	tf_cands__for_each(cands, cand) {
		int rank;

		if (!cand->inside && best_rank > TF_RANK_MEMBER + tf_cand__certainty(cand))
			continue;
		trial->cand = cand;
		*placed = tf_trial__run(trial, &rejected_by) ? cand : NULL;
		if (!*placed)
			continue;

		rank = rank_answer(cand, trial->place);
		if (rank > best_rank || (rank == best_rank && wins_tie(trial, cand, best))) {
			best = cand;
			best_rank = rank;
		}
	}
	return best;
}

/* The pointer to an array's element may be to a neighbour of the one that is around @inner. */
static struct tf_cand *neighbour_around(struct tf_trial *trial, struct tf_cands *cands,
					struct tf_cand *inner)
{
	const struct tf_rule *rejected_by;
	struct tf_place *kept = trial->place, place;
	struct tf_cand *cand, *owner = inner;

	trial->place = &place;
	tf_cands__for_each(cands, cand) {
		trial->cand = cand;
		if (!cand->inside && cand->dominance == TF_DOM_LIVE &&
		    cand->object.type->size > owner->object.type->size &&
		    tf_object__embeds(tf_cand__object(cand), inner->object) &&
		    tf_trial__run(trial, &rejected_by))
			owner = cand;
	}
	trial->place = kept;
	return owner;
}

static void collect_evidence(struct tf_trial *trial)
{
	struct tf_member_evidence *evidence = &trial->evidence;
	struct tf_solver *solver = trial->solver;

	*evidence = (struct tf_member_evidence){ .objects[0] = trial->cand->object,
						 .nr_objects = 1 };
	if (solver->rules->needs & TF_NEEDS_VALUE)
		tf_solver__depend_on(solver, trial->access->value.node);
	tf_rules__all(solver->rules, TF_STAGE_EVIDENCE, evidence, trial);
	evidence->is_number &= !evidence->is_followed && !evidence->nr_pointees;
}

bool tf_solver__choose(struct tf_solver *solver, const struct tf_access *access,
		       struct tf_choice *choice)
{
	struct tf_probe probe = probe_of(access);
	struct tf_place *place = &choice->place;
	const struct tf_cand *placed = NULL;
	struct tf_cand *best, *owner;
	struct tf_cands cands;
	struct tf_trial trial;

	/* The evidence is large, and seldom needed. */
	trial.solver = solver;
	trial.access = access;
	trial.cands = &cands;
	trial.place = place;

	tf_solver__access_cands(solver, access, &cands);
	choice->region = cands.region;
	best = find_best(&trial, &cands, &placed);
	if (!best) {
		choice->reason = reason_for_none(solver, access->address.node, &cands);
		return false;
	}

	owner = cands.count > 1 ? tf_cands__owner(&cands, best) : best;
	if (owner->storage == TF_STORAGE_POINTER && cands.count > 1)
		owner = neighbour_around(&trial, &cands, owner);
	if (owner != placed && (!tf_place__find(place, tf_cand__object(owner), &probe) ||
				(owner != best && place->loose))) {
		owner = best;
		tf_place__find(place, tf_cand__object(best), &probe);
	}
	if (place->had_choice) {
		trial.cand = best;
		collect_evidence(&trial);
		probe.evidence = &trial.evidence;
		tf_place__find(place, tf_cand__object(owner), &probe);
	}
	choice->cand = *owner;
	tf_rules__first(solver->rules, TF_STAGE_PLACE, place, place, &probe);
	if (place->type != tf_type__element(owner->object.type)) {
		choice->cand.object.type = place->type;
		choice->cand.object.offset = place->top_offset;
		choice->cand.global = NULL;
		choice->cand.storage = owner->global ? TF_STORAGE_POINTER : owner->storage;
	}
	choice->cand.evidence = min(owner->evidence, best->evidence);
	choice->reason = TF_REASON_NONE;
	return true;
}
