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

/**
 * type_list__init - order the types of one event, the hottest first
 * @list: the result
 * @report: has the types, and holds the list
 * @evsel: the event, or the leader of a group that is shown as one
 * @by_dso: list a type once for each DSO, and not once with a NULL one
 *
 * Return: 0 or -ENOMEM.
 */
int type_list__init(struct type_list *list, struct type_report *report, struct evsel *evsel,
		    bool by_dso);

/* Prints each type with its members.  Return: 0 or -ENOMEM. */
int type_list__print(const struct type_list *list, struct evsel *evsel);

#endif /* __PERF_TYPE_VIEWS_LISTING_LISTING_H */
