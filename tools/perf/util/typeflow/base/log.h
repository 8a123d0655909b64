/* SPDX-License-Identifier: GPL-2.0 */
/* How the engine tells its user about trouble.  It never prints by itself. */
#ifndef __PERF_TYPEFLOW_BASE_LOG_H
#define __PERF_TYPEFLOW_BASE_LOG_H

#include <linux/compiler.h>
#include <linux/types.h>
#include <stdbool.h>

/* Each cause is reported once per file, except TF_WARN_LIMIT: once per thing refused. */
enum tf_warning {
	TF_WARN_UNREADABLE,
	TF_WARN_ARCHITECTURE,
	TF_WARN_NO_DEBUG_INFO,
	TF_WARN_LINE_TABLES_ONLY,
	TF_WARN_MISSING_PART,		/* a .dwo, .dwp or dwz file */
	TF_WARN_BUILD_ID,
	TF_WARN_DAMAGED,
	TF_WARN_LIMIT,
};

/* Where one file's warnings go. */
struct tf_log {
	/* Gets one printable line, without a newline, that starts with @file; may be NULL. */
	void (*warn)(void *context, const char *message);
	void *context;		/* passed to @warn */
	const char *file;	/* the name by which the user knows the file */
	u32 warned;		/* a bit for each enum tf_warning that was reported */
};

/* The message names the cause and the remedy. */
void tf_log__warn(struct tf_log *log, enum tf_warning cause, const char *format, ...)
	__printf(3, 4);

/* Replaces control characters (C0, DEL and C1) and broken UTF-8 with '?'. */
void tf_make_printable(char *text);

#endif /* __PERF_TYPEFLOW_BASE_LOG_H */
