// SPDX-License-Identifier: GPL-2.0
/* Chooses the types that perf annotate --data-type shows for an event, and their order. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "util/debug.h"
#include "util/type-profile/stat.h"
#include "util/type-views/common/match.h"
#include "util/type-views/common/tally.h"
#include "list.h"
#include "tree.h"

static int compare_listed(const void *left, const void *right)
{
	const struct listed_type *a = left, *b = right;

	return compare_values(b->period, a->period) ?:
	       compare_values(b->group_period, a->group_period) ?:
	       strcmp(a->type->name, b->type->name);
}

static int type_list__add(struct type_list *list, struct sampled_type *type, struct evsel *evsel,
			  const struct sampled_dso *dso)
{
	struct type_count own = sampled_type__count(type, evsel, dso), group = {};
	struct listed_type *listed;
	struct evsel *member;

	for_each_shown_evsel(member, evsel) {
		struct type_count count = sampled_type__count(type, member, dso);

		type_count__add(&group, &count);
	}
	if (!group.nr_samples)
		return 0;

	listed = tf_arena__append(&list->arena, list->types, list->count);
	if (!listed)
		return -ENOMEM;
	*listed = (struct listed_type){ type, dso, own.period, group.period };
	return 0;
}

int type_list__init(struct type_list *list, struct evsel *evsel, const char *name,
		    float min_percent, bool by_dso)
{
	double least = min_percent * type_profile__totals(evsel)->all.period / 100.0;
	struct sampled_type *type;

	*list = (struct type_list){};
	list_for_each_entry(type, &type_profile.types, node) {
		if (sampled_type__count(type, evsel, NULL).period < least ||
		    !sampled_type__matches(type, name))
			continue;
		for (size_t i = 0; i < (by_dso ? type->nr_parts : 1); i++) {
			if (type_list__add(list, type, evsel, by_dso ? type->parts[i].dso : NULL))
				return -ENOMEM;
		}
	}
	sort_array(list->types, list->count, compare_listed);
	return 0;
}

int evsel__print_types(struct evsel *evsel, const char *name, float min_percent)
{
	struct type_list list;
	int err = type_list__init(&list, evsel, name, min_percent, /*by_dso=*/true);

	type_profile__fprintf_coverage(stdout, evsel);
	for (size_t i = 0; !err && i < list.count; i++)
		err = sampled_type__print(list.types[i].type, evsel, list.types[i].dso);
	if (err)
		ui__error("Out of memory for the list of data types.\n");
	tf_arena__exit(&list.arena);
	return err;
}
