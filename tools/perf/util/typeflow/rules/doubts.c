// SPDX-License-Identifier: GPL-2.0
/*
 * Rules that put a "?" on an answer.  Each is a kind that the compilers' own labels
 * show to be wrong far more often than once in a thousand.  A pointer that is loaded
 * from such a member passes the doubt on.
 */
#include "typeflow/solve/choose.h"

static bool doubt(struct tf_trial *trial, enum tf_doubt cause, bool applies)
{
	trial->doubts |= applies << cause;
	return applies;
}

/* Another struct would have been the answer, if this one were not known. */
static bool rule_doubt_rival(struct tf_trial *trial)
{
	const struct tf_cand *other;

	tf_cands__for_each(trial->cands, other) {
		/* Objects share the frame all the time, so there it must be used about as near. */
		if ((trial->cand->storage == TF_STORAGE_POINTER ||
		     other->distance / TF_DISTANCE_RIVAL <= trial->cand->distance) &&
		    tf_cand__has_rival(trial->cand, other) && tf_trial__would_pass(trial, other))
			return doubt(trial, TF_DOUBT_CAST, true);
	}
	return false;
}

/* The arm wins, so that its pointer is followed, but only just. */
static bool rule_doubt_arm(struct tf_trial *trial)
{
	return doubt(trial, TF_DOUBT_OVERLAP, trial->place->margin < TF_SCORE_SAFE_MARGIN);
}

/* The pointer has this type only on some other path, or only by what it goes on to become. */
static bool rule_doubt_other_path(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	bool has_locations = trial->solver->code->function->nr_locations;

	return doubt(trial, has_locations ? TF_DOUBT_CAST : TF_DOUBT_DEBUG_INFO,
		     tf_cand__has_members(cand) &&
		     (cand->dominance <= TF_DOM_DOMINATED || cand->weak));
}

/* What lies past a struct's end, or at an index that no array explains, may be something else. */
static bool rule_doubt_beyond(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;

	return doubt(trial, TF_DOUBT_CAST, trial->place->loose || tf_cand__is_later_element(cand) ||
		     (tf_place__overruns(trial->place) && !cand->object.stride));
}

/*
 * Compilers narrow an access to test bits, or to read a low byte or an int.  Any other
 * part of a member, or of an array's element, is more often another struct's.
 */
static bool rule_doubt_overlay(struct tf_trial *trial)
{
	const struct tf_instr *instr = &trial->solver->code->instrs[trial->access->instr];
	const struct tf_place *place = trial->place;

	if (place->fit != TF_FIT_PART || !place->depth || !place->leaf->size ||
	    (instr->flags & TF_INSN_REPEATS) ||
	    tf_uses__bits(&trial->solver->uses, trial->access))
		return false;
	return doubt(trial, TF_DOUBT_CAST, place->offset % place->leaf->size ||
		     trial->probe.stores || trial->probe.size == 2 ||
		     (tf_place__is_element(place) && !trial->cand->object.stride));
}

/* A class that is only declared is taken to reach up to the next member. */
static bool rule_doubt_declaration(struct tf_trial *trial)
{
	return doubt(trial, TF_DOUBT_DEBUG_INFO, trial->place->leaf->kind == TF_KIND_OPAQUE);
}

const struct tf_rule tf_doubt_rules[] = {
	{ "doubt-rival", TF_STAGE_DOUBT, .trial = rule_doubt_rival },
	{ "doubt-arm", TF_STAGE_DOUBT, .trial = rule_doubt_arm },
	{ "doubt-other-path", TF_STAGE_DOUBT, .trial = rule_doubt_other_path },
	{ "doubt-beyond", TF_STAGE_DOUBT, .trial = rule_doubt_beyond },
	{ "doubt-overlay", TF_STAGE_DOUBT, .trial = rule_doubt_overlay },
	{ "doubt-declaration", TF_STAGE_DOUBT, .trial = rule_doubt_declaration },
	{}
};
