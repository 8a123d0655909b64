// SPDX-License-Identifier: GPL-2.0
/* The two findings that only move members: for fewer lines in each use, and for a smaller size. */
#include "redesign.h"

#define MOST_MOVES		12
/* A struct must shrink by one part in this many. */
#define LEAST_SHRINKING		10

/* Until this, steps have their gains in lines or bytes. */
static void take(struct struct_model *model, struct advice_finding *finding,
		 const struct arrangement *result, const char *effect)
{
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
		model->advised = *result;
		model->is_changed = true;
	}
}

void model__reorder(struct struct_model *model)
{
	struct advice_finding finding = { .kind = ADVICE_REORDER };
	const struct arrangement *before = &model->advised;
	struct arrangement after = arrangement__clone(before, model);
	int digits;

	while (finding.nr_steps < MOST_MOVES &&
	       arrangement__improve(&after, before, model, &finding))
		;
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
	digits = before->lines - after.lines < 0.1 ? 2 : 1;
	take(model, &finding, &after, view_text(model->arena,
	     "%.*f cache lines per use, not %.*f", digits, after.lines, digits, before->lines));
}

void model__shrink(struct struct_model *model)
{
	struct advice_finding finding = { .kind = ADVICE_SHRINK };
	const struct arrangement *before = &model->advised;
	struct arrangement trial = arrangement__clone(before, model), after = trial;
	u64 used = 0, least = max_t(u64, before->size / LEAST_SHRINKING, 1);
	u32 nr_steps = 0;

	for (u32 i = 0; i < model->nr_groups; i++)
		used += model->groups[i].size;
	if (model->is_padded || PERF_ALIGN(used, before->alignment ?: 1) + least > before->size)
		return;

	/* Moves after the last that changes the size only gather the padding at the end. */
	while (finding.nr_steps < MOST_MOVES &&
	       arrangement__improve(&trial, before, model, &finding)) {
		if (trial.size < after.size) {
			after = trial;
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
	take(model, &finding, &after, view_text(model->arena, "%" PRIu64 " bytes, not %" PRIu64,
						   after.size, before->size));
}
