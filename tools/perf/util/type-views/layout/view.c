// SPDX-License-Identifier: GPL-2.0
/* --type-layout, on standard output and as a page of the TUI. */
#include "ui/keysyms.h"
#include "ui/ui.h"
#include "layout.h"

/* A type has a table for each measure, and another for instances on the stack. */
struct layout_page {
	struct site_groups owners;
	struct site_groups tables;
	size_t shown;
	bool fold;
};

static bool is_asked;

bool layout__key_opens(int key)
{
	return key == K_ENTER || key == K_RIGHT;
}

static int by_table(const struct type_site *a, const struct type_site *b)
{
	return evsel__measure(a->evsel)->core.idx - evsel__measure(b->evsel)->core.idx ?:
	       type_site__is_on_stack(a) - type_site__is_on_stack(b);
}

static struct site_groups find_tables(const struct sampled_type *type, struct tf_arena *arena)
{
	return site_span__group(site_span__of_type(type, NULL, arena), by_table, arena);
}

static int show(struct type_report *report)
{
	struct type_page page = {};
	struct site_groups owners;

	if (!is_asked || use_browser > 0)
		return 0;

	owners = type_profile__owners(report->profile, &report->arena);
	for (size_t i = 0; i < report->nr_types; i++) {
		struct site_groups tables = find_tables(report->types[i], &report->arena);

		for (size_t k = 0; k < tables.count; k++) {
			type_page__clear(&page);
			type_page__draw_layout(&page, tables.all[k], owners, /*fold=*/verbose <= 0);
			printf("%s:\n%s\n", page.title, page.heading);
			for (size_t row = 0; row < page.nr_rows; row++)
				puts(page.rows[row].text);
			putchar('\n');
		}
	}
	tf_arena__exit(&page.texts);
	return 0;
}

static struct layout_page *open_page(struct type_page *page)
{
	struct layout_page *state = page->state = tf_arena__alloc(&page->arena, sizeof(*state));

	state->owners = type_profile__owners(page->type->profile, &page->arena);
	state->tables = find_tables(page->type, &page->arena);
	state->fold = true;
	/* In a group, the leader may have no sample on this type. */
	for (size_t i = state->tables.count; i--;) {
		if (site_span__measure(state->tables.all[i]) == evsel__measure(page->evsel))
			state->shown = i;
	}
	page->help = "ENTER         List the code that accesses this member, or what is behind it\n"
		     "e             Unfold or fold the cold members\n"
		     "TAB           Go to the stack instances, or to the next event\n";
	return state;
}

static int update_page(struct type_page *page, int key)
{
	const struct layout_row *row = key ? page->rows[page->cursor].data : NULL;
	struct layout_page *state = key ? page->state : open_page(page);
	bool toggles = key == 'e' || (key == K_ENTER && row && row->is_cold);
	u64 bit = toggles && row ? row->first_bit : 0;

	if (key == K_ENTER && row && (row->node || row->behind.nr_sites))
		page->opens = layout_row__update_code_page;
	if (key && key != K_TAB && !toggles)
		return 0;

	state->fold ^= toggles;
	state->shown = (state->shown + (key == K_TAB)) % state->tables.count;
	type_page__clear(page);
	type_page__draw_layout(page, state->tables.all[state->shown], state->owners, state->fold);

	/* The cursor stays on the row that holds its member. */
	page->cursor = bit > 0;
	while (bit && (row = page->rows[page->cursor].data) && row->first_bit + row->bits <= bit)
		page->cursor++;
	return 0;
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
