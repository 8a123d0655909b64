// SPDX-License-Identifier: GPL-2.0
/* --type-layout, on standard output and as a page of the TUI. */
#include <errno.h>

#include "ui/keysyms.h"
#include "ui/ui.h"
#include "util/debug.h"
#include "util/type-views/common/report.h"
#include "util/type-views/diagnosis/diagnosis.h"
#include "layout.h"

struct layout_page {
	struct owner_list owners;
	struct type_slice slice;
	bool fold;
};

static bool is_asked;

static int fill(struct type_page *page, const struct layout_page *state)
{
	struct type_layout layout;

	type_page__clear(page);
	if (type_layout__init(&layout, &state->slice, &state->owners, state->fold, &page->texts))
		return -ENOMEM;
	type_layout__fill(&layout, page);
	return page->texts.exhausted ? -ENOMEM : 0;
}

static int show(struct type_report *report)
{
	struct layout_page state = { .fold = verbose <= 0 };
	struct type_page page = {};
	int err = 0;

	if (!is_asked || use_browser > 0)
		return 0;

	owner_list__init_all(&state.owners, report->profile, &report->arena);
	for (size_t i = 0; i < report->ranking.nr_types; i++) {
		state.slice = (struct type_slice){ .type = report->ranking.types[i] };
		while (!err && type_slice__next(&state.slice) && !(err = fill(&page, &state))) {
			printf("%s:\n%s\n", page.title, page.heading);
			for (size_t row = 0; row < page.nr_rows; row++)
				puts(page.rows[row].text);
			putchar('\n');
		}
	}
	tf_arena__exit(&page.texts);
	return report->arena.exhausted ? -ENOMEM : err;
}

static int open_page(struct type_page *page)
{
	struct layout_page *state = tf_arena__alloc(&page->arena, sizeof(*state));

	if (!state)
		return -ENOMEM;
	*state = (struct layout_page){ .slice.type = page->type, .fold = true };
	owner_list__init_all(&state->owners, page->type->profile, &page->arena);

	/* In a group, the leader may have no sample on this type. */
	while (type_slice__next(&state->slice) && state->slice.evsel != evsel__measure(page->evsel))
		continue;
	if (!state->slice.evsel)
		type_slice__next(&state->slice);

	page->state = state;
	page->help = "ENTER         List the code that accesses this member, or what is behind it\n"
		     "e             Unfold or fold the cold members\n"
		     "TAB           Go to the stack instances, or to the next event\n";
	return fill(page, state);
}

/* Keeps the cursor on the row that holds @bit. */
static int toggle_fold(struct type_page *page, struct layout_page *state, u64 bit)
{
	const struct layout_row *row;

	state->fold = !state->fold;
	if (fill(page, state))
		return -ENOMEM;
	for (page->cursor = bit > 0; bit && page->cursor + 1 < page->nr_rows; page->cursor++) {
		row = page->rows[page->cursor].data;
		if (!row || row->first_bit + row->bits > bit)
			break;
	}
	return 0;
}

static int update_page(struct type_page *page, int key)
{
	const struct layout_row *row = key ? page->rows[page->cursor].data : NULL;
	struct layout_page *state = page->state;

	if (!key)
		return open_page(page);
	if (key == 'e' || (key == K_ENTER && row && row->kind == LAYOUT_COLD && state->fold))
		return toggle_fold(page, state, row ? row->first_bit : 0);
	if (key == K_ENTER && row && (row->node || row->behind.nr_sites))
		page->opens = layout_row__update_code_page;
	if (key != K_TAB)
		return 0;

	if (!type_slice__next(&state->slice))
		type_slice__next(&state->slice);
	page->cursor = 0;
	return fill(page, state);
}

static int setup(struct type_request *request)
{
	if (is_asked || request->may_browse)
		diagnosis__want();
	if (is_asked) {
		request->prints = true;
		request->first_key = 'L';
	}
	return 0;
}

const struct type_view layout_view = {
	.options = (const struct option[]){
		OPT_BOOLEAN(0, "type-layout", &is_asked,
			    "Show data types with their cache lines, holes, loads and stores"),
		OPT_END()
	},
	.setup = setup,
	.show = show,
	.keys = (const struct type_view_key[]){
		{ 'L', "Show the type's layout: cache lines, holes, loads, stores and code",
		  update_page, .stays = true },
		{},
	},
};
