/* SPDX-License-Identifier: GPL-2.0 */
/* A type's layout as rows, which the terminal, the browser and the web page all draw. */
#ifndef __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H
#define __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H

#include <stdio.h>

#include "util/type-views/common/members.h"

enum layout_row_kind {
	LAYOUT_MEMBER,
	LAYOUT_OPEN,		/* the type, or a member whose own members follow */
	LAYOUT_CLOSE,
	LAYOUT_COLD,		/* a run of members without samples */
	LAYOUT_HOLE,		/* also padding */
	LAYOUT_NOTE,		/* a cache line's boundary, or the summary */
};

/**
 * struct layout_row - one line of a layout
 * @text: as in C, without indentation
 * @member: of a LAYOUT_MEMBER or a LAYOUT_OPEN; NULL for the type itself
 * @parent: the index of the LAYOUT_OPEN around it
 * @first_bit: from the start of the type; arrays are folded onto their element 0
 * @bits: how many it covers
 * @sites: all that lie within it
 * @tally: their samples
 * @period_behind: of the samples on the objects that are reached through it
 * @depth: how many LAYOUT_OPEN are around it
 * @kind: what it shows
 */
struct layout_row {
	const char *text;
	const struct tf_member *member;
	size_t parent;
	u64 first_bit;
	u64 bits;
	struct site_span sites;
	struct access_tally tally;
	u64 period_behind;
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

/**
 * struct code_site - an instruction that accesses a member
 * @site: a sampled site in the same function, for its map and symbol
 * @ip: as type_site::ip
 * @tally: its samples, which may be none
 */
struct code_site {
	const struct type_site *site;
	u64 ip;
	struct access_tally tally;
};

struct code_sites {
	struct code_site *sites;
	size_t nr_sites;
};

/* With @fold, a run of cold members is one row.  Return: 0 or -ENOMEM. */
int type_layout__init(struct type_layout *layout, const struct type_slice *slice, bool fold,
		      struct tf_arena *arena);

/* As "cfs.load.weight"; the type's name for the first row. */
const char *type_layout__path(const struct type_layout *layout, const struct layout_row *row);

/* The lines of the text form, without newlines. */
const char *type_layout__title(const struct type_layout *layout);
const char *type_layout__heading(const struct type_layout *layout);
const char *type_layout__line(const struct type_layout *layout, const struct layout_row *row);

/* Prints every slice of @type.  Return: 0 or -ENOMEM. */
int type_layout__fprintf(struct sampled_type *type, FILE *out, struct tf_arena *arena);

/*
 * The instructions that access @row, hottest first.  With @unsampled, those
 * without samples follow, from every function with a sample on the type.
 */
int code_sites__init(struct code_sites *code, const struct type_layout *layout,
		     const struct layout_row *row, bool unsampled);

/* "on_packet+0x1c" and "reorder.c:18"; the latter is "" if it is not known. */
const char *code_site__function(const struct code_site *code, struct tf_arena *arena);
const char *code_site__source(const struct code_site *code, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H */
