// SPDX-License-Identifier: GPL-2.0
/* Chooses and ranks the types that the views show, and holds the rows of a page. */
#include "view.h"

/* @largest is of any measure; it ranks what the main one has not sampled. */
struct ranked_type {
	struct sampled_type *type;
	double percent;
	double largest;
};

static struct ranked_type rank(struct sampled_type *type, struct evlist *evlist,
			       struct tf_arena *arena)
{
	u64 *periods = tf_arena__array(arena, evlist__last(evlist)->core.idx + 1, sizeof(*periods));
	struct ranked_type ranked = { .type = type };
	const struct type_site *site;
	struct evsel *evsel;

	sampled_type__for_each_site(type, site)
		periods[evsel__measure(site->evsel)->core.idx] += site->count.period;
	evlist__for_each_entry(evlist, evsel)
		ranked.largest = max(ranked.largest,
				     evsel__percent(evsel, periods[evsel->core.idx]));
	evsel = evlist__main_measure(evlist);
	ranked.percent = evsel__percent(evsel, periods[evsel->core.idx]);
	return ranked;
}

static int by_falling_share(const void *left, const void *right)
{
	const struct ranked_type *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: compare_values(b->largest, a->largest) ?:
	       strcmp(a->type->name, b->type->name) ?:
	       compare_values(a->type->identity, b->type->identity);
}

void type_report__init(struct type_report *report, struct type_profile *profile, const char *name,
		       float min_percent)
{
	struct tf_arena *arena = &report->arena;
	struct ranked_type *all = NULL;
	struct sampled_type *type;

	*report = (struct type_report){ profile, name, .min_percent = min_percent };
	list_for_each_entry(type, &profile->types, node) {
		struct ranked_type ranked = rank(type, profile->session->evlist, arena);

		if (ranked.largest >= min_percent && sampled_type__matches(type, name))
			tf_arena__push(arena, all, report->nr_types, ranked);
	}
	sort_array(all, report->nr_types, by_falling_share);

	report->types = tf_arena__array(arena, report->nr_types, sizeof(*report->types));
	for (size_t i = 0; i < report->nr_types; i++)
		report->types[i] = all[i].type;
}

void type_page__clear(struct type_page *page)
{
	tf_arena__reset(&page->texts);
	page->rows = NULL;
	page->nr_rows = 0;
}
