// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses among the candidates of an address: first the one that is best known and
 * that the access fits, then the largest object that is known to be around it,
 * because that is the one that people lay out.
 */
#include "choose.h"

enum tf_fit tf_solver__place(struct tf_solver *solver, struct tf_place *place,
			     struct tf_value object, struct tf_probe probe)
{
	struct tf_trial trial;

	trial.place = place;
	trial.probe = probe;
	if (tf_place__find(place, object, &probe))
		tf_rules__first(solver->rules, TF_STAGE_PLACE, trial, &trial);
	return place->fit;
}

bool tf_trial__run(struct tf_trial *trial)
{
	trial->rejected_by = NULL;
	if (!tf_solver__place(trial->solver, trial->place, tf_cand__object(trial->cand),
			      trial->probe))
		return false;
	trial->rejected_by = tf_rules__first(trial->solver->rules, TF_STAGE_FILTER, trial, trial);
	return !trial->rejected_by;
}

bool tf_trial__would_pass(const struct tf_trial *trial, const struct tf_cand *cand)
{
	struct tf_trial other = *trial;
	struct tf_place place;

	other.cand = cand;
	other.place = &place;
	return tf_trial__run(&other);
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
	if (cand->doubts)
		rank += TF_RANK_DOUBTED;
	if (place->loose)
		rank += TF_RANK_UNEXPLAINED_INDEX;
	return max(rank, 1);
}

/* @placed is the candidate that @trial->place is left for, if any. */
static struct tf_cand *find_best(struct tf_trial *trial, struct tf_cands *cands,
				 const struct tf_cand **placed)
{
	struct tf_cand *cand, *best = NULL;
	int best_rank = 0;

	tf_cands__for_each(cands, cand) {
		int rank;

		if (!cand->inside && best_rank > TF_RANK_MEMBER + tf_cand__certainty(cand))
			continue;
		trial->cand = cand;
		*placed = tf_trial__run(trial) ? cand : NULL;
		if (!*placed)
			continue;

		rank = rank_answer(cand, trial->place);
		if (rank > best_rank || (rank == best_rank && tf_cand__is_nearer(cand, best))) {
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
	struct tf_cand *cand, *owner = inner;

	tf_cands__for_each(cands, cand) {
		if (!cand->inside && cand->dominance == TF_DOM_LIVE &&
		    cand->object.type->size > owner->object.type->size &&
		    tf_object__embeds(tf_cand__object(cand), inner->object) &&
		    tf_trial__would_pass(trial, cand))
			owner = cand;
	}
	return owner;
}

bool tf_solver__choose(struct tf_solver *solver, const struct tf_access *access,
		       struct tf_choice *choice)
{
	struct tf_probe probe = tf_solver__probe(solver, access);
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
	trial.probe = probe;

	tf_solver__access_cands(solver, access, &cands);
	choice->region = cands.region;
	best = find_best(&trial, &cands, &placed);
	if (!best) {
		choice->reason = cands.count ? TF_REASON_MISFIT :
				 cands.region ? TF_REASON_NO_GLOBAL :
				 solver->facts[access->address.node->id].reason ?:
				 TF_REASON_NO_VARIABLE;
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
	trial.cand = best;
	if (place->had_choice) {
		trial.evidence = (struct tf_member_evidence){ .objects[0] = best->object,
							      .nr_objects = 1 };
		tf_rules__all(solver->rules, TF_STAGE_EVIDENCE, trial, &trial);
		trial.evidence.is_number &= !trial.evidence.is_followed &&
					    !trial.evidence.nr_pointees;
		trial.probe.evidence = &trial.evidence;
		tf_place__find(place, tf_cand__object(owner), &trial.probe);
	}
	choice->cand = *owner;
	tf_rules__first(solver->rules, TF_STAGE_PLACE, trial, &trial);
	if (place->type != tf_type__element(owner->object.type)) {
		choice->cand.object.type = place->type;
		choice->cand.object.offset = place->top_offset;
		choice->cand.global = NULL;
		choice->cand.storage = owner->global ? TF_STORAGE_POINTER : owner->storage;
	}
	choice->cand.evidence = min(owner->evidence, best->evidence);

	trial.doubts = owner->doubts ? best->doubts : 0;
	tf_rules__all(solver->rules, TF_STAGE_DOUBT, trial, &trial);
	choice->cand.doubts = trial.doubts |
			      (cands.overflows || solver->constraints.cut_short) << TF_DOUBT_LIMIT |
			      (solver->code->function->folded && !owner->global) << TF_DOUBT_FOLDED;
	choice->reason = TF_REASON_NONE;
	return true;
}
