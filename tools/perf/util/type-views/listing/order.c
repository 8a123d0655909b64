// SPDX-License-Identifier: GPL-2.0
/* Chooses the types that perf annotate --data-type shows for an event, and their order. */
#include <errno.h>
#include <string.h>

#include "listing.h"

static int compare_listed(const void *left, const void *right)
{
	const struct listed_type *a = left, *b = right;

	return compare_values(b->period, a->period) ?:
	       compare_values(b->group_period, a->group_period) ?:
	       strcmp(a->type->name, b->type->name);
}

static void type_list__add(struct type_list *list, struct sampled_type *type, struct evsel *evsel,
			   const struct sampled_dso *dso, struct tf_arena *arena)
{
	struct type_count own = sampled_type__count(type, evsel, dso), group = {};
	struct listed_type *listed;
	struct evsel *member;

	for_each_shown_evsel(member, evsel) {
		struct type_count count = sampled_type__count(type, member, dso);

		type_count__add(&group, &count);
	}
	listed = group.nr_samples ? tf_arena__append(arena, list->types, list->count) : NULL;
	if (listed)
		*listed = (struct listed_type){ type, dso, own.period, group.period };
}

int type_list__init(struct type_list *list, struct type_report *report, struct evsel *evsel,
		    bool by_dso)
{
	double least = report->min_percent * type_profile__totals(evsel)->all.period / 100.0;

	*list = (struct type_list){};
	for (size_t i = 0; i < report->ranking.nr_types; i++) {
		struct sampled_type *type = report->ranking.types[i];

		if (sampled_type__count(type, evsel, NULL).period < least)
			continue;
		for (size_t k = 0; k < (by_dso ? type->nr_parts : 1); k++)
			type_list__add(list, type, evsel, by_dso ? type->parts[k].dso : NULL,
				       &report->arena);
	}
	sort_array(list->types, list->count, compare_listed);
	return report->arena.exhausted ? -ENOMEM : 0;
}
