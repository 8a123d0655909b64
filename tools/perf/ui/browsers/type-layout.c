// SPDX-License-Identifier: GPL-2.0
/*
 * The TUI's browser of a type's layout.  Enter leads from a member to the
 * instructions that access it, and from one of those to its function's code.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ttydefaults.h>

#include "ui/browser.h"
#include "ui/helpline.h"
#include "ui/keysyms.h"
#include "ui/libslang.h"
#include "ui/util.h"
#include "util/annotate.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/hist.h"
#include "util/symbol.h"
#include "util/type-profile/stat.h"
#include "util/type-views/layout/layout.h"
#include "util/type-views/views.h"
#include "annotate-members.h"

/* A list whose lines are made only when they are on the screen. */
struct line_browser {
	struct ui_browser b;
	const char *heading;
	const char *(*line)(struct line_browser *lines, size_t index, double *percent);
	struct tf_arena scratch;	/* for one line */
};

struct layout_browser {
	struct line_browser lines;
	struct type_layout layout;
	struct tf_arena arena;
	struct hist_browser_timer *hbt;
	bool fold;
};

struct code_browser {
	struct line_browser lines;
	struct code_sites code;
	u64 period;
};

struct text_browser {
	struct line_browser lines;
	const char **texts;
	struct tf_arena arena;
};

static const char layout_help[] =
	"UP/DOWN/PGUP\n"
	"PGDN/SPACE    Navigate\n"
	"ENTER         List the code that accesses this member\n"
	"e             Unfold or fold the cold members\n"
	"TAB           Go to the stack instances, or to the next event\n"
	"L             Go back to the plain list of members\n"
	TYPE_TEXT_HELP
	"</>           Go to the previous or the next type\n"
	"q/ESC/CTRL+C  Exit\n\n";

static unsigned int line_browser__refresh(struct ui_browser *b)
{
	struct line_browser *lines = container_of(b, struct line_browser, b);
	unsigned int row;

	ui_browser__gotorc_title(b, 0, 0);
	ui_browser__set_color(b, HE_COLORSET_ROOT);
	ui_browser__write_nstring(b, lines->heading, b->width + 1);

	for (row = 0; row < b->rows && b->top_idx + row < b->nr_entries; row++) {
		const char *text;
		double percent;

		tf_arena__reset(&lines->scratch);
		text = lines->line(lines, b->top_idx + row, &percent);
		ui_browser__gotorc(b, row, 0);
		ui_browser__set_percent_color(b, percent, ui_browser__is_current_entry(b, row));
		ui_browser__write_nstring(b, text, b->width);
	}
	return row;
}

static void line_browser__seek(struct ui_browser *b, off_t offset __maybe_unused,
			       int whence __maybe_unused)
{
	b->top = NULL;
}

static int line_browser__run(struct line_browser *lines, const char *title, const char *help)
{
	int key;

	lines->b.refresh = line_browser__refresh;
	lines->b.seek = line_browser__seek;
	lines->b.extra_title_lines = 1;
	if (ui_browser__show(&lines->b, title, "%s", help) < 0)
		return K_ERROR;

	key = ui_browser__run(&lines->b, /*delay_secs=*/0);
	ui_browser__hide(&lines->b);
	tf_arena__exit(&lines->scratch);
	return key;
}

static bool is_exit_key(int key)
{
	return key == K_LEFT || key == K_ESC || key == K_ERROR || key == 'q' || key == CTRL('c');
}

static void open_code(const struct code_site *code, struct hist_browser_timer *hbt)
{
	const struct type_site *site = code->site;
	struct hist_entry entry = {
		.ms = { .map = site->map, .sym = site->sym },
		.thread = site->thread,
		.hists = evsel__hists(site->evsel),
	};
	int nr_events = evlist__last(site->evsel->evlist)->core.idx + 1;
	bool annotate_src = annotate_opts.annotate_src;

	if (!site->sym || !symbol__hists(site->sym, nr_events))
		return;

	/* Source is turned off for data types, but here it is what the user came for. */
	annotate_opts.annotate_src = true;
	entry.ms.thread = site->thread;
	hist_entry__tui_annotate(&entry, site->evsel, hbt, code->ip);
	annotate_opts.annotate_src = annotate_src;
}

static const char *code_browser__line(struct line_browser *lines, size_t index, double *percent)
{
	struct code_browser *browser = container_of(lines, struct code_browser, lines);
	const struct code_site *code = &browser->code.sites[index];

	*percent = percent_of(access_tally__total(&code->tally).period, browser->period);
	return view_text(&lines->scratch, "%7.2f%% %7" PRIu64 " %7" PRIu64 "  %-32s  %s", *percent,
			 code->tally.loads.nr_samples, code->tally.stores.nr_samples,
			 code_site__source(code, &lines->scratch),
			 code_site__function(code, &lines->scratch));
}

static int browse_code(struct layout_browser *parent, const struct layout_row *row)
{
	const struct type_layout *layout = &parent->layout;
	struct code_browser browser = {
		.lines.line = code_browser__line,
		.lines.heading = view_text(layout->arena, "%8s %7s %7s  %-32s  %s", "Member",
					   "Loads", "Stores", "Source", "Function"),
		.period = access_tally__total(&row->tally).period,
	};
	const char *title = view_text(layout->arena, "Code that accesses '%s' of '%s'",
				      type_layout__path(layout, row), layout->slice.type->name);

	if (code_sites__init(&browser.code, layout, row, /*unsampled=*/true))
		return -ENOMEM;
	if (!browser.code.nr_sites) {
		ui__warning("No function with samples on this type accesses this member.\n");
		return 0;
	}

	browser.lines.b.nr_entries = browser.code.nr_sites;
	for (;;) {
		int key = line_browser__run(&browser.lines, title,
					    "Press ENTER to open the code, ESC to go back");

		if (is_exit_key(key))
			return 0;
		if (key == K_ENTER || key == K_RIGHT)
			open_code(&browser.code.sites[browser.lines.b.index], parent->hbt);
	}
}

static const char *text_browser__line(struct line_browser *lines, size_t index, double *percent)
{
	*percent = 0;
	return container_of(lines, struct text_browser, lines)->texts[index];
}

/* Findings are sentences, so what does not fit goes on in the next row. */
static void text_browser__add(struct text_browser *browser, const char *line)
{
	int indent = 8 * strspn(line, "\t");

	line += indent / 8;
	do {
		int room = max(SLtt_Screen_Cols - 1 - indent, 20), length = strlen(line);
		const char *space = length > room ? memrchr(line, ' ', room) : NULL;
		const char **text = tf_arena__append(&browser->arena, browser->texts,
						     browser->lines.b.nr_entries);

		length = space && space - line > room / 2 ? space + 1 - line : min(length, room);
		if (text)
			*text = view_text(&browser->arena, "%*s%.*s", indent, "", length, line);
		line += length;
		indent = 8;
	} while (*line);
}

bool sampled_type__browse_text(struct sampled_type *type, int key)
{
	struct text_browser browser = { .lines = { .line = text_browser__line, .heading = "" } };
	const char *title = key == 'S' ? "Sharing" : key == 'A' ? "Advice" : "Findings";
	char *text = NULL, *rest;
	size_t length;
	FILE *out;
	int err;

	/* perf top never has all its samples. */
	if ((key != 'S' && key != 'A' && key != 'F') || !type_profile.finished)
		return false;

	ui_helpline__push("Working...");
	SLsmg_refresh();
	out = open_memstream(&text, &length);
	err = out ? type_views__fprintf(key == 'F' ? NULL : type, key != 'S', out) : 0;
	browser.arena.exhausted = !out || (ferror(out) | fclose(out));
	for (rest = text; !err && rest;)
		text_browser__add(&browser, strsep(&rest, "\n"));

	if (browser.arena.exhausted)
		ui__error("Out of memory for the text.\n");
	while (!err && !browser.arena.exhausted &&
	       !is_exit_key(line_browser__run(&browser.lines, title, "Press ESC to go back")))
		continue;
	tf_arena__exit(&browser.arena);
	free(text);
	return true;
}

static const char *layout_browser__line(struct line_browser *lines, size_t index, double *percent)
{
	struct type_layout layout = container_of(lines, struct layout_browser, lines)->layout;

	layout.arena = &lines->scratch;
	*percent = percent_of(access_tally__total(&layout.rows[index].tally).period,
			      access_tally__total(&layout.rows[0].tally).period);
	return type_layout__line(&layout, &layout.rows[index]);
}

/* Puts the cursor on the first row from @bit on. */
static int layout_browser__load(struct layout_browser *browser, struct type_slice slice, u64 bit)
{
	struct type_layout *layout = &browser->layout;
	struct ui_browser *b = &browser->lines.b;
	u64 screen_row = b->index - b->top_idx;

	tf_arena__reset(&browser->arena);
	if (type_layout__init(layout, &slice, browser->fold, &browser->arena))
		return -ENOMEM;

	browser->lines.heading = type_layout__heading(layout);
	b->nr_entries = layout->nr_rows;
	b->index = 0;
	while (bit && b->index + 1 < layout->nr_rows &&
	       (!b->index || layout->rows[b->index].first_bit + layout->rows[b->index].bits <= bit))
		b->index++;
	b->top_idx = b->index - min(b->index, screen_row);
	return 0;
}

static int layout_browser__act(struct layout_browser *browser, int key)
{
	const struct layout_row *row = &browser->layout.rows[browser->lines.b.index];
	struct type_slice slice = browser->layout.slice;

	if (key == 'e' || (key == K_ENTER && row->kind == LAYOUT_COLD && browser->fold)) {
		browser->fold = !browser->fold;
		return layout_browser__load(browser, slice, row->first_bit);
	}
	if (key == K_TAB) {
		if (!type_slice__next(&slice))
			type_slice__next(&slice);
		return layout_browser__load(browser, slice, 0);
	}
	if (key == K_ENTER && (row->kind == LAYOUT_MEMBER || row->kind == LAYOUT_OPEN))
		return browse_code(browser, row);
	if (key == 'h' || key == K_F1)
		ui__help_window(layout_help);
	sampled_type__browse_text(slice.type, key);
	return 0;
}

static int layout_browser__run(struct layout_browser *browser)
{
	struct type_slice next = browser->layout.slice;
	bool several = type_slice__next(&next);
	char title[1024];
	size_t length;

	if (!several && type_slice__next(&next))
		several = type_slice__next(&next);

	length = scnprintf(title, sizeof(title), "%.800s", type_layout__title(&browser->layout));
	type_profile__scnprintf_coverage(title + length, sizeof(title) - length,
					 browser->layout.slice.evsel);
	return line_browser__run(&browser->lines, title, several ?
				 "ENTER: code, TAB: stack or other event, L: plain list, A: advice, h: help" :
				 "ENTER: code, L: plain list, A: advice, h: help");
}

int sampled_type__browse_layout(struct sampled_type *type, struct evsel *evsel,
				struct hist_browser_timer *hbt)
{
	struct layout_browser browser = {
		.lines.line = layout_browser__line,
		.hbt = hbt,
		.fold = true,
	};
	struct type_slice slice = { .type = type };
	int key = 0, err;

	/* In a group, the leader may have no sample on this type. */
	while (type_slice__next(&slice) && slice.evsel != evsel)
		continue;
	if (!slice.evsel)
		type_slice__next(&slice);

	err = layout_browser__load(&browser, slice, 0);
	while (!err) {
		key = layout_browser__run(&browser);
		if (is_exit_key(key) || key == 'L' || key == K_RIGHT || key == '<' || key == '>')
			break;
		err = layout_browser__act(&browser, key);
	}
	if (err)
		ui__error("Out of memory for the layout of the type.\n");
	tf_arena__exit(&browser.arena);
	return err ?: key;
}
