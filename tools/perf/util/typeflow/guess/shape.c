// SPDX-License-Identifier: GPL-2.0
/*
 * Only macros may ever cast a void pointer member, or what lies at an offset that a member
 * holds, so that no code names its type.  All the accesses through it still draw a shape,
 * which often just one struct has.
 */
#include <linux/kernel.h>

#include "typeflow/base/arena.h"
#include "typeflow/types/nesting.h"
#include "typeflow/types/weights.h"
#include "guess.h"

#define TF_MAX_TOUCHES	64

/* The distinct accesses through a member.  They could score @most, and end at @reach. */
struct shape {
	const struct tf_observation *touches[TF_MAX_TOUCHES];
	u32 count;
	int most;
	u64 reach;
};

void tf_solver__observe_shape(struct tf_solver *solver, const struct tf_access *access)
{
	const struct tf_node *loaded = access->value.node;
	struct tf_observation touch = {
		.object = tf_value__number(access->address.offset, 0),
		.count = 1,
		.kind = TF_OBSERVED_TOUCH,
		.size = access->uop->size,
	};
	const char *name;

	if (access->address.offset < 0 || access->uop->size > 8)
		return;
	if (access->uop->op == TF_OP_LOAD && access->uop->size == 8 && loaded) {
		const struct tf_use *use = &solver->uses.of_node[loaded->id];

		if (use->is_called)
			touch.kind = TF_OBSERVED_CALL;
		else if (use->first_access != TF_NOWHERE)
			touch.kind = TF_OBSERVED_POINTER;
	}
	touch.subject = tf_solver__holder(solver, access->address.node, &name);
	if (touch.subject)
		tf_summary__add(&solver->summaries->own, solver->code->arena, &touch);
}

static int points_for(const struct tf_observation *touch)
{
	if (touch->kind == TF_OBSERVED_CALL)
		return TF_POINTS_CALLED;
	if (touch->size != 8)
		return TF_POINTS_OTHER_SIZE;
	return TF_POINTS_WORD + (touch->kind == TF_OBSERVED_POINTER) * TF_POINTS_FOLLOWED;
}

static void shape__add(struct shape *shape, const struct tf_observation *touch)
{
	for (u32 i = 0; i < shape->count; i++) {
		if (shape->touches[i]->object.offset == touch->object.offset)
			return;
	}
	if (shape->count == TF_MAX_TOUCHES)
		return;
	shape->touches[shape->count++] = touch;
	shape->most += points_for(touch);
	shape->reach = max_t(u64, shape->reach, touch->object.offset + touch->size);
}

static int score_touch(const struct tf_observation *touch, const struct tf_type *type)
{
	struct tf_probe probe = { .size = touch->size };
	struct tf_place place;

	if (tf_place__find(&place, tf_value__object(type, touch->object.offset, 0), &probe) <=
	    TF_FIT_RAGGED)
		return TF_POINTS_OUT_OF_SHAPE;
	/* Bytes, unions and long arrays have room for anything. */
	if (place.in_bytes || place.had_choice || place.offset != place.top_offset)
		return 0;
	if (touch->kind == TF_OBSERVED_TOUCH)
		return place.fit == TF_FIT_WHOLE ? points_for(touch) : 0;
	if (place.fit != TF_FIT_WHOLE || place.leaf->kind != TF_KIND_POINTER ||
	    tf_type__is(tf_type__target(place.leaf), TF_KIND_FUNCTION) !=
	    (touch->kind == TF_OBSERVED_CALL))
		return TF_POINTS_OUT_OF_SHAPE;
	return points_for(touch);
}

/* Gives up once @type cannot reach @needed. */
static int shape__score(const struct shape *shape, const struct tf_type *type, int needed)
{
	int score = shape->most;

	for (u32 i = 0; i < shape->count && score >= needed; i++)
		score += score_touch(shape->touches[i], type) - points_for(shape->touches[i]);
	return score;
}

static const struct tf_type *shape__match(const struct shape *shape, const struct tf_code *code)
{
	int needed = max_t(int, TF_POINTS_FOR_SHAPE, shape->most * TF_PERCENT_OF_SHAPE / 100);
	const struct tf_type **types;
	size_t count, best = 0;
	int *scores;

	if (shape->most < needed)
		return NULL;
	count = code->info->ops->structs(code->info, code->function, shape->reach, code->arena,
					 &types);
	scores = count ? tf_arena__array(code->arena, count, sizeof(*scores)) : NULL;
	if (!scores)
		return NULL;

	for (size_t i = 0; i < count; i++) {
		scores[i] = shape__score(shape, types[i], needed - TF_POINTS_SHAPE_LEAD);
		if (scores[i] > scores[best] ||
		    (scores[i] == scores[best] && types[i]->size < types[best]->size))
			best = i;
	}
	for (size_t i = 0; i < count; i++) {
		if (scores[i] + TF_POINTS_SHAPE_LEAD > scores[best] && types[i] != types[best] &&
		    !tf_object__embeds(tf_value__object(types[i], 0, 0),
				       tf_value__object(types[best], 0, 0)))
			return NULL;
	}
	return scores[best] >= needed ? types[best] : NULL;
}

const struct tf_type *tf_solver__match_shape(struct tf_solver *solver, const void *holder)
{
	struct tf_summaries *summaries = solver->summaries;
	const struct tf_observation *known;
	struct tf_observation match = { .subject = holder, .kind = TF_OBSERVED_PAYLOAD };
	struct shape shape = {};

	known = tf_summary__next(&summaries->searches, TF_OBSERVED_PAYLOAD, holder, NULL);
	if (known)
		return known->object.type;

	for (int kind = TF_OBSERVED_CALL; kind <= TF_OBSERVED_TOUCH; kind++) {
		tf_summary__for_each(&summaries->own, kind, holder, known)
			shape__add(&shape, known);
		tf_summary__for_each(summaries->unit, kind, holder, known)
			shape__add(&shape, known);
	}
	match.object.type = shape__match(&shape, solver->code);
	tf_summary__add(&summaries->searches, solver->code->arena, &match);
	return match.object.type;
}
