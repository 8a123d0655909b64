// SPDX-License-Identifier: GPL-2.0
/*
 * Only macros may ever cast a void pointer member, or what lies at an offset that a member
 * holds, so that no code names its type.  All the accesses through it still draw a shape,
 * which often just one struct has.
 */
#include "guess.h"

#define TF_MAX_TOUCHES	64

/* The distinct accesses through a member.  They could score @most, and end at @reach. */
struct shape {
	struct tf_solver *solver;
	const struct tf_observation *touches[TF_MAX_TOUCHES];
	u32 count;
	int most;
	u64 reach;
};

void tf_solver__observe_shape(struct tf_solver *solver, const struct tf_access *access)
{
	struct tf_observation touch = {
		.object = tf_value__number(access->address.offset, 0),
		.count = 1,
		.kind = TF_OBSERVED_ACCESS,
		.size = access->uop->size,
		.use = tf_solver__probe(solver, access).use,
	};
	const char *name;

	if (access->address.offset < 0 || access->uop->size > 8)
		return;
	touch.decl = tf_solver__holder(solver, access->address.node, &name);
	if (touch.decl)
		tf_summary__add(&solver->guesses->own, solver->code->arena, &touch);
}

static int points_for(const struct tf_observation *touch)
{
	return tf_most_points(touch->size, touch->use);
}

/* Of the accesses at one offset, the one that says most counts. */
static void shape__add(struct shape *shape, const struct tf_observation *touch)
{
	u32 i = 0;

	while (i < shape->count && shape->touches[i]->object.offset != touch->object.offset)
		i++;
	if (i == TF_MAX_TOUCHES || (i < shape->count && touch->use <= shape->touches[i]->use))
		return;
	shape->most += points_for(touch) - (i < shape->count ? points_for(shape->touches[i]) : 0);
	shape->reach = max_t(u64, shape->reach, touch->object.offset + touch->size);
	shape->touches[i] = touch;
	shape->count += i == shape->count;
}

/* Gives up once @type cannot reach @needed. */
static int shape__score(const struct shape *shape, const struct tf_type *type, int needed)
{
	int score = shape->most, points;
	struct tf_place place;

	for (u32 i = 0; i < shape->count && score >= needed; i++) {
		const struct tf_observation *touch = shape->touches[i];
		struct tf_probe probe = { .size = touch->size, .use = touch->use };

		if (!tf_solver__fits(shape->solver, tf_value__object(type, touch->object.offset, 0),
				     probe, &place, &points) || points < 0)
			points = TF_POINTS_OUT_OF_SHAPE;
		else if (place.in_bytes || place.had_choice || place.offset != place.top_offset)
			points = 0;	/* bytes, unions and long arrays have room for anything */
		score += points - points_for(touch);
	}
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
	scores = tf_arena__array(code->arena, count, sizeof(*scores));
	for (size_t i = 0; i < count; i++) {
		scores[i] = shape__score(shape, types[i], needed - TF_POINTS_SHAPE_MARGIN);
		if (scores[i] > scores[best] ||
		    (scores[i] == scores[best] && types[i]->size < types[best]->size))
			best = i;
	}
	for (size_t i = 0; i < count; i++) {
		if (scores[i] + TF_POINTS_SHAPE_MARGIN > scores[best] && types[i] != types[best] &&
		    !tf_object__embeds(tf_value__object(types[i], 0, 0),
				       tf_value__object(types[best], 0, 0)))
			return NULL;
	}
	return count && scores[best] >= needed ? types[best] : NULL;
}

const struct tf_type *tf_solver__match_shape(struct tf_solver *solver, const void *holder)
{
	struct tf_guesses *guesses = solver->guesses;
	const struct tf_observation *known;
	struct tf_observation match = { .decl = holder, .kind = TF_OBSERVED_PAYLOAD };
	struct shape shape = { .solver = solver };

	known = tf_summary__next(&guesses->shapes, TF_OBSERVED_PAYLOAD, holder, NULL);
	if (known)
		return known->object.type;

	tf_summary__for_each(guesses->unit, TF_OBSERVED_ACCESS, holder, touch)
		shape__add(&shape, touch);
	match.object.type = shape__match(&shape, solver->code);
	tf_summary__add(&guesses->shapes, solver->code->arena, &match);
	return match.object.type;
}
