// SPDX-License-Identifier: GPL-2.0
/*
 * Rules for pointers that code casts.  Most reject a candidate which an access happens
 * to fit, but is probably not about.  A wrong answer costs more than a missing one.
 */
#include "typeflow/solve/choose.h"
#include "typeflow/api/containers.h"

/* Setting or clearing a tag leaves a pointer what it was, unless the tag tells its type. */
static bool rule_tagged_pointer(struct tf_forward *forward)
{
	const struct tf_node *node = forward->node;
	struct tf_solver *solver = forward->solver;
	struct tf_fact *fact = forward->fact;
	struct tf_value mask;
	struct tf_cand cand;

	if (node->kind < TF_NODE_AND || node->kind > TF_NODE_XOR || node->narrow ||
	    node->inputs[0].offset)
		return false;

	mask = tf_solver__value(solver, node->inputs[1]);
	if (mask.base != TF_BASE_NUMBER || mask.stride ||
	    (u64)(node->kind == TF_NODE_AND ? ~mask.offset : mask.offset) > TF_MAX_TAG ||
	    tf_solver__value(solver, node->inputs[0]).base == TF_BASE_UNREACHED)
		return false;

	cand = tf_solver__operand(solver, node->inputs[0], node->instr);
	if (cand.object.base != TF_BASE_OBJECT)
		return false;
	fact->cand = cand;
	fact->through = node->inputs[0].node;
	fact->step = tf_value__number(0, 0);
	fact->cast = true;
	return true;
}

/* A pointer that is cast to several structs on other paths may be to yet another on this one. */
static bool rule_cast_elsewhere(struct tf_trial *trial)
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

/* Whether the access is to a whole member of @cand, and not to room for other structs. */
static bool find_member(const struct tf_trial *trial, const struct tf_cand *cand,
			struct tf_place *place)
{
	return tf_place__find(place, cand->object, &trial->probe) == TF_FIT_WHOLE &&
	       !place->in_bytes;
}

/*
 * Macros cast a member's address to a struct that is not there: a cursor that has come
 * round to its list's head, or a lock's guard.  It would lie across the real members.
 */
static bool rule_cast_of_member(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;
	struct tf_place place;

	if (!cand->constraint || !cand->constraint->object.offset ||
	    cand->storage != TF_STORAGE_POINTER)
		return false;
	tf_cands__for_each(trial->cands, other) {
		if (!other->weak && other->dominance >= TF_DOM_DOMINATES &&
		    !tf_cand__is_later_element(other) &&
		    (!other->constraint || !other->constraint->object.offset) &&
		    tf_cand__has_members(cand) && tf_cand__has_rival(cand, other) &&
		    find_member(trial, other, &place) && !place.had_choice &&
		    !tf_place__is_element(&place) && cand->object.type->size > place.leaf->size)
			return true;
	}
	return false;
}

static bool is_in_scope(const struct tf_trial *trial, const struct tf_cand *cand)
{
	const struct tf_function *source = tf_solver__source(trial->solver);

	return cand->depth > source->nr_scopes ||
	       tf_scope__holds(&source->scopes[cand->depth - 1],
			       trial->solver->code->instrs[trial->access->instr].address);
}

/* Whether a variable of another type holds the pointer as well, here or just after. */
static bool is_also_held(const struct tf_trial *trial, const struct tf_cand *other)
{
	const struct tf_cand *cand = trial->cand;
	struct tf_place place;

	return cand->depth && cand->storage == TF_STORAGE_POINTER && !other->weak &&
	       other->object.offset == cand->object.offset &&
	       (other->depth || (other->dominance == TF_DOM_LATER_IN_BLOCK && other->variable)) &&
	       tf_cand__has_rival(cand, other) && find_member(trial, other, &place);
}

/*
 * A macro may take a block from another type's free list.  Its own variable
 * is located for as long as the register lasts, well past the macro's end.
 */
static bool rule_out_of_scope(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;

	tf_cands__for_each(trial->cands, other) {
		if (other->depth != cand->depth && is_also_held(trial, other) &&
		    !is_in_scope(trial, cand) && (!other->depth || is_in_scope(trial, other)))
			return true;
	}
	return false;
}

static bool fits_all(const struct tf_trial *trial, const struct tf_cand *cand)
{
	struct tf_term address = trial->access->address;

	return tf_fitting__score((struct tf_fitting){ .solver = trial->solver }, address.node,
				 tf_value__plus(cand->object, tf_subtract(0, address.offset))) >= 0;
}

/* A function casts the public stand-in for a struct to the private one, and uses only that. */
static bool rule_stand_in(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;

	tf_cands__for_each(trial->cands, other) {
		if (other->depth == cand->depth && other->distance == cand->distance &&
		    other->object.type->size >= cand->object.type->size &&
		    is_also_held(trial, other) && !fits_all(trial, cand) && fits_all(trial, other))
			return true;
	}
	return false;
}

/* A last member of one element may be a flexible array of the old kind, or just a short bitmap. */
static bool surely_runs_on(const struct tf_type *type)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);

	return tf_type__is_flexible(type) &&
	       !(count && members[count - 1].size &&
		 tf_type__is(tf_member__type(&members[count - 1]), TF_KIND_ARRAY));
}

/*
 * An access outside the object is to the next element of an array, or else to
 * some larger object that this one is a member or the header of.
 */
static bool rule_outside_object(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	if (cand->inside)
		return false;
	if (!type->size || cand->weak || cand->storage != TF_STORAGE_POINTER ||
	    (type->flags & TF_TYPE_VTABLE) || surely_runs_on(type) ||
	    (cand->constraint && cand->constraint->object.offset && !cand->in_array))
		return true;
	/* Allocators and string libraries keep a header before the bytes that they hand out. */
	if (!tf_cand__has_members(cand))
		return tf_type__is_bytes(type) && cand->object.offset < 0 && !cand->object.stride;
	/* A list's links are seen in arrays, as a hash table's, but are far more often members. */
	if (!cand->object.stride && !(type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) &&
	    tf_type__is_generic(type))
		return true;
	return !cand->in_array;
}

/* What lies past a header is the rest of some larger struct, however the code steps there. */
static bool rule_past_header(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	return cand->storage == TF_STORAGE_POINTER && type->kind == TF_KIND_STRUCT &&
	       cand->object.offset >= (s64)type->size && !surely_runs_on(type) &&
	       tf_solver__count_subtypes(trial->solver, type) >
	       (cand->inside && !tf_type__is_flexible(type) ? TF_FEW_SUBTYPES : 0);
}

/* Where a variable of another type points right past a struct, as in (T *)(h + 1), none follows. */
static bool rule_after_header(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;

	if (!tf_cand__has_members(cand) || cand->object.offset < (s64)cand->object.type->size ||
	    tf_type__is_flexible(cand->object.type))
		return false;
	tf_cands__for_each(trial->cands, other) {
		if (other->constraint && !other->weak &&
		    other->object.offset < cand->object.offset && tf_cand__has_rival(cand, other) &&
		    !tf_object__embeds(tf_cand__object(cand), other->object))
			return true;
	}
	return false;
}

/* A last array of one unsigned word is a bitmap, and not a flexible array of the old kind. */
static bool rule_short_bitmap(struct tf_trial *trial)
{
	const struct tf_type *leaf = trial->place->leaf;

	return tf_place__overruns(trial->place) && leaf->kind == TF_KIND_INTEGER &&
	       leaf->size == 8 && !(leaf->flags & TF_TYPE_SIGNED);
}

/* Bytes that are read as a word have some other type, unless a variable points right at them. */
static bool rule_struct_in_bytes(struct tf_trial *trial)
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
	/* Anything fits a class that is only declared, so the slot may be another's by now. */
	if (place->leaf->kind == TF_KIND_OPAQUE && cand->storage == TF_STORAGE_STACK)
		return true;
	/* A pointer from a union may be of another type on each path. */
	if (cand->constraint && cand->dominance == TF_DOM_NONE &&
	    cand->node->kind == TF_NODE_LOAD &&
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

/*
 * An index that no array explains may count bytes along an array of such objects,
 * or may lead to something else altogether.
 */
static bool rule_unexplained_index(struct tf_trial *trial)
{
	const struct tf_place *place = trial->place;
	const struct tf_cand *cand = trial->cand;
	const struct tf_access *load;

	if (!place->loose)
		return false;
	if (place->fit != TF_FIT_WHOLE || cand->weak)
		return true;
	if (cand->object.type->kind == TF_KIND_ARRAY)
		return false;
	/* The index may be an offset that the object itself holds. */
	load = tf_solver__offset_load(trial->solver, trial->access->address.node);
	return cand->storage != TF_STORAGE_POINTER ||
	       (place->depth && cand->object.stride <= 1 &&
		((load && load->address.node == cand->node) || !cand->in_array));
}

const struct tf_rule tf_cast_rules[] = {
	{ "tagged-pointer", TF_STAGE_FORWARD, .forward = rule_tagged_pointer },
	{ "cast-elsewhere", TF_STAGE_FILTER, .trial = rule_cast_elsewhere },
	{ "cast-of-member", TF_STAGE_FILTER, .trial = rule_cast_of_member },
	{ "out-of-scope", TF_STAGE_FILTER, .trial = rule_out_of_scope },
	{ "stand-in", TF_STAGE_FILTER, .trial = rule_stand_in },
	{ "outside-object", TF_STAGE_FILTER, .trial = rule_outside_object },
	{ "past-header", TF_STAGE_FILTER, .trial = rule_past_header },
	{ "after-header", TF_STAGE_FILTER, .trial = rule_after_header },
	{ "short-bitmap", TF_STAGE_FILTER, .trial = rule_short_bitmap },
	{ "struct-in-bytes", TF_STAGE_FILTER, .trial = rule_struct_in_bytes },
	{ "poor-fit", TF_STAGE_FILTER, .trial = rule_poor_fit },
	{ "unexplained-index", TF_STAGE_FILTER, .trial = rule_unexplained_index },
	{}
};
