// SPDX-License-Identifier: GPL-2.0
/* Chooses the types that perf annotate --data-type shows for an event, and their order. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "ui/ui.h"
#include "util/debug.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "list.h"
#include "match.h"
#include "members.h"
#include "stat.h"

/* @period is the event's own; @group_period orders what only other members have sampled. */
struct listed_type {
	struct sampled_type *type;
	u64 period;
	u64 group_period;
};

struct type_list {
	struct listed_type *types;
	size_t count;
	struct tf_arena arena;
};

static int compare_listed(const void *left, const void *right)
{
	const struct listed_type *a = left, *b = right;

	return (a->period < b->period) - (a->period > b->period) ?:
	       (a->group_period < b->group_period) - (a->group_period > b->group_period) ?:
	       strcmp(a->type->name, b->type->name);
}

static int type_list__add(struct type_list *list, struct sampled_type *type, struct evsel *evsel,
			  float min_percent)
{
	struct type_count own = sampled_type__count(type, evsel), group = {};
	struct listed_type *listed;
	struct evsel *member;

	for_each_shown_evsel(member, evsel) {
		struct type_count count = sampled_type__count(type, member);

		type_count__add(&group, &count);
	}
	if (!group.nr_samples ||
	    100.0 * own.period < min_percent * type_profile__totals(evsel)->all.period)
		return 0;

	listed = tf_arena__append(&list->arena, list->types, list->count);
	if (!listed)
		return -ENOMEM;
	*listed = (struct listed_type){ type, own.period, group.period };
	return 0;
}

static int type_list__fill(struct type_list *list, struct evsel *evsel, const char *name,
			   float min_percent)
{
	struct sampled_type *type;
	struct sampled_dso *dso;

	list_for_each_entry(dso, &type_profile.dsos, node) {
		list_for_each_entry(type, &dso->types, node) {
			if (sampled_type__matches(type, name) &&
			    type_list__add(list, type, evsel, min_percent))
				return -ENOMEM;
		}
	}
	if (list->count)
		qsort(list->types, list->count, sizeof(*list->types), compare_listed);
	return 0;
}

static int type_list__print(const struct type_list *list, struct evsel *evsel)
{
	int err = 0;

	type_profile__fprintf_coverage(stdout, evsel);
	for (size_t i = 0; !err && i < list->count; i++)
		err = sampled_type__print(list->types[i].type, evsel);
	return err;
}

static void type_list__browse(const struct type_list *list, struct evsel *evsel)
{
	size_t i = 0;

	while (list->count) {
		struct sampled_type *type = list->types[i].type;
		int key = sampled_type__browse(type, evsel, /*all_dsos=*/false, NULL);

		if (key == K_RIGHT || key == '>')
			i += i + 1 < list->count;
		else if (key == K_LEFT || key == '<')
			i -= i > 0;
		else
			return;
	}
	if (type_profile__totals(evsel)->all.nr_samples)
		ui__warning("There is no data type to show for '%s'.\n", evsel__name(evsel));
}

int type_profile__annotate(struct evsel *evsel, const char *name, float min_percent)
{
	struct type_list list = {};
	int err = type_list__fill(&list, evsel, name, min_percent);

	if (!err && use_browser == 1)
		type_list__browse(&list, evsel);
	else if (!err)
		err = type_list__print(&list, evsel);

	if (err)
		ui__error("Out of memory for the list of data types.\n");
	tf_arena__exit(&list.arena);
	return err;
}
