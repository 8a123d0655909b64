/* SPDX-License-Identifier: GPL-2.0 */
/* The TUI's browser of sampled types. */
#ifndef __PERF_UI_BROWSERS_DATA_TYPE_H
#define __PERF_UI_BROWSERS_DATA_TYPE_H

#include <stdbool.h>

struct evsel;
struct hist_browser_timer;
struct hist_entry;
struct type_page;

#if defined(HAVE_SLANG_SUPPORT) && defined(HAVE_LIBDW_SUPPORT)

/* NULL if no view has that key. */
const struct type_view_key *find_view_key(int key);

/* Has types open on the page of this key; 0 stands for the first. */
void type_browser__open_with(int key);

/*
 * These show a page, of which the given fields are set.  One without a type gets the keys
 * of the views itself.  The second is a type_browser_t: it shows the page of @key, or the
 * usual one if @key is no view's.
 */
void type_page__browse(const struct type_page *given, int (*update)(struct type_page *, int));
int type_page__browse_type(const struct type_page *given, int key);

/* The name of the type that @he, which may be NULL, can be opened as; or NULL. */
const char *hist_entry__browsable_type(const struct hist_entry *he);

/*
 * Shows that type: on the page of @key, or on the usual one if that is 0.
 * Return: false if there is no such type or no such page.
 */
bool hist_entry__browse_type(const struct hist_entry *he, int key, struct hist_browser_timer *hbt);

#else

#define type_browser__open_with(key)		((void)(key))
#define type_page__browse_type			NULL
#define hist_entry__browsable_type(he)		((void)(he), NULL)
#define hist_entry__browse_type(he, key, hbt)	((void)(he), (void)(key), (void)(hbt), false)

#endif

#endif /* __PERF_UI_BROWSERS_DATA_TYPE_H */
