// SPDX-License-Identifier: GPL-2.0
/*
 * Takes each sample through the analyses, and counts it at the site that they agree
 * on: for its event, its DSO and its type.
 */
#include <asm/barrier.h>
#include <linux/list_sort.h>
#include <linux/log2.h>
#include <linux/zalloc.h>

#include "ui/ui.h"
#include "util/annotate.h"
#include "util/thread.h"
#include "analysis.h"
#include "keys.h"

#define USUAL_CACHELINE_SIZE	64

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
		return tf_class_names[TF_CLASS_UNKNOWN];
	case TYPE_OUTCOME_EXCLUDED:
		return excluded_site.name;
	default:
		return tf_class_names[outcome];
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

	profile = tf_allocated(zalloc(sizeof(*profile)));
	type_data__new(profile, &profile->arena);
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

void *__type_profile__keep(struct type_profile *profile, const u64 *key, size_t nr_words,
			   size_t size, bool *is_new)
{
	u64 hash = tf_hash__bytes(key, nr_words * sizeof(*key));
	void *object = tf_table__pointer(&profile->kept, hash);

	if (is_new)
		*is_new = !object;
	if (!object) {
		object = tf_arena__alloc(&profile->arena, size);
		tf_table__set(&profile->kept, hash, (uintptr_t)object);
	}
	return object;
}

static struct sampled_event *findnew_event(struct type_profile *profile, struct evsel *evsel)
{
	struct sampled_event *event = type_profile__event(profile, evsel);

	if (event)
		return event;

	/* A pipe's header comes late, and rows merge by line as samples come. */
	profile->cacheline_size = perf_env__line_size(perf_session__env(profile->session));
	event = tf_arena__alloc(&profile->arena, sizeof(*event));
	event->profile = profile;
	event->evsel = evsel;
	type_data__new(event, &profile->arena);
	tf_table__set(&profile->events, (uintptr_t)evsel, (uintptr_t)event);
	return event;
}

struct sampled_dso *type_profile__findnew_dso(struct type_profile *profile,
					      struct addr_location *al)
{
	struct dso *key = al->map ? map__dso(kcore_modules__find(al->map, al->addr) ?: al->map) :
				    NULL;
	struct sampled_dso *dso = tf_table__pointer(&profile->dsos_by_dso, (uintptr_t)key);

	if (dso)
		return dso;

	dso = tf_arena__alloc(&profile->arena, sizeof(*dso));
	tf_table__set(&profile->dsos_by_dso, (uintptr_t)key, (uintptr_t)dso);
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

	type_data__new(site, &profile->arena);
	site->older = profile->newest_site;
	profile->newest_site = site;
	site->map = map__get(model->map);
	site->thread = thread__get(model->thread);
	site->count = (struct type_count){};
	if (site->flow && site->outcome != TF_CLASS_NO_DEBUG_INFO &&
	    site->outcome != TYPE_OUTCOME_NO_SYMBOL)
		dso->analysed = site;
	site->name = type_outcome__name(site->outcome);
	if (site->outcome == TF_CLASS_TYPED)
		sampled_types__add_site(profile, site);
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

static void add_sample(struct type_profile *profile, struct addr_location *al,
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
			/* Members must add up to perf mem report's rows, which are by latency. */
			.period = sort__mode == SORT_MODE__MEMORY ? perf->weight ?: 1 : perf->period,
			.raw_period = perf->period,
			.weight = perf->weight,
			.nr_weighted = perf->weight > 0,
		},
	};

	if (sample.dso->tracked)
		return;

	for_each_type_analysis_with(analysis, refine)
		analysis->refine(&sample);
	type_sample__show(&sample);
	if (hidden)
		return;

	count_for_code_view(al, perf);
	count_sample(&sample);
	for_each_type_analysis_with(analysis, count)
		analysis->count(&sample);
}

int type_profile__add_sample(struct addr_location *al, struct perf_sample *sample, bool hidden)
{
	struct type_profile *profile;

	if (!type_conf.enabled)
		return 0;
	if (type_conf__read())
		return -EINVAL;
	if (al->filtered) {
		al->type_site = &excluded_site;
		return 0;
	}

	profile = perf_session__type_profile(evsel__session(sample->evsel));
	mutex_lock(&profile->lock);
	add_sample(profile, al, sample, hidden);
	mutex_unlock(&profile->lock);
	return 0;
}

/* A window waits for a key, so the lock is not held while one is shown. */
void type_profile__warn(struct perf_session *session)
{
	/* Pairs with perf_session__type_profile(). */
	struct type_profile *profile = smp_load_acquire(&session->type_profile);
	char *text;

	if (!profile)
		return;

	type_warnings__show(profile, /*last=*/false);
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

void type_profile__finish(struct perf_session *session)
{
	struct type_profile *profile;

	if (!type_conf.enabled)
		return;

	profile = perf_session__type_profile(session);
	profile->cacheline_size = perf_env__line_size(perf_session__env(session));
	type_prescan__exit(profile);
	list_sort(NULL, &profile->dsos, compare_dsos);
	sampled_types__finish(profile);
	for_each_type_analysis_with(analysis, finish)
		analysis->finish(profile);
	type_progress__hide();
	type_profile__warn(session);
}

void type_profile__exit(struct perf_session *session)
{
	struct type_profile *profile = session->type_profile;
	struct sampled_dso *dso;

	if (!profile)
		return;

	type_warnings__show(profile, /*last=*/true);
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
	tf_table__exit(&profile->kept);
	tf_arena__exit(&profile->arena);
	mutex_destroy(&profile->lock);
	zfree(&session->type_profile);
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
