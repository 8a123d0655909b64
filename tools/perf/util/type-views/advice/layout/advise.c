// SPDX-License-Identifier: GPL-2.0
/* Tries each kind of remedy on one type.  Each change to its declaration builds on the last. */
#include <errno.h>
#include <string.h>

#include "util/debug.h"
#include "util/type-profile/progress.h"
#include "util/type-views/advice/advice.h"
#include "util/type-views/common/match.h"
#include "redesign.h"

/* What the advice for all types has in common. */
struct adviser {
	const struct advice_report *report;
	const struct type_sharing *sharing;
	struct subjects *subjects;
};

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

static bool is_wanted(const struct struct_model *model, enum advice_kind kind)
{
	return model->named || (model->subject->wanted & 1U << kind);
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
		if (scanned && is_wanted(model, ADVICE_SHRINK))
			redesign__shrink(redesign);
		if ((!scanned || redesign->advised.size > model->line_size) &&
		    is_wanted(model, ADVICE_REORDER))
			redesign__reorder(redesign);
		if (!scanned && is_wanted(model, ADVICE_SHRINK))
			redesign__shrink(redesign);
	}
	/* A guess must not get into the declaration for what is known. */
	if (!model->advice->nr_findings)
		redesign__pad(redesign, adviser->sharing, /*certain=*/false);
	if (may_change && !model->why_shared && is_wanted(model, ADVICE_SPLIT))
		redesign__split(redesign);
	if (!model->obstacle && !redesign->is_changed)
		model->obstacle = model->why_shared;
	if (model->obstacle && model->nr_blocks)
		model->advice->verdict = ADVICE_FIXED;
	struct_model__prefetch(model, adviser->subjects);
}

static struct type_advice *advise(struct adviser *adviser, const struct subject *subject)
{
	struct tf_arena *arena = adviser->subjects->arena;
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

static bool has_member(const struct subjects *subjects, const char *name)
{
	for (size_t i = 0; i < subjects->count; i++) {
		const struct tf_type *type = subjects->all[i]->type;
		u32 count;
		const struct tf_member *members = tf_type__members(type, &count);

		while (tf_type__is_aggregate(type) && count--) {
			if (member_has_name(type, &members[count], name))
				return true;
		}
	}
	return false;
}

/* A pin with a typing error would silently protect nothing. */
static int check_pins(const struct subjects *subjects, const char *names)
{
	char name[TYPE_LABEL_MAX];

	while (names) {
		names = take_name(names, name);
		if (!has_member(subjects, name)) {
			ui__error("--type-pin: no type that gets advice has a member '%s'.\n", name);
			return -EINVAL;
		}
	}
	return 0;
}

int subjects__advise_layouts(struct subjects *subjects, struct advice_report *report,
			     const struct type_sharing *sharing)
{
	struct adviser adviser = { report, sharing, subjects };
	int err = check_pins(subjects, report->pins);

	report->is_made = !err && (!report->most_functions ||
		subjects__count_functions(subjects, report->most_functions) <= report->most_functions);
	if (!report->is_made)
		return err;

	err = subjects__find_accesses(subjects) ?: subjects__search(subjects);
	type_progress__hide();
	if (err == -EINTR)
		ui__error("Interrupted before all code was searched: no advice is given.\n");

	report->types = tf_arena__array(subjects->arena, subjects->count, sizeof(*report->types));
	for (; !err && report->types && report->nr_types < subjects->count; report->nr_types++) {
		report->types[report->nr_types] = advise(&adviser, subjects->all[report->nr_types]);
		err = subjects->arena->exhausted ? -ENOMEM : 0;
	}
	return err;
}
