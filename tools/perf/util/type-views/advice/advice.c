// SPDX-License-Identifier: GPL-2.0
/* Tries each kind of remedy on one type.  Each change to its declaration builds on the last. */
#include <string.h>

#include "advice.h"

/* With #[repr(C)], Rust's fields lie in the order of their declaration. */
static bool is_ordered_by_rustc(const struct struct_model *model)
{
	const struct packing *packing = &model->packing;

	for (u32 i = 1; (packing->type->flags & TF_TYPE_RUST) && i < packing->nr_members; i++) {
		if (packing->members[i]->index < packing->members[i - 1]->index)
			return true;
	}
	return false;
}

/* Why the members cannot be declared again in another order, or NULL. */
static const char *why_not_declarable(struct redesign *redesign)
{
	const struct struct_model *model = redesign->model;
	struct arrangement *again = &redesign->advised;

	if (is_ordered_by_rustc(model))
		return "rustc chooses the order of the fields itself";

	arrangement__place(again, model);
	if (model->first_movable < model->nr_blocks &&
	    (again->size != redesign->original.size ||
	     memcmp(again->offsets, redesign->original.offsets, model->nr_blocks * sizeof(u64))))
		return "it has padding without a name, which debug info leaves out";
	again->size = redesign->original.size;
	return NULL;
}

static bool is_mostly_scanned(const struct struct_model *model)
{
	double scanned = 0;

	for (const struct use *use = model->uses; use != model->uses + model->nr_uses; use++)
		scanned += use->steps_over && use->walk == TF_WALK_STRIDED ? use->weight : 0;
	return 2 * scanned > model->weight;
}

static void find_remedies(struct adviser *adviser, struct redesign *redesign)
{
	struct struct_model *model = redesign->model;
	bool may_change = !model->obstacle && model->nr_blocks;

	if (may_change)
		model->obstacle = why_not_declarable(redesign);

	/* Only contention costs enough to change what several binaries agree on. */
	redesign__pad(redesign, adviser->sharing, /*certain=*/true);
	if (!model->obstacle && !model->why_shared && model->first_movable < model->nr_blocks) {
		bool scanned = is_mostly_scanned(model);

		/* A scan fetches every line of a small struct, in whichever order. */
		if (scanned)
			redesign__shrink(redesign);
		if (!scanned || redesign->advised.size > model->line_size)
			redesign__reorder(redesign);
		if (!scanned)
			redesign__shrink(redesign);
	}
	/* A guess must not get into the declaration for what is known. */
	if (!model->advice->nr_findings)
		redesign__pad(redesign, adviser->sharing, /*certain=*/false);
	if (may_change && !model->why_shared)
		redesign__split(redesign);
	if (!model->obstacle && !redesign->is_changed)
		model->obstacle = model->why_shared;
	if (model->obstacle && model->nr_blocks)
		model->advice->verdict = ADVICE_FIXED;
	struct_model__prefetch(model, &adviser->subjects);
}

struct type_advice *adviser__advise(struct adviser *adviser, const struct subject *subject)
{
	struct tf_arena *arena = adviser->subjects.arena;
	struct type_advice *advice = tf_arena__alloc(arena, sizeof(*advice));
	struct struct_model model = {
		.subject = subject,
		.advice = advice,
		.named = adviser->report->named && subject->type == subject->sampled->type,
		.line_size = type_profile__cacheline_size(),
		.arena = arena,
	};
	struct redesign redesign = { .model = &model };

	if (!advice)
		return NULL;
	*advice = (struct type_advice){
		.type = subject->sampled,
		.name = tf_type__name(subject->type),
		.nr_samples = subject->nr_samples,
		.declaration = "",
		.verdict = subject->is_weighed ? ADVICE_NO_GAIN : ADVICE_FEW_SAMPLES,
		.is_nested = subject->type != subject->sampled->type,
	};
	if (!subject->is_weighed)
		return advice;

	struct_model__find_blocks(&model);
	if (!arena->exhausted)
		struct_model__find_uses(&model);
	if (!arena->exhausted)
		struct_model__find_pins(&model, adviser->report->pins);
	if (!arrangement__init(&redesign.original, &model) ||
	    !arrangement__init(&redesign.advised, &model))
		return NULL;

	find_remedies(adviser, &redesign);
	if (arena->exhausted)
		return NULL;
	if (advice->verdict == ADVICE_NO_GAIN && model.nr_stays && redesign.original.lines > 1)
		advice->verdict = ADVICE_FIXED;
	redesign__add_notes(&redesign);
	advice->declaration = redesign__declare(&redesign);
	return arena->exhausted ? NULL : advice;
}
