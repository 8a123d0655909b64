/* SPDX-License-Identifier: GPL-2.0 */
/* The types that perf annotate --data-type lists for an event. */
#ifndef __PERF_TYPE_VIEWS_LISTING_LISTING_H
#define __PERF_TYPE_VIEWS_LISTING_LISTING_H

#include "util/type-views/common/view.h"

/* @period is the event's own; @group_period orders what only other members have sampled. */
struct listed_type {
	struct sampled_type *type;
	const struct sampled_dso *dso;
	u64 period;
	u64 group_period;
};

struct type_list {
	struct listed_type *types;
	size_t count;
};

/*
 * Orders the types of @report by one event, or by a group that is shown as one.  With
 * @by_dso a type is listed once for each DSO, and not once with a NULL one.
 */
struct type_list type_report__list(struct type_report *report, struct evsel *evsel, bool by_dso);

/* Prints each type with its members. */
void type_list__print(const struct type_list *list, struct evsel *evsel);

#endif /* __PERF_TYPE_VIEWS_LISTING_LISTING_H */
