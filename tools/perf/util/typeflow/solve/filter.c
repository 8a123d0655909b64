// SPDX-License-Identifier: GPL-2.0
/*
 * Rules out the candidates that an access happens to fit, but is probably not about.
 * A wrong answer costs more than a missing one.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include "typeflow/elf/image.h"
#include "typeflow/types/nesting.h"
#include "solver.h"

bool tf_cand__is_stepped_into(const struct tf_cand *cand)
{
	const struct tf_type *type = cand->object.type;

	return cand->inside && type->kind == TF_KIND_STRUCT &&
	       (u64)cand->object.offset >= type->size && !tf_type__is_flexible(type);
}

static bool is_stepped(const struct tf_solver *solver, const struct tf_type *type)
{
	return tf_solver__sees_steps(solver, type) ||
	       tf_summary__count(solver->unit_summary, TF_OBSERVED_ARRAY, type);
}

/*
 * An access outside the object is to the next element of an array, or else to
 * some larger object that this one is a member or the header of.
 */
static bool may_be_neighbour(const struct tf_solver *solver, const struct tf_cand *cand)
{
	const struct tf_type *type = cand->object.type;

	if (!type->size || cand->weak || cand->storage != TF_STORAGE_POINTER ||
	    (cand->constraint && cand->constraint->object.offset && !is_stepped(solver, type)))
		return false;
	return !tf_cand__has_members(cand) || (type->flags & TF_TYPE_RUST) ||
	       is_stepped(solver, type);
}

/* A candidate that may well be about something else has to fit better than a sure one. */
static bool fits_well_enough(const struct tf_cand *cand, const struct tf_place *place, u32 size)
{
	bool sure = cand->inside && !tf_cand__is_stepped_into(cand) && !cand->weak &&
		    cand->dominance >= TF_DOM_LATER_IN_BLOCK &&
		    cand->evidence < TF_EVIDENCE_SCOPE &&
		    !(cand->constraint && cand->constraint->source == TF_SOURCE_INLINE);

	if (!cand->inside && cand->dominance < TF_DOM_DOMINATES)
		return false;
	if (sure || place->fit == TF_FIT_WHOLE)
		return true;
	/* A parser reads words a few bytes on from its cursor. */
	if (place->fit == TF_FIT_RAW && !place->depth && size <= 8)
		return cand->dominance == TF_DOM_LIVE &&
		       tf_distance(cand->object.offset, 0) <= 16;
	/* Tests of flags are narrowed, and copies are widened. */
	if (place->fit == TF_FIT_PART)
		return cand->inside && size == 1 && !tf_cand__is_stepped_into(cand);
	return place->fit != TF_FIT_RAGGED &&
	       (size > 8 ||
		(cand->inside && place->depth && cand->dominance >= TF_DOM_LATER_IN_BLOCK));
}

/* Several temporaries may have had this place, and some of them without a trace. */
static bool is_contested_temporary(const struct tf_cands *cands, const struct tf_cand *cand)
{
	const struct tf_cand *other;

	if (cand->storage != TF_STORAGE_STACK || cand->dominance != TF_DOM_NONE)
		return false;
	tf_cands__for_each(cands, other) {
		if (!tf_object__embeds(cand->object, other->object) &&
		    !tf_object__embeds(other->object, cand->object))
			return true;
	}
	return false;
}

/*
 * A cursor that has come round to its list's head is described as pointing to an
 * entry, which would lie across the object that the head is really in.
 */
static bool is_phantom(const struct tf_cands *cands, const struct tf_cand *cand)
{
	const struct tf_cand *other;

	if (!cand->constraint || cand->constraint->object.offset <= 0 ||
	    cand->storage != TF_STORAGE_POINTER)
		return false;
	tf_cands__for_each(cands, other) {
		if (other->inside && !other->weak && other->dominance >= TF_DOM_DOMINATES &&
		    tf_cand__has_members(other) && other->object.offset < cand->object.offset &&
		    (!other->constraint || !other->constraint->object.offset) &&
		    !other->object.stride && other->object.type != cand->object.type &&
		    !tf_object__embeds(cand->object, other->object))
			return true;
	}
	return false;
}

/* Bytes that are read as a word have some other type, unless a variable points right at them. */
static bool hides_a_struct(const struct tf_solver *solver, const struct tf_cand *cand,
			   const struct tf_access *access)
{
	if (cand->storage != TF_STORAGE_POINTER || access->uop->size > 8)
		return false;
	if (cand->weak || (!cand->inside && cand->dominance != TF_DOM_LIVE))
		return true;
	return cand->dominance != TF_DOM_LIVE && cand->object.offset &&
	       (!cand->inside || tf_solver__deciding_load(solver, access->address.node));
}

/*
 * An index that no array explains may count bytes along an array of such objects,
 * or may lead to something else altogether.
 */
static bool may_be_loose(const struct tf_solver *solver, const struct tf_cand *cand,
			 const struct tf_place *place)
{
	if (place->fit != TF_FIT_WHOLE || cand->weak)
		return false;
	if (cand->object.type->kind == TF_KIND_ARRAY)
		return true;
	return cand->storage == TF_STORAGE_POINTER &&
	       (!place->depth || cand->object.stride > 1 ||
		tf_solver__sees_steps(solver, cand->object.type));
}

static bool is_vptr(const struct tf_place *place)
{
	return place->depth && (place->members[place->depth - 1]->flags & TF_MEMBER_VPTR);
}

/* Such a store starts the life of some object, and so shows what is no longer in its place. */
static bool stores_vptr(const struct tf_solver *solver, const struct tf_access *access)
{
	const struct tf_symbol *symbol;

	if (access->uop->op != TF_OP_STORE || !tf_term__is(access->value, TF_NODE_IMAGE))
		return false;
	symbol = tf_image__symbol(solver->code->image, access->value.offset);
	return symbol && (strstarts(symbol->name, "_ZTV") || strstarts(symbol->name, "_ZTC"));
}

bool tf_solver__filter(const struct tf_solver *solver, const struct tf_access *access,
		       const struct tf_cands *cands, const struct tf_cand *cand,
		       struct tf_place *place)
{
	struct tf_probe probe = { .size = access->uop->size, .flags = access->uop->flags };

	if (is_contested_temporary(cands, cand) || is_phantom(cands, cand) ||
	    (!cand->inside && !may_be_neighbour(solver, cand)))
		return false;
	if (!tf_place__find(place, tf_cand__object(cand), &probe))
		return false;
	tf_place__open_storage(place, &probe);
	if (!fits_well_enough(cand, place, probe.size))
		return false;
	if (cand->storage == TF_STORAGE_STACK && stores_vptr(solver, access) && !is_vptr(place))
		return false;
	if (place->loose && !may_be_loose(solver, cand, place))
		return false;
	return !place->in_bytes || place->depth || (place->fit != TF_FIT_RAW && !cand->inside) ||
	       !hides_a_struct(solver, cand, access);
}
