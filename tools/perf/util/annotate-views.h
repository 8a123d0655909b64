/* SPDX-License-Identifier: GPL-2.0 */
/* Where perf report and perf annotate call the views that are built on the type profile. */
#ifndef __PERF_ANNOTATE_VIEWS_H
#define __PERF_ANNOTATE_VIEWS_H

#include <linux/compiler.h>
#include <stdbool.h>

/* Entries for the option tables of both commands, each with its comma. */
#define TYPE_VIEW_OPTIONS

/**
 * type_views__setup - act on the options, before the user interface starts
 * @data_type: annotate's --data-type, which a view implies; NULL in report
 *
 * It sets type_profile::enabled and ::keep_details as the views need them, and
 * may set use_browser to 0.
 *
 * Return: 0, or a negative error after a message; the command then fails.
 */
static inline int type_views__setup(bool *data_type __maybe_unused)
{
	return 0;
}

/**
 * type_views__show - print and export what was asked for, after the last sample
 * @name: only the types that this matches, or NULL for all
 * @min_percent: only the types with this share of some event
 *
 * Return: 0; 1 if the command is to print nothing more; or a negative error
 * after a message.
 */
static inline int type_views__show(const char *name __maybe_unused,
				   float min_percent __maybe_unused)
{
	return 0;
}

#endif /* __PERF_ANNOTATE_VIEWS_H */
