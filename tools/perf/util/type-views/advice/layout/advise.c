// SPDX-License-Identifier: GPL-2.0
/* Tries each kind of remedy on one type.  Each change to its declaration builds on the last. */
#include <errno.h>

#include "util/debug.h"
#include "util/type-views/common/match.h"
#include "redesign.h"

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
		scanned += use->scans ? use->weight : 0;
	return 2 * scanned > model->weight;
}

static void find_remedies(struct redesign *redesign)
{
	struct struct_model *model = redesign->model;
	u32 wanted = model->subject->wanted;
	bool may_change = !model->obstacle && model->nr_blocks;

	if (may_change)
		model->obstacle = why_not_declarable(redesign);

	/* Only contention costs enough to change what several binaries agree on. */
	redesign__pad(redesign, /*certain=*/true);
	if (!model->obstacle && !model->why_shared && model->first_movable < model->nr_blocks) {
		bool scanned = is_mostly_scanned(model);

		/* A scan fetches every line of a small struct, in whichever order. */
		if (scanned && (wanted & 1U << ADVICE_SHRINK))
			redesign__shrink(redesign);
		if ((!scanned || redesign->advised.size > model->line_size) &&
		    (wanted & 1U << ADVICE_REORDER))
			redesign__reorder(redesign);
		if (!scanned && (wanted & 1U << ADVICE_SHRINK))
			redesign__shrink(redesign);
	}
	/* A guess must not get into the declaration for what is known. */
	if (!model->advice->nr_findings)
		redesign__pad(redesign, /*certain=*/false);
	if (may_change && !model->why_shared && (wanted & 1U << ADVICE_SPLIT))
		redesign__split(redesign);
	if (!model->obstacle && !redesign->is_changed)
		model->obstacle = model->why_shared;
}

/* Return: the changes that are worth making; without a @report, if nothing were pinned. */
static struct redesign *try_redesign(const struct subject *subject, const struct advice_report *report,
				     struct tf_arena *arena)
{
	struct type_advice *advice = tf_arena__alloc(arena, sizeof(*advice));
	struct struct_model *model = tf_arena__alloc(arena, sizeof(*model));
	struct redesign *redesign = tf_arena__alloc(arena, sizeof(*redesign));

	redesign->model = model;
	*model = (struct struct_model){
		.subject = subject,
		.advice = advice,
		.line_size = subject->sampled->profile->cacheline_size,
		.arena = arena,
	};
	*advice = (struct type_advice){
		.type = subject->sampled,
		.name = tf_type__name(subject->type),
		.nr_samples = subject->nr_samples,
		.declaration = "",
		.redesign = redesign,
		.is_nested = subject->type != subject->sampled->type,
	};
	if (!subject->wanted && !subject->needs_search)
		return redesign;

	struct_model__find_blocks(model);
	struct_model__find_uses(model);
	if (report)
		struct_model__find_pins(model, report->pins, report->unpins);
	arrangement__init(&redesign->original, model);
	arrangement__init(&redesign->advised, model);
	find_remedies(redesign);
	return redesign;
}

static bool changes_layout(const struct redesign *redesign)
{
	return redesign->is_changed || redesign->split;
}

/* Names what the pins have cost, if the best change that is possible without them is gone. */
static void find_withheld(const struct redesign *redesign)
{
	const struct struct_model *model = redesign->model;
	struct type_advice *advice = model->advice;
	const struct advice_finding *best;
	const struct redesign *unpinned;
	const char *why = model->obstacle;

	if (!model->nr_blocks || changes_layout(redesign) || (!why && !model->nr_stays))
		return;
	unpinned = try_redesign(model->subject, NULL, model->arena);
	if (!changes_layout(unpinned))
		return;

	best = unpinned->model->advice->findings;
	for (u32 i = 0; !why && i < model->nr_stays; i++)
		why = i + 1 == model->nr_stays || strstr(model->stays[i], "--type-pin") ? model->stays[i] : NULL;
	advice->withheld = view_text(model->arena, "%s%s%s", model->obstacle ? "" : "it must keep ", why,
				     best->kind == ADVICE_PAD ? "; so threads go on to contend" : "");
}

static bool has_member(const struct subjects *subjects, const char *name, bool or_type)
{
	for (size_t i = 0; i < subjects->count; i++) {
		const struct tf_type *type = subjects->all[i]->type;
		u32 count;
		const struct tf_member *members = tf_type__members(type, &count);

		if (or_type && tf_type__is_called(type, name))
			return true;
		while (tf_type__is_aggregate(type) && count--) {
			if (member_has_name(type, &members[count], name))
				return true;
		}
	}
	return false;
}

/* A pin with a typing error would silently protect nothing. */
static int check_names(const struct subjects *subjects, const char *names, bool unpins)
{
	char name[TYPE_LABEL_MAX];

	while (names) {
		names = take_name(names, name);
		if (!has_member(subjects, name, /*or_type=*/unpins)) {
			ui__error("--type-%s: no type that gets advice has a member '%s'%s.\n",
				  unpins ? "unpin" : "pin", name, unpins ? ", or that name" : "");
			return -EINVAL;
		}
	}
	return 0;
}

/* Return: whether any change is wanted of any subject. */
static bool add_wants(struct subjects *subjects, const struct type_sharing *sharing)
{
	bool any = false;

	for (size_t i = 0; i < 2 * sharing->nr_findings; i++) {
		const struct sharing_finding *finding = sharing->findings[i / 2];

		tf_answer__for_each_nesting(&finding->sides[i % 2].site->answer, nesting) {
			if (finding->is_false && !finding->negligible && subjects__find(subjects, nesting.type))
				subjects__find(subjects, nesting.type)->wanted |= 1U << ADVICE_PAD;
		}
	}
	for (size_t i = 0; i < subjects->count; i++) {
		subjects->all[i]->wanted |= subjects->all[i]->is_named ? ~0U : 0;
		any |= subjects->all[i]->wanted;
	}
	return any;
}

int subjects__advise_layouts(struct subjects *subjects, struct advice_report *report,
			     const struct type_sharing *sharing)
{
	int err = check_names(subjects, report->pins, false) ?: check_names(subjects, report->unpins, true);

	if (err || !subjects->count)
		return err;
	if (add_wants(subjects, sharing))
		subjects__find_accesses(subjects);

	/* Pins only take choices away, so a type that gains nothing before the search is not searched for. */
	for (size_t i = 0; i < subjects->count; i++) {
		struct subject *subject = subjects->all[i];

		subject->needs_search = subject->needs_search || changes_layout(try_redesign(subject, report, subjects->arena));
	}
	err = subjects__search(subjects);
	type_progress__hide();
	if (err)
		ui__error("Interrupted before all code was searched: no advice is given.\n");

	for (size_t i = 0; !err && i < subjects->count; i++) {
		struct redesign *redesign = try_redesign(subjects->all[i], report, subjects->arena);
		struct type_advice *advice = redesign->model->advice;

		tf_arena__push(subjects->arena, report->types, report->nr_types, advice);
		subjects->all[i]->why_fixed = redesign->model->obstacle;
		if (!subjects->all[i]->wanted)
			continue;
		find_withheld(redesign);
		redesign__add_notes(redesign);
		if (changes_layout(redesign) && !struct_model__why_unprintable(redesign->model))
			advice->declaration = redesign__declare(redesign);
	}
	return err;
}
