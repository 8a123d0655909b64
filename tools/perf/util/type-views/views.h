/* SPDX-License-Identifier: GPL-2.0 */
/* Where perf report and perf annotate call the views that are built on the type profile. */
#ifndef __PERF_TYPE_VIEWS_VIEWS_H
#define __PERF_TYPE_VIEWS_VIEWS_H

#include <linux/compiler.h>
#include <stdbool.h>
#include <stdio.h>

struct sampled_type;

/* In the TUI, a key toggles @layout. */
struct type_view_options {
	const char *json;
	const char *html;
	const char *pprof;
	const char *pins;
	bool layout;
	bool sharing;
	bool advice;
};

#ifdef HAVE_LIBDW_SUPPORT

extern struct type_view_options type_view_options;

/* Entries for the option tables of both commands, each with its comma. */
#define TYPE_VIEW_OPTIONS								\
	OPT_BOOLEAN(0, "type-layout", &type_view_options.layout,			\
		    "Show data types with their cache lines, holes, loads and stores"),	\
	OPT_BOOLEAN(0, "type-sharing", &type_view_options.sharing,			\
		    "Show false and true sharing of the cache lines of data types"),	\
	OPT_BOOLEAN(0, "type-advice", &type_view_options.advice,			\
		    "Rank the changes to data types that would save most"),		\
	OPT_STRING(0, "type-pin", &type_view_options.pins, "member[,member...]",	\
		   "Have the advice keep these members where they are"),		\
	OPT_STRING(0, "data-type-json", &type_view_options.json, "file",		\
		   "Write the data type profile as JSON ('-' for stdout)"),		\
	OPT_STRING(0, "data-type-html", &type_view_options.html, "file",		\
		   "Write the data type profile as a web page ('-' for stdout)"),	\
	OPT_STRING(0, "data-type-pprof", &type_view_options.pprof, "file",		\
		   "Write the data type profile for pprof ('-' for stdout)"),

/**
 * type_views__setup - act on the options, before the user interface starts
 * @data_type: annotate's --data-type, which a view implies; NULL in report
 * @name: its argument, or NULL
 * @preempted: another option ends the command before any view could be shown
 *
 * It sets type_profile::enabled and ::keep_details as the views need them, and
 * may set use_browser to 0.
 *
 * Return: 0, or a negative error after a message; the command then fails.
 */
int type_views__setup(bool *data_type, const char *name, bool preempted);

/**
 * type_views__show - print and export what was asked for, after the last sample
 * @name: only the types that this matches, or NULL for all
 * @min_percent: only the types with this share of some event
 *
 * Return: 0; 1 if the command is to print nothing more; or a negative error
 * after a message.
 */
int type_views__show(const char *name, float min_percent);

/*
 * For the TUI: prints the sharing or the advice of @type, or of all if that is NULL.
 * Return: 0, or a negative error after a message.
 */
int type_views__fprintf(struct sampled_type *type, bool advice, FILE *out);

#else /* HAVE_LIBDW_SUPPORT */

#define TYPE_VIEW_OPTIONS

static inline int type_views__setup(bool *data_type __maybe_unused,
				    const char *name __maybe_unused, bool preempted __maybe_unused)
{
	return 0;
}

static inline int type_views__show(const char *name __maybe_unused,
				   float min_percent __maybe_unused)
{
	return 0;
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_TYPE_VIEWS_VIEWS_H */
