// SPDX-License-Identifier: GPL-2.0
/*
 * Rules out the views that an access happens to fit, but is probably not about.
 * A wrong answer costs more than a missing one.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include "image.h"
#include "nesting.h"
#include "solver.h"

bool tf_view__is_stepped_into(const struct tf_view *view)
{
	const struct tf_type *type = view->object.type;

	return view->inside && type->kind == TF_KIND_STRUCT &&
	       (u64)view->object.offset >= type->size && !tf_type__is_flexible(type);
}

static bool is_stepped(const struct tf_solver *solver, const struct tf_type *type)
{
	return tf_solver__sees_steps(solver, type) ||
	       tf_lore__count(solver->unit_lore, TF_LESSON_STEPPED, type);
}

/*
 * An access outside the object is to the next element of an array, or else to
 * some larger object that this one is a member or the header of.
 */
static bool may_be_neighbour(const struct tf_solver *solver, const struct tf_view *view)
{
	const struct tf_type *type = view->object.type;

	if (!type->size || view->weak || view->storage != TF_STORAGE_POINTER ||
	    (view->hint && view->hint->object.offset && !is_stepped(solver, type)))
		return false;
	return !tf_view__has_members(view) || (type->flags & TF_TYPE_RUST) ||
	       is_stepped(solver, type);
}

/* A view that may well be about something else has to fit better than a sure one. */
static bool fits_well_enough(const struct tf_view *view, const struct tf_place *place, u32 size)
{
	bool sure = view->inside && !tf_view__is_stepped_into(view) && !view->weak &&
		    view->standing >= TF_STANDING_SOON && view->evidence < TF_EVIDENCE_SHAPE &&
		    !(view->hint && view->hint->source == TF_SOURCE_INLINE);

	if (!view->inside && view->standing < TF_STANDING_HOLDS)
		return false;
	if (sure || place->fit == TF_FIT_WHOLE)
		return true;
	/* A parser reads words a few bytes on from its cursor. */
	if (place->fit == TF_FIT_RAW && !place->depth && size <= 8)
		return view->standing == TF_STANDING_LIVE &&
		       tf_distance(view->object.offset, 0) <= 16;
	/* Tests of flags are narrowed, and copies are widened. */
	if (place->fit == TF_FIT_PART)
		return view->inside && size == 1 && !tf_view__is_stepped_into(view);
	return place->fit != TF_FIT_RAGGED && (size > 8 || (view->inside && place->depth &&
							    view->standing >= TF_STANDING_SOON));
}

/* Several temporaries may have had this place, and some of them without a trace. */
static bool is_contested_temporary(const struct tf_views *views, const struct tf_view *view)
{
	const struct tf_view *other;

	if (view->storage != TF_STORAGE_STACK || view->standing != TF_STANDING_ELSEWHERE)
		return false;
	tf_views__for_each(views, other) {
		if (!tf_object__embeds(view->object, other->object) &&
		    !tf_object__embeds(other->object, view->object))
			return true;
	}
	return false;
}

/*
 * A cursor that has come round to its list's head is described as pointing to an
 * entry, which would lie across the object that the head is really in.
 */
static bool is_phantom(const struct tf_views *views, const struct tf_view *view)
{
	const struct tf_view *other;

	if (!view->hint || view->hint->object.offset <= 0 || view->storage != TF_STORAGE_POINTER)
		return false;
	tf_views__for_each(views, other) {
		if (other->inside && !other->weak && other->standing >= TF_STANDING_HOLDS &&
		    tf_view__has_members(other) && other->object.offset < view->object.offset &&
		    (!other->hint || !other->hint->object.offset) && !other->object.stride &&
		    other->object.type != view->object.type &&
		    !tf_object__embeds(view->object, other->object))
			return true;
	}
	return false;
}

/* Bytes that are read as a word have some other type, unless a variable points right at them. */
static bool hides_a_struct(const struct tf_solver *solver, const struct tf_view *view,
			   const struct tf_access *access)
{
	if (view->storage != TF_STORAGE_POINTER || access->uop->size > 8)
		return false;
	if (view->weak || (!view->inside && view->standing != TF_STANDING_LIVE))
		return true;
	return view->standing != TF_STANDING_LIVE && view->object.offset &&
	       (!view->inside || tf_solver__deciding_load(solver, access->address.node));
}

/*
 * An index that no array explains may count bytes along an array of such objects,
 * or may lead to something else altogether.
 */
static bool may_be_loose(const struct tf_solver *solver, const struct tf_view *view,
			 const struct tf_place *place)
{
	if (place->fit != TF_FIT_WHOLE || view->weak)
		return false;
	if (view->object.type->kind == TF_KIND_ARRAY)
		return true;
	return view->storage == TF_STORAGE_POINTER &&
	       (!place->depth || view->object.stride > 1 ||
		tf_solver__sees_steps(solver, view->object.type));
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

bool tf_solver__believes(const struct tf_solver *solver, const struct tf_access *access,
			 const struct tf_views *views, const struct tf_view *view,
			 struct tf_place *place)
{
	struct tf_probe probe = { .size = access->uop->size, .flags = access->uop->flags };

	if (is_contested_temporary(views, view) || is_phantom(views, view) ||
	    (!view->inside && !may_be_neighbour(solver, view)))
		return false;
	if (!tf_place__find(place, tf_view__object(view), &probe))
		return false;
	tf_place__open_storage(place, &probe);
	if (!fits_well_enough(view, place, probe.size))
		return false;
	if (view->storage == TF_STORAGE_STACK && stores_vptr(solver, access) && !is_vptr(place))
		return false;
	if (place->loose && !may_be_loose(solver, view, place))
		return false;
	return !place->in_bytes || place->depth || (place->fit != TF_FIT_RAW && !view->inside) ||
	       !hides_a_struct(solver, view, access);
}
