/* SPDX-License-Identifier: GPL-2.0 */
/* Where perf report and perf annotate call the views that are built on the type profile. */
#ifndef __PERF_ANNOTATE_VIEWS_H
#define __PERF_ANNOTATE_VIEWS_H

#include <stdbool.h>

struct evsel;
struct hist_browser_timer;
struct sampled_type;

/* Entries for the option tables, each with its comma: of both commands, and of annotate alone. */
#define TYPE_VIEW_OPTIONS
#define TYPE_VIEW_ANNOTATE_OPTIONS

/**
 * type_views__setup - act on the options, before the user interface starts
 * @data_type: annotate's --data-type, which a view may imply; NULL in report
 *
 * It sets type_profile::enabled and ::keep_details as the views need them, and
 * may set use_browser to 0.
 *
 * Return: 0, or a negative error after a message; the command then fails.
 */
int type_views__setup(bool *data_type);

/**
 * type_views__export - write the whole profile to files, after the last sample
 *
 * Return: 0; 1 if that took standard output, so that nothing else is printed;
 * or a negative error after a message.
 */
int type_views__export(void);

/**
 * type_views__print - print one of the types that annotate --stdio selected
 * @type: the type
 * @evsel: the event, or the leader if evsel__is_group_event()
 *
 * Return: 1 if that stands in for the plain listing, 0 if no view was asked
 * for, or a negative error after a message.
 */
int type_views__print(struct sampled_type *type, struct evsel *evsel);

#endif /* __PERF_ANNOTATE_VIEWS_H */
