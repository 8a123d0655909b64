/* SPDX-License-Identifier: GPL-2.0 */
/* An order of a struct's blocks, what it costs, and the moves that lead from one to another. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_ARRANGEMENT_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_ARRANGEMENT_H

#include "model.h"

#define MOST_MOVED	8
#define NO_BLOCK	(~0U)

/**
 * struct arrangement - an order of the blocks, and what follows from it
 * @order: indices of blocks
 * @starts_line: for each block, whether it is newly aligned to a cache line
 * @has_gap: likewise, whether a line of padding is added after it
 * @is_moved: likewise, whether a move has taken it
 * @offsets: of each block, by its index
 * @end: of the last block
 * @size: of the struct
 * @alignment: of the struct
 * @use_lines: the cache lines that each use touches, in the mean over the starts
 * @lines: the weighted mean of those
 */
struct arrangement {
	u32 *order;
	bool *starts_line;
	bool *has_gap;
	bool *is_moved;
	u64 *offsets;
	u64 end;
	u64 size;
	u64 alignment;
	double *use_lines;
	double lines;
};

/* Puts @blocks, in this order, right after the block @after, which may be NO_BLOCK. */
struct move {
	u32 blocks[MOST_MOVED];
	u32 count;
	u32 after;
};

/* Gives the present order. */
void arrangement__init(struct arrangement *arrangement, const struct struct_model *model);
void arrangement__copy(struct arrangement *to, const struct arrangement *from,
		       const struct struct_model *model);

/* From @order and @starts_line to the offsets and the size; and from those to the lines. */
void arrangement__place(struct arrangement *arrangement, const struct struct_model *model);
void arrangement__weigh(struct arrangement *arrangement, const struct struct_model *model);
double arrangement__use_lines(const struct arrangement *arrangement,
			      const struct struct_model *model, const struct use *use);

/* The part of the instances in which two blocks share a line, as they were seen or at @any_start. */
double arrangement__sharing(const struct arrangement *arrangement, const struct struct_model *model,
			    u32 a, u32 b, bool any_start);

/* Whether a conflict's blocks share a line more often than in @before. */
bool arrangement__joins_rivals(const struct arrangement *arrangement, const struct arrangement *before,
			       const struct struct_model *model);

/* Makes @to from @from, and places it.  Return: false if a pin forbids the move. */
bool arrangement__move(struct arrangement *to, const struct arrangement *from,
		       const struct struct_model *model, const struct move *move);

/* Whether all that is fixed has its offset, and constructors their order. */
bool arrangement__keeps_pins(const struct arrangement *arrangement,
			     const struct struct_model *model);

/* In moves.c. */

enum move_goal {
	GOAL_FEWER_LINES,
	GOAL_SMALLER,
};

/*
 * Makes the move that serves @goal best, if one is worth making and harms nothing,
 * as seen from @original.  Return: its gain in lines or in bytes, or 0.
 */
double arrangement__improve(struct arrangement *arrangement, const struct arrangement *original,
			    const struct struct_model *model, enum move_goal goal,
			    struct move *move);

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_ARRANGEMENT_H */
