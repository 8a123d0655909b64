// SPDX-License-Identifier: GPL-2.0
/*
 * Draws the pages that the views of data types fill, and gives the keys that lead from
 * one to another the same meaning on all of them.
 */
#include <sys/ttydefaults.h>

#include "ui/browser.h"
#include "ui/helpline.h"
#include "ui/keysyms.h"
#include "ui/libslang.h"
#include "ui/util.h"
#include "util/hist.h"
#include "util/sort.h"
#include "util/type-views/common/view.h"
#include "data-type.h"

struct page_browser {
	struct ui_browser b;
	struct type_page page;
};

#define for_each_view_key(pos)							\
	for (const struct type_view *const *view = type_views; *view; view++)	\
		for (pos = (*view)->keys; pos && pos->key; pos++)

/* The page that types are shown on, or NULL for the first. */
static const struct type_view_key *usual;

const struct type_view_key *find_view_key(int key)
{
	const struct type_view_key *pos;

	for_each_view_key(pos) {
		if (pos->key == key)
			return pos;
	}
	return NULL;
}

void type_browser__open_with(int key)
{
	usual = find_view_key(key);
}

static unsigned int page_browser__refresh(struct ui_browser *b)
{
	const struct type_page *page = &container_of(b, struct page_browser, b)->page;
	unsigned int line;

	ui_browser__gotorc_title(b, 0, 0);
	ui_browser__set_color(b, HE_COLORSET_ROOT);
	ui_browser__write_nstring(b, page->heading ?: "", b->width + 1);

	for (line = 0; line < b->rows && b->top_idx + line < page->nr_rows; line++) {
		const struct type_page_row *row = &page->rows[b->top_idx + line];

		ui_browser__gotorc(b, line, 0);
		ui_browser__set_percent_color(b, row->percent,
					      ui_browser__is_current_entry(b, line));
		ui_browser__write_nstring(b, row->text, b->width);
	}
	return line;
}

/* The first row is found from top_idx alone. */
static void page_browser__seek(struct ui_browser *b __maybe_unused, off_t offset __maybe_unused,
			       int whence __maybe_unused)
{
}

static int page_browser__wait(struct page_browser *browser)
{
	struct type_page *page = &browser->page;
	struct ui_browser *b = &browser->b;
	char title[1024];
	int key = scnprintf(title, sizeof(title), "%.800s", page->title);

	type_profile__scnprintf_coverage(title + key, sizeof(title) - key, page->evsel);
	b->nr_entries = page->nr_rows;
	b->top_idx = page->cursor - min_t(u64, page->cursor, b->index - b->top_idx);
	b->index = page->cursor;
	if (ui_browser__show(b, title, "Press 'h' for help on key bindings") < 0)
		return K_ERROR;

	key = ui_browser__run(b, /*delay_secs=*/0);
	ui_browser__hide(b);
	page->cursor = b->index;
	return key;
}

static void show_help(const struct type_page *page)
{
	char text[2048];
	const struct type_view_key *pos;
	int length = scnprintf(text, sizeof(text), "UP/DOWN/PGUP\nPGDN/SPACE    Navigate\n%s",
			       page->help ?: "");

	for_each_view_key(pos)
		length += scnprintf(text + length, sizeof(text) - length, "%-14c%s\n", pos->key,
				    pos->help);
	scnprintf(text + length, sizeof(text) - length,
		  "</>           Go to the previous or the next type\n"
		  "q/ESC/CTRL+C  Go back, or exit\n\n");
	ui__help_window(text);
}

static bool is_exit_key(int key)
{
	return key == K_LEFT || key == K_ESC || key == K_ERROR || key == 'q' || key == CTRL('c');
}

static int browse_page(const struct type_page *given, type_page_update_t update, bool is_top);

/* The next key that is not for a page on top of this one. */
static int page_browser__next_key(struct page_browser *browser, bool is_top)
{
	struct type_page *page = &browser->page, inner = *page;
	const struct type_view_key *other;
	int key;

	inner.state = page->rows[page->cursor].data;
	page->opens = NULL;
	key = inner.opens ? browse_page(&inner, inner.opens, /*is_top=*/false) : 0;
	for (;;) {
		key = key ?: page_browser__wait(browser);
		other = find_view_key(key);
		if (!is_top || !page->type || !other || other->stays)
			return key;
		key = browse_page(page, other->update, /*is_top=*/false);
	}
}

/* Return: the key if it leads to another type, or to another view of this one; else 0. */
static int browse_page(const struct type_page *given, type_page_update_t update, bool is_top)
{
	struct page_browser browser = {
		.b = {
			.refresh = page_browser__refresh,
			.seek = page_browser__seek,
			.extra_title_lines = 1,
		},
		.page = {
			.type = given->type,
			.dso = given->dso,
			.evsel = given->evsel,
			.hbt = given->hbt,
			.width = SLtt_Screen_Cols,
			.state = given->state,
		},
	};
	struct type_page *page = &browser.page;
	int key = 0, next = 0;

	ui_helpline__push("Working...");
	SLsmg_refresh();
	while (!next && !is_exit_key(key) && !update(page, key) && page->nr_rows) {
		key = page_browser__next_key(&browser, is_top);
		if (key == 'h' || key == K_F1)
			show_help(page);
		else if (is_top && page->type && (key == K_LEFT || key == K_RIGHT))
			next = key == K_LEFT ? '<' : '>';
		else if (page->type && (key == '<' || key == '>' || find_view_key(key)))
			next = key;
	}
	tf_arena__exit(&page->arena);
	tf_arena__exit(&page->texts);
	return next;
}

void type_page__browse(const struct type_page *given, type_page_update_t update)
{
	browse_page(given, update, /*is_top=*/true);
}

int type_page__browse_type(const struct type_page *given, int key)
{
	const struct type_view_key *first = type_views[0]->keys;
	const struct type_view_key *shown = find_view_key(key) ?: usual ?: first;

	for (;;) {
		key = browse_page(given, shown->update, /*is_top=*/true);
		if (!find_view_key(key))
			return key;
		/* A page's own key leads back to the first. */
		usual = shown = find_view_key(key) == shown ? first : find_view_key(key);
	}
}

/* perf top is still adding to the profile, in another thread. */
const char *hist_entry__browsable_type(const struct hist_entry *he)
{
	const struct type_site *site = he ? he->type_site : NULL;

	if (!site || !site->type || !site->type->sites || sort__mode == SORT_MODE__TOP)
		return NULL;
	return site->name;
}

bool hist_entry__browse_type(const struct hist_entry *he, int key, struct hist_browser_timer *hbt)
{
	if (!hist_entry__browsable_type(he) || (key && !find_view_key(key)))
		return false;

	type_page__browse_type(&(struct type_page){
		.type = he->type_site->type,
		.dso = hists__has(he->hists, dso) ? he->type_site->dso : NULL,
		.evsel = hists_to_evsel(he->hists),
		.hbt = hbt,
	}, key);
	return true;
}
