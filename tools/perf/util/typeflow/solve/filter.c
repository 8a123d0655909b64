// SPDX-License-Identifier: GPL-2.0
/*
 * Rules that reject a candidate which an access happens to fit, but is probably not
 * about.  A wrong answer costs more than a missing one.
 */
#include <linux/kernel.h>

#include "choose.h"

/* How far from its cursor a parser reads words. */
#define MAX_CURSOR_LEAD 16

/*
 * A cursor that has come round to its list's head is described as pointing to an
 * entry, which would lie across the object that the head is really in.
 */
bool tf_rule__list_head(const struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;

	if (!cand->constraint || cand->constraint->object.offset <= 0 ||
	    cand->storage != TF_STORAGE_POINTER)
		return false;
	tf_cands__for_each(trial->cands, other) {
		if (other->inside && !other->weak && other->dominance >= TF_DOM_DOMINATES &&
		    tf_cand__has_members(other) && other->object.offset < cand->object.offset &&
		    (!other->constraint || !other->constraint->object.offset) &&
		    !other->object.stride && other->object.type != cand->object.type &&
		    !tf_object__embeds(cand->object, other->object))
			return true;
	}
	return false;
}

/* A pointer that is cast to several structs on other paths may be to yet another on this one. */
bool tf_rule__cast_elsewhere(const struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;

	if (cand->dominance != TF_DOM_NONE || cand->storage != TF_STORAGE_POINTER ||
	    !tf_cand__has_members(cand))
		return false;
	tf_cands__for_each(trial->cands, other) {
		if (other->weak || other->object.stride || !tf_cand__has_members(other) ||
		    other->object.offset != cand->object.offset ||
		    other->object.type == cand->object.type)
			continue;
		/* What is known here is a header, and others may start with it too. */
		if (!other->inside && other->dominance >= TF_DOM_DOMINATES)
			return true;
		if (!tf_object__extends(cand->object, other->object) &&
		    !tf_object__extends(other->object, cand->object))
			return true;
	}
	return false;
}

static bool is_sure(const struct tf_cand *cand)
{
	return cand->inside && !tf_cand__is_later_element(cand) && !cand->weak &&
	       cand->dominance >= TF_DOM_LATER_IN_BLOCK && cand->evidence < TF_EVIDENCE_SCOPE &&
	       !(cand->constraint && cand->constraint->source == TF_SOURCE_INLINE);
}

static bool loads_pointer(const struct tf_trial *trial)
{
	const struct tf_access *access = trial->access;

	return access->uop->op == TF_OP_LOAD && access->uop->size == 8 && access->value.node &&
	       tf_use__is_followed(&trial->solver->uses.of_node[access->value.node->id]);
}

/* A candidate that may well be about something else has to fit better than a sure one. */
bool tf_rule__poor_fit(const struct tf_trial *trial)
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
	/* Only a pointer's tag is written by itself, and only its low bits are read so. */
	if (place->fit == TF_FIT_PART && place->leaf->kind == TF_KIND_POINTER &&
	    (place->offset % 8 > 1 || (size > 1 && trial->access->uop->op == TF_OP_STORE)))
		return true;
	/* Nor is one pieced together from smaller members. */
	if (place->fit == TF_FIT_RUN && place->depth && loads_pointer(trial))
		return true;
	if (place->fit == TF_FIT_WHOLE || is_sure(cand))
		return false;
	if (place->fit == TF_FIT_RAW && !place->depth && size <= 8)
		return cand->dominance != TF_DOM_LIVE ||
		       tf_distance(cand->object.offset, 0) > MAX_CURSOR_LEAD;
	/* Tests of flags are narrowed, and copies are widened. */
	if (place->fit == TF_FIT_PART)
		return !cand->inside || size != 1 || tf_cand__is_later_element(cand);
	if (place->fit == TF_FIT_RAGGED)
		return true;
	return size <= 8 &&
	       (!cand->inside || !place->depth || cand->dominance < TF_DOM_LATER_IN_BLOCK);
}

/* Bytes that are read as a word have some other type, unless a variable points right at them. */
bool tf_rule__struct_in_bytes(const struct tf_trial *trial)
{
	const struct tf_access *access = trial->access;
	const struct tf_place *place = trial->place;
	const struct tf_cand *cand = trial->cand;

	if (!place->in_bytes || place->depth || (place->fit != TF_FIT_RAW && !cand->inside) ||
	    cand->storage != TF_STORAGE_POINTER || access->uop->size > 8)
		return false;
	if (cand->weak || (!cand->inside && cand->dominance != TF_DOM_LIVE))
		return true;
	return cand->dominance != TF_DOM_LIVE && cand->object.offset &&
	       (!cand->inside || tf_solver__deciding_load(trial->solver, access->address.node));
}
