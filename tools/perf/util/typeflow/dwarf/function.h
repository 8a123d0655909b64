/* SPDX-License-Identifier: GPL-2.0 */
/* What the readers of a function's body and of its signature share. */
#ifndef __PERF_TYPEFLOW_DWARF_FUNCTION_H
#define __PERF_TYPEFLOW_DWARF_FUNCTION_H

#include "expr.h"
#include "unit-index.h"

/* Finds the function whose code holds @address; @subprogram is set if it is described. */
enum tf_coverage tf_dwarf__find_subprogram(struct tf_dwarf *dwarf, u64 address,
					   struct tf_subprogram **subprogram);

/*
 * Finds the @method that the thunk called @symbol, of @unit, moves "this" for.
 * Return: by how many bytes, or 0 if it is no such thunk.
 */
u32 tf_unit__find_thunk(struct tf_unit *unit, const char *symbol, struct tf_die *method);

/* Return: NULL if its DIE cannot be read. */
const struct tf_signature *tf_subprogram__signature(struct tf_subprogram *subprogram);

/* A cursor over the pieces of all of a variable's locations. */
struct tf_locations {
	struct tf_list list;
	struct tf_pieces pieces;	/* within the list's current entry */
	u64 nr_entries;			/* read so far */
	bool whole_scope;		/* there is one location and no list */
};

/* @frame may be NULL. */
void tf_locations__open(struct tf_locations *locations, const struct tf_die *die, int attribute,
			const struct tf_frame_base *frame);
/* Fills in all but the variable, and but the range if the location is for the whole scope. */
bool tf_locations__next(struct tf_locations *locations, struct tf_location *location);

/* Whether it shares its code with a function that the source defines apart from it. */
bool tf_subprogram__is_folded(const struct tf_subprogram *subprogram);

#endif /* __PERF_TYPEFLOW_DWARF_FUNCTION_H */
