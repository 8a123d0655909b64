/* SPDX-License-Identifier: GPL-2.0 */
/* What a view of the type profile is given, what it brings, and its helpers for names and text. */
#ifndef __PERF_TYPE_VIEWS_COMMON_VIEW_H
#define __PERF_TYPE_VIEWS_COMMON_VIEW_H

#include <subcmd/parse-options.h>

#include "util/type-profile/label.h"
#include "tree.h"

struct advice_report;
struct hist_browser_timer;
struct type_page;

/* The types that are to be shown. */
struct type_report {
	struct type_profile *profile;	/* that they are of */
	const char *name;		/* the argument of --data-type, or NULL */
	float min_percent;		/* the share of some event that a type must have */
	struct sampled_type **types;	/* that these two have chosen, by falling share */
	size_t nr_types;		/* how many */
	struct advice_report *advice;	/* private: see type_report__advice() */
	struct tf_arena arena;		/* for all that lasts as long as the report */
};

/* What the options of the views ask for. */
struct type_request {
	struct perf_session *session;	/* given: the recording */
	bool may_browse;	/* given: any view may yet be brought up, as by a key of the TUI */
	bool prints;			/* some view takes the place of the command's own output */
	bool needs_stdio;		/* and it cannot do so in the TUI */
	bool writes;			/* some view goes to a file */
	bool takes_stdout;		/* and that file is standard output */
	int first_key;			/* of the page on which the TUI opens a type, or 0 */
};

/*
 * Fills @page when @key is 0, and else acts on that key.
 * Return: 0, or a negative error after a message.
 */
typedef int (*type_page_update_t)(struct type_page *page, int key);

/* A key of the TUI.  If it @stays, its page is also the one for the types that follow. */
struct type_view_key {
	int key;
	const char *help;
	type_page_update_t update;
	bool stays;
};

/* A row of the table of views; any of these may be NULL. */
struct type_view {
	const struct option *options;	/* for both perf report and perf annotate */
	/* Before the first sample, it adds to the request and says what the profile must keep. */
	int (*setup)(struct type_request *request);
	/*
	 * After the last, it prints or writes what was asked for.  Both return as an update does.
	 */
	int (*show)(struct type_report *report);
	const struct type_view_key *keys;	/* up to one that is 0 */
};

/* It ends in NULL. */
extern const struct type_view *const type_views[];

/* @percent gives its colour, and @data is the page's own. */
struct type_page_row {
	const char *text;
	double percent;
	void *data;
};

/* One screen of the TUI. */
struct type_page {
	struct sampled_type *type;	/* given: what it is about, if any */
	const struct sampled_dso *dso;	/* given: whose samples to count, or NULL for all */
	struct evsel *evsel;		/* given: the event that the user has chosen */
	struct hist_browser_timer *hbt;	/* given: for other browsers */
	int width;			/* given: of the screen */
	const char *title;		/* its first line */
	const char *heading;		/* its second, or NULL */
	const char *help;		/* lines on its own keys, or NULL */
	struct type_page_row *rows;	/* the rest */
	size_t nr_rows;			/* how many */
	size_t cursor;			/* the current one */
	void *state;	/* the page's own; it starts as the data of the row that has opened it */
	/* An update sets it to have the current row opened as a further page. */
	type_page_update_t opens;
	struct tf_arena arena;		/* for all that lasts as long as the page */
	struct tf_arena texts;		/* for what lasts until type_page__clear() */
};

void type_page__clear(struct type_page *page);
#define type_page__add(page, ...) \
	tf_arena__push(&(page)->texts, (page)->rows, (page)->nr_rows,	\
		       (struct type_page_row){ __VA_ARGS__ })

/* Adds a line of text, in as many rows as the screen needs. */
void type_page__add_wrapped(struct type_page *page, const char *line, void *data);

/* Fills @page with what @print says of @type, or of all types if that is NULL; returns as that. */
int type_page__print(struct type_page *page, const char *title, struct sampled_type *type,
		     int (*print)(struct type_report *report, FILE *out));

/* Ranks the types that @name and @min_percent choose.  Its arena is all that must be freed. */
void type_report__init(struct type_report *report, struct type_profile *profile, const char *name,
		       float min_percent);

/* Shows a type.  Return: '<' or '>' if the user asks for another, else 0. */
typedef int (*type_browser_t)(const struct type_page *given, int key);

/* Lists them by one event or group, and with @by_dso for each DSO.  It prints without @browse. */
void type_report__list(struct type_report *report, struct evsel *evsel, bool by_dso,
		       type_browser_t browse);

/* Takes the first off a list of @names, which ends as NULL.  Templates have commas too. */
bool take_name(const char **names, char name[TYPE_LABEL_MAX]);

/*
 * "class net::Ring<int>" goes by that name, and without its keyword, its outer
 * scopes or its template arguments.  NULL @names match every type.
 */
bool tf_type__matches(const struct tf_type *type, const char *names);
bool sampled_type__matches(const struct sampled_type *type, const char *names);

/* False, after a message that offers other names, if some name matches no sampled type. */
bool type_profile__has_match(struct type_profile *profile, const char *names);

/* Formats printable text into @arena. */
const char *view_text(struct tf_arena *arena, const char *format, ...) __printf(2, 3);

/* A function's name for a sentence: short, and without the parameters that C++ adds. */
const char *function_title(struct tf_arena *arena, const char *symbol);

static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

#endif /* __PERF_TYPE_VIEWS_COMMON_VIEW_H */
