/* SPDX-License-Identifier: GPL-2.0 */
/* The four kinds of finding.  Each adds to the model's advice, if it has something to say. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H

#include "arrangement.h"

/**
 * struct redesign - the changes to one struct's declaration, so far
 * @model: the struct
 * @original: as it is
 * @advised: with the changes
 * @nr_contended: the lines that threads contend for, which the changes end
 * @is_changed: there are changes
 * @split: for each block whether it goes into the hot part; or NULL
 */
struct redesign {
	struct struct_model *model;
	struct arrangement original;
	struct arrangement advised;
	u32 nr_contended;
	bool is_changed;
	bool *split;
};

void redesign__pad(struct redesign *redesign, const struct type_sharing *sharing, bool certain);
void redesign__reorder(struct redesign *redesign);
void redesign__shrink(struct redesign *redesign);
void redesign__split(struct redesign *redesign);

/* In separate.c; both add their steps to @finding.  The first parts the blocks of each pair. */
void arrangement__separate(struct arrangement *padded, const struct struct_model *model,
			   const struct conflict *pairs, u32 nr_pairs, struct advice_finding *finding);
/* Keeps the block at @position, or the whole struct if that is its first, from the line before. */
void arrangement__start_line(struct arrangement *padded, const struct struct_model *model, u32 position,
			     struct advice_finding *finding);

/* In declaration.c: why none would be right, or NULL; and the text of type_advice::declaration. */
const char *struct_model__why_unprintable(const struct struct_model *model);
const char *redesign__declare(const struct redesign *redesign);

/* In notes.c. */

/* Adds the figures, what stays in place, and the warnings. */
void redesign__add_notes(const struct redesign *redesign);

void advice_finding__add_step(struct advice_finding *finding, const struct struct_model *model,
			      const struct block *block, double percent, const char *text);
/* A step for each block of @move, which has led to @after. */
void advice_finding__add_move(struct advice_finding *finding, const struct struct_model *model,
			      const struct arrangement *after, const struct move *move,
			      double percent);

/* Adds @finding, unless it has a doubt and the type was not named.  Return: whether it did. */
bool struct_model__offer(struct struct_model *model, struct advice_finding *finding);

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_REDESIGN_H */
