/* SPDX-License-Identifier: GPL-2.0 */
/* Orders of a struct's groups, what they cost, and the findings that lead from one to another. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H

#include "model.h"

#define MOST_MOVED	8
#define NO_GROUP	(~0U)

/* Puts @groups, in this order, right after the group @after, which may be NO_GROUP. */
struct move {
	u32 groups[MOST_MOVED];
	u32 count;
	u32 after;
};

/* Gives the present order. */
struct arrangement arrangement__new(const struct struct_model *model);
struct arrangement arrangement__clone(const struct arrangement *from,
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
bool arrangement__keeps_pins(const struct arrangement *plan, const struct struct_model *model);

/*
 * In moves.c: advises the move that serves the kind of @finding best, if one is worth making and
 * harms nothing, as seen from @original.  The steps get its gain in lines or in bytes.
 */
bool arrangement__improve(struct arrangement *plan, const struct arrangement *original,
			  const struct struct_model *model, struct advice_finding *finding);

/* Each adds a finding to the model's advice, if it has something to say. */
void model__pad(struct struct_model *model, bool certain);
void model__reorder(struct struct_model *model);
void model__shrink(struct struct_model *model);
void model__split(struct struct_model *model);

/* A pad finding in the making, with the @pairs of groups that contend. */
struct padder {
	struct struct_model *model;
	struct advice_finding finding;
	struct conflict *pairs;
	u32 nr_pairs;
	double pair_percent;
	double neighbour_percent;
};

/* In separate.c; both add their steps to the finding.  The first parts the groups of each pair. */
void arrangement__separate(struct arrangement *padded, struct padder *sep);
/* Keeps the group at @position, or the whole struct if that is its first, from the line before. */
void arrangement__start_line(struct arrangement *padded, const struct struct_model *model,
			     u32 position, struct advice_finding *finding);

/* In declaration.c: why none would be right, or NULL; and the text of type_advice::declaration. */
const char *model__why_unprintable(const struct struct_model *model);
const char *model__declare(const struct struct_model *model);

/* In notes.c. */

/* Adds the figures, what stays in place, and the warnings. */
void model__add_notes(const struct struct_model *model);

void advice_finding__add_step(struct advice_finding *finding, const struct struct_model *model,
			      const struct member_group *group, double percent, const char *text);
/* Gives @plan new arrays with @move made, and @finding its steps.  Return: false if it is empty. */
bool arrangement__advise(struct arrangement *plan, const struct struct_model *model,
			 const struct move *move, double percent, struct advice_finding *finding);

/* Adds @finding, unless it has a doubt and the type was not named.  Return: whether it did. */
bool model__offer(struct struct_model *model, struct advice_finding *finding);

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H */
