// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses among the views of a pointer: first the one that is best known and
 * that the access fits, then the largest object that is known to be around it,
 * because that is the one that people lay out.
 */
#include <linux/kernel.h>

#include "nesting.h"
#include "solver.h"

/*
 * A view's worth is one of these, plus up to 18 for its standing, less the costs.
 * So a member known anywhere beats a bare scalar known right here.
 */
enum {
	WORTH_MEMBER		= 60,
	WORTH_BYTE_MEMBER	= 50,	/* one byte of an array of them */
	WORTH_RAGGED		= 40,
	WORTH_SCALAR		= 38,
	WORTH_BUFFER		= 30,	/* a word of an array of bytes */
	WORTH_BYTES		= 20,

	COST_STEPPED_INTO	= 6,
	COST_NEIGHBOUR		= 8,
	COST_OUTSIDE		= 16,	/* for a pointer that is not being dereferenced */
	COST_SCALAR_NEIGHBOUR	= 20,
	COST_LOOSE		= 24,
};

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
			if (may_own(view, inner) &&
			    (owner == inner || view->standing > owner->standing) &&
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
	int worth = tf_type__is_bytes(view->object.type) ? WORTH_BYTES : WORTH_SCALAR;

	if (tf_view__has_members(view))
		worth = WORTH_MEMBER;
	return worth - (view->inside ? 0 : COST_OUTSIDE) + standing_worth(view);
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
		for (k = i; k && beats(&moved, worth, &list[k - 1], pointer_worth(&list[k - 1]));
		     k--)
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

static int fit_worth(const struct tf_place *place)
{
	if (place->fit == TF_FIT_RAW)
		return place->depth ? WORTH_BUFFER : WORTH_BYTES / 2;
	if (!place->depth)
		return place->fit == TF_FIT_WHOLE ? WORTH_SCALAR : WORTH_BYTES;
	if (place->in_bytes)
		return WORTH_BYTE_MEMBER;
	if (place->fit == TF_FIT_RAGGED)
		return WORTH_RAGGED;
	return WORTH_MEMBER + (place->fit == TF_FIT_WHOLE ? 2 : -2);
}

/* How good an answer @view gives, at @place: 1 or more. */
static int access_worth(const struct tf_view *view, const struct tf_place *place)
{
	int worth = fit_worth(place) + standing_worth(view);

	if (!view->inside)
		worth -= tf_view__has_members(view) ? COST_NEIGHBOUR : COST_SCALAR_NEIGHBOUR;
	if (tf_view__is_stepped_into(view))
		worth -= COST_STEPPED_INTO;
	if (place->loose)
		worth -= COST_LOOSE;
	return max(worth, 1);
}

static u32 count_embedded(const struct tf_views *views, const struct tf_view *outer)
{
	const struct tf_view *view;
	u32 count = 0;

	tf_views__for_each(views, view)
		count += view != outer && tf_view__has_members(view) &&
			 tf_object__embeds(outer->object, view->object);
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

		if (!view->inside && best_worth > WORTH_MEMBER + standing_worth(view))
			continue;
		placed = tf_solver__believes(solver, access, &views, view, place) ? view : NULL;
		worth = placed ? access_worth(view, place) : 0;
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
	if (owner != placed && (!tf_place__find(place, tf_view__object(owner), &probe) ||
				(owner != best && place->loose))) {
		owner = best;
		tf_place__find(place, tf_view__object(best), &probe);
	}
	if (place->had_choice) {
		tf_solver__clues(solver, access, &views, best, &clues);
		probe.clues = &clues.clues;
		tf_place__find(place, tf_view__object(owner), &probe);
	}
	choice->view = *owner;
	tf_place__open_storage(place, &probe);
	if (place->type != tf_type__element(owner->object.type)) {
		choice->view.object.type = place->type;
		choice->view.object.offset = place->top_offset;
		choice->view.global = NULL;
		choice->view.storage = owner->global ? TF_STORAGE_POINTER : owner->storage;
	}
	choice->view.evidence = min(owner->evidence, best->evidence);
	choice->reason = TF_REASON_NONE;
	return true;
}
