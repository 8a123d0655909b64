// SPDX-License-Identifier: GPL-2.0
/*
 * Descends from an object to the member that an access touches.  Where members
 * overlap, as union arms and bit-fields do, each gets a score from how the access
 * fits it and from what the code does with the value.
 */
#include "typeflow/arch/uop.h"
#include "member.h"
#include "nesting.h"
#include "weights.h"

/* Below this depth, names no longer count against a member. */
#define MAX_NAMED_DEPTH 6

/* One way down, so far. */
struct descent {
	u64 offset;		/* in the type at hand */
	u64 folded;		/* where that type starts in the object */
	u32 depth;
	int score;
	int prior;		/* of the least likely arm on the way */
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
	/* A member whose class is only declared reaches up to the next. */
	if (leaf->kind == TF_KIND_OPAQUE) {
		const struct tf_member *member = search->trail[at->depth - 1];

		return at->offset + size <= member->size && !(member->flags & TF_MEMBER_BASE) ?
		       TF_FIT_PART : TF_FIT_NONE;
	}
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
		return TF_SCORE_OTHER_BITS;
	if (evidence->bits == bits)
		return TF_SCORE_SAME_BITS;
	/* Of several fields that are touched at once, the first counts. */
	return (evidence->bits & -evidence->bits & bits) ? TF_SCORE_FIRST_BITS : TF_SCORE_SOME_BITS;
}

static int score_pointee(struct tf_value pointee, const struct tf_type *target)
{
	struct tf_value start = tf_value__object(target, 0, 0);

	if (pointee.type == target && !pointee.offset)
		return TF_SCORE_SAME_POINTEE;
	if (tf_object__extends(pointee, start))
		return TF_SCORE_OUTER_POINTEE;
	return tf_object__extends(start, pointee) ? TF_SCORE_INNER_POINTEE : TF_SCORE_OTHER_POINTEE;
}

static int score_pointer(const struct tf_member_evidence *evidence, const struct tf_type *target)
{
	bool is_data = evidence->is_followed || evidence->nr_pointees;
	int score = 0, fit;

	if (evidence->is_called)
		return tf_type__is(target, TF_KIND_FUNCTION) ? TF_SCORE_CALLED : 0;
	if (tf_type__is(target, TF_KIND_FUNCTION))
		return is_data ? TF_SCORE_CODE_AS_DATA : 0;
	if (!target && evidence->is_null)
		return TF_SCORE_NULL_AS_VOID;
	if (!target || target->kind == TF_KIND_OPAQUE)
		return !is_data ? 0 : target ? TF_SCORE_OPAQUE_POINTER : TF_SCORE_VOID_POINTER;

	for (int i = 0; i < evidence->nr_pointees; i++)
		score = max(score, score_pointee(evidence->pointees[i], target));
	if (evidence->is_indexed)
		return score ?: TF_SCORE_INDEXED;
	if (!evidence->is_followed || !evidence->fit_score)
		return score;

	fit = evidence->fit_score(evidence, target);
	if (fit < 0)
		return score ?: TF_SCORE_OTHER_POINTEE;
	return (score ?: TF_SCORE_FOLLOWED) + TF_SCORE_FOLLOWED_AND_FITS +
	       TF_SCORE_PER_FIT_POINT * min_t(int, fit, TF_SCORE_MAX_FIT_POINTS);
}

static int score_use(const struct tf_probe *probe, const struct tf_type *leaf)
{
	const struct tf_member_evidence *evidence = probe->evidence;
	int score = 0;

	if (probe->flags & TF_UOP_FLOAT)
		score += leaf->kind == TF_KIND_FLOAT ? TF_SCORE_FLOAT : 0;
	else if (!(probe->flags & TF_UOP_VECTOR))
		score += leaf->kind == TF_KIND_FLOAT ? TF_SCORE_FLOAT_AS_INTEGER : 0;
	if (!evidence)
		return score;

	if ((leaf->flags & TF_TYPE_BOOL) && (evidence->bits & ~1ULL))
		score += TF_SCORE_BITS_OF_BOOL;
	if (leaf->kind == TF_KIND_INTEGER && leaf->size == 8 && evidence->nr_pointees)
		score += TF_SCORE_TAGGED_POINTER;

	for (int i = 0; i < evidence->nr_types; i++) {
		if (evidence->types[i] == leaf) {
			score += leaf->kind == TF_KIND_FLOAT ? TF_SCORE_SAME_FLOAT_TYPE :
							       TF_SCORE_SAME_TYPE;
			break;
		}
	}
	if (leaf->kind != TF_KIND_POINTER || probe->size != leaf->size)
		return score;
	return score + score_pointer(evidence, tf_type__target(leaf)) +
	       (evidence->is_number ? TF_SCORE_POINTER_AS_NUMBER : 0);
}

static int score_name(const struct tf_member_evidence *evidence, const char *name)
{
	for (int i = 0; evidence && name && i < evidence->nr_names; i++) {
		if (!strcmp(name, evidence->names[i]))
			return TF_SCORE_SAME_NAME;
	}
	return 0;
}

static int score_object(const struct tf_member_evidence *evidence, const struct tf_type *type,
			u64 offset)
{
	for (int i = 0; evidence && i < evidence->nr_objects; i++) {
		if (evidence->objects[i].type == type && (u64)evidence->objects[i].offset == offset)
			return tf_type__is_aggregate(type) ? TF_SCORE_KNOWN_AGGREGATE :
							     TF_SCORE_KNOWN_SCALAR;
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

/* Compilers narrow the test of a flag, or of a pointer's tag, to the byte that holds it. */
static bool tests_bits(const struct tf_probe *probe, const struct tf_type *leaf, u64 offset)
{
	u64 bits = probe->evidence ? probe->evidence->bits : 0;

	return bits && (leaf->kind == TF_KIND_INTEGER ||
			(leaf->kind == TF_KIND_POINTER && !offset && bits < leaf->size));
}

static int score_declaration(const struct search *search, const struct tf_type *leaf,
			     const struct descent *at)
{
	const struct tf_member *member = at->depth > 1 ? search->trail[at->depth - 1] : NULL;
	int score = 0;

	/* Among aliases, code mostly uses the one with the plainest name. */
	for (u32 i = 0; i < at->depth && i < MAX_NAMED_DEPTH; i++) {
		const char *name = search->trail[i]->name;

		score += !name ? 0 : strstarts(name, "__") ? TF_SCORE_RESERVED_NAME : TF_SCORE_NAME;
	}
	/*
	 * Only helpers touch an atomic_t, and their pointer to it is mostly seen.  But without a
	 * name, a struct of one integer is an arm that other arms' members are no part of.
	 */
	if (member && leaf->kind == TF_KIND_INTEGER && !member->bit_size &&
	    member->owner->kind == TF_KIND_STRUCT && member->owner->size == leaf->size) {
		if (!search->trail[at->depth - 2]->name)
			score += TF_SCORE_LONE_MEMBER;
		else if (!(search->probe->flags & TF_UOP_ATOMIC))
			score += TF_SCORE_WRAPPED;
	}
	/* Arrays, and most of all those of bytes, are what a union is padded with. */
	if (at->in_array && !search->stride)
		score += leaf->size == 1 ? TF_SCORE_PADDING_BYTES : TF_SCORE_PADDING_ARRAY;
	return score;
}

static void reach_leaf(struct search *search, const struct tf_type *leaf, struct descent at)
{
	static const int scores[] = {
		[TF_FIT_RAW] = TF_SCORE_RAW, [TF_FIT_RAGGED] = TF_SCORE_RAGGED,
		[TF_FIT_PART] = TF_SCORE_PART, [TF_FIT_RUN] = TF_SCORE_RUN,
		[TF_FIT_WHOLE] = TF_SCORE_WHOLE,
	};
	const struct tf_member *member = at.depth ? search->trail[at.depth - 1] : NULL;
	enum tf_fit fit = fit_scalar(search, leaf, &at);
	const struct tf_probe *probe = search->probe;
	struct tf_place *best = search->best;

	if (member && member->bit_size) {
		u64 bits = field_bits(member, at.offset, probe->size);

		fit = !bits ? TF_FIT_NONE : probe->size <= 8 ? TF_FIT_WHOLE : fit;
		at.score += score_bit_field(probe->evidence, bits) + TF_SCORE_BIT_FIELD;
	}
	if (fit == TF_FIT_NONE)
		return;

	at.score += scores[fit] + score_use(probe, leaf) +
		    (at.indexed ? TF_SCORE_UNEXPLAINED_INDEX : 0);
	at.score += fit == TF_FIT_PART && tests_bits(probe, leaf, at.offset) ?
		    TF_SCORE_NARROWED_TEST : 0;
	at.score += at.fills_member && fit != TF_FIT_WHOLE ? TF_SCORE_FILLS_MEMBER : 0;
	at.score += at.prior == INT_MAX ? 0 : at.prior;
	if (probe->evidence && probe->evidence->by_declaration)
		at.score += score_declaration(search, leaf, &at);

	best->had_choice = best->fit != TF_FIT_NONE;
	if (best->had_choice && probe->evidence && probe->evidence->is_followed &&
	    abs(at.score - search->best_score) < TF_SCORE_CLEAR_MARGIN) {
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

/* As a tagged union has, and not one that gives a struct's members other names. */
static bool has_only_structs(const struct tf_type *type)
{
	tf_type__for_each_member(type, member) {
		if (!member->name || !tf_type__is(tf_member__type(member), TF_KIND_STRUCT))
			return false;
	}
	return true;
}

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
		/* A tag that a variant's member overlaps is a value that the member never has. */
		if (member->flags & TF_MEMBER_DISCRIMINANT && member->size == type->size)
			below.score += TF_SCORE_NICHE_TAG;
		if (!member->size && type->kind == TF_KIND_UNION && !search->stride)
			below.score += TF_SCORE_EMPTY_ARM;
		if (type->kind == TF_KIND_UNION && evidence && evidence->prior)
			below.prior = min(at.prior, evidence->prior(evidence, member));
		if (type->kind == TF_KIND_UNION && evidence && evidence->neighbours &&
		    has_only_structs(type))
			below.score += evidence->neighbours(evidence,
				tf_value__object(tf_member__type(member), below.offset, 0));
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
			return type->size || (type->kind == TF_KIND_OPAQUE && at.depth) ?
			       reach_leaf(search, type, at) : (void)0;

		type = tf_type__target(type);
		if (!type || !type->size)
			return;
		at.offset = tf_fold(at.offset, type->size);
		at.indexed = at.indexed && search->stride % type->size;
		at.in_array = true;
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
	if (object.offset < 0 || !tf_object__is_inside(tf_value__object(top, object.offset, 0)))
		return TF_FIT_NONE;

	place->top_offset = object.offset;
	descend(&search, top, (struct descent){
		.offset = object.offset,
		.prior = INT_MAX,
		.indexed = object.stride && !whole_steps,
	});
	place->guessed = search.best_score - search.second_score < TF_SCORE_CLEAR_MARGIN &&
			 place->fit;
	place->margin = min(search.best_score - search.rival_score, 255);
	return place->fit;
}

bool tf_place__overruns(const struct tf_place *place)
{
	for (u32 i = 0; place->top_offset >= place->type->size && i < place->depth; i++) {
		const struct tf_type *type = tf_member__type(place->members[i]);

		if (tf_type__is(type, TF_KIND_ARRAY))
			return type->count == 1;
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
