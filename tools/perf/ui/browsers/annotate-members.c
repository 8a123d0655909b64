// SPDX-License-Identifier: GPL-2.0
/*
 * The TUI's browser of one type's members.  Its rows are the unfolded part of a
 * member tree, listed again whenever something is folded or unfolded.
 */
#include <inttypes.h>
#include <string.h>
#include <sys/ttydefaults.h>
#include <linux/kernel.h>

#include "ui/browser.h"
#include "ui/keysyms.h"
#include "util/debug.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/type-profile/label.h"
#include "util/type-profile/stat.h"
#include "util/type-views/listing/list.h"
#include "util/type-views/listing/tree.h"
#include "util/type-views/views.h"
#include "annotate-members.h"

#define COUNT_WIDTH 10

struct member_row {
	struct member_node *node;
	bool closing;
};

struct member_browser {
	struct ui_browser b;
	struct member_tree tree;
	struct evsel *evsel;
	struct member_row *rows;
	u32 nr_rows;
	struct tf_arena arena;
};

static const char help[] =
	"UP/DOWN/PGUP\n"
	"PGDN/SPACE    Navigate\n"
	"</>           Go to the previous or the next type\n"
	"e             Unfold or fold this member\n"
	"E             Unfold or fold this member and all in it\n"
	"L             Show the layout: cache lines, holes, loads, stores and code\n"
	TYPE_TEXT_HELP
	"q/ESC/CTRL+C  Exit\n\n";

static struct member_browser *member_browser(struct ui_browser *b)
{
	return container_of(b, struct member_browser, b);
}

static int member_browser__add_row(struct member_browser *browser, struct member_node *node,
				   bool closing)
{
	struct member_row *row = tf_arena__append(&browser->arena, browser->rows, browser->nr_rows);

	if (!row)
		return -ENOMEM;
	row->node = node;
	row->closing = closing;
	return 0;
}

static int member_browser__add_rows(struct member_browser *browser, struct member_node *node)
{
	int err = member_browser__add_row(browser, node, /*closing=*/false);

	if (!node->unfolded)
		return err;
	for (u32 i = 0; !err && i < node->nr_children; i++)
		err = member_browser__add_rows(browser, &node->children[i]);
	return err ?: member_browser__add_row(browser, node, /*closing=*/true);
}

static int member_browser__list_rows(struct member_browser *browser)
{
	int err;

	tf_arena__reset(&browser->arena);
	browser->rows = NULL;
	browser->nr_rows = 0;
	err = member_browser__add_rows(browser, &browser->tree.root);
	browser->b.nr_entries = browser->nr_rows;
	return err;
}

static void member_node__fold_all(struct member_node *node)
{
	node->unfolded = false;
	for (u32 i = 0; node->children && i < node->nr_children; i++)
		member_node__fold_all(&node->children[i]);
}

/* Rows above the current one stay as they are, and so does the cursor. */
static int member_browser__toggle(struct member_browser *browser, bool all)
{
	struct member_row *row = &browser->rows[browser->b.index];
	struct member_node *node = row->node;
	int err = 0;

	if (row->closing || !node->nr_children)
		return 0;

	if (node->unfolded && all) {
		member_node__fold_all(node);
	} else if (all) {
		err = member_tree__unfold_all(&browser->tree, node);
	} else {
		err = member_tree__expand(&browser->tree, node);
		node->unfolded = !node->unfolded;
	}
	return err ?: member_browser__list_rows(browser);
}

static void member_browser__write_row(struct member_browser *browser, const struct member_row *row,
				      bool current)
{
	const struct member_node *node = row->node;
	struct ui_browser *b = &browser->b;
	char text[TYPE_LABEL_MAX];

	ui_browser__set_percent_color(b, 0, current);
	if (row->closing) {
		ui_browser__printf(b, "%*s};", (COUNT_WIDTH + 1) * browser->tree.nr_columns + 26 +
				   4 * node->depth, "");
		return;
	}

	ui_browser__printf(b, "%c ", node->unfolded ? '-' : node->nr_children ? '+' : ' ');
	for (int i = 0; i < browser->tree.nr_columns; i++) {
		double percent = member_tree__scnprintf_count(&browser->tree, node, i, COUNT_WIDTH,
							      text, sizeof(text));

		ui_browser__set_percent_color(b, percent, current);
		ui_browser__printf(b, "%s", text);
	}

	member_tree__scnprintf_member(&browser->tree, node, text, sizeof(text));
	if (!node->member)
		*strchrnul(text, '\t') = '\0';
	ui_browser__set_percent_color(b, 0, current);
	ui_browser__printf(b, "%s%s", text, node->unfolded ? " {" : ";");
}

static unsigned int member_browser__refresh(struct ui_browser *b)
{
	struct member_browser *browser = member_browser(b);
	unsigned int line;

	ui_browser__gotorc_title(b, 0, 0);
	ui_browser__set_color(b, HE_COLORSET_ROOT);
	ui_browser__printf(b, "%*s %10s %10s  Field",
			   2 + (COUNT_WIDTH + 1) * browser->tree.nr_columns,
			   member_tree__count_title(), "Offset", "Size");
	ui_browser__write_nstring(b, "", b->width);

	for (line = 0; line < b->rows && b->top_idx + line < browser->nr_rows; line++) {
		ui_browser__gotorc(b, line, 0);
		member_browser__write_row(browser, &browser->rows[b->top_idx + line],
					  ui_browser__is_current_entry(b, line));
		ui_browser__write_nstring(b, "", b->width);
	}
	return line;
}

/* The first row is found from top_idx alone. */
static void member_browser__seek(struct ui_browser *b __maybe_unused, off_t offset __maybe_unused,
				 int whence __maybe_unused)
{
}

static int member_browser__show(struct member_browser *browser)
{
	char name[100], title[256];
	int length;

	scnprintf_shortened(name, sizeof(name), browser->tree.type->name);
	length = scnprintf(title, sizeof(title), "Annotate type: '%s' (%" PRIu64 " samples)",
			   name, browser->tree.nr_samples);
	type_profile__scnprintf_coverage(title + length, sizeof(title) - length, browser->evsel);
	return ui_browser__show(&browser->b, title, "Press 'h' for help on key bindings");
}

static int member_browser__run(struct member_browser *browser, struct hist_browser_timer *hbt)
{
	int delay = hbt ? hbt->refresh : 0;

	for (;;) {
		int key = ui_browser__run(&browser->b, delay);

		switch (key) {
		case K_TIMER:
			if (hbt)
				hbt->timer(hbt->arg);
			break;
		case K_F1:
		case 'h':
			ui_browser__help_window(&browser->b, help);
			break;
		case 'e':
		case 'E':
			if (member_browser__toggle(browser, key == 'E'))
				return -ENOMEM;
			break;
		case 'A':
		case 'F':
		case 'L':
		case 'S':
		case K_LEFT:
		case K_RIGHT:
		case '<':
		case '>':
		case K_ESC:
		case K_ERROR:
		case 'q':
		case CTRL('c'):
			return key;
		default:
			break;
		}
	}
}

static int browse_members(struct sampled_type *type, struct evsel *evsel,
			  const struct sampled_dso *dso, struct hist_browser_timer *hbt)
{
	struct member_browser browser = {
		.b = {
			.refresh = member_browser__refresh,
			.seek = member_browser__seek,
			.extra_title_lines = 1,
		},
		.evsel = evsel,
	};
	int key = member_tree__init(&browser.tree, type, evsel, dso) ?:
		  member_browser__list_rows(&browser) ?:
		  member_browser__toggle(&browser, /*all=*/false) ?:
		  member_browser__show(&browser);

	if (!key) {
		key = member_browser__run(&browser, hbt);
		ui_browser__hide(&browser.b);
	}
	if (key == -ENOMEM)
		ui__error("Out of memory for the members of the type.\n");

	member_tree__exit(&browser.tree);
	tf_arena__exit(&browser.arena);
	return key;
}

int sampled_type__browse(struct sampled_type *type, struct evsel *evsel,
			 const struct sampled_dso *dso, struct hist_browser_timer *hbt)
{
	for (;;) {
		int key = type_view_options.layout ? sampled_type__browse_layout(type, evsel, hbt) :
						     browse_members(type, evsel, dso, hbt);

		if (sampled_type__browse_text(type, key))
			continue;
		if (key != 'L')
			return key;
		type_view_options.layout = !type_view_options.layout;
	}
}

int evsel__browse_types(struct evsel *evsel, const char *name, float min_percent)
{
	struct type_list list;
	int err = type_list__init(&list, evsel, name, min_percent,
				  /*by_dso=*/!type_view_options.layout);

	if (err)
		ui__error("Out of memory for the list of data types.\n");
	else if (!list.count && type_profile__totals(evsel)->all.nr_samples)
		ui__warning("There is no data type to show for '%s'.\n", evsel__name(evsel));

	for (size_t i = 0; !err && i < list.count;) {
		int key = sampled_type__browse(list.types[i].type, evsel, list.types[i].dso, NULL);

		if (key == K_RIGHT || key == '>')
			i += i + 1 < list.count;
		else if (key == K_LEFT || key == '<')
			i -= i > 0;
		else
			break;
	}
	tf_arena__exit(&list.arena);
	return err;
}
