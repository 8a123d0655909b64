/* SPDX-License-Identifier: GPL-2.0 */
/* What the user is told about files that cannot have data types. */
#ifndef __PERF_TYPE_PROFILE_WARNINGS_H
#define __PERF_TYPE_PROFILE_WARNINGS_H

/* @message is a cause, a semicolon and a remedy.  One that was given before is dropped. */
void type_warnings__add(const char *message);

/* In the TUI, shows those that it has not shown yet, in one window. */
void type_warnings__show(void);

/* Prints those that are still to be shown. */
void type_warnings__exit(void);

#endif /* __PERF_TYPE_PROFILE_WARNINGS_H */
