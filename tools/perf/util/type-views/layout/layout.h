/* SPDX-License-Identifier: GPL-2.0 */
/* A type's layout as rows, for the terminal and for the TUI. */
#ifndef __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H
#define __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H

#include "util/type-views/common/members.h"
#include "util/type-views/common/owners.h"

enum layout_row_kind {
	LAYOUT_MEMBER,		/* also the type itself */
	LAYOUT_COLD,		/* a run of members without samples */
	LAYOUT_HOLE,		/* also padding */
	LAYOUT_NOTE,		/* a closing brace, a cache line's boundary, or the summary */
};

/**
 * struct layout_row - one line of a layout
 * @text: as in C, without indentation
 * @node: of a LAYOUT_MEMBER
 * @behind: the sites that are reached through it, or that a note is about
 * @first_bit: from the start of the type; arrays are folded onto their element 0
 * @bits: how many it covers
 * @tally: the samples within it
 * @depth: how many braces are around it
 * @kind: what it shows
 */
struct layout_row {
	const char *text;
	const struct member_node *node;
	struct site_span behind;
	u64 first_bit;
	u64 bits;
	struct access_tally tally;
	u32 depth;
	enum layout_row_kind kind;
};

/* The first row is the type itself, and so has the totals. */
struct type_layout {
	struct type_slice slice;
	struct layout_row *rows;
	size_t nr_rows;
	struct tf_arena *arena;
};

/* With @fold, a run of cold members is one row.  Return: 0 or -ENOMEM. */
int type_layout__init(struct type_layout *layout, const struct type_slice *slice,
		      const struct owner_list *owners, bool fold, struct tf_arena *arena);

/* The text form: the table, and then the lines of source code. */
void type_layout__fill(const struct type_layout *layout, struct type_page *page);

/* The page of the instructions that access a member; it starts with a struct layout_row. */
int layout_row__update_code_page(struct type_page *page, int key);

#endif /* __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H */
