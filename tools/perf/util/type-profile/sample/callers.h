/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a sample along its call chain, to the caller that knows whose data it is. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_CALLERS_H
#define __PERF_TYPE_PROFILE_SAMPLE_CALLERS_H

struct evsel;
struct perf_sample;
struct thread;
struct type_site;
struct type_totals;

/* The site that the sample counts for, which may be @site; NULL if memory ran out. */
struct type_site *type_site__follow_callers(struct type_site *site, struct perf_sample *sample,
					    struct thread *thread);

/* Fills in type_totals::nr_ownable. */
void evsel__count_ownable(struct evsel *evsel, struct type_totals *totals);

void type_callers__exit(void);

#endif /* __PERF_TYPE_PROFILE_SAMPLE_CALLERS_H */
