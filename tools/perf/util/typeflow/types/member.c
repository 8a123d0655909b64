// SPDX-License-Identifier: GPL-2.0
/*
 * Descends from an object to the member that an access touches.  Where members
 * overlap, as union arms and bit-fields do, each gets a score from how the access
 * fits it and from what the code does with the value.
 */
#include <limits.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow/arch/uop.h"
#include "member.h"
#include "nesting.h"

/* A member that leads the next by less than this is only the likeliest. */
#define CLEAR_LEAD 8

#define MAX_NAME_COST 6

/* One way down, so far. */
struct descent {
	u64 offset;		/* in the type at worker */
	u64 folded;		/* where that type starts in the object */
	u32 depth;
	int score;
	int prior;		/* of the least favoured arm on the way */
	bool indexed;		/* and no array has explained it yet */
	bool in_array;
	bool fills_member;	/* some aggregate on the way has just the access's extent */
};

struct search {
	const struct tf_probe *probe;
	struct tf_place *best;
	const struct tf_type *top;
	u64 stride;
	int best_score;
	int second_score;
	int rival_score;	/* the best with another type */
	int steps;
	bool weighed_arms;
	const struct tf_member *trail[TF_MAX_TYPE_DEPTH];
};

/* Whether no scalar of @type has bytes on both sides of @offset. */
static bool is_boundary(const struct tf_type *type, u64 offset)
{
	for (int depth = 0; type && offset && depth < TF_MAX_TYPE_DEPTH; depth++) {
		const struct tf_member *first, *member;

		if (type->kind == TF_KIND_ARRAY) {
			type = tf_type__target(type);
			offset = type && type->size ? offset % type->size : 0;
			continue;
		}
		if (type->kind != TF_KIND_STRUCT)
			return type->kind == TF_KIND_UNION;

		member = tf_type__members_at(type, offset, &first);
		while (member > first && !tf_member__holds(member - 1, type, offset))
			member--;
		if (member-- == first || member->bit_size || (member->flags & TF_MEMBER_VARIANT))
			return true;
		offset -= member->offset;
		type = tf_member__type(member);
	}
	return true;
}

static enum tf_fit fit_across(const struct search *search, const struct tf_type *leaf,
			      const struct descent *at)
{
	const struct tf_type *top = search->top;
	u64 end = search->best->top_offset + search->probe->size;

	if (tf_type__is_bytes(leaf) && (at->in_array || !at->depth))
		return TF_FIT_RAW;
	if (end > top->size && !tf_type__is_flexible(top)) {
		/* A wide access may take in the next elements of an array. */
		if (!top->size || (at->depth && !search->stride))
			return TF_FIT_NONE;
		end %= top->size;
	}
	if (!at->offset && is_boundary(top, end))
		return TF_FIT_RUN;
	return at->depth && search->probe->size >= (at->offset ? 16 : 8) ? TF_FIT_RAGGED :
									   TF_FIT_NONE;
}

static enum tf_fit fit_scalar(const struct search *search, const struct tf_type *leaf,
			      const struct descent *at)
{
	u32 size = search->probe->size;

	if (search->probe->flags & TF_UOP_PREFETCH)
		return TF_FIT_WHOLE;
	if (at->offset + size > leaf->size)
		return fit_across(search, leaf, at);
	return size == leaf->size ? TF_FIT_WHOLE : TF_FIT_PART;
}

/* The bits of a bit-field that lie within the access, from its first byte. */
static u64 field_bits(const struct tf_member *field, u64 offset, u32 size)
{
	s64 low = field->bit_offset - (s64)offset * 8, high = low + field->bit_size;

	low = max_t(s64, low, 0);
	high = min_t(s64, high, (size < 8 ? size * 8 : 64));
	return low < high ? ~0ULL >> (64 - (high - low)) << low : 0;
}

static int score_bit_field(const struct tf_member_evidence *evidence, u64 bits)
{
	if (!evidence || !evidence->bits)
		return 0;
	if (!(evidence->bits & bits))
		return -45;
	if (evidence->bits == bits)
		return 40;
	/* Of several fields that are touched at once, the first counts. */
	return (evidence->bits & -evidence->bits & bits) ? 25 : 10;
}

static int score_pointee(struct tf_value pointee, const struct tf_type *target)
{
	struct tf_value start = tf_value__object(target, 0, 0);

	if (pointee.type == target && !pointee.offset)
		return 44;
	if (tf_object__extends(pointee, start))
		return 32;
	return tf_object__extends(start, pointee) ? 24 : 4;
}

static int score_pointer(const struct tf_member_evidence *evidence, const struct tf_type *target)
{
	bool is_data = evidence->is_followed || evidence->nr_pointees;
	int score = 0, fit_score;

	if (evidence->is_called)
		return tf_type__is(target, TF_KIND_FUNCTION) ? 40 : 0;
	if (tf_type__is(target, TF_KIND_FUNCTION))
		return is_data ? -10 : 0;
	if (!target || target->kind == TF_KIND_OPAQUE)
		return !is_data ? 0 : target ? 10 : 12;

	for (int i = 0; i < evidence->nr_pointees; i++)
		score = max(score, score_pointee(evidence->pointees[i], target));
	if (!evidence->is_followed)
		return score;

	fit_score = evidence->fit_score(evidence, target);
	return fit_score < 0 ? score ?: 4 : (score ?: 10) + 6 + 2 * min(fit_score, 24);
}

static int score_use(const struct tf_probe *probe, const struct tf_type *leaf)
{
	const struct tf_member_evidence *evidence = probe->evidence;
	int score = 0;

	if (probe->flags & TF_UOP_FLOAT)
		score += leaf->kind == TF_KIND_FLOAT ? 30 : 0;
	else if (!(probe->flags & TF_UOP_VECTOR))
		score -= leaf->kind == TF_KIND_FLOAT ? 10 : 0;
	if (!evidence)
		return score;

	if ((leaf->flags & TF_TYPE_BOOL) && (evidence->bits & ~1ULL))
		score -= 20;
	/* A word of flags may be a pointer with tags, which a pointer to something else is not. */
	if (leaf->kind == TF_KIND_INTEGER && leaf->size == 8 && evidence->nr_pointees)
		score += 6;

	for (int i = 0; i < evidence->nr_types; i++) {
		if (evidence->types[i] == leaf) {
			score += leaf->kind == TF_KIND_FLOAT ? 20 : 7;
			break;
		}
	}
	if (leaf->kind != TF_KIND_POINTER || probe->size != leaf->size)
		return score;
	return score + score_pointer(evidence, tf_type__target(leaf)) -
	       (evidence->is_number ? 10 : 0);
}

static int score_name(const struct tf_member_evidence *evidence, const char *name)
{
	for (int i = 0; evidence && name && i < evidence->nr_names; i++) {
		if (!strcmp(name, evidence->names[i]))
			return 12;
	}
	return 0;
}

static int score_object(const struct tf_member_evidence *evidence, const struct tf_type *type,
			u64 offset)
{
	for (int i = 0; evidence && i < evidence->nr_objects; i++) {
		if (evidence->objects[i].type == type && (u64)evidence->objects[i].offset == offset)
			return tf_type__is_aggregate(type) ? 60 : 20;
	}
	return 0;
}

/* Whether both are pointers, and what @outer points to starts with what @inner does. */
static bool points_into(const struct tf_type *outer, const struct tf_type *inner)
{
	if (outer == inner || outer->kind != TF_KIND_POINTER || inner->kind != TF_KIND_POINTER)
		return false;

	outer = tf_type__target(outer);
	inner = tf_type__target(inner);
	return tf_type__is_aggregate(outer) && tf_type__is_aggregate(inner) &&
	       tf_object__embeds(tf_value__object(outer, 0, 0), tf_value__object(inner, 0, 0));
}

/* Compilers narrow the test of a flag to the byte that holds it. */
static bool tests_bits(const struct tf_probe *probe, const struct tf_type *leaf)
{
	return probe->evidence && probe->evidence->bits && leaf->kind == TF_KIND_INTEGER;
}

static void reach_leaf(struct search *search, const struct tf_type *leaf, struct descent at)
{
	static const int worth[] = {
		[TF_FIT_RAW] = 110, [TF_FIT_RAGGED] = 100, [TF_FIT_PART] = 160,
		[TF_FIT_RUN] = 150, [TF_FIT_WHOLE] = 200,
	};
	const struct tf_member *member = at.depth ? search->trail[at.depth - 1] : NULL;
	enum tf_fit fit = fit_scalar(search, leaf, &at);
	const struct tf_probe *probe = search->probe;
	struct tf_place *best = search->best;

	if (member && member->bit_size) {
		u64 bits = field_bits(member, at.offset, probe->size);

		fit = !bits ? TF_FIT_NONE : probe->size <= 8 ? TF_FIT_WHOLE : fit;
		at.score += score_bit_field(probe->evidence, bits) - 5;
	}
	if (fit == TF_FIT_NONE)
		return;

	at.score += worth[fit] + score_use(probe, leaf) - (at.indexed ? 70 : 0);
	at.score += fit == TF_FIT_PART && tests_bits(probe, leaf) ? 36 : 0;
	at.score += at.fills_member && fit != TF_FIT_WHOLE ? 30 : 0;
	at.score += at.prior == INT_MAX ? 0 : at.prior;
	/* Arrays, and most of all those of bytes, are what a union is padded with. */
	if (at.in_array && !search->stride)
		at.score -= leaf->size == 1 ? 6 : 3;

	best->had_choice = best->fit != TF_FIT_NONE;
	if (best->had_choice && probe->evidence && probe->evidence->is_followed &&
	    abs(at.score - search->best_score) < CLEAR_LEAD) {
		/* Between pointers to a struct and to its first member, the second is safe. */
		if (points_into(leaf, best->leaf)) {
			search->second_score = search->best_score;
			return;
		}
		if (points_into(best->leaf, leaf)) {
			best->leaf = leaf;
			at.score = max(at.score, search->best_score + 1);
		}
	}
	search->second_score = max(search->second_score, min(at.score, search->best_score));
	if (leaf != best->leaf)
		search->rival_score = max(search->rival_score, min(at.score, search->best_score));
	if (at.score <= search->best_score)
		return;

	search->best_score = at.score;
	best->leaf = leaf;
	best->offset = at.folded + at.offset;
	best->depth = at.depth;
	best->fit = fit;
	best->in_bytes = tf_type__is_bytes(leaf) && (at.in_array || !at.depth);
	best->loose = at.indexed;
	memcpy(best->members, search->trail, at.depth * sizeof(*best->members));
}

static void descend(struct search *search, const struct tf_type *type, struct descent at);

static void descend_members(struct search *search, const struct tf_type *type, struct descent at)
{
	const struct tf_member *member, *end = tf_type__members_at(type, at.offset, &member);
	const struct tf_member_evidence *evidence = search->probe->evidence;

	if (!at.offset && type->size == search->probe->size && at.depth)
		at.fills_member = true;

	for (; member < end && at.depth < TF_MAX_TYPE_DEPTH; member++) {
		struct descent below = at;

		if (!tf_member__holds(member, type, at.offset))
			continue;
		below.offset -= member->offset;
		below.folded += member->offset;
		below.in_array = false;
		below.score += score_name(evidence, member->name);
		/* Among aliases, code mostly uses the one with the plainest name. */
		if (member->name && at.depth < MAX_NAME_COST)
			below.score -= member->name[0] == '_' && member->name[1] == '_' ? 2 : 1;
		if (!member->size && type->kind == TF_KIND_UNION && !search->stride)
			below.score -= CLEAR_LEAD;
		if (type->kind == TF_KIND_UNION && evidence) {
			below.prior = min(at.prior, evidence->prior(evidence, member));
			search->weighed_arms = true;
		}
		search->trail[below.depth++] = member;
		descend(search, tf_member__type(member), below);
	}
}

static void descend(struct search *search, const struct tf_type *type, struct descent at)
{
	while (type && ++search->steps < TF_MAX_MEMBER_STEPS) {
		at.score += score_object(search->probe->evidence, type, at.offset);
		if (tf_type__is_aggregate(type))
			return descend_members(search, type, at);
		if (type->kind != TF_KIND_ARRAY)
			return type->size ? reach_leaf(search, type, at) : (void)0;

		type = tf_type__target(type);
		if (!type || !type->size)
			return;
		at.offset = tf_fold(at.offset, type->size);
		at.indexed = at.indexed && search->stride % type->size;
		at.in_array = true;
	}
}

static void search_at(struct search *search, s64 offset, bool indexed)
{
	struct descent at = { .offset = offset, .prior = INT_MAX, .indexed = indexed };

	if (offset < 0 || !tf_object__is_inside(tf_value__object(search->top, offset, 0)))
		return;
	search->best->top_offset = offset;
	descend(search, search->top, at);
}

/* The compiler folds the constant of a[i - 1] into the address, which then misses the array. */
static void search_nearby(struct search *search, s64 offset)
{
	static const s8 steps[] = { 1, -1, 2 };

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		s64 moved = (u64)offset + steps[i] * search->stride;

		if (tf_object__has_array(tf_value__object(search->top, moved, search->stride))) {
			search->best->fit = TF_FIT_NONE;
			search->best_score = search->second_score = search->rival_score = 0;
			search_at(search, moved, true);
			return;
		}
	}
}

enum tf_fit tf_place__find(struct tf_place *place, struct tf_value object,
			   const struct tf_probe *probe)
{
	const struct tf_type *top = tf_type__element(object.type);
	struct search search;
	bool whole_steps;

	memset(place, 0, offsetof(struct tf_place, members));
	if (!top || !top->size) {
		if (!tf_type__is_flexible(top))
			return TF_FIT_NONE;
	} else if (top != object.type) {
		if (!object.stride && !tf_object__is_inside(object))
			return TF_FIT_NONE;
		object.offset = tf_fold(object.offset, top->size);
		object.stride = object.stride ?: top->size;
	}

	memset(&search, 0, offsetof(struct search, trail));
	search.probe = probe;
	search.best = place;
	search.top = place->type = top;
	search.stride = object.stride;

	whole_steps = top->size && object.stride && !(object.stride % top->size);
	if (whole_steps && (object.offset < 0 || !tf_type__is_flexible(top)))
		object.offset = tf_fold(object.offset, top->size);
	search_at(&search, object.offset, object.stride && !whole_steps);
	if (object.stride && !whole_steps && (place->loose || !place->fit) &&
	    tf_type__is_aggregate(top))
		search_nearby(&search, object.offset);

	place->guessed = search.best_score - search.second_score < CLEAR_LEAD && place->fit;
	place->rivals_differ = search.best_score - search.rival_score < CLEAR_LEAD && place->fit;
	place->by_prior = search.weighed_arms && search.best_score - search.second_score <
						  CLEAR_LEAD + probe->evidence->max_prior;
	return place->fit;
}

bool tf_place__open_storage(struct tf_place *place, const struct tf_probe *probe)
{
	struct tf_value object = tf_value__object(NULL, place->top_offset, 0);
	struct tf_place within;

	if (!place->in_bytes || !(place->type->flags & TF_TYPE_CXX))
		return false;

	for (u32 i = 0; i < place->depth; i++) {
		const struct tf_type *storage = tf_member__type(place->members[i]);

		if (!tf_type__is_aggregate(storage))
			break;
		object.offset -= place->members[i]->offset;
		object.type = tf_type__parameter(storage);
		if (tf_type__is_aggregate(object.type) && object.type->size == storage->size &&
		    tf_place__find(&within, object, probe) >= TF_FIT_PART) {
			bool by_prior = place->by_prior;

			tf_place__find(place, object, probe);
			place->by_prior |= by_prior;
			return true;
		}
	}
	return false;
}

const struct tf_type *tf_type__pointer_at(const struct tf_type *type, s64 offset)
{
	struct tf_probe probe = { .size = 8 };
	struct tf_place place;

	if (tf_type__is(type, TF_KIND_POINTER))
		return offset ? NULL : type;
	if (!tf_type__is_aggregate(type) ||
	    tf_place__find(&place, tf_value__object(type, offset, 0), &probe) != TF_FIT_WHOLE)
		return NULL;
	return !place.guessed && place.leaf->kind == TF_KIND_POINTER ? place.leaf : NULL;
}
