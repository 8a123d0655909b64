// SPDX-License-Identifier: GPL-2.0
/* The words of the advice for one type: its steps, its doubts, its figures and its warnings. */
#include "redesign.h"

#define STAYS_SHOWN		8

#define add_note(model, ...)								\
	tf_arena__push((model)->arena, (model)->advice->notes, (model)->advice->nr_notes,	\
		       view_text((model)->arena, __VA_ARGS__))

void advice_finding__add_step(struct advice_finding *finding, const struct struct_model *model,
			      const struct member_group *group, double percent, const char *text)
{
	const char *source = declaration_line(model->type,
					      group ? model->packing.members[group->first] : NULL,
					      model->arena);

	tf_arena__push(model->arena, finding->steps, finding->nr_steps,
		       (struct advice_step){ text, source, percent });
}

bool arrangement__advise(struct arrangement *plan, const struct struct_model *model,
			 const struct move *move, double percent, struct advice_finding *finding)
{
	struct arrangement before = *plan;

	if (!move->count)
		return false;
	*plan = arrangement__new(model);
	arrangement__move(plan, &before, model, move);
	arrangement__weigh(plan, model);
	for (u32 i = 0; i < move->count; i++) {
		const struct member_group *group = &model->groups[move->groups[i]];
		u32 previous = i ? move->groups[i - 1] : move->after;
		bool leads = previous == NO_GROUP || previous < model->first_movable;
		u32 neighbour = leads ? plan->order[model->first_movable + move->count] : previous;

		advice_finding__add_step(finding, model, group, percent / move->count,
			view_text(model->arena, "move %s%s %s %s", model__name(model, group, false),
				  group->count > 1 ? " with the bit-fields beside it" : "",
				  leads ? "before" : "after",
				  model__name(model, &model->groups[neighbour], !leads)));
	}
	return true;
}

bool model__offer(struct struct_model *model, struct advice_finding *finding)
{
	struct type_advice *advice = model->advice;
	bool few = finding->nr_samples < ADVICE_LEAST_SAMPLES ||
		   finding->percent < ADVICE_LEAST_PERCENT;

	if (few && !finding->doubt)
		finding->doubt = "it rests on few samples";
	/* False sharing that is only possible is shown, for the user to settle, but not ranked. */
	if (finding->doubt && !model->subject->is_named && (few || finding->kind != ADVICE_PAD))
		return false;
	finding->advice = advice;
	finding->type = model->type;
	advice->findings[advice->nr_findings++] = *finding;
	return true;
}

/* DWARF does not say "packed", and a struct without a gap looks the same either way. */
static bool may_be_packed(const struct packing *packing)
{
	u64 bits = 0;

	for (u32 i = 0; i < packing->nr_members; i++) {
		if (packing->rules[i].packed)
			return false;
		bits += member_bits(packing->members[i]);
	}
	return packing->alignment > 1 && DIV_ROUND_UP(bits, 8) == packing->type->size;
}

static void add_warnings(const struct struct_model *model)
{
	u16 flags = model->type->flags;

	add_note(model, "Warning: perf cannot know of an ABI, or of casts that leave no trace.");
	if (model->why_shared)
		add_note(model, "Several binaries may share it: rebuild them all, sampled or not.");
	add_note(model, flags & TF_TYPE_RUST ?
		 "Keep #[repr(C)], and the original's pub and derives: DWARF does not tell." :
		 "An initialiser that lists values without names must follow the moves.");
	if (model->advised.alignment > model->original.alignment)
		add_note(model, "Instances must now be allocated with an alignment of %u.",
			 model->line_size);
	else if (model->packing.alignment < model->line_size)
		add_note(model, "The figures are for instances that start on a cache line.");
	if (may_be_packed(&model->packing))
		add_note(model, "If the original is packed, add that again: DWARF does not tell.");
	if (flags & TF_TYPE_CXX)
		add_note(model, "Constructors follow the order: none may use a later member.");
	if (model__why_unprintable(model))
		add_note(model, "No declaration is printed: %s.", model__why_unprintable(model));
	else if (typeflow__reader(model->subject->sampled->sites->flow)->flattens_arrays)
		add_note(model, "This debug info flattens arrays: keep the source's dimensions.");
}

void model__add_notes(const struct struct_model *model)
{
	struct tf_source_place place = tf_type__source(model->type, NULL);

	if (place.line && model->advice->nr_findings)
		add_note(model, "defined at %s:%u", place.path, place.line);

	if (model->is_changed && model->weight > 0)
		add_note(model, "cache lines touched per use: %.1f before, %.1f after",
			 model->original.lines, model->advised.lines);
	if (model->is_changed)
		add_note(model, "size: %" PRIu64 " bytes before, %" PRIu64 " bytes after",
			 model->original.size, model->advised.size);
	else if (model->advice->withheld || model->obstacle)
		add_note(model, "No order is suggested: %s.",
			 model->advice->withheld ?: model->obstacle);
	else
		add_note(model, "There is nothing to gain from another order: %.1f lines per use.",
			 model->original.lines);

	for (u32 i = 0; !model->obstacle && i < min_t(u32, model->nr_stays, STAYS_SHOWN); i++)
		add_note(model, "kept in place: %s", model->stays[i]);
	if (!model->obstacle && model->nr_stays > STAYS_SHOWN)
		add_note(model, "kept in place: %u more such", model->nr_stays - STAYS_SHOWN);
	if (model->is_changed)
		add_warnings(model);
}
