// SPDX-License-Identifier: GPL-2.0
/* Finds arrays of structs of which loops use so little that most of each line is wasted. */
#include "redesign.h"

/* The hot part must make a scan fetch at most one part in this many. */
#define SCAN_GAIN	2
#define NAMES_SHOWN	4

static bool keeps_to(const struct access_group *use, const bool *hot)
{
	for (u32 i = 0; i < use->nr_touches; i++) {
		if (!hot[use->touches[i].group])
			return false;
	}
	return true;
}

/* Return: the size of the hot part; @names lists it. */
static u64 measure(const struct struct_model *model, const bool *hot, const char **names)
{
	u64 size = 0, alignment = 1;
	u32 count = 0;

	for (u32 i = 0; i < model->nr_groups; i++) {
		if (!hot[i])
			continue;
		model__place(model, &model->groups[i], size, &size);
		alignment = max(alignment, model->groups[i].alignment);
		if (count++ < NAMES_SHOWN)
			*names = view_text(model->arena, "%s%s%s", *names, **names ? ", " : "",
					   model__name(model, &model->groups[i], false));
	}
	if (count > NAMES_SHOWN)
		*names = view_text(model->arena, "%s and %u more", *names, count - NAMES_SHOWN);
	return PERF_ALIGN(size, alignment);
}

void model__split(struct struct_model *model)
{
	struct advice_finding finding = { .kind = ADVICE_SPLIT };
	bool *hot = tf_arena__array(model->arena, model->nr_groups, sizeof(*hot));
	const struct tf_type *last = tf_member__type(model__member(model, model->nr_groups - 1));
	double fetched = 0;
	const char *names = "";
	u64 size;

	/* The elements of an array are not allocated short; only a flexible tail is in the way. */
	if (model->first_movable || model->is_indivisible ||
	    (model->end_movable < model->nr_groups &&
	     (last->kind != TF_KIND_ARRAY || last->count <= 1)))
		return;

	model__for_each(model, uses, use) {
		for (u32 i = 0;
		     use->scans && model__is_hot(model, use->weight) && i < use->nr_touches; i++)
			hot[use->touches[i].group] = true;
	}
	/* Members that some code takes as one stay in one part. */
	model__for_each(model, distances, pair) {
		if (memchr(hot + pair->first, !hot[pair->first], pair->last + 1 - pair->first))
			return;
	}
	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct access_group *use = &model->uses[i];

		if (!use->scans || !keeps_to(use, hot))
			continue;
		finding.percent += use->weight;
		finding.nr_samples += use->nr_samples;
		fetched += use->weight * min((double)model->advised.size,
					     model->advised.use_lines[i] * model->line_size);
	}
	/* The other uses would touch both parts. */
	size = measure(model, hot, &names);
	if (!size || 4 * finding.percent < 3 * model->weight)
		return;

	fetched /= finding.percent;
	if (size * SCAN_GAIN > fetched)
		return;

	finding.summary = view_text(model->arena,
		"keep %s in a separate array: loops use %" PRIu64 " of its %" PRIu64 " bytes",
		names, size, model->original.size);
	advice_finding__add_step(&finding, model, NULL, finding.percent, view_text(model->arena,
		"make one array of %s, and another with the same index of the rest", names));
	model->is_split = model__offer(model, &finding);
}
