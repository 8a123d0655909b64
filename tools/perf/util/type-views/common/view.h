/* SPDX-License-Identifier: GPL-2.0 */
/* What a view of the type profile is given, what it brings, and its helpers for names and text. */
#ifndef __PERF_TYPE_VIEWS_COMMON_VIEW_H
#define __PERF_TYPE_VIEWS_COMMON_VIEW_H

#include <stdio.h>
#include <subcmd/parse-options.h>

#include "util/type-profile/label.h"
#include "util/typeflow/api/typeflow.h"
#include "tree.h"

struct hist_browser_timer;
struct type_page;

/* Sampled types, by falling share of the profile. */
struct type_ranking {
	struct sampled_type **types;
	size_t nr_types;
};

/**
 * struct type_report - the types that are to be shown
 * @profile: that they are of
 * @name: the argument of --data-type, or NULL
 * @min_percent: the share of some event that a type must have
 * @ranking: the types that these two have chosen
 * @results: private: see type_report__result()
 * @arena: for all that lasts as long as the report
 */
struct type_report {
	struct type_profile *profile;
	const char *name;
	float min_percent;
	struct type_ranking ranking;
	struct tf_table results;
	struct tf_arena arena;
};

/**
 * struct type_request - what the options of the views ask for
 * @session: given: the recording
 * @may_browse: given: any view may yet be brought up, as by a key of the TUI
 * @prints: some view takes the place of the command's own output
 * @needs_stdio: and it cannot do so in the TUI
 * @writes: some view goes to a file
 * @takes_stdout: and that file is standard output
 * @first_key: of the page on which the TUI opens a type, or 0
 */
struct type_request {
	struct perf_session *session;
	bool may_browse;
	bool prints;
	bool needs_stdio;
	bool writes;
	bool takes_stdout;
	int first_key;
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

/**
 * struct type_view - a row of the table of views; any of these may be NULL
 * @options: for both perf report and perf annotate
 * @setup: before the first sample, it adds to the request and says what the profile must keep
 * @show: after the last, it prints or writes what was asked for.  Both return as an update does.
 * @keys: up to one that is 0
 */
struct type_view {
	const struct option *options;
	int (*setup)(struct type_request *request);
	int (*show)(struct type_report *report);
	const struct type_view_key *keys;
};

/* It ends in NULL. */
extern const struct type_view *const type_views[];

/* @percent gives its colour, and @data is the page's own. */
struct type_page_row {
	const char *text;
	double percent;
	void *data;
};

/**
 * struct type_page - one screen of the TUI
 * @type: given: what it is about, if any
 * @dso: given: whose samples to count, or NULL for all
 * @evsel: given: the event that the user has chosen
 * @hbt: given: for other browsers
 * @width: given: of the screen
 * @title: its first line
 * @heading: its second, or NULL
 * @help: lines on its own keys, or NULL
 * @rows: the rest
 * @nr_rows: how many
 * @cursor: the current one
 * @state: the page's own; it starts as the data of the row that has opened it
 * @opens: an update sets it to have the current row opened as a further page
 * @arena: for all that lasts as long as the page
 * @texts: for what lasts until type_page__clear()
 */
struct type_page {
	struct sampled_type *type;
	const struct sampled_dso *dso;
	struct evsel *evsel;
	struct hist_browser_timer *hbt;
	int width;
	const char *title;
	const char *heading;
	const char *help;
	struct type_page_row *rows;
	size_t nr_rows;
	size_t cursor;
	void *state;
	type_page_update_t opens;
	struct tf_arena arena;
	struct tf_arena texts;
};

void type_page__clear(struct type_page *page);
#define type_page__add(page, ...) \
	tf_arena__push(&(page)->texts, (page)->rows, (page)->nr_rows,	\
		       (struct type_page_row){ __VA_ARGS__ })

/* Ranks the types that @name and @min_percent choose. */
void type_report__init(struct type_report *report, struct type_profile *profile, const char *name,
		       float min_percent);
void type_report__exit(struct type_report *report);

/* Copies the first of a list of names.  Return: the rest, or NULL.  Templates have commas too. */
const char *take_name(const char *names, char name[TYPE_LABEL_MAX]);

/* As sampled_type__matches(), for one name. */
bool tf_type__is_called(const struct tf_type *type, const char *name);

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
