// SPDX-License-Identifier: GPL-2.0
/*
 * Turns false sharing into edits.  Members of one object that contend are parted, and
 * neighbouring objects get a line each.
 */
#include "redesign.h"

/* A guess needs this many samples on each side, in one line or from threads of its own. */
#define CONVINCING		8
/* To grow this many instances may cost more misses than it saves. */
#define MANY_INSTANCES		1000

static bool find_nesting(const struct struct_model *model, const struct tf_answer *answer,
			 struct nesting *found)
{
	tf_answer__for_each_nesting(answer, nesting) {
		*found = nesting;
		if (tf_type__identity(nesting.type) == tf_type__identity(model->type))
			return true;
	}
	return false;
}

/* What a side has in its line is outside the object.  Return: whether this type is the cure. */
static bool pad_outside(struct padder *padder, const struct tf_answer *answer,
			struct nesting nesting, double percent)
{
	struct struct_model *model = padder->model;
	struct advice_finding *finding = &padder->finding;
	const struct member_group *group = model__group_of(model, answer, nesting);
	const struct tf_path *path = answer->path;
	bool is_global = answer->storage == TF_STORAGE_GLOBAL && answer->variable;
	bool is_array = is_global && answer->global_size / 2 >= answer->type->size;
	const char *text = NULL;

	/* An array of structs is cured in those. */
	if (path_array_size_from(path, nesting.depth)) {
		if (!group || member_aggregate(path->members[nesting.depth]))
			return false;
		text = view_text(model->arena, "give each element of %s a cache line of its own",
				 model__name(model, group, false));
	} else if (nesting.depth && !path_array_size(path)) {
		return false;
	} else if (is_global && !nesting.depth && !is_array) {
		text = view_text(model->arena, "give the variable `%s` a cache line of its own",
				 answer->variable);
	} else if (model->obstacle || model->first_movable == model->nr_groups) {
		text = is_array ? view_text(model->arena,
					    "give each element of `%s` a cache line of its own",
					    answer->variable) :
				  "give each thread's instance a cache line of its own";
	}

	for (u32 i = 0; text && i < finding->nr_steps; i++) {
		if (!strcmp(finding->steps[i].text, text)) {
			finding->steps[i].percent += percent;
			return true;
		}
	}
	if (text)
		advice_finding__add_step(finding, model, group, percent, text);
	else
		padder->neighbour_percent += percent;
	return true;
}

static void add_sharing(struct padder *padder, const struct sharing_finding *sharing)
{
	const struct tf_answer *answers[] = {
		&sharing->sides[0].site->answer, &sharing->sides[1].site->answer
	};
	struct struct_model *model = padder->model;
	struct nesting nestings[2];
	bool found[2], counts = false;

	for (int i = 0; i < 2; i++)
		found[i] = find_nesting(model, answers[i], &nestings[i]);

	if (found[0] && found[1] && nestings[0].base == nestings[1].base &&
	    sharing->in_one_object) {
		const struct member_group *a = model__group_of(model, answers[0], nestings[0]);
		const struct member_group *b = model__group_of(model, answers[1], nestings[1]);

		if (!a || !b || a == b || model->obstacle)
			return;
		tf_arena__push(model->arena, padder->pairs, padder->nr_pairs,
			       (struct conflict){ a - model->groups, b - model->groups });
		padder->pair_percent += sharing->percent;
		counts = true;
	} else {
		for (int i = 0; i < 2 && !counts; i++) {
			if (found[i] && sharing->sides[i].writers.count)
				counts = pad_outside(padder, answers[i], nestings[i],
						     sharing->percent);
		}
	}
	if (counts) {
		padder->finding.doubt = padder->finding.doubt ?: sharing->certain ? NULL :
			view_text(model->arena, "%c%.*s", tolower(*sharing->doubt),
				  (int)strlen(sharing->doubt) - 2, sharing->doubt + 1);
		padder->finding.percent += sharing->percent;
		padder->finding.nr_samples += sharing->sides[0].nr_samples +
					      sharing->sides[1].nr_samples;
	}
}

void model__pad(struct struct_model *model, bool certain)
{
	const struct type_sharing *sharing =
		type_profile__sharing(model->subject->sampled->profile);
	struct padder padder = { .model = model, .finding.kind = ADVICE_PAD };
	struct advice_finding *finding = &padder.finding;
	struct arrangement padded = arrangement__new(model);
	u32 first_step;

	for (size_t i = 0; i < sharing->nr_findings; i++) {
		const struct sharing_finding *found = sharing->findings[i];

		if (found->is_false && !found->negligible && found->certain == certain &&
		    (certain || (found->located && found->sides[0].nr_samples >= CONVINCING &&
				 found->sides[1].nr_samples >= CONVINCING)))
			add_sharing(&padder, found);
	}
	if (!finding->nr_samples)
		return;

	first_step = finding->nr_steps;
	if (padder.nr_pairs)
		arrangement__separate(&padded, &padder);
	for (u32 i = first_step; i < finding->nr_steps; i++)
		finding->steps[i].percent = padder.pair_percent / (finding->nr_steps - first_step);
	if (padder.neighbour_percent > 0) {
		arrangement__start_line(&padded, model, model->first_movable, finding);
		finding->steps[finding->nr_steps - 1].percent = padder.neighbour_percent;
	}
	if (!finding->nr_steps || !arrangement__keeps_pins(&padded, model))
		return;

	/* A member that contends with two others was counted twice. */
	finding->percent = min(finding->percent, model->subject->percent);
	finding->expected = finding->percent;
	if (certain && padded.size > 2 * model->type->size &&
	    sampled_type__population(model->subject->sampled, model->arena).nr_instances >=
		    MANY_INSTANCES)
		finding->doubt = "it has many instances, and they would take over twice the memory";
	finding->summary = view_text(model->arena, "%s%s: threads %scontend for the line",
				     finding->steps->text,
				     finding->nr_steps > 1 ? ", and more" : "",
				     certain ? "" : "may ");
	if (!model__offer(model, finding) || finding->nr_steps == first_step)
		return;

	for (u32 i = 0; i < padder.nr_pairs; i++)
		model__add(model, conflicts, padder.pairs[i]);
	for (u32 i = 0; i < model->nr_groups; i++)
		model->groups[i].anchored |= padded.edits[i].starts_line || padded.edits[i].has_gap;
	model->advised = arrangement__clone(&padded, model);
	model->is_padded = true;
	model->is_changed = true;
}
