/* SPDX-License-Identifier: GPL-2.0 */
/* Where perf's commands call the views that are built on the type profile. */
#ifndef __PERF_TYPE_VIEWS_VIEWS_H
#define __PERF_TYPE_VIEWS_VIEWS_H

#include <stdbool.h>
#include <stddef.h>

struct evsel;
struct option;
struct perf_session;

#ifdef HAVE_LIBDW_SUPPORT

/* If a command sets it, this is shown where no option asks for a view, and may draw on all. */
extern const struct type_view *default_type_view;

/* Copies a table of options to @to, if that is given, from @count on.  Return: the new count. */
size_t copy_options(struct option *to, size_t count, const struct option *from);

/* A command's @own options, and then those of the views.  It lasts until the next call. */
const struct option *type_views__options(const struct option *own);

/**
 * type_views__setup - act on the options, before the user interface starts
 * @session: the recording
 * @data_type: annotate's --data-type, which a view implies; NULL in report
 * @name: its argument, or NULL
 * @preempted: another option ends the command before any view could be shown
 *
 * It tells the type profile what to keep, and may set use_browser to 0.
 *
 * Return: 0; 1 if the views take the place of the command's own output; or a negative
 * error after a message.
 */
int type_views__setup(struct perf_session *session, bool *data_type, const char *name,
		      bool preempted);

/*
 * After the last sample.  @function is the one that annotate was limited to, or NULL; a
 * type needs @min_percent of some event.  Return: as above.
 */
int type_views__show(struct perf_session *session, const char *function, float min_percent);

/* Prints or browses the types of one event. */
void type_views__list(struct evsel *evsel, float min_percent);

#else /* HAVE_LIBDW_SUPPORT */

#define default_type_view					false
#define type_views__options(own)				(own)
#define type_views__setup(session, data_type, name, preempted)	0
#define type_views__show(session, function, min_percent)	0
#define type_views__list(evsel, min_percent)			((void)(evsel), (void)(min_percent))

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_TYPE_VIEWS_VIEWS_H */
