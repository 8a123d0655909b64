/* SPDX-License-Identifier: GPL-2.0 */
/* Orders of a struct's groups, what they cost, and the findings that lead from one to another. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H

#include "model.h"

#define MOST_MOVED	8
#define NO_GROUP	(~0U)

/* An order of the groups, and what follows from it. */
struct arrangement {
	u32 *order;		/* indices of groups */
	bool *starts_line;	/* for each group, whether it is newly aligned to a cache line */
	bool *has_gap;		/* likewise, whether a line of padding is added after it */
	bool *is_moved;		/* likewise, whether a move has taken it */
	u64 *offsets;		/* of each group, by its index */
	u64 end;		/* of the last group */
	u64 size;		/* of the struct */
	u64 alignment;		/* of the struct */
	double *use_lines;	/* the cache lines that each use touches */
	double lines;		/* the weighted mean of those */
};

/* Puts @groups, in this order, right after the group @after, which may be NO_GROUP. */
struct move {
	u32 groups[MOST_MOVED];
	u32 count;
	u32 after;
};

/* Gives the present order. */
void arrangement__init(struct arrangement *plan, const struct struct_model *model);
void arrangement__copy(struct arrangement *to, const struct arrangement *from,
		       const struct struct_model *model);

/* From @order and @starts_line to the offsets and the size; and from those to the lines. */
void arrangement__place(struct arrangement *plan, const struct struct_model *model);
void arrangement__weigh(struct arrangement *plan, const struct struct_model *model);
double arrangement__use_lines(const struct arrangement *plan,
			      const struct struct_model *model, const struct access_group *use);

/* In what part of the places where an instance may start two groups share a line. */
double arrangement__sharing(const struct arrangement *plan, const struct struct_model *model,
			    u32 a, u32 b);

/* Makes @to from @from, and places it.  Return: false if a pin forbids the move. */
bool arrangement__move(struct arrangement *to, const struct arrangement *from,
		       const struct struct_model *model, const struct move *move);

/* Whether all that is fixed has its offset, and constructors their order. */
bool arrangement__keeps_pins(const struct arrangement *plan,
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
double arrangement__improve(struct arrangement *plan, const struct arrangement *original,
			    const struct struct_model *model, enum move_goal goal,
			    struct move *move);

/* The changes to one struct's declaration, so far. */
struct redesign {
	struct struct_model *model;
	struct arrangement original;	/* as it is */
	struct arrangement advised;	/* with the changes */
	bool is_padded;			/* so that threads no longer contend */
	bool is_changed;		/* there are changes */
	bool is_split;
};

/* Each adds a finding to the model's advice, if it has something to say. */
void redesign__pad(struct redesign *redesign, bool certain);
void redesign__reorder(struct redesign *redesign);
void redesign__shrink(struct redesign *redesign);
void redesign__split(struct redesign *redesign);

/* In separate.c; both add their steps to @finding.  The first parts the groups of each pair. */
void arrangement__separate(struct arrangement *padded, const struct struct_model *model,
			   const struct conflict *pairs, u32 nr_pairs,
			   struct advice_finding *finding);
/* Keeps the group at @position, or the whole struct if that is its first, from the line before. */
void arrangement__start_line(struct arrangement *padded, const struct struct_model *model,
			     u32 position, struct advice_finding *finding);

/* In declaration.c: why none would be right, or NULL; and the text of type_advice::declaration. */
const char *model__why_unprintable(const struct struct_model *model);
const char *redesign__declare(const struct redesign *redesign);

/* In notes.c. */

/* Adds the figures, what stays in place, and the warnings. */
void redesign__add_notes(const struct redesign *redesign);

void advice_finding__add_step(struct advice_finding *finding, const struct struct_model *model,
			      const struct member_group *group, double percent, const char *text);
/* A step for each group of @move, which has led to @after. */
void advice_finding__add_move(struct advice_finding *finding, const struct struct_model *model,
			      const struct arrangement *after, const struct move *move,
			      double percent);

/* Adds @finding, unless it has a doubt and the type was not named.  Return: whether it did. */
bool model__offer(struct struct_model *model, struct advice_finding *finding);

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H */
