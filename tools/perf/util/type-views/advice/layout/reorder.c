// SPDX-License-Identifier: GPL-2.0
/* The two findings that only move members: for fewer lines in each use, and for a smaller size. */
#include "redesign.h"

#define MOST_MOVES		12
#define MOST_PAIRED		64U
/* A struct must shrink by one part in this many. */
#define LEAST_SHRINKING		10

/* The weight of its hottest touches, in as many lines as go away and the one that they join. */
static double use_bound(const struct use *use, const struct redesign *redesign, double saved)
{
	const struct struct_model *model = redesign->model;
	double *weights = tf_arena__array(model->arena, use->nr_touches, sizeof(*weights));
	double bound = 0;
	u64 last = ~0ULL;
	u32 count = 0;

	for (u32 i = 0; i < use->nr_touches; i++) {
		const struct touch *touch = &use->touches[i];
		u64 line = (model->blocks[touch->block].offset + touch->offset) / model->line_size;

		if (touch->scattered)
			continue;
		count += line != last;
		weights[count - 1] += touch->weight;
		last = line;
	}
	for (u32 taken = 0; taken < count && taken < saved + 1; taken++) {
		double *hottest = weights;

		for (u32 i = 1; i < count; i++)
			hottest = weights[i] > *hottest ? &weights[i] : hottest;
		bound += *hottest;
		*hottest = 0;
	}
	return bound;
}

static bool share_line(const struct struct_model *model, const struct arrangement *arrangement,
		       const struct use *use, const struct touch *a, const struct touch *b)
{
	return (use->base + arrangement->offsets[a->block] + a->offset) / model->line_size ==
	       (use->base + arrangement->offsets[b->block] + b->offset) / model->line_size;
}

/* A move may gain by what it shifts, so name the hottest two members that come to share a line. */
static const char *describe_pair(const struct struct_model *model, const struct arrangement *before,
				 const struct arrangement *after)
{
	const struct touch *first = NULL, *second = NULL;
	double best = 0;

	for (const struct use *use = model->uses; use < model->uses + model->nr_uses; use++) {
		const struct touch *end = use->touches + min(use->nr_touches, MOST_PAIRED);

		for (const struct touch *a = use->touches; a < end; a++) {
			for (const struct touch *b = a + 1; b < end; b++) {
				if (a->weight + b->weight <= best || a->block == b->block ||
				    a->scattered || b->scattered || share_line(model, before, use, a, b) ||
				    !share_line(model, after, use, a, b))
					continue;
				best = a->weight + b->weight;
				first = a;
				second = b;
			}
		}
	}
	return !first ? "" : view_text(model->arena, "; %s and %s then share one",
				       struct_model__name(model, &model->blocks[first->block], false),
				       struct_model__name(model, &model->blocks[second->block], false));
}

/* Steps have their gains in lines or bytes until this. */
static void share_out(struct advice_finding *finding)
{
	double total = 0;

	for (u32 i = 0; i < finding->nr_steps; i++)
		total += finding->steps[i].percent;
	for (u32 i = 0; i < finding->nr_steps; i++)
		finding->steps[i].percent *= finding->percent / total;
}

static void take(struct redesign *redesign, struct advice_finding *finding,
		 const struct arrangement *result, const char *effect)
{
	struct struct_model *model = redesign->model;
	u32 more = finding->nr_steps - 1;

	share_out(finding);
	finding->summary = !more ? finding->steps->text :
			   view_text(model->arena, "%s, and %u more move%s", finding->steps->text, more,
				     plural(more));
	finding->summary = view_text(model->arena, "%s: %s", finding->summary, effect);
	if (struct_model__offer(model, finding)) {
		arrangement__copy(&redesign->advised, result, model);
		redesign->is_changed = true;
	}
}

void redesign__reorder(struct redesign *redesign)
{
	struct advice_finding finding = { .kind = ADVICE_REORDER };
	const struct arrangement *before = &redesign->advised;
	struct struct_model *model = redesign->model;
	struct arrangement after;
	struct move move;
	double gain;

	arrangement__init(&after, model);
	arrangement__copy(&after, before, model);
	while (finding.nr_steps < MOST_MOVES &&
	       (gain = arrangement__improve(&after, before, model, GOAL_FEWER_LINES, &move)) > 0)
		advice_finding__add_move(&finding, model, &after, &move, gain);
	if (!finding.nr_steps)
		return;

	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct use *use = &model->uses[i];
		double saved = before->use_lines[i] - after.use_lines[i];

		if (saved <= 0)
			continue;
		finding.percent += use_bound(use, redesign, saved);
		finding.expected += use->weight * saved / before->use_lines[i];
		finding.nr_samples += use->nr_samples;
	}
	take(redesign, &finding, &after, view_text(model->arena, "%.1f cache lines per use, not %.1f%s",
						   after.lines, before->lines,
						   describe_pair(model, before, &after)));
}

void redesign__shrink(struct redesign *redesign)
{
	struct advice_finding finding = { .kind = ADVICE_SHRINK };
	const struct arrangement *before = &redesign->advised;
	struct struct_model *model = redesign->model;
	struct arrangement trial, after;
	u64 used = 0, least = max_t(u64, before->size / LEAST_SHRINKING, 1);
	u32 nr_steps = 0;
	struct move move;
	double gain;

	for (u32 i = 0; i < model->nr_blocks; i++)
		used += model->blocks[i].size;
	if (redesign->nr_contended || align_up(used, before->alignment ?: 1) + least > before->size)
		return;
	arrangement__init(&trial, model);
	arrangement__init(&after, model);

	/* Moves after the last that changes the size only gather the padding at the end. */
	arrangement__copy(&trial, before, model);
	arrangement__copy(&after, before, model);
	while (finding.nr_steps < MOST_MOVES &&
	       (gain = arrangement__improve(&trial, before, model, GOAL_SMALLER, &move)) > 0) {
		advice_finding__add_move(&finding, model, &trial, &move, gain);
		if (trial.size < after.size) {
			arrangement__copy(&after, &trial, model);
			nr_steps = finding.nr_steps;
		}
	}
	finding.nr_steps = nr_steps;
	if (!nr_steps || after.size + least > before->size)
		return;

	for (const struct use *use = model->uses; use != model->uses + model->nr_uses; use++) {
		finding.percent += use->scans ? use->weight : 0;
		finding.nr_samples += use->scans ? use->nr_samples : 0;
	}
	take(redesign, &finding, &after, view_text(model->arena, "%" PRIu64 " bytes, not %" PRIu64,
						   after.size, before->size));
}
