// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses among the views of a pointer: first the one that is best known and
 * that the access fits, then the largest object that is known to be around it,
 * because that is the one that people lay out.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include "image.h"
#include "nesting.h"
#include "solver.h"

static bool has_members(const struct tf_view *view)
{
	return tf_type__is_aggregate(tf_type__element(view->object.type));
}

static int standing_worth(const struct tf_view *view)
{
	static const u8 worth[] = {
		[TF_STANDING_ELSEWHERE] = 0, [TF_STANDING_AHEAD] = 4, [TF_STANDING_SOON] = 12,
		[TF_STANDING_HOLDS] = 15, [TF_STANDING_LIVE] = 18,
	};

	return view->weak ? worth[view->standing] / 6 - 6 : worth[view->standing];
}

/* A cast gives a pointer a new type, so what was said last is said best. */
static bool beats(const struct tf_view *a, int a_worth, const struct tf_view *b, int b_worth)
{
	if (a_worth != b_worth)
		return a_worth > b_worth;
	if (a->depth != b->depth && a->depth && b->depth)
		return a->depth > b->depth;
	return a->distance < b->distance;
}

static bool may_own(const struct tf_view *outer, const struct tf_view *inner)
{
	if (outer == inner || !outer->inside || (outer->weak && !inner->weak) ||
	    outer->standing < min_t(u8, inner->standing, TF_STANDING_SOON))
		return false;
	/* The same object, but as a variable, or with its array known. */
	if (outer->object.type == inner->object.type)
		return outer->storage > inner->storage;
	return outer->object.type->size >= inner->object.type->size ||
	       tf_type__is_flexible(outer->object.type);
}

static struct tf_view *owner_of(struct tf_views *views, struct tf_view *inner)
{
	struct tf_view *view, *owner = inner;

	for (int depth = 0; depth < TF_MAX_VIEWS; depth++, inner = owner) {
		tf_views__for_each(views, view) {
			if (may_own(view, inner) && (owner == inner || view->standing > owner->standing) &&
			    tf_object__embeds(view->object, inner->object))
				owner = view;
		}
		if (owner == inner)
			break;
	}
	return owner;
}

static int pointer_worth(const struct tf_view *view)
{
	int worth = has_members(view) ? 60 : tf_type__is_bytes(view->object.type) ? 20 : 38;

	return worth - (view->inside ? 0 : 16) + standing_worth(view);
}

void tf_views__rank(struct tf_views *views)
{
	struct tf_view *list = views->views, *owner, moved;
	u32 i, k;

	if (views->count < 2)
		return;

	for (i = 1; i < views->count; i++) {
		int worth = pointer_worth(&list[i]);

		moved = list[i];
		for (k = i; k && beats(&moved, worth, &list[k - 1], pointer_worth(&list[k - 1])); k--)
			list[k] = list[k - 1];
		list[k] = moved;
	}
	owner = owner_of(views, list);
	for (moved = *owner; owner > list; owner--)
		*owner = owner[-1];
	*list = moved;
}

bool tf_solver__best_view(struct tf_solver *solver, struct tf_term term, u32 instr,
			  struct tf_view *best)
{
	struct tf_views views;

	tf_solver__views(solver, term, instr, &views);
	tf_views__rank(&views);
	if (views.count)
		*best = views.views[0];
	return views.count;
}

static bool is_stepped(const struct tf_solver *solver, const struct tf_type *type)
{
	return tf_lore__count(&solver->lore, TF_LESSON_STEPPED, type) ||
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
	if (!has_members(view) || (type->flags & TF_TYPE_RUST) || is_stepped(solver, type))
		return true;
	return false;
}

static struct tf_value object_of(const struct tf_view *view)
{
	struct tf_value object = view->object;

	if (!view->inside)
		object.stride = tf_gcd(object.stride, object.type->size);
	return object;
}

/* Whether it takes an index to get from the pointer's own object to this one. */
static bool is_stepped_into(const struct tf_view *view)
{
	const struct tf_type *type = view->object.type;

	return view->inside && type->kind == TF_KIND_STRUCT && (u64)view->object.offset >= type->size &&
	       !tf_type__is_flexible(type);
}

/* A view that may well be about something else has to fit better than a sure one. */
static bool fits_well_enough(const struct tf_view *view, const struct tf_place *place, u32 size)
{
	bool sure = view->inside && !is_stepped_into(view) && !view->weak && view->standing >= TF_STANDING_SOON &&
		    view->evidence < TF_EVIDENCE_SHAPE &&
		    !(view->hint && view->hint->source == TF_SOURCE_INLINE);

	if (!view->inside && view->standing < TF_STANDING_HOLDS)
		return false;
	if (sure || place->fit == TF_FIT_WHOLE)
		return true;
	/* A parser reads words a few bytes on from its cursor. */
	if (place->fit == TF_FIT_RAW && !place->depth && size <= 8)
		return view->standing == TF_STANDING_LIVE && tf_distance(view->object.offset, 0) <= 16;
	/* Tests of flags are narrowed, and copies are widened. */
	if (place->fit == TF_FIT_PART)
		return view->inside && size == 1 && !is_stepped_into(view);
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
		    has_members(other) && other->object.offset < view->object.offset &&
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
		tf_lore__count(&solver->lore, TF_LESSON_STEPPED, view->object.type));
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

static int fit_worth(const struct tf_place *place)
{
	if (place->fit == TF_FIT_RAW)
		return place->depth ? 30 : 10;
	if (!place->depth)
		return place->fit == TF_FIT_WHOLE ? 38 : 20;
	if (place->in_bytes)
		return 50;
	return place->fit == TF_FIT_WHOLE ? 62 : place->fit == TF_FIT_RAGGED ? 40 : 58;
}

/* Return: how good an answer @view gives, in @place; 0 if it gives none. */
static int access_worth(const struct tf_solver *solver, const struct tf_view *view,
			const struct tf_access *access, struct tf_place *place)
{
	struct tf_probe probe = { .size = access->uop->size, .flags = access->uop->flags };

	if (!view->inside && !may_be_neighbour(solver, view))
		return 0;
	if (!tf_place__find(place, object_of(view), &probe) ||
	    !fits_well_enough(view, place, probe.size))
		return 0;
	if (view->storage == TF_STORAGE_STACK && stores_vptr(solver, access) && !is_vptr(place))
		return 0;
	if (place->loose && !may_be_loose(solver, view, place))
		return 0;
	if (place->in_bytes && !place->depth && (place->fit == TF_FIT_RAW || view->inside) &&
	    hides_a_struct(solver, view, access))
		return 0;

	return max(1, fit_worth(place) - (view->inside ? 0 : has_members(view) ? 8 : 20) -
		      (place->loose ? 24 : 0) - (is_stepped_into(view) ? 6 : 0) + standing_worth(view));
}

static u32 count_embedded(const struct tf_views *views, const struct tf_view *outer)
{
	const struct tf_view *view;
	u32 count = 0;

	tf_views__for_each(views, view)
		count += view != outer && has_members(view) && tf_object__embeds(outer->object, view->object);
	return count;
}

/*
 * Macros cast pointers to types that nothing is ever read as.  So between two
 * variables that disagree, one that the others are members of wins.
 */
static bool is_borne_out(const struct tf_views *views, const struct tf_view *a,
			 const struct tf_view *b)
{
	return a->inside && b->inside && a->object.type->size > b->object.type->size &&
	       a->storage != TF_STORAGE_STACK && !tf_object__extends(a->object, b->object) &&
	       count_embedded(views, a) > count_embedded(views, b);
}

static bool beats_at_access(const struct tf_views *views, const struct tf_view *a, int a_worth,
			    const struct tf_view *b, int b_worth)
{
	if (a_worth == b_worth && views->count > 2) {
		if (is_borne_out(views, a, b))
			return true;
		if (is_borne_out(views, b, a))
			return false;
	}
	return beats(a, a_worth, b, b_worth);
}

static enum tf_reason reason_for_none(const struct tf_solver *solver, const struct tf_node *node,
				      const struct tf_views *views)
{
	if (views->count)
		return TF_REASON_MISFIT;
	if (views->region)
		return TF_REASON_NO_GLOBAL;
	return solver->facts[node->id].reason ?: TF_REASON_NO_VARIABLE;
}

bool tf_solver__choose(struct tf_solver *solver, const struct tf_access *access,
		       struct tf_choice *choice)
{
	struct tf_probe probe = { .size = access->uop->size, .flags = access->uop->flags };
	struct tf_view *view, *best = NULL, *placed = NULL, *owner;
	struct tf_place *place = &choice->place;
	struct tf_views views;
	struct tf_solver_clues clues;
	int best_worth = 0;

	tf_solver__access_views(solver, access, &views);
	choice->region = views.region;
	tf_views__for_each(&views, view) {
		int worth;

		if ((!view->inside && best_worth >= 72) || is_contested_temporary(&views, view) ||
		    is_phantom(&views, view))
			continue;
		worth = access_worth(solver, view, access, place);
		placed = view;
		if (worth && (!best || beats_at_access(&views, view, worth, best, best_worth))) {
			best = view;
			best_worth = worth;
		}
	}
	if (!best) {
		choice->reason = reason_for_none(solver, access->address.node, &views);
		return false;
	}

	owner = views.count > 1 ? owner_of(&views, best) : best;
	if (owner != placed &&
	    (!tf_place__find(place, object_of(owner), &probe) || (owner != best && place->loose))) {
		owner = best;
		tf_place__find(place, object_of(best), &probe);
	}
	if (place->had_choice) {
		tf_solver__clues(solver, access, &views, best, &clues);
		probe.clues = &clues.clues;
		tf_place__find(place, object_of(owner), &probe);
	}
	choice->view = *owner;
	choice->view.evidence = min(owner->evidence, best->evidence);
	choice->reason = TF_REASON_NONE;
	return true;
}
