/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Shares of a profile that has several events.  Those that measure one thing, as the
 * cycles of a hybrid CPU's two kinds of core do, add up by period.  Others never mix.
 */
#ifndef __PERF_TYPE_VIEWS_COMMON_EVENTS_H
#define __PERF_TYPE_VIEWS_COMMON_EVENTS_H

#include "util/type-profile/profile.h"

struct evlist;

/* The first of the events that measure what @evsel does.  It stands for them all. */
struct evsel *evsel__measure(struct evsel *evsel);

/* Its name; with "#2" and so on after it, if earlier events have that too. */
const char *evsel__unique_name(struct evsel *evsel, struct tf_arena *arena);

/* The samples of all the events of a measure, and their names with " + " between them. */
struct type_count measure__total(struct evsel *evsel);
const char *measure__name(struct evsel *evsel, struct tf_arena *arena);

/* The part of that total that @period is, in percent. */
double evsel__percent(struct evsel *evsel, u64 period);

bool evsel__measures_time(struct evsel *evsel);

/* The measure that "the profile" means: time if it was sampled, else the most sampled. */
struct evsel *evlist__main_measure(struct evlist *evlist);

bool type_site__is_main(const struct type_site *site);

/* The part of the profile that some @period of @site is; 0 if it measures something else. */
double type_site__percent(const struct type_site *site, u64 period);

bool evlist__has_arm_spe(struct evlist *evlist);

/* Whether its samples are made of the same hardware records as the main measure's. */
bool evsel__is_redundant(struct evsel *evsel);

static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

#endif /* __PERF_TYPE_VIEWS_COMMON_EVENTS_H */
