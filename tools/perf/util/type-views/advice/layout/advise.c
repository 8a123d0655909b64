// SPDX-License-Identifier: GPL-2.0
/* Tries each kind of remedy on one type.  Each change to its declaration builds on the last. */
#include "redesign.h"

/* Whether the members, declared again in their order, would lie where they do. */
static bool is_explained(struct struct_model *model)
{
	struct arrangement again = arrangement__clone(&model->original, model);

	return model->first_movable == model->nr_groups || (again.size == model->original.size &&
		!memcmp(again.offsets, model->original.offsets, model->nr_groups * sizeof(u64)));
}

static void find_remedies(struct struct_model *model)
{
	u32 wanted = model->subject->wanted;
	bool may_change = !model->obstacle && model->nr_groups;
	double scans = 0;

	model__for_each(model, uses, use)
		scans += use->scans ? use->weight : 0;
	if (may_change && !is_explained(model))
		model->obstacle = "it has padding or packing that debug info leaves out";

	/* Only contention costs enough to change what several binaries agree on. */
	model__pad(model, /*certain=*/true);
	if (!model->obstacle && !model->why_shared && model->first_movable < model->nr_groups) {
		bool scanned = 2 * scans > model->weight;

		/* A scan fetches every line of a small struct, in whichever order. */
		if (scanned && (wanted & 1U << ADVICE_SHRINK))
			model__shrink(model);
		if ((!scanned || model->advised.size > model->line_size) &&
		    (wanted & 1U << ADVICE_REORDER))
			model__reorder(model);
		if (!scanned && (wanted & 1U << ADVICE_SHRINK))
			model__shrink(model);
	}
	/* A guess must not get into the declaration for what is known. */
	if (!model->advice->nr_findings)
		model__pad(model, /*certain=*/false);
	if (may_change && !model->why_shared && (wanted & 1U << ADVICE_SPLIT))
		model__split(model);
	if (!model->obstacle && !model->is_changed)
		model->obstacle = model->why_shared;
}

/* Return: the changes that are worth making; without a @report, if nothing were pinned. */
static struct struct_model *try_redesign(const struct subject *subject,
					 const struct advice_report *report, struct tf_arena *arena)
{
	struct type_advice *advice = tf_arena__alloc(arena, sizeof(*advice));
	struct struct_model *model = tf_arena__alloc(arena, sizeof(*model));

	*model = (struct struct_model){
		.subject = subject,
		.type = subject->type,
		.advice = advice,
		.line_size = subject->sampled->profile->cacheline_size,
		.arena = arena,
	};
	*advice = (struct type_advice){
		.type = subject->sampled,
		.name = tf_type__name(subject->type),
		.nr_samples = subject->nr_samples,
		.declaration = "",
		.model = model,
		.is_nested = subject->type != subject->sampled->type,
	};
	if (!subject->wanted && !subject->needs_search)
		return model;

	model__find_groups(model);
	model__find_uses(model);
	if (report)
		model__find_pins(model, report->pins, report->unpins);
	model->original = arrangement__new(model);
	model->advised = arrangement__new(model);
	find_remedies(model);
	return model;
}

static bool changes_layout(const struct struct_model *model)
{
	return model->is_changed || model->is_split;
}

/* Names what the pins have cost, if the best change that is possible without them is gone. */
static void find_withheld(const struct struct_model *model)
{
	const struct struct_model *unpinned;
	const char *why = model->obstacle;

	if (!model->nr_groups || changes_layout(model) || (!why && !model->nr_stays))
		return;
	unpinned = try_redesign(model->subject, NULL, model->arena);
	if (!changes_layout(unpinned))
		return;

	for (u32 i = 0; !why && i < model->nr_stays; i++) {
		if (i + 1 == model->nr_stays || strstr(model->stays[i], "--type-pin"))
			why = view_text(model->arena, "it must keep %s", model->stays[i]);
	}
	model->advice->withheld = unpinned->advice->findings->kind != ADVICE_PAD ? why :
				  view_text(model->arena, "%s; so threads go on to contend", why);
}

/* A pin with a typing error would silently protect nothing. */
static int check_names(const struct subjects *subjects, const char *names, bool unpins)
{
	char name[TYPE_LABEL_MAX];

	while (take_name(&names, name)) {
		bool found = false;

		for (size_t i = 0; !found && i < subjects->count; i++) {
			const struct tf_type *type = subjects->all[i]->type;

			found = type_has_member(type, type, name) ||
				(unpins && tf_type__matches(type, name));
		}
		if (!found) {
			ui__error("--type-%s: no type that gets advice has a member '%s'%s.\n",
				  unpins ? "unpin" : "pin", name, unpins ? ", or that name" : "");
			return -EINVAL;
		}
	}
	return 0;
}

static bool show_progress(size_t done)
{
	type_progress__step(done);
	return !session_done();
}

static bool may_have_threads(struct tf_image *image)
{
	return tf_image__is_kernel(image) || tf_image__is_library(image) ||
	       tf_image__symbol_named(image, "pthread_create") ||
	       tf_image__symbol_named(image, "thrd_create") ||
	       tf_image__symbol_named(image, "GOMP_parallel") ||
	       tf_image__symbol_named(image, "__kmpc_fork_call") ||
	       tf_image__symbol_named(image, "_ZNSt6thread4joinEv");
}

static int search_dso(struct subjects *subjects, const struct sampled_dso *dso)
{
	struct tf_arena *arena = subjects->arena;
	struct subject **searched = tf_arena__array(arena, subjects->count, sizeof(*searched));
	struct typeflow *flow = dso->analysed->flow;
	struct tf_reliances search = {
		.types = tf_arena__array(arena, subjects->count, sizeof(*search.types)),
		.nr_threads = type_conf__threads(),
		.progress = show_progress,
		.arena = arena,
	};

	for (size_t i = 0; i < subjects->count; i++) {
		struct subject *subject = subjects->all[i];

		/* A program's types are not in the kernel, but may be in any of its libraries. */
		if (!subject->needs_search || subject->type->kind != TF_KIND_STRUCT ||
		    !dso__kernel(subject->sampled->parts->dso->dso) != !dso__kernel(dso->dso))
			continue;
		searched[search.nr_types] = subject;
		search.types[search.nr_types++] = subject->type;
	}
	if (search.nr_types && !typeflow__find_reliances(flow, &search))
		return -EINTR;

	for (size_t i = 0; i < search.count; i++) {
		struct subject *subject = searched[search.found[i].type];

		tf_arena__push(arena, subject->reliances, subject->nr_reliances,
			       (struct reliance){ search.found[i], flow });
		subject->may_have_threads |= may_have_threads(typeflow__image(flow));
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
			if (finding->is_false && !finding->negligible &&
			    subjects__find(subjects, nesting.type))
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
	const struct sampled_dso *dso;
	int err = check_names(subjects, report->pins, false) ?:
			  check_names(subjects, report->unpins, true);

	if (err || !subjects->count)
		return err;
	if (add_wants(subjects, sharing))
		subjects__find_accesses(subjects);

	/* Pins only take choices away, so what gains nothing without them is not searched for. */
	for (size_t i = 0; i < subjects->count; i++) {
		struct subject *subject = subjects->all[i];

		subject->needs_search = subject->needs_search ||
			changes_layout(try_redesign(subject, report, subjects->arena));
	}
	list_for_each_entry(dso, &subjects->profile->dsos, node) {
		if (!err && dso->analysed && dso->nr_typed)
			err = search_dso(subjects, dso);
	}
	type_progress__hide();
	if (err)
		ui__error("Interrupted before all code was searched: no advice is given.\n");

	for (size_t i = 0; !err && i < subjects->count; i++) {
		struct subject *subject = subjects->all[i];
		struct struct_model *model = try_redesign(subject, report, subjects->arena);

		tf_arena__push(subjects->arena, report->types, report->nr_types, model->advice);
		subject->why_fixed = model->obstacle;
		if (!subject->wanted)
			continue;
		find_withheld(model);
		model__add_notes(model);
		if (model->is_changed && !model__why_unprintable(model))
			model->advice->declaration = model__declare(model);
	}
	return err;
}
