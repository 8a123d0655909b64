// SPDX-License-Identifier: GPL-2.0
/* Keeps a pointer's candidates, with equal ones merged, and ranks them. */
#include "typeflow/types/weights.h"
#include "candidate.h"

static bool says_more(const struct tf_cand *a, const struct tf_cand *b)
{
	if (a->weak != b->weak)
		return b->weak;
	return a->dominance != b->dominance ? a->dominance > b->dominance :
					      a->distance < b->distance;
}

static void merge_cands(struct tf_cand *kept, const struct tf_cand *cand)
{
	/* A second source lifts a doubt, unless it says too little. */
	if (tf_cand__is_firm(cand) != tf_cand__is_firm(kept))
		kept->doubts = tf_cand__is_firm(cand) ? cand->doubts : kept->doubts;
	else
		kept->doubts = cand->doubts ? kept->doubts : 0;
	if (says_more(cand, kept)) {
		kept->dominance = cand->dominance;
		kept->distance = cand->distance;
	}
	if (cand->evidence < kept->evidence) {
		kept->evidence = cand->evidence;
		kept->constraint = cand->constraint;
		kept->node = cand->node;
	}
	kept->weak &= cand->weak;
	kept->depth = max(kept->depth, cand->depth);
	if (cand->storage != TF_STORAGE_POINTER && kept->storage == TF_STORAGE_POINTER) {
		kept->storage = cand->storage;
		kept->global = cand->global;
		kept->variable = cand->variable ?: kept->variable;
	}
	kept->variable = kept->variable ?: cand->variable;
}

static bool is_worth_more(const struct tf_cand *a, const struct tf_cand *b)
{
	if (a->inside != b->inside)
		return a->inside;
	return a->inside ? says_more(a, b) : a->object.type->size > b->object.type->size;
}

/* A switch over a tag may cast one pointer to hundreds of types, so the least makes room. */
void tf_cands__add(struct tf_cands *cands, const struct tf_cand *cand)
{
	struct tf_cand *other, *least = cands->cands;

	tf_cands__for_each(cands, other) {
		if (other->object.type == cand->object.type &&
		    other->object.offset == cand->object.offset &&
		    other->object.stride == cand->object.stride) {
			merge_cands(other, cand);
			return;
		}
	}
	if (cands->count < TF_MAX_CANDS) {
		cands->cands[cands->count++] = *cand;
		return;
	}
	tf_cands__for_each(cands, other)
		least = is_worth_more(least, other) ? other : least;
	cands->overflows |= tf_cand__is_firm(cand) && tf_cand__is_firm(least);
	if (cand->inside && is_worth_more(cand, least))
		*least = *cand;
}

int tf_cand__certainty(const struct tf_cand *cand)
{
	static const u8 ranks[] = {
		[TF_DOM_DOMINATED]	= TF_RANK_DOMINATED,
		[TF_DOM_LATER_IN_BLOCK]	= TF_RANK_LATER_IN_BLOCK,
		[TF_DOM_DOMINATES]	= TF_RANK_DOMINATES,
		[TF_DOM_LIVE]		= TF_RANK_LIVE,
	};
	int rank = ranks[cand->dominance];

	return cand->weak ? rank / TF_RANK_WEAK_DIVISOR + TF_RANK_WEAK : rank;
}

/* A cast gives a pointer a new type, so what was said last is said best. */
bool tf_cand__is_nearer(const struct tf_cand *a, const struct tf_cand *b)
{
	if (a->depth != b->depth && a->depth && b->depth)
		return a->depth > b->depth;
	return a->distance < b->distance;
}

bool tf_cand__has_rival(const struct tf_cand *cand, const struct tf_cand *other)
{
	return other->inside && other->object.type != cand->object.type &&
	       tf_cand__has_members(other) && !tf_object__extends(other->object, cand->object) &&
	       !tf_object__extends(cand->object, other->object);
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

struct tf_cand *tf_cands__owner(struct tf_cands *cands, struct tf_cand *inner)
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

static int rank_pointer(const struct tf_cand *cand)
{
	int rank = tf_type__is_bytes(cand->object.type) ? TF_RANK_BYTES : TF_RANK_SCALAR;

	if (tf_cand__has_members(cand))
		rank = TF_RANK_MEMBER;
	return rank + (cand->inside ? 0 : TF_RANK_OUTSIDE) + tf_cand__certainty(cand);
}

static bool outranks(const struct tf_cand *a, const struct tf_cand *b)
{
	int margin = rank_pointer(a) - rank_pointer(b);

	return margin ? margin > 0 : tf_cand__is_nearer(a, b);
}

void tf_cands__rank(struct tf_cands *cands)
{
	struct tf_cand *list = cands->cands, *owner, moved;
	u32 i, k;

	if (cands->count < 2)
		return;

	for (i = 1; i < cands->count; i++) {
		moved = list[i];
		for (k = i; k && outranks(&moved, &list[k - 1]); k--)
			list[k] = list[k - 1];
		list[k] = moved;
	}
	owner = tf_cands__owner(cands, list);
	for (moved = *owner; owner > list; owner--)
		*owner = owner[-1];
	*list = moved;
}
