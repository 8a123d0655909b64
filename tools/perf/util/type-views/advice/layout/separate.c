// SPDX-License-Identifier: GPL-2.0
/*
 * Parts the members of one object that contend.  Moves into cold space cost nothing, so they
 * are tried first.  Failing that, the members start a line wherever a rival comes before.
 */
#include "redesign.h"

#define MOST_MOVES	8
/* Moves are enough if they leave no more than this part of what shares a written line. */
#define COLD_PART	0.25
/* What a member weighs that hot code touches, though no sample fell on it; and a shift. */
#define UNSAMPLED_PART	0.05
#define TIE_BREAK	1e-6

/* The weight of the members that share a line with one that another thread writes. */
static double weigh(const struct padder *sep, const struct arrangement *plan,
		    const struct conflict *pairs, u32 count)
{
	const struct struct_model *model = sep->model;
	double weight = 0;

	for (const struct conflict *pair = pairs; pair < pairs + count; pair++) {
		const struct member_group *used = &model->groups[pair->used];

		weight += (used->weight + UNSAMPLED_PART * used->heat +
			   TIE_BREAK * model->nr_groups) *
			  arrangement__sharing(plan, model, pair->written, pair->used);
	}
	return weight;
}

static double cost_of(const struct padder *sep, const struct arrangement *plan)
{
	return weigh(sep, plan, sep->pairs, sep->nr_pairs) +
	       weigh(sep, plan, sep->model->conflicts, sep->model->nr_conflicts);
}

/* Of equal moves, the best is the shortest, and takes a member that is written. */
static bool move_one(struct padder *sep, struct arrangement *padded, struct arrangement *trial)
{
	const struct struct_model *model = sep->model;
	double least = cost_of(sep, padded);
	struct move best = {};

	for (u32 i = 0; i < 2 * sep->nr_pairs; i++) {
		const struct conflict *pair = &sep->pairs[i % sep->nr_pairs];
		struct move move = { { i < sep->nr_pairs ? pair->written : pair->used },
				     1, NO_GROUP };

		for (; move.after + 1 <= model->nr_groups; move.after++) {
			double cost;

			if (!arrangement__move(trial, padded, model, &move) ||
			    trial->size > padded->size || !arrangement__keeps_pins(trial, model))
				continue;
			cost = cost_of(sep, trial);
			for (u32 k = 0; k < model->nr_groups; k++)
				cost += trial->order[k] != padded->order[k] ? TIE_BREAK / 2 : 0;
			if (cost < least) {
				least = cost;
				best = move;
			}
		}
	}
	return arrangement__advise(padded, model, &best, 0, &sep->finding);
}

void arrangement__start_line(struct arrangement *padded, const struct struct_model *model,
			     u32 position, struct advice_finding *finding)
{
	bool is_whole = position == model->first_movable;
	const char *text;
	u32 index;

	/* malloc() would not give the alignment, and the compiler would rely on it. */
	if (model->is_from_malloc) {
		position = is_whole ? max(model->end_movable, position + 1) : position;
		index = padded->order[position - 1];
		padded->edits[index].has_gap = true;
		text = view_text(model->arena, "add %u bytes of padding after %s", model->line_size,
				 model__name(model, &model->groups[index], true));
	} else {
		index = padded->order[position];
		padded->edits[index].starts_line = true;
		text = view_text(model->arena, "align %s to %u bytes",
				 is_whole ? "it" : model__name(model, &model->groups[index], false),
				 model->line_size);
	}
	advice_finding__add_step(finding, model, is_whole ? NULL : &model->groups[index], 0, text);
	arrangement__place(padded, model);
}

/* @padded has the present order. */
static void align_rivals(struct padder *sep, struct arrangement *padded)
{
	const struct struct_model *model = sep->model;

	for (u32 i = model->first_movable, line_start = 0; i < model->nr_groups; i++) {
		u32 after_rival = 0, start = i;

		model__for_each(sep, pairs, pair) {
			if (max(pair->written, pair->used) == i)
				after_rival = max(after_rival, min(pair->written, pair->used) + 1);
		}
		if (after_rival <= line_start)
			continue;
		/* One of the kernel's groups starts its line at its marker. */
		for (u32 k = after_rival; k < i; k++)
			start = model__is_marker(model, k, "begin") ? k :
				model__is_marker(model, k, "end") ? i : start;
		arrangement__start_line(padded, model, start, &sep->finding);
		line_start = start;
	}
}

void arrangement__separate(struct arrangement *padded, struct padder *sep)
{
	struct arrangement trial = arrangement__new(sep->model);
	double before = cost_of(sep, padded);
	u32 nr_steps = sep->finding.nr_steps;

	for (int i = 0; i < MOST_MOVES && move_one(sep, padded, &trial); i++) {
		if (!weigh(sep, padded, sep->pairs, sep->nr_pairs) &&
		    cost_of(sep, padded) <= COLD_PART * before)
			return;
	}
	*padded = arrangement__new(sep->model);
	sep->finding.nr_steps = nr_steps;
	align_rivals(sep, padded);
}
