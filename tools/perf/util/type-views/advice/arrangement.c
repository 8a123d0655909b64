// SPDX-License-Identifier: GPL-2.0
/*
 * Lays blocks out as a compiler would, and counts the cache lines that each use
 * then touches.  The struct is taken to start on a line.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "arrangement.h"

#define SEVERAL_GROUPS	(~0U)

struct line_slot {
	u64 line;
	u64 round;
	u32 group;
};

int line_counter__init(struct line_counter *counter, const struct struct_model *model)
{
	u64 nr_touches = 0, nr_slots = 1;

	for (u32 i = 0; i < model->nr_uses; i++)
		nr_touches += model->uses[i].nr_touches;

	/* A touch counts for two lines at most, and the table stays half empty. */
	while (nr_slots < 4 * nr_touches)
		nr_slots *= 2;
	*counter = (struct line_counter){
		.slots = tf_arena__array(model->arena, nr_slots, sizeof(*counter->slots)),
		.mask = nr_slots - 1,
	};
	return counter->slots ? 0 : -ENOMEM;
}

/* Return: whether @line is new in this round. */
static bool add_line(struct line_counter *counter, u64 line, struct line_slot **slot)
{
	for (u64 hash = line * 0x9e3779b97f4a7c15ULL >> 32; ; hash++) {
		*slot = &counter->slots[hash & counter->mask];
		if ((*slot)->round != counter->round)
			break;
		if ((*slot)->line == line)
			return false;
	}
	**slot = (struct line_slot){ .line = line, .round = counter->round };
	return true;
}

static u64 line_of(const struct arrangement *arrangement, const struct struct_model *model,
		   const struct touch *touch, bool last)
{
	u64 offset = arrangement->offsets[touch->block] + touch->offset;

	return (offset + (last ? touch->size - 1 : 0)) >> __builtin_ctz(model->line_size);
}

static u32 count_lines(const struct arrangement *arrangement, const struct struct_model *model,
		       const struct use *use, struct line_counter *counter)
{
	struct line_slot *slot;
	u32 count = 0;

	counter->round++;
	counter->nr_steps += use->nr_touches;
	for (u32 i = 0; i < use->nr_touches; i++) {
		const struct touch *touch = &use->touches[i];
		u64 first = line_of(arrangement, model, touch, false);
		u64 last = line_of(arrangement, model, touch, true);

		/* Somewhere in a long array is one line more, wherever the array is. */
		if (touch->scattered) {
			count += !i || !touch[-1].scattered || touch[-1].block != touch->block;
			continue;
		}
		count += add_line(counter, first, &slot);
		if (last != first)
			count += add_line(counter, last, &slot);
	}
	return count;
}

static void weigh_uses(struct arrangement *arrangement, const struct struct_model *model,
		       struct line_counter *counter)
{
	double lines = 0, weight = 0;

	for (u32 i = 0; i < model->nr_uses; i++) {
		const struct use *use = &model->uses[i];

		arrangement->use_lines[i] = count_lines(arrangement, model, use, counter);
		lines += use->weight * arrangement->use_lines[i];
		weight += use->weight;
	}
	arrangement->lines = weight > 0 ? lines / weight : 0;
}

/* Return: whether this makes @line contended. */
static bool claim_line(struct line_counter *counter, u64 line, u32 group)
{
	struct line_slot *slot;

	if (add_line(counter, line, &slot))
		slot->group = group;
	if (slot->group == group || slot->group == SEVERAL_GROUPS)
		return false;
	slot->group = SEVERAL_GROUPS;
	return true;
}

static u32 count_contended(const struct arrangement *arrangement, const struct struct_model *model,
			   struct line_counter *counter)
{
	u32 count = 0;

	counter->round++;
	for (const struct use *use = model->uses; use < model->uses + model->nr_uses; use++) {
		/* Code that drew no sample disturbs nobody much. */
		for (u32 i = 0; use->sites.nr_sites && i < use->nr_touches; i++) {
			const struct touch *touch = &use->touches[i];

			if (touch->scattered || touch->block >= model->end_movable)
				continue;
			count += claim_line(counter, line_of(arrangement, model, touch, false),
					    model->blocks[touch->block].group);
		}
	}
	return count;
}

u64 struct_model__movable_start(const struct struct_model *model)
{
	u64 end = 0;

	for (u32 i = 0; i < model->first_movable; i++)
		end = max(end, model->blocks[i].offset + model->blocks[i].size);

	/* Members may lie in an empty base class, or in a base's padding. */
	if (model->first_movable < model->nr_blocks)
		end = min(end, model->blocks[model->first_movable].offset);
	return end;
}

void arrangement__evaluate(struct arrangement *arrangement, const struct struct_model *model,
			   struct line_counter *counter)
{
	u64 offset = struct_model__movable_start(model), alignment = model->packing.alignment;
	const struct block *last_hot = model->first_movable ? model->blocks : NULL;

	for (u32 i = model->first_movable; i < model->nr_blocks; i++) {
		u32 index = arrangement->order[i];
		const struct block *block = &model->blocks[index];
		bool hot = block->heat > 0 && i < model->end_movable;

		arrangement->starts_line[index] = hot && last_hot &&
						  last_hot->group != block->group;
		if (arrangement->starts_line[index]) {
			offset = align_up(offset, model->line_size);
			alignment = max_t(u64, alignment, model->line_size);
		}
		arrangement->offsets[index] = struct_model__place(model, block, offset, &offset);
		last_hot = hot ? block : last_hot;
	}
	counter->nr_steps += model->nr_blocks;
	arrangement->size = align_up(offset, alignment);
	arrangement->nr_contended = 0;
	weigh_uses(arrangement, model, counter);
}

int arrangement__init(struct arrangement *arrangement, const struct struct_model *model,
		      struct line_counter *counter)
{
	struct tf_arena *arena = model->arena;

	*arrangement = (struct arrangement){
		.order = tf_arena__array(arena, model->nr_blocks, sizeof(u32)),
		.offsets = tf_arena__array(arena, model->nr_blocks, sizeof(u64)),
		.starts_line = tf_arena__array(arena, model->nr_blocks, sizeof(bool)),
		.use_lines = tf_arena__array(arena, model->nr_uses, sizeof(u32)),
		.size = model->type->type->size,
	};
	if (arena->exhausted)
		return -ENOMEM;

	for (u32 i = 0; i < model->nr_blocks; i++) {
		arrangement->order[i] = i;
		arrangement->offsets[i] = model->blocks[i].offset;
	}
	weigh_uses(arrangement, model, counter);
	arrangement->nr_contended = count_contended(arrangement, model, counter);
	return 0;
}
