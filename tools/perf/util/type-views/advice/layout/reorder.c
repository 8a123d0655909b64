// SPDX-License-Identifier: GPL-2.0
/* The two findings that only move members: for fewer lines in each use, and for a smaller size. */
#include "redesign.h"

#define MOST_MOVES		12
/* A struct must shrink by one part in this many. */
#define LEAST_SHRINKING		10

/* Until this, steps have their gains in lines or bytes. */
static void take(struct redesign *redesign, struct advice_finding *finding,
		 const struct arrangement *result, const char *effect)
{
	struct struct_model *model = redesign->model;
	u32 more = finding->nr_steps - 1;
	double total = 0;

	for (u32 i = 0; i < finding->nr_steps; i++)
		total += finding->steps[i].percent;
	for (u32 i = 0; i < finding->nr_steps; i++)
		finding->steps[i].percent *= finding->percent / total;
	finding->summary = !more ? finding->steps->text :
				   view_text(model->arena, "%s, and %u more move%s",
					     finding->steps->text, more, plural(more));
	finding->summary = view_text(model->arena, "%s: %s", finding->summary, effect);
	if (model__offer(model, finding)) {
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
		const struct access_group *use = &model->uses[i];
		double saved = before->use_lines[i] - after.use_lines[i];

		if (saved <= 0)
			continue;
		finding.percent += use->weight;
		finding.expected += use->weight * saved / before->use_lines[i];
		finding.nr_samples += use->nr_samples;
	}
	take(redesign, &finding, &after,
	     view_text(model->arena, "%.1f cache lines per use, not %.1f", after.lines,
		       before->lines));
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

	for (u32 i = 0; i < model->nr_groups; i++)
		used += model->groups[i].size;
	if (redesign->is_padded || align_up(used, before->alignment ?: 1) + least > before->size)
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

	model__for_each(model, uses, use) {
		finding.percent += use->scans ? use->weight : 0;
		finding.nr_samples += use->scans ? use->nr_samples : 0;
	}
	take(redesign, &finding, &after, view_text(model->arena, "%" PRIu64 " bytes, not %" PRIu64,
						   after.size, before->size));
}
