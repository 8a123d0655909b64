// SPDX-License-Identifier: GPL-2.0
/*
 * Searches for a good order.  The blocks of each use, heaviest use first, go
 * into bins of one cache line.  The bins are laid end to end, with cold blocks
 * in the gaps, so that the struct grows only to keep groups apart.  Single
 * blocks are then moved for as long as that helps.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "advice.h"
#include "arrangement.h"

#define NO_BIN			(~0U)
#define FILLER_LOOKAHEAD	256
#define REFINING_STEPS		(1 << 21)
#define WORTH_A_MOVE		0.005
#define LARGEST_PLAIN_ALIGNMENT	16

struct bin {
	u64 size;
	u32 group;
	u32 nr_of_use;		/* how many blocks of the current use it holds */
	bool has_aligned;	/* only one block can be at its start */
};

struct item {
	const struct block *block;
	u32 bin;
};

struct arranger {
	const struct struct_model *model;
	struct line_counter counter;
	struct bin *bins;
	u32 nr_bins;
	u32 *bin_of;		/* by block */
	struct item *hot;
	u32 nr_hot;
	struct item *cold;
	u32 nr_cold;

	/* While an order is being written: */
	u32 *next;
	u64 offset;
	u32 first_cold;		/* the cold blocks before this one are placed */
};

static bool is_movable(const struct struct_model *model, u32 index)
{
	return index >= model->first_movable && index < model->end_movable;
}

static u32 index_of(const struct arranger *arranger, const struct block *block)
{
	return block - arranger->model->blocks;
}

static int by_falling_density(const void *left, const void *right)
{
	const struct block *a = ((const struct item *)left)->block;
	const struct block *b = ((const struct item *)right)->block;

	return compare_values(a->group, b->group) ?:
	       compare_values(b->heat * a->size, a->heat * b->size) ?: compare_values(a, b);
}

static int by_falling_alignment(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return compare_values(a->block->group, b->block->group) ?: compare_values(a->bin, b->bin) ?:
	       compare_values(b->block->alignment, a->block->alignment) ?:
	       compare_values(a->block, b->block);
}

static bool is_over_aligned(const struct block *block)
{
	return block->alignment > LARGEST_PLAIN_ALIGNMENT;
}

/*
 * A bin for @block: one that the use touches anyway, else one with room for
 * the @wanted bytes that the use still has to place, else a new one.
 */
static u32 choose_bin(struct arranger *arranger, const struct block *block, u64 wanted)
{
	u32 line_size = arranger->model->line_size, chosen = NO_BIN;

	for (u32 i = 0; i < arranger->nr_bins; i++) {
		const struct bin *bin = &arranger->bins[i];

		if (bin->group != block->group || bin->size + block->size > line_size ||
		    (bin->has_aligned && is_over_aligned(block)))
			continue;
		if (bin->nr_of_use)
			return i;
		if (chosen == NO_BIN && bin->size + wanted <= line_size)
			chosen = i;
	}
	if (chosen != NO_BIN)
		return chosen;
	arranger->bins[arranger->nr_bins].group = block->group;
	return arranger->nr_bins++;
}

static void bin_use(struct arranger *arranger, const struct use *use)
{
	const struct struct_model *model = arranger->model;
	struct item *items = &arranger->hot[arranger->nr_hot];
	u64 wanted = 0;
	u32 count = 0;

	for (u32 i = 0; i < arranger->nr_bins; i++)
		arranger->bins[i].nr_of_use = 0;

	for (u32 i = 0; i < use->nr_touches; i++) {
		u32 index = use->touches[i].block;
		const struct block *block = &model->blocks[index];

		if (arranger->bin_of[index] != NO_BIN) {
			arranger->bins[arranger->bin_of[index]].nr_of_use++;
		} else if (is_movable(model, index) && block->heat > 0 &&
			   (!count || items[count - 1].block != block)) {
			items[count++].block = block;
			wanted += block->size < model->line_size ? block->size : 0;
		}
	}

	sort_array(items, count, by_falling_density);
	for (struct item *item = items; item < items + count; item++) {
		struct bin *bin;

		item->bin = choose_bin(arranger, item->block, wanted);
		arranger->bin_of[index_of(arranger, item->block)] = item->bin;
		bin = &arranger->bins[item->bin];
		bin->size += item->block->size;
		bin->has_aligned |= is_over_aligned(item->block);
		bin->nr_of_use++;
		wanted -= item->block->size < model->line_size ? item->block->size : 0;
	}
	arranger->nr_hot += count;
}

static void fill_bins(struct arranger *arranger)
{
	const struct struct_model *model = arranger->model;

	/* The first bin is what the base classes leave of their last line. */
	arranger->bins[arranger->nr_bins++].size = struct_model__movable_start(model) %
						   model->line_size;
	for (u32 i = 0; i < model->nr_blocks; i++)
		arranger->bin_of[i] = i < model->first_movable ? 0 : NO_BIN;
	for (u32 i = 0; i < model->nr_uses; i++)
		bin_use(arranger, &model->uses[i]);
	sort_array(arranger->hot, arranger->nr_hot, by_falling_alignment);
}

static void append(struct arranger *arranger, const struct block *block)
{
	*arranger->next++ = index_of(arranger, block);
	struct_model__place(arranger->model, block, arranger->offset, &arranger->offset);
}

/* Takes the cold block at @position, and keeps the others in their order. */
static const struct block *take_cold(struct arranger *arranger, u32 position)
{
	struct item *first = &arranger->cold[arranger->first_cold++];
	const struct block *block = arranger->cold[position].block;

	memmove(first + 1, first, (char *)&arranger->cold[position] - (char *)first);
	return block;
}

static void fill_gap(struct arranger *arranger, u64 limit)
{
	u32 end_cold = min(arranger->nr_cold, arranger->first_cold + FILLER_LOOKAHEAD);

	for (u32 i = arranger->first_cold; i < end_cold && arranger->offset < limit; i++) {
		const struct block *block = arranger->cold[i].block;
		u64 start, end;

		start = struct_model__place(arranger->model, block, arranger->offset, &end);
		if (end > limit || !block->size)
			continue;
		take_cold(arranger, i);
		fill_gap(arranger, start);
		append(arranger, block);
		i = arranger->first_cold - 1;
	}
}

static void append_tightly(struct arranger *arranger, const struct block *block)
{
	u64 end;

	fill_gap(arranger, struct_model__place(arranger->model, block, arranger->offset, &end));
	append(arranger, block);
}

static void append_hot(struct arranger *arranger)
{
	u32 line_size = arranger->model->line_size;

	for (u32 i = 0; i < arranger->nr_hot; i++) {
		const struct item *item = &arranger->hot[i];
		u64 size = arranger->bins[item->bin].size;

		if (i && item->bin != item[-1].bin &&
		    (item->block->group != item[-1].block->group ||
		     (size <= line_size && arranger->offset % line_size + size > line_size)))
			fill_gap(arranger, align_up(arranger->offset, line_size));
		append_tightly(arranger, item->block);
	}
}

/* Cold blocks keep their order, so that the result is easy to review, unless @sort_cold. */
static void write_order(struct arranger *arranger, struct arrangement *arrangement, bool sort_cold)
{
	const struct struct_model *model = arranger->model;

	arranger->nr_cold = 0;
	for (u32 i = model->first_movable; i < model->end_movable; i++) {
		if (arranger->bin_of[i] == NO_BIN)
			arranger->cold[arranger->nr_cold++] = (struct item){ &model->blocks[i], 0 };
	}
	if (sort_cold)
		sort_array(arranger->cold, arranger->nr_cold, by_falling_alignment);

	arranger->next = &arrangement->order[model->first_movable];
	arranger->offset = struct_model__movable_start(model);
	arranger->first_cold = 0;
	append_hot(arranger);
	while (arranger->first_cold < arranger->nr_cold)
		append_tightly(arranger, take_cold(arranger, arranger->first_cold));
	arrangement__evaluate(arrangement, model, &arranger->counter);
}

/* To double the size is as bad as to touch one more line. */
static double cost(const struct struct_model *model, const struct arrangement *arrangement)
{
	return arrangement->lines + (double)arrangement->size / (model->type->type->size ?: 1);
}

static void move(u32 *order, u32 from, u32 to)
{
	u32 moved = order[from];

	if (from < to)
		memmove(&order[from], &order[from + 1], (to - from) * sizeof(*order));
	else
		memmove(&order[to + 1], &order[to], (from - to) * sizeof(*order));
	order[to] = moved;
}

/* Moves the block at @from to the first place that is better, if there is one. */
static bool try_moves(struct arranger *arranger, struct arrangement *arrangement, u32 from,
		      double *lowest)
{
	const struct struct_model *model = arranger->model;

	for (u32 to = model->first_movable;
	     to < model->end_movable && arranger->counter.nr_steps < REFINING_STEPS; to++) {
		if (to == from || model->blocks[arrangement->order[to]].heat <= 0)
			continue;
		move(arrangement->order, from, to);
		arrangement__evaluate(arrangement, model, &arranger->counter);
		if (cost(model, arrangement) < *lowest - WORTH_A_MOVE) {
			*lowest = cost(model, arrangement);
			return true;
		}
		move(arrangement->order, to, from);
	}
	return false;
}

/* Bins know nothing of where the hot bytes of a large member lie. */
static void refine(struct arranger *arranger, struct arrangement *arrangement)
{
	const struct struct_model *model = arranger->model;
	double lowest = cost(model, arrangement);
	bool improved = arrangement->lines > 1;

	while (improved) {
		improved = false;
		for (u32 from = model->first_movable; from < model->end_movable; from++) {
			if (model->blocks[arrangement->order[from]].heat > 0)
				improved |= try_moves(arranger, arrangement, from, &lowest);
		}
	}
	arrangement__evaluate(arrangement, model, &arranger->counter);
}

/* Ignores the uses, and so leaves no hole that an order can avoid. */
static void write_tightest_order(struct arranger *arranger, struct arrangement *arrangement)
{
	arranger->nr_hot = 0;
	memset(arranger->bin_of, 0xff, arranger->model->nr_blocks * sizeof(*arranger->bin_of));
	write_order(arranger, arrangement, /*sort_cold=*/true);
}

static void keep_cheaper(const struct struct_model *model, struct arrangement *best,
			 struct arrangement *other)
{
	struct arrangement former = *best;

	if (cost(model, other) < cost(model, best)) {
		*best = *other;
		*other = former;
	}
}

int struct_model__arrange(const struct struct_model *model, struct arrangement *present,
			  struct arrangement *best)
{
	struct tf_arena *arena = model->arena;
	struct arranger arranger = {
		.model = model,
		.bins = tf_arena__array(arena, model->nr_blocks + 1, sizeof(*arranger.bins)),
		.bin_of = tf_arena__array(arena, model->nr_blocks, sizeof(*arranger.bin_of)),
		.hot = tf_arena__array(arena, model->nr_blocks, sizeof(*arranger.hot)),
		.cold = tf_arena__array(arena, model->nr_blocks, sizeof(*arranger.cold)),
	};
	struct arrangement other;

	if (arena->exhausted || line_counter__init(&arranger.counter, model) ||
	    arrangement__init(present, model, &arranger.counter) ||
	    arrangement__init(best, model, &arranger.counter) ||
	    arrangement__init(&other, model, &arranger.counter))
		return -ENOMEM;

	fill_bins(&arranger);
	write_order(&arranger, best, /*sort_cold=*/false);
	write_order(&arranger, &other, /*sort_cold=*/true);
	keep_cheaper(model, best, &other);
	refine(&arranger, best);
	write_tightest_order(&arranger, &other);
	keep_cheaper(model, best, &other);
	return 0;
}
