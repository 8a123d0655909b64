// SPDX-License-Identifier: GPL-2.0
/* Lays groups out as a compiler would, and counts the cache lines that each use then touches. */
#include "redesign.h"

/* Lines that are this far apart count as one, which few structs are large enough to feel. */
#define LINES_TOLD_APART 1024

struct arrangement arrangement__new(const struct struct_model *model)
{
	struct tf_arena *arena = model->arena;
	struct arrangement plan = {
		.order = tf_arena__array(arena, model->nr_groups, sizeof(u32)),
		.edits = tf_arena__array(arena, model->nr_groups, sizeof(*plan.edits)),
		.offsets = tf_arena__array(arena, model->nr_groups, sizeof(u64)),
		.use_lines = tf_arena__array(arena, model->nr_uses, sizeof(double)),
		.size = model->type->size,
		.alignment = model->packing.alignment,
	};

	for (u32 i = 0; i < model->nr_groups; i++) {
		plan.order[i] = i;
		plan.offsets[i] = model->groups[i].offset;
		plan.end = model->groups[i].offset + model->groups[i].size;
	}
	arrangement__weigh(&plan, model);
	return plan;
}

struct arrangement arrangement__clone(const struct arrangement *from,
				      const struct struct_model *model)
{
	struct arrangement to = arrangement__new(model);

	memcpy(to.order, from->order, model->nr_groups * sizeof(*to.order));
	memcpy(to.edits, from->edits, model->nr_groups * sizeof(*to.edits));
	arrangement__place(&to, model);
	arrangement__weigh(&to, model);
	return to;
}

void arrangement__place(struct arrangement *plan, const struct struct_model *model)
{
	u64 offset = 0;

	for (u32 i = 0; i < model->first_movable; i++)
		offset = max(offset, model->groups[i].offset + model->groups[i].size);
	/* Members may lie in an empty base class, or in a base's padding. */
	if (model->first_movable < model->nr_groups)
		offset = min(offset, model->groups[model->first_movable].offset);

	plan->alignment = model->packing.alignment;
	for (u32 i = model->first_movable; i < model->nr_groups; i++) {
		u32 index = plan->order[i];

		if (plan->edits[index].starts_line) {
			offset = PERF_ALIGN(offset, model->line_size);
			plan->alignment = max_t(u64, plan->alignment, model->line_size);
		}
		plan->offsets[index] = model__place(model, &model->groups[index], offset, &offset);
		offset += plan->edits[index].has_gap ? model->line_size : 0;
	}
	plan->end = offset;
	plan->size = PERF_ALIGN(offset, plan->alignment ?: 1);
}

double arrangement__use_lines(const struct arrangement *plan,
			      const struct struct_model *model, const struct access_group *use)
{
	u64 start = plan->alignment < model->line_size ? use->base : 0;
	u64 seen[LINES_TOLD_APART / 64] = {};
	int shift = __builtin_ctz(model->line_size);
	u32 count = 0;

	model__for_each(use, touches, touch) {
		u64 offset = start + plan->offsets[touch->group] + touch->offset;

		/* Somewhere in a long array is one line more, wherever the array is. */
		if (touch->scattered) {
			count += touch == use->touches || touch[-1].group != touch->group;
			continue;
		}
		for (u64 line = offset >> shift; line <= (offset + touch->size - 1) >> shift;
		     line++) {
			u64 *word = &seen[line % LINES_TOLD_APART / 64], bit = 1ULL << line % 64;

			count += !(*word & bit);
			*word |= bit;
		}
	}
	return count;
}

void arrangement__weigh(struct arrangement *plan, const struct struct_model *model)
{
	plan->lines = 0;
	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct access_group *use = &model->uses[i];

		plan->use_lines[i] = arrangement__use_lines(plan, model, use);
		if (use->weight > 0)
			plan->lines += use->weight / model->weight * plan->use_lines[i];
	}
}

double arrangement__sharing(const struct arrangement *plan, const struct struct_model *model,
			    u32 a, u32 b)
{
	u32 first = plan->offsets[a] < plan->offsets[b] ? a : b, size = model->line_size;
	u64 last_byte = plan->offsets[first] + (model->groups[first].size ?: 1) - 1;
	u64 next = plan->offsets[first == a ? b : a];
	u64 step = min_t(u64, (plan->alignment ?: 1), size);
	u32 count = 0;

	for (u64 start = 0; start < size; start += step)
		count += (start + last_byte) / size >= (start + next) / size;
	return (double)count * step / size;
}

static bool move__has(const struct move *move, u32 group)
{
	for (u32 i = 0; i < move->count; i++) {
		if (move->groups[i] == group)
			return true;
	}
	return false;
}

static bool may_go_between(const struct struct_model *model, const struct move *move, u32 next)
{
	const struct member_group *before = move->after == NO_GROUP ? NULL :
								      &model->groups[move->after];
	u64 ranges = (before ? before->ranges : 0) &
		    (next == NO_GROUP ? model->tail_ranges : model->groups[next].ranges);

	for (u32 i = 0; i < move->count; i++) {
		const struct member_group *group = &model->groups[move->groups[i]];

		if (group->anchored ||
		    ranges != (group->is_unpinned ? ranges & group->ranges : group->ranges) ||
		    move->groups[i] < model->first_movable || move->groups[i] >= model->end_movable)
			return false;
	}
	return !before || !before->joins_next;
}

bool arrangement__move(struct arrangement *to, const struct arrangement *from,
		       const struct struct_model *model, const struct move *move)
{
	u32 count = 0, gap = move->after == NO_GROUP ? 0 : NO_GROUP;

	for (u32 i = 0; i < model->nr_groups; i++) {
		if (move__has(move, from->order[i]))
			continue;
		to->order[count++] = from->order[i];
		gap = from->order[i] == move->after ? count : gap;
	}
	if (gap < model->first_movable || gap > model->end_movable - move->count ||
	    !may_go_between(model, move, gap < count ? to->order[gap] : NO_GROUP))
		return false;

	memmove(&to->order[gap + move->count], &to->order[gap], (count - gap) * sizeof(u32));
	memcpy(&to->order[gap], move->groups, move->count * sizeof(u32));
	memcpy(to->edits, from->edits, model->nr_groups * sizeof(*to->edits));
	for (u32 i = 0; i < move->count; i++)
		to->edits[move->groups[i]].is_moved = true;
	arrangement__place(to, model);
	return true;
}

bool arrangement__keeps_pins(const struct arrangement *plan, const struct struct_model *model)
{
	const struct member_group *groups = model->groups, *last_bits = NULL;
	const u64 *offsets = plan->offsets;
	u32 last_ordered = 0;

	for (u32 i = 0; i < model->nr_groups; i++) {
		u32 index = plan->order[i];
		const struct member_group *group = &groups[index];
		bool is_bits = model->packing.members[group->first]->bit_size;

		/* Separate runs of bit-fields must not become one location, with one lock. */
		if ((group->fixed && offsets[index] != group->offset) ||
		    (group->is_padded && (offsets[index] - group->offset) % model->line_size) ||
		    (group->ordered && index < last_ordered) ||
		    (is_bits && last_bits && last_bits + 1 != group))
			return false;
		last_ordered = group->ordered ? index : last_ordered;
		last_bits = is_bits ? group : NULL;
	}
	model__for_each(model, distances, pair) {
		if (offsets[pair->last] - offsets[pair->first] !=
			    groups[pair->last].offset - groups[pair->first].offset &&
		    !groups[pair->first].is_unpinned && !groups[pair->last].is_unpinned)
			return false;
	}
	return true;
}
