/* SPDX-License-Identifier: GPL-2.0 */
/* Address ranges: the lists that DWARF keeps them in, and a search among many. */
#ifndef __PERF_TYPEFLOW_DWARF_LIST_H
#define __PERF_TYPEFLOW_DWARF_LIST_H

#include "die.h"

enum tf_list_format {
	TF_LIST_DONE,
	TF_LIST_SINGLE,		/* DW_AT_low_pc and DW_AT_high_pc */
	TF_LIST_PAIRS,		/* before DWARF 5 */
	TF_LIST_GNU_SPLIT,	/* locations in a split unit before DWARF 5 */
	TF_LIST_TAGGED,
};

/* A cursor over a list of ranges or of locations.  The first two are its current entry. */
struct tf_list {
	struct tf_range range;		/* it may be empty, but is never reversed */
	struct tf_cursor expression;
	struct tf_unit *unit;
	struct tf_cursor bytes;
	u64 base;
	enum tf_list_format format;
	bool has_expressions;
	bool discarded;			/* the linker dropped the code that @base stood for */
};

static inline bool tf_die__has_code(const struct tf_die *die)
{
	return tf_die__has(die, DW_AT_high_pc) || tf_die__has(die, DW_AT_ranges);
}

void tf_list__open_ranges(struct tf_list *list, const struct tf_die *die);
/* The list is empty if @attribute is missing or a single expression. */
void tf_list__open_locations(struct tf_list *list, const struct tf_die *die, int attribute);
bool tf_list__next(struct tf_list *list);

/* Like tf_list__next(), but only ranges that hold some of the image's code. */
bool tf_list__next_code(struct tf_list *list);

/* A range of the @owner-th thing.  No extent before it in its array ends after @reach. */
struct tf_extent {
	struct tf_range range;
	u64 reach;
	size_t owner;
};

/* Appends an extent for each range of @die's code.  Return: the first range's start, or 0. */
u64 tf_extents__add(struct tf_extent **extents, size_t *count, struct tf_arena *arena,
		    const struct tf_die *die, size_t owner);
void tf_extents__sort(struct tf_extent *extents, size_t count);

/*
 * The extent after @previous, or the first if that is NULL, that holds @address:
 * the latest start first, and of equal ones the lowest owner.
 */
const struct tf_extent *tf_extents__find(const struct tf_extent *extents, size_t count, u64 address,
					 const struct tf_extent *previous);

/* What DW_OP_fbreg counts from: the CFA or a register, plus @offset. */
struct tf_frame_base {
	s64 offset;
	u8 root;
	u8 reg;
	bool known;
};

/* A cursor over the pieces of an expression. */
struct tf_pieces {
	const struct tf_unit *unit;
	const struct tf_frame_base *frame;	/* may be NULL */
	struct tf_cursor bytes;			/* what is left of the expression */
	u64 bit;				/* where the next piece starts in the variable */
};

/*
 * Gives the next piece that struct tf_location can express, without its range
 * and its variable.  An expression without DW_OP_piece is one piece.
 */
bool tf_pieces__next(struct tf_pieces *pieces, struct tf_location *location);

#endif /* __PERF_TYPEFLOW_DWARF_LIST_H */
