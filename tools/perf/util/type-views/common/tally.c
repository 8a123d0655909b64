// SPDX-License-Identifier: GPL-2.0
/* Adds up the profile's samples, and slices its types for the views. */
#include <inttypes.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "util/dso.h"
#include "util/evsel.h"
#include "tally.h"

#define DSOS_NAMED 3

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
	tally->nr_unsure += site->answer.doubts ? site->count.nr_samples : 0;
	type_site__for_each_detail(site, detail)
		add_data_source(tally, detail);
}

struct type_count access_tally__total(const struct access_tally *tally)
{
	struct type_count total = tally->loads;

	type_count__add(&total, &tally->stores);
	return total;
}

struct access_tally site_span__tally(struct site_span span)
{
	struct access_tally tally = {};
	const struct type_site *site;

	site_span__for_each(span, site)
		access_tally__add_site(&tally, site);
	return tally;
}

struct site_span type_slice__sites(const struct type_slice *slice, struct tf_arena *arena)
{
	const struct type_site *site;
	struct site_span span = {};

	sampled_type__for_each_site(slice->type, site) {
		if (evsel__measure(site->evsel) == slice->evsel &&
		    type_site__is_on_stack(site) == slice->on_stack)
			site_span__add(&span, site, arena);
	}
	return span;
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
		int rank = slice_rank(evsel__measure(site->evsel), type_site__is_on_stack(site));

		if (rank > current &&
		    (!slice->evsel || rank < slice_rank(slice->evsel, slice->on_stack))) {
			slice->evsel = evsel__measure(site->evsel);
			slice->on_stack = type_site__is_on_stack(site);
		}
	}
	return slice->evsel;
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
