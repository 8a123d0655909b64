// SPDX-License-Identifier: GPL-2.0
/*
 * Takes each sample through the analyses, and counts it at the site that they agree
 * on: for its event, its DSO and its type.
 */
#include <errno.h>
#include <string.h>
#include <asm/barrier.h>
#include <linux/kernel.h>
#include <linux/list_sort.h>
#include <linux/log2.h>
#include <linux/zalloc.h>

#include "ui/ui.h"
#include "util/addr_location.h"
#include "util/annotate.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/sort.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "analysis.h"
#include "files.h"
#include "kcore.h"
#include "keys.h"
#include "prescan.h"
#include "printable.h"
#include "progress.h"
#include "site.h"
#include "types.h"
#include "warnings.h"

#define USUAL_CACHELINE_SIZE	64

struct type_profile type_profile;

/* All that the filters exclude is one row, which the TUI shows if a filter is lifted. */
static struct type_site excluded_site = {
	.name = "(filtered out)",
	.outcome = TYPE_OUTCOME_EXCLUDED,
};

const char *type_outcome__name(u8 outcome)
{
	switch (outcome) {
	case TYPE_OUTCOME_NO_SYMBOL:
		return "(no symbol)";
	case TYPE_OUTCOME_CONTRADICTED:
		return tf_class__name(TF_CLASS_UNKNOWN);
	case TYPE_OUTCOME_EXCLUDED:
		return excluded_site.name;
	default:
		return tf_class__name(outcome);
	}
}

/* Older versions of perf record only the line size of each cache. */
static u32 perf_env__line_size(const struct perf_env *env)
{
	u32 size = env->cln_size ?: env->caches_cnt ? env->caches[0].line_size : 0;

	return is_power_of_2(size) ? size : USUAL_CACHELINE_SIZE;
}

struct type_profile *perf_session__type_profile(struct perf_session *session)
{
	struct type_profile *profile = session->type_profile;

	if (profile)
		return profile;

	profile = type_profile.session ? zalloc(sizeof(*profile)) : &type_profile;
	if (!profile || !type_data__new(profile, &profile->arena)) {
		if (profile != &type_profile)
			free(profile);
		return NULL;
	}
	profile->session = session;
	profile->cacheline_size = USUAL_CACHELINE_SIZE;
	INIT_LIST_HEAD(&profile->dsos);
	INIT_LIST_HEAD(&profile->types);
	INIT_LIST_HEAD(&profile->warnings);
	mutex_init(&profile->lock);
	/* perf top's display thread may look at any moment. */
	smp_store_release(&session->type_profile, profile);
	return profile;
}

struct type_profile *evsel__type_profile(const struct evsel *evsel)
{
	struct perf_session *session = evsel__session((struct evsel *)evsel);

	return session ? session->type_profile : NULL;
}

struct sampled_event *type_profile__event(const struct type_profile *profile,
					  const struct evsel *evsel)
{
	return profile ? tf_table__pointer(&profile->events, (uintptr_t)evsel) : NULL;
}

/* Adds a zeroed object of @size to @table. */
static void *add_object(struct type_profile *profile, struct tf_table *table, const void *key,
			size_t size)
{
	void *object = tf_arena__alloc(&profile->arena, size);

	return object && tf_table__set(table, (uintptr_t)key, (uintptr_t)object) ? object : NULL;
}

static struct sampled_event *findnew_event(struct type_profile *profile, struct evsel *evsel)
{
	struct sampled_event *event = type_profile__event(profile, evsel);
	struct sampled_event model = { .profile = profile, .evsel = evsel };

	if (event || !type_data__new(&model, &profile->arena))
		return event;

	/* A pipe's header comes after the session's start, and rows merge by line as samples come. */
	profile->cacheline_size = perf_env__line_size(perf_session__env(profile->session));
	event = add_object(profile, &profile->events, evsel, sizeof(*event));
	if (event)
		*event = model;
	return event;
}

struct sampled_dso *type_profile__findnew_dso(struct type_profile *profile, struct addr_location *al)
{
	struct dso *key = al->map ? map__dso(kcore_modules__find(al->map, al->addr) ?: al->map) :
				    NULL;
	struct sampled_dso *dso = tf_table__pointer(&profile->dsos_by_dso, (uintptr_t)key);

	if (dso)
		return dso;

	dso = add_object(profile, &profile->dsos_by_dso, key, sizeof(*dso));
	if (!dso)
		return NULL;
	dso->profile = profile;
	dso->map = map__get(al->map);
	dso->dso = key;
	dso->tracked = map__has_type_tracker(al->map, al->thread);
	list_add_tail(&dso->node, &profile->dsos);
	return dso;
}

struct type_site *type_site__new(const struct type_site *model)
{
	struct sampled_dso *dso = model->dso;
	struct type_profile *profile = dso->profile;
	struct type_site *site = tf_arena__dup(&profile->arena, model, sizeof(*model));

	if (!site || !type_data__new(site, &profile->arena))
		return NULL;

	site->older = profile->newest_site;
	profile->newest_site = site;
	site->map = map__get(model->map);
	site->thread = thread__get(model->thread);
	site->count = (struct type_count){};
	if (site->flow && site->outcome != TF_CLASS_NO_DEBUG_INFO &&
	    site->outcome != TYPE_OUTCOME_NO_SYMBOL)
		dso->analysed = site;
	if (site->outcome == TF_CLASS_TYPED)
		return sampled_types__add_site(profile, site) ? NULL : site;

	site->name = type_outcome__name(site->outcome);
	site->next = dso->untyped;
	dso->untyped = site;
	return site;
}

static void count_sample(const struct type_sample *sample)
{
	struct type_totals *totals = &sample->event->totals;
	const struct type_count *count = &sample->count;
	struct type_site *site = sample->site;
	u64 time = sample->perf->time;

	type_count__add(&site->count, count);
	type_count__add(&site->dso->count, count);
	site->dso->nr_typed += !!site->type;
	site->dso->nr_lost += type_site__lacks_type(site);
	if (site->type)
		type_count__add(&site->type->count, count);
	type_count__add(&totals->all, count);
	type_count__add(&totals->outcomes[site->outcome], count);
	if (site->stepped_back)
		type_count__add(&totals->stepped_back, count);
	if (site->evsel->core.attr.sample_type & PERF_SAMPLE_TIME) {
		totals->first_time = min(totals->first_time ?: time, time);
		totals->last_time = max(totals->last_time, time);
	}
}

/* The TUI leads from a member to its code, also where no sort key has it count by symbol. */
static void count_for_code_view(struct addr_location *al, struct perf_sample *sample)
{
	struct addr_map_symbol place = {
		.ms = { .map = al->map, .sym = al->sym },
		.al_addr = al->addr,
	};

	if (use_browser == 1 && symbol_conf.annotate_data_sample && !ui__has_annotation())
		addr_map_symbol__inc_samples(&place, sample);
}

static int add_sample(struct type_profile *profile, struct addr_location *al,
		      struct perf_sample *perf, bool hidden)
{
	struct type_sample sample = {
		.profile = profile,
		.event = findnew_event(profile, perf->evsel),
		.dso = type_profile__findnew_dso(profile, al),
		.perf = perf,
		.al = al,
		.count = {
			.nr_samples = 1,
			/* perf mem report weighs its rows by latency, and members must add up to them. */
			.period = sort__mode == SORT_MODE__MEMORY ? perf->weight ?: 1 : perf->period,
			.raw_period = perf->period,
			.weight = perf->weight,
			.nr_weighted = perf->weight > 0,
		},
	};

	if (!sample.event || !sample.dso)
		return -ENOMEM;
	if (sample.dso->tracked)
		return 0;

	for_each_type_analysis_with(analysis, refine) {
		if (analysis->refine(&sample))
			return -ENOMEM;
	}
	if (type_sample__show(&sample))
		return -ENOMEM;
	if (hidden)
		return 0;

	count_for_code_view(al, perf);
	count_sample(&sample);
	for_each_type_analysis_with(analysis, count) {
		if (analysis->count(&sample))
			return -ENOMEM;
	}
	return 0;
}

static int out_of_memory(struct map *map)
{
	type_progress__hide();
	ui__error("Out of memory while finding the data types of %s.\n",
		  map ? printable(dso__long_name(map__dso(map))) : "the samples");
	return -ENOMEM;
}

int type_profile__add_sample(struct addr_location *al, struct perf_sample *sample, bool hidden)
{
	struct type_profile *profile;
	int err;

	if (!type_conf.enabled)
		return 0;
	if (type_conf__read())
		return -EINVAL;
	if (al->filtered) {
		al->type_site = &excluded_site;
		return 0;
	}

	profile = perf_session__type_profile(evsel__session(sample->evsel));
	if (!profile)
		return out_of_memory(NULL);

	mutex_lock(&profile->lock);
	err = add_sample(profile, al, sample, hidden);
	mutex_unlock(&profile->lock);
	return err ? out_of_memory(al->map) : 0;
}

/* A window waits for a key, so the lock is not held while one is shown. */
void type_profile__warn(struct perf_session *session)
{
	struct type_profile *profile = smp_load_acquire(&session->type_profile);
	char *text;

	if (!profile)
		return;

	mutex_lock(&profile->lock);
	text = type_warnings__take(profile);
	mutex_unlock(&profile->lock);
	type_warnings__show(text);

	for_each_type_analysis_with(analysis, take_warning) {
		mutex_lock(&profile->lock);
		text = analysis->take_warning(profile);
		mutex_unlock(&profile->lock);
		if (text)
			ui__warning("%s", text);
		free(text);
	}
}

static int compare_dsos(void *context __maybe_unused, const struct list_head *left,
			const struct list_head *right)
{
	return type_count__compare(&list_entry(left, struct sampled_dso, node)->count,
				   &list_entry(right, struct sampled_dso, node)->count);
}

int type_profile__finish(struct perf_session *session)
{
	struct type_profile *profile;
	struct sampled_dso *dso;

	if (!type_conf.enabled)
		return 0;
	profile = perf_session__type_profile(session);
	if (!profile)
		return out_of_memory(NULL);

	profile->finished = true;
	profile->cacheline_size = perf_env__line_size(perf_session__env(session));
	type_prescan__exit(profile);

	/* A site has no samples if they were hidden, or all went to another variant. */
	list_for_each_entry(dso, &profile->dsos, node)
		type_sites__drop_empty(&dso->untyped);
	list_sort(NULL, &profile->dsos, compare_dsos);
	sampled_types__finish(profile);
	for_each_type_analysis_with(analysis, finish) {
		if (analysis->finish(profile))
			return out_of_memory(NULL);
	}
	type_progress__hide();
	typeflow_files__warn_of_stale(profile);
	type_profile__warn(session);
	return 0;
}

void type_profile__exit(struct perf_session *session)
{
	struct type_profile *profile = session->type_profile;
	struct sampled_dso *dso;

	if (!profile)
		return;

	type_warnings__flush(profile);
	for_each_type_analysis(analysis) {
		if (analysis->exit)
			analysis->exit(profile);
	}
	for (struct type_site *site = profile->newest_site; site; site = site->older) {
		map__put(site->map);
		thread__put(site->thread);
	}
	list_for_each_entry(dso, &profile->dsos, node) {
		tf_table__exit(&dso->sites);
		map__put(dso->map);
	}
	type_prescan__exit(profile);
	typeflow_files__exit(profile);
	tf_table__exit(&profile->events);
	tf_table__exit(&profile->dsos_by_dso);
	tf_table__exit(&profile->types_by_identity);
	tf_table__exit(&profile->paths);
	tf_table__exit(&profile->values);
	tf_arena__exit(&profile->arena);
	mutex_destroy(&profile->lock);
	memset(profile, 0, sizeof(*profile));
	if (profile != &type_profile)
		free(profile);
	session->type_profile = NULL;
}

const struct type_totals *type_profile__totals(const struct evsel *evsel)
{
	static const struct type_totals none;
	struct sampled_event *event = type_profile__event(evsel__type_profile(evsel), evsel);

	return event ? &event->totals : &none;
}

struct evsel *evsel__next_shown(struct evsel *leader, struct evsel *pos)
{
	if (!evsel__is_group_event(leader) || pos == evlist__last(pos->evlist))
		return NULL;
	pos = evsel__next(pos);
	return evsel__leader(pos) == leader ? pos : NULL;
}

static int visit_sites(struct type_site *site, type_site_visitor visit, void *context)
{
	int ret = 0;

	for (; site && !ret; site = site->next)
		ret = visit(site, context);
	return ret;
}

int type_profile__for_each_site(struct type_profile *profile, type_site_visitor visit, void *context)
{
	struct sampled_type *type;
	struct sampled_dso *dso;
	int ret = 0;

	list_for_each_entry(dso, &profile->dsos, node)
		ret = ret ?: visit_sites(dso->untyped, visit, context);
	list_for_each_entry(type, &profile->types, node)
		ret = ret ?: visit_sites(type->sites, visit, context);
	return ret;
}
