/* SPDX-License-Identifier: GPL-2.0 */
/* Reduces DWARF location expressions to struct tf_location. */
#ifndef __PERF_TYPEFLOW_DWARF_EXPR_H
#define __PERF_TYPEFLOW_DWARF_EXPR_H

#include "unit.h"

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

#endif /* __PERF_TYPEFLOW_DWARF_EXPR_H */
