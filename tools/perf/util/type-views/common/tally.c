// SPDX-License-Identifier: GPL-2.0
/* Adds up the profile's samples, and ranks and slices its types for the views. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "match.h"
#include "tally.h"

#define DSOS_NAMED 3

struct ranked_type {
	struct sampled_type *type;
	double percent;
};

static void add_data_source(struct access_tally *tally, const struct type_detail *detail)
{
	union perf_mem_data_src source = { .val = detail->data_src };
	bool numbered = source.mem_lvl_num && source.mem_lvl_num != PERF_MEM_LVLNUM_NA;
	bool first_level = numbered ? source.mem_lvl_num == PERF_MEM_LVLNUM_L1 :
				      source.mem_lvl & PERF_MEM_LVL_L1;

	if (data_src__is_hitm(detail->data_src))
		tally->nr_hitm += detail->count.nr_samples;
	if (!numbered && !(source.mem_lvl & (PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS)))
		return;

	tally->nr_sourced += detail->count.nr_samples;
	if (!first_level || (source.mem_lvl & PERF_MEM_LVL_MISS))
		tally->nr_misses += detail->count.nr_samples;
}

void access_tally__add_site(struct access_tally *tally, const struct type_site *site)
{
	const struct type_detail *detail;

	type_count__add(type_site__is_store(site) ? &tally->stores : &tally->loads, &site->count);
	type_site__for_each_detail(site, detail)
		add_data_source(tally, detail);
}

struct type_count access_tally__total(const struct access_tally *tally)
{
	struct type_count total = tally->loads;

	type_count__add(&total, &tally->stores);
	return total;
}

bool type_slice__has(const struct type_slice *slice, const struct type_site *site)
{
	return site->evsel == slice->evsel && type_site__is_on_stack(site) == slice->on_stack;
}

double type_site__percent(const struct type_site *site, u64 period)
{
	return percent_of(period, type_profile__totals(site->evsel)->all.period);
}

static int slice_rank(const struct evsel *evsel, bool on_stack)
{
	return evsel ? 2 * evsel->core.idx + on_stack : -1;
}

bool type_slice__next(struct type_slice *slice)
{
	int current = slice_rank(slice->evsel, slice->on_stack);
	const struct type_site *site;

	slice->evsel = NULL;
	sampled_type__for_each_site(slice->type, site) {
		int rank = slice_rank(site->evsel, type_site__is_on_stack(site));

		if (rank > current &&
		    (!slice->evsel || rank < slice_rank(slice->evsel, slice->on_stack))) {
			slice->evsel = site->evsel;
			slice->on_stack = type_site__is_on_stack(site);
		}
	}
	return slice->evsel;
}

/* Periods of different events cannot be added, but their shares can be compared. */
static double largest_share(const struct sampled_type *type)
{
	struct evsel *evsel;
	double largest = 0;

	evlist__for_each_entry(type_profile.session->evlist, evsel) {
		double share = percent_of(sampled_type__count(type, evsel, NULL).period,
					  type_profile__totals(evsel)->all.period);

		largest = max(largest, share);
	}
	return largest;
}

static int by_falling_share(const void *left, const void *right)
{
	const struct ranked_type *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: strcmp(a->type->name, b->type->name) ?:
	       compare_values(a->type->identity, b->type->identity);
}

int type_ranking__init(struct type_ranking *ranking, const char *name, float min_percent,
		       struct tf_arena *arena)
{
	struct ranked_type *ranked = NULL, *entry;
	struct sampled_type *type;
	size_t count = 0;

	list_for_each_entry(type, &type_profile.types, node) {
		double percent = largest_share(type);

		if (percent < min_percent || !sampled_type__matches(type, name))
			continue;
		entry = tf_arena__append(arena, ranked, count);
		if (!entry)
			return -ENOMEM;
		*entry = (struct ranked_type){ type, percent };
	}
	sort_array(ranked, count, by_falling_share);

	ranking->nr_types = count;
	ranking->types = tf_arena__array(arena, count, sizeof(*ranking->types));
	if (!ranking->types)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		ranking->types[i] = ranked[i].type;
	return 0;
}

const char *sampled_type__dso_names(const struct sampled_type *type, struct tf_arena *arena)
{
	size_t named = min_t(size_t, type->nr_parts, DSOS_NAMED);
	const char *text = "";

	for (size_t i = 0; i < named; i++)
		text = view_text(arena, "%s%s%s", text, i ? ", " : "",
				 dso__long_name(type->parts[i].dso->dso));
	if (named == type->nr_parts)
		return text;
	return view_text(arena, "%s and %zu more", text, type->nr_parts - named);
}

const char *sampled_type__title(const struct sampled_type *type, const char *view,
				struct tf_arena *arena)
{
	return view_text(arena, "%s '%s' in %s (%" PRIu64 " sample%s):", view, type->name,
			 sampled_type__dso_names(type, arena), type->count.nr_samples,
			 plural(type->count.nr_samples));
}

void sort_elements(void *array, size_t count, size_t size,
		   int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}
