/* SPDX-License-Identifier: GPL-2.0 */
/* A type's layout as the rows of a page, for the terminal and for the TUI. */
#ifndef __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H
#define __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H

#include "util/type-views/common/allocating.h"
#include "util/type-views/diagnosis/diagnosis.h"

/* The data of a row. */
struct layout_row {
	const struct member_node *node;	/* the member, or the type itself; else NULL */
	struct site_span behind;	/* for a note, the sites that it is about */
	u64 first_bit;	/* from the start of the type; arrays are folded onto their element 0 */
	u64 bits;			/* how many it covers */
	bool is_cold;			/* it stands for a run of members without samples */
};

/* The samples of one @measure on a type: either those on stack instances, or the rest. */
struct type_layout {
	struct type_page *page;
	struct tf_arena *arena;
	struct evsel *measure;
	struct access_tally whole;
	u32 line_size;
	u32 start;		/* of the instances, in a cache line */
	u64 line;		/* the last cache line that was announced */
	bool fold;		/* a run of cold members is one row */
};

/* Fills @page with the layout of such @sites. */
void type_page__draw_layout(struct type_page *page, struct site_span sites,
			    struct site_groups owners, bool fold);

/* The text around the rows, and one row with the columns of its samples. */
void type_layout__begin(struct type_layout *layout, struct site_span sites);
void type_layout__end(struct type_layout *layout, struct site_span sites);
void type_layout__add(struct type_layout *layout, struct layout_row row, u32 depth,
		      const char *text);

/* The page of the instructions that access a member; it starts with a struct layout_row. */
int layout_row__update_code_page(struct type_page *page, int key);
/* Without a TUI, util/hist.h has keys of its own, which clash with ui/keysyms.h. */
bool layout__key_opens(int key);

#endif /* __PERF_TYPE_VIEWS_LAYOUT_LAYOUT_H */
