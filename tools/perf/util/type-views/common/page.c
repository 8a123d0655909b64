// SPDX-License-Identifier: GPL-2.0
/* Puts a view's text on a page of the TUI. */
#include "view.h"

#define TAB_WIDTH	8
#define NARROWEST_ROW	20

void type_page__add_wrapped(struct type_page *page, const char *line, void *data)
{
	int indent = TAB_WIDTH * strspn(line, "\t");

	line += indent / TAB_WIDTH;
	do {
		int room = max(page->width - 1 - indent, NARROWEST_ROW), length = strlen(line);
		const char *space = length > room ? memrchr(line, ' ', room) : NULL;

		length = space && space - line > room / 2 ? space + 1 - line : min(length, room);
		type_page__add(page, view_text(&page->texts, "%*s%.*s", indent, "", length, line),
			       0, data);
		line += length;
		indent = TAB_WIDTH;
	} while (*line);
}

int type_page__print(struct type_page *page, const char *title, struct sampled_type *type,
		     int (*print)(struct type_report *report, FILE *out))
{
	struct type_report report = {
		.profile = evsel__type_profile(page->evsel),
		.name = type ? type->name : NULL,
		.types = &type,
		.nr_types = 1,
	};
	char *text = NULL;
	size_t length;
	FILE *out = tf_allocated(open_memstream(&text, &length));
	int err;

	if (!type)
		type_report__init(&report, report.profile, NULL, 0);
	err = print(&report, out);
	if (ferror(out) | fclose(out))
		tf_out_of_memory();
	for (char *rest = text; !err && rest;)
		type_page__add_wrapped(page, strsep(&rest, "\n"), NULL);
	page->title = title;
	tf_arena__exit(&report.arena);
	free(text);
	return err;
}
