/* SPDX-License-Identifier: GPL-2.0 */
/* The types that perf annotate --data-type lists for an event. */
#ifndef __PERF_TYPE_VIEWS_LISTING_LIST_H
#define __PERF_TYPE_VIEWS_LISTING_LIST_H

#include "util/type-profile/profile.h"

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
	struct tf_arena arena;
};

/**
 * type_list__init - choose the types of one event, the hottest first
 * @list: the result; free its arena, also after an error
 * @evsel: the event, or the leader of a group that is shown as one
 * @name: only the types that match it, or NULL
 * @min_percent: only those with this share of the event's period, in all DSOs together
 * @by_dso: list a type once for each DSO, and not once with a NULL one
 *
 * Return: 0 or -ENOMEM.
 */
int type_list__init(struct type_list *list, struct evsel *evsel, const char *name,
		    float min_percent, bool by_dso);

/* Prints that list, with each type's members.  Return: 0, or -ENOMEM after a message. */
int evsel__print_types(struct evsel *evsel, const char *name, float min_percent);

#endif /* __PERF_TYPE_VIEWS_LISTING_LIST_H */
