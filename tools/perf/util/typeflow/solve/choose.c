// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses among the candidates of a pointer: first the one that is best known and
 * that the access fits, then the largest object that is known to be around it,
 * because that is the one that people lay out.
 */
#include <linux/kernel.h>

#include "typeflow/types/nesting.h"
#include "solver.h"

/*
 * A candidate's worth is one of these, plus up to 18 for its dominance, less the costs.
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

static int dominance_worth(const struct tf_cand *cand)
{
	static const u8 worth[] = {
		[TF_DOM_NONE] = 0, [TF_DOM_DOMINATED] = 4, [TF_DOM_LATER_IN_BLOCK] = 12,
		[TF_DOM_DOMINATES] = 15, [TF_DOM_LIVE] = 18,
	};

	return cand->weak ? worth[cand->dominance] / 6 - 6 : worth[cand->dominance];
}

/* A cast gives a pointer a new type, so what was said last is said best. */
static bool beats(const struct tf_cand *a, int a_worth, const struct tf_cand *b, int b_worth)
{
	if (a_worth != b_worth)
		return a_worth > b_worth;
	if (a->depth != b->depth && a->depth && b->depth)
		return a->depth > b->depth;
	return a->distance < b->distance;
}

static bool may_own(const struct tf_cand *outer, const struct tf_cand *inner)
{
	if (outer == inner || !outer->inside || (outer->weak && !inner->weak) ||
	    outer->dominance < min_t(u8, inner->dominance, TF_DOM_LATER_IN_BLOCK))
		return false;
	/* The same object, but as a variable, or with its array known. */
	if (outer->object.type == inner->object.type)
		return outer->storage > inner->storage;
	return outer->object.type->size >= inner->object.type->size ||
	       tf_type__is_flexible(outer->object.type);
}

static struct tf_cand *owner_of(struct tf_cands *cands, struct tf_cand *inner)
{
	struct tf_cand *cand, *owner = inner;

	for (int depth = 0; depth < TF_MAX_CANDS; depth++, inner = owner) {
		tf_cands__for_each(cands, cand) {
			if (may_own(cand, inner) &&
			    (owner == inner || cand->dominance > owner->dominance) &&
			    tf_object__embeds(cand->object, inner->object))
				owner = cand;
		}
		if (owner == inner)
			break;
	}
	return owner;
}

static int pointer_worth(const struct tf_cand *cand)
{
	int worth = tf_type__is_bytes(cand->object.type) ? WORTH_BYTES : WORTH_SCALAR;

	if (tf_cand__has_members(cand))
		worth = WORTH_MEMBER;
	return worth - (cand->inside ? 0 : COST_OUTSIDE) + dominance_worth(cand);
}

void tf_cands__rank(struct tf_cands *cands)
{
	struct tf_cand *list = cands->cands, *owner, moved;
	u32 i, k;

	if (cands->count < 2)
		return;

	for (i = 1; i < cands->count; i++) {
		int worth = pointer_worth(&list[i]);

		moved = list[i];
		for (k = i; k && beats(&moved, worth, &list[k - 1], pointer_worth(&list[k - 1]));
		     k--)
			list[k] = list[k - 1];
		list[k] = moved;
	}
	owner = owner_of(cands, list);
	for (moved = *owner; owner > list; owner--)
		*owner = owner[-1];
	*list = moved;
}

bool tf_solver__best_cand(struct tf_solver *solver, struct tf_term term, u32 instr,
			  struct tf_cand *best)
{
	struct tf_cands cands;

	tf_solver__cands(solver, term, instr, &cands);
	tf_cands__rank(&cands);
	if (cands.count)
		*best = cands.cands[0];
	return cands.count;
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

/* How good an answer @cand gives, at @place: 1 or more. */
static int access_worth(const struct tf_cand *cand, const struct tf_place *place)
{
	int worth = fit_worth(place) + dominance_worth(cand);

	if (!cand->inside)
		worth -= tf_cand__has_members(cand) ? COST_NEIGHBOUR : COST_SCALAR_NEIGHBOUR;
	if (tf_cand__is_stepped_into(cand))
		worth -= COST_STEPPED_INTO;
	if (place->loose)
		worth -= COST_LOOSE;
	return max(worth, 1);
}

static u32 count_embedded(const struct tf_cands *cands, const struct tf_cand *outer)
{
	const struct tf_cand *cand;
	u32 count = 0;

	tf_cands__for_each(cands, cand)
		count += cand != outer && tf_cand__has_members(cand) &&
			 tf_object__embeds(outer->object, cand->object);
	return count;
}

/*
 * Macros cast pointers to types that nothing is ever read as.  So between two
 * variables that disagree, one that the others are members of wins.
 */
static bool is_borne_out(const struct tf_cands *cands, const struct tf_cand *a,
			 const struct tf_cand *b)
{
	return a->inside && b->inside && a->object.type->size > b->object.type->size &&
	       a->storage != TF_STORAGE_STACK && !tf_object__extends(a->object, b->object) &&
	       count_embedded(cands, a) > count_embedded(cands, b);
}

static bool beats_at_access(const struct tf_cands *cands, const struct tf_cand *a, int a_worth,
			    const struct tf_cand *b, int b_worth)
{
	if (a_worth == b_worth && cands->count > 2) {
		if (is_borne_out(cands, a, b))
			return true;
		if (is_borne_out(cands, b, a))
			return false;
	}
	return beats(a, a_worth, b, b_worth);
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

bool tf_solver__choose(struct tf_solver *solver, const struct tf_access *access,
		       struct tf_choice *choice)
{
	struct tf_probe probe = { .size = access->uop->size, .flags = access->uop->flags };
	struct tf_cand *cand, *best = NULL, *placed = NULL, *owner;
	struct tf_place *place = &choice->place;
	struct tf_cands cands;
	struct tf_access_evidence evidence;
	int best_worth = 0;

	tf_solver__access_cands(solver, access, &cands);
	choice->region = cands.region;
	tf_cands__for_each(&cands, cand) {
		int worth;

		if (!cand->inside && best_worth > WORTH_MEMBER + dominance_worth(cand))
			continue;
		placed = tf_solver__filter(solver, access, &cands, cand, place) ? cand : NULL;
		worth = placed ? access_worth(cand, place) : 0;
		if (worth && (!best || beats_at_access(&cands, cand, worth, best, best_worth))) {
			best = cand;
			best_worth = worth;
		}
	}
	if (!best) {
		choice->reason = reason_for_none(solver, access->address.node, &cands);
		return false;
	}

	owner = cands.count > 1 ? owner_of(&cands, best) : best;
	if (owner != placed && (!tf_place__find(place, tf_cand__object(owner), &probe) ||
				(owner != best && place->loose))) {
		owner = best;
		tf_place__find(place, tf_cand__object(best), &probe);
	}
	if (place->had_choice) {
		tf_solver__member_evidence(solver, access, &cands, best, &evidence);
		probe.evidence = &evidence.evidence;
		tf_place__find(place, tf_cand__object(owner), &probe);
	}
	choice->cand = *owner;
	tf_place__open_storage(place, &probe);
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
