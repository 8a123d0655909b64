// SPDX-License-Identifier: GPL-2.0
/*
 * Gives each warning once.  They go to stderr as they arise; but the TUI would
 * stop at a window for each, so there they are held until the samples are read.
 */
#include <stdio.h>
#include <string.h>

#include "ui/ui.h"
#include "util/debug.h"
#include "util/strbuf.h"
#include "util/strlist.h"
#include "progress.h"
#include "warnings.h"

#define WARNINGS_IN_WINDOW 8

static struct strlist *warnings_given;	/* a file may be several DSOs */
static struct strlist *warnings_held;

static bool remember(struct strlist **list, const char *message)
{
	*list = *list ?: strlist__new(NULL, NULL);
	return *list && !strlist__add(*list, message);
}

void type_warnings__add(const char *message)
{
	if (warnings_given && strlist__has_entry(warnings_given, message))
		return;

	remember(&warnings_given, message);
	type_progress__hide();
	if (use_browser <= 0 || !remember(&warnings_held, message))
		pr_warning("Warning: %s\n", message);
}

void type_warnings__show(void)
{
	struct strbuf text = STRBUF_INIT;
	struct str_node *node;
	int count = 0;

	if (!warnings_held)
		return;

	strlist__for_each_entry(node, warnings_held) {
		/* The window does not wrap its lines; the remedy follows a semicolon. */
		int cause = strcspn(node->s, ";");

		if (count++ < WARNINGS_IN_WINDOW)
			strbuf_addf(&text, "%.*s\n   %s\n", cause, node->s,
				    node->s + cause + !!node->s[cause]);
	}
	if (count > WARNINGS_IN_WINDOW)
		strbuf_addf(&text, "... and %d more, which --stdio lists\n",
			    count - WARNINGS_IN_WINDOW);
	ui__warning("%s", text.buf);
	strbuf_release(&text);
	strlist__delete(warnings_held);
	warnings_held = NULL;
}

void type_warnings__exit(void)
{
	struct str_node *node;

	if (warnings_held && !quiet) {
		strlist__for_each_entry(node, warnings_held)
			fprintf(stderr, "Warning: %s\n", node->s);
	}
	strlist__delete(warnings_held);
	strlist__delete(warnings_given);
	warnings_held = NULL;
	warnings_given = NULL;
}
