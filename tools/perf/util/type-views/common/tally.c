// SPDX-License-Identifier: GPL-2.0
/* Adds up the profile's samples, and groups its sites for the views. */
#include <linux/perf_event.h>

#include "util/type-profile/callers/via.h"
#include "tally.h"

#define DSOS_NAMED 3

/* Of one site; see struct access_tally. */
struct data_sources {
	u64 nr_sourced;
	u64 nr_misses;
	u64 nr_hitm;
};

bool data_src__is_hitm(u64 data_src)
{
	union perf_mem_data_src source = { .val = data_src };

	return (source.mem_snoop & PERF_MEM_SNOOP_HITM) ||
	       (source.mem_snoopx & (PERF_MEM_SNOOPX_PEER | PERF_MEM_SNOOPX_FWD));
}

static void add_data_source(struct type_sample *sample)
{
	struct data_sources *sources = type_data(sample->site, &type_data_sources);
	union perf_mem_data_src source = { .val = sample->perf->data_src };
	bool numbered = source.mem_lvl_num && source.mem_lvl_num != PERF_MEM_LVLNUM_NA;
	bool first_level = numbered ? source.mem_lvl_num == PERF_MEM_LVLNUM_L1 :
				      source.mem_lvl & PERF_MEM_LVL_L1;

	if (!sample->site->type ||
	    !(sample->site->evsel->core.attr.sample_type & PERF_SAMPLE_DATA_SRC))
		return;
	sources->nr_hitm += data_src__is_hitm(source.val);
	if (numbered || (source.mem_lvl & (PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS))) {
		sources->nr_sourced++;
		sources->nr_misses += !first_level || (source.mem_lvl & PERF_MEM_LVL_MISS);
	}
}

const struct type_analysis type_data_sources = {
	.data_size[PER_SITE] = sizeof(struct data_sources),
	.count = add_data_source,
};

struct access_tally site_span__tally(struct site_span span)
{
	struct access_tally tally = { .all = site_span__count(span, NULL) };
	const struct type_site *site;

	site_span__for_each(span, site) {
		const struct data_sources *sources = type_data(site, &type_data_sources);
		u64 nr_samples = site->count.nr_samples;
		bool stores = type_site__is_store(site);

		type_count__add(stores ? &tally.stores : &tally.loads, &site->count);
		tally.nr_unsure += site->answer.doubts ? nr_samples : 0;
		for (int doubt = 0; doubt < TF_NR_DOUBTS; doubt++)
			tally.doubts[doubt] += (site->answer.doubts >> doubt & 1) * nr_samples;
		tally.nr_sourced += sources->nr_sourced;
		tally.nr_misses += sources->nr_misses;
		tally.nr_hitm += sources->nr_hitm;
	}
	return tally;
}

double site_span__percent(struct site_span span)
{
	const struct type_site *site;
	double percent = 0;

	site_span__for_each(span, site)
		percent += type_site__percent(site, site->count.period);
	return percent;
}

struct evsel *site_span__measure(struct site_span span)
{
	const struct type_site *site;
	struct evsel *first = NULL;

	site_span__for_each(span, site) {
		if (type_site__is_main(site))
			return evsel__measure(site->evsel);
		if (!first || site->evsel->core.idx < first->core.idx)
			first = evsel__measure(site->evsel);
	}
	return first;
}

struct site_span site_span__of_measure(struct site_span span, const struct evsel *measure,
				       struct tf_arena *arena)
{
	const struct type_site *site;
	struct site_span part = {};

	site_span__for_each(span, site) {
		if (evsel__measure(site->evsel) == measure)
			site_span__add(&part, site, arena);
	}
	return part;
}

static int by_order(const void *a, const void *b, void *order)
{
	return (*(site_order_t *)order)(*(void *const *)a, *(void *const *)b);
}

struct site_groups site_span__group(struct site_span span, site_order_t order,
				    struct tf_arena *arena)
{
	struct site_groups groups = {};

	if (span.nr_sites)
		qsort_r(span.sites, span.nr_sites, sizeof(*span.sites), by_order, &order);
	for (size_t i = 0; i < span.nr_sites; i++) {
		if (!i || order(span.sites[i - 1], span.sites[i]))
			tf_arena__push(arena, groups.all, groups.count,
				       (struct site_span){ &span.sites[i], 0 });
		groups.all[groups.count - 1].nr_sites++;
	}
	return groups;
}

static int by_falling_period(const void *left, const void *right)
{
	const struct site_span *a = left, *b = right;

	return compare_values(site_span__count(*b, NULL).period,
			      site_span__count(*a, NULL).period) ?:
	       compare_values(a->sites, b->sites);
}

struct site_groups site_groups__rank(struct site_groups groups)
{
	sort_array(groups.all, groups.count, by_falling_period);
	return groups;
}

static u64 owner_identity(const struct type_site *site)
{
	const struct tf_via *via = site->answer.via;

	return via && via->type ? tf_type__identity(via->type) : 0;
}

int type_site__cmp_owners(const struct type_site *a, const struct type_site *b)
{
	return compare_values(owner_identity(a), owner_identity(b)) ?: type_site__cmp_vias(a, b) ?:
	       evsel__measure(a->evsel)->core.idx - evsel__measure(b->evsel)->core.idx;
}

struct site_groups type_profile__owners(struct type_profile *profile, struct tf_arena *arena)
{
	struct site_span owned = {};

	for_each_type_site(profile, site) {
		const struct tf_via *via = site->answer.via;

		if (via && (via->type || via->variable))
			site_span__add(&owned, site, arena);
	}
	return site_span__group(owned, type_site__cmp_owners, arena);
}

struct site_span site_groups__behind(struct site_groups owners, const struct sampled_type *type,
				     const struct evsel *measure, struct tf_arena *arena)
{
	size_t low = 0, high = owners.count;
	struct site_span behind = {};
	u64 id = type->identity;
	const struct type_site *site;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (owner_identity(owners.all[middle].sites[0]) < id)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < owners.count && owner_identity(*owners.all[low].sites) == id; low++) {
		site_span__for_each(owners.all[low], site)
			site_span__add(&behind, site, arena);
	}
	return site_span__of_measure(behind, measure, arena);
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
