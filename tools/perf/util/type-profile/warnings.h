/* SPDX-License-Identifier: GPL-2.0 */
/* What the user is told about files that cannot have data types, or may have wrong ones. */
#ifndef __PERF_TYPE_PROFILE_WARNINGS_H
#define __PERF_TYPE_PROFILE_WARNINGS_H

#include <stdbool.h>

struct dso;
struct type_profile;

/**
 * type_warnings__add - keep a warning until it is known how many samples it concerns
 * @profile: which keeps it
 * @dso: what it is about
 * @message: printable: a cause, a semicolon and a remedy
 * @doubt: it is about the samples that have types, not about those that lack them
 */
void type_warnings__add(struct type_profile *profile, const struct dso *dso, const char *message,
			bool doubt);

/* The text for those not given yet, or NULL. */
char *type_warnings__take(struct type_profile *profile);

/* Prints that text, or shows it in a window; and frees it. */
void type_warnings__show(char *text);

/* Prints those that are still to be given. */
void type_warnings__flush(struct type_profile *profile);

#endif /* __PERF_TYPE_PROFILE_WARNINGS_H */
