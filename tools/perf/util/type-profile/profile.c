// SPDX-License-Identifier: GPL-2.0
/*
 * Counts each sample at its site: the event and the instruction.  The engine is
 * asked once per site, so that a further sample costs one look-up in a hash table.
 */
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list_sort.h>
#include <linux/log2.h>

#include "ui/ui.h"
#include "util/addr_location.h"
#include "util/annotate.h"
#include "util/data.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/sort.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "compat.h"
#include "config.h"
#include "files.h"
#include "kernel/kcore.h"
#include "prescan.h"
#include "printable.h"
#include "profile.h"
#include "progress.h"
#include "sample/address.h"
#include "sample/callers.h"
#include "sample/details.h"
#include "sample/instances.h"
#include "sample/lines.h"
#include "sample/operand.h"
#include "sample/skid.h"
#include "sample/stacks.h"
#include "site.h"
#include "types.h"
#include "warnings.h"

#define USUAL_CACHELINE_SIZE	64
/* Precise events have a few inexact samples too. */
#define TOLERATED_SKID_PERCENT	1

struct sampled_event {
	struct type_totals totals;
	enum type_skid skid;
	u64 nr_inexact;
	bool warned;
};

static u32 cacheline_size = USUAL_CACHELINE_SIZE;
static struct tf_arena arena;
/* By evsel and by dso. */
static struct tf_table events, dsos;

/* perf top warns from its display thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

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

static void *find_object(const struct tf_table *table, const void *key)
{
	return tf_table__pointer(table, (uintptr_t)key);
}

/* Adds a zeroed object of @size to @table. */
static void *add_object(struct tf_table *table, const void *key, size_t size)
{
	void *object = tf_arena__alloc(&arena, size);

	return object && tf_table__set(table, (uintptr_t)key, (uintptr_t)object) ? object : NULL;
}

/* Rows are merged by cache line as the samples come, so this cannot wait for the last. */
static void set_cacheline_size(struct perf_env *env)
{
	u32 size = env ? perf_env__cacheline_size(env) : 0;

	cacheline_size = is_power_of_2(size) ? size : USUAL_CACHELINE_SIZE;
}

static struct sampled_event *findnew_event(struct evsel *evsel, struct thread *thread)
{
	struct sampled_event *event = find_object(&events, evsel);
	struct perf_env *env;

	if (event)
		return event;

	env = maps__machine(thread__maps(thread))->env;
	set_cacheline_size(env);
	event = add_object(&events, evsel, sizeof(*event));
	if (event)
		event->skid = evsel__type_skid(evsel, env);
	return event;
}

struct sampled_dso *sampled_dsos__findnew(struct addr_location *al)
{
	struct dso *key = al->map ? map__dso(kcore_modules__find(al->map, al->addr) ?: al->map) :
				    NULL;
	struct sampled_dso *dso = find_object(&dsos, key);

	if (dso)
		return dso;

	dso = add_object(&dsos, key, sizeof(*dso));
	if (!dso)
		return NULL;
	dso->map = map__get(al->map);
	dso->dso = key;
	dso->tracked = map__has_type_tracker(al->map, al->thread);
	list_add_tail(&dso->node, &type_profile.dsos);
	return dso;
}

static struct type_site *find_site(const struct type_site *key)
{
	struct type_site *site = tf_table__pointer(&key->dso->sites, key->sampled_ip);

	while (site && (site->evsel != key->evsel || site->stepped_back != key->stepped_back ||
			site->variant != key->variant))
		site = site->same_ip;
	return site;
}

struct type_site *type_sites__add(const struct type_site *key)
{
	struct type_site *site = tf_arena__dup(&arena, key, sizeof(*key));
	/* Nobody looks for those from callers here, and a routine may have thousands. */
	u64 place = key->inner ? ~0ULL : key->sampled_ip;
	struct sampled_dso *dso = key->dso;

	if (!site)
		return NULL;
	site->same_ip = tf_table__pointer(&dso->sites, place);
	if (!tf_table__set(&dso->sites, place, (uintptr_t)site))
		return NULL;

	site->map = map__get(key->map);
	site->thread = thread__get(key->thread);
	if (site->flow && site->outcome != TF_CLASS_NO_DEBUG_INFO &&
	    site->outcome != TYPE_OUTCOME_NO_SYMBOL)
		dso->analysed = site;
	if (site->outcome == TF_CLASS_TYPED)
		return sampled_types__add_site(site) ? NULL : site;

	site->name = type_outcome__name(site->outcome);
	site->next = dso->untyped;
	dso->untyped = site;
	return site;
}

static struct type_site *new_site(struct type_site *key, struct addr_location *al,
				  const struct perf_sample *sample)
{
	int prescanned = type_prescan__prepare(al, sample);

	if (prescanned < 0)
		return NULL;

	type_progress__step(!prescanned);
	return type_site__look_up(key) ? NULL : type_sites__add(key);
}

static struct type_site *findnew_variant(const struct type_site *site, enum site_variant variant)
{
	struct type_site *found, key = {
		.evsel = site->evsel,
		.dso = site->dso,
		.flow = site->flow,
		.map = site->map,
		.sym = site->sym,
		.thread = site->thread,
		.ip = site->ip,
		.sampled_ip = site->sampled_ip,
		.answer = { .instruction = site->answer.instruction, .class = TF_CLASS_UNKNOWN },
		.outcome = TYPE_OUTCOME_CONTRADICTED,
		.variant = variant,
		.stepped_back = site->stepped_back,
	};

	found = find_site(&key);
	if (found || (variant == SITE_OTHER_OPERAND && type_site__look_up_other(&key, site)))
		return found;
	return type_sites__add(&key);
}

/* The site that the sample's data source and address agree with; @site is the instruction's. */
static struct type_site *choose_variant(struct type_site *site, const struct perf_sample *sample,
					struct thread *thread)
{
	if (tf_answer__has_other_operand(&site->answer) &&
	    sample__describes_operand(sample, site)) {
		struct type_site *other = findnew_variant(site, SITE_OTHER_OPERAND);

		if (!other)
			return NULL;
		if (sample__prefers_operand(sample, thread, site, other))
			site = other;
	}
	return sample__contradicts(sample, site) ? findnew_variant(site, SITE_CONTRADICTED) : site;
}

static int count_sample(struct sampled_event *event, const struct addr_location *al,
			struct perf_sample *sample)
{
	struct type_site *site = al->type_site;
	u64 address = al->type_address;
	struct type_count count = {
		.nr_samples = 1,
		/* perf mem report weighs its rows by latency, and members must add up to them. */
		.period = sort__mode == SORT_MODE__MEMORY ? sample->weight ?: 1 : sample->period,
		.raw_period = sample->period,
		.weight = sample->weight,
		.nr_weighted = sample->weight > 0,
	};

	type_count__add(&site->count, &count);
	type_count__add(&site->dso->count, &count);
	site->dso->nr_typed += !!site->type;
	site->dso->nr_lost += type_site__lacks_type(site);
	event->nr_inexact += !(sample->misc & PERF_RECORD_MISC_EXACT_IP);
	type_count__add(&event->totals.all, &count);
	type_count__add(&event->totals.outcomes[site->outcome], &count);
	if (site->stepped_back)
		type_count__add(&event->totals.stepped_back, &count);
	if (site->evsel->core.attr.sample_type & PERF_SAMPLE_TIME) {
		event->totals.first_time = min(event->totals.first_time ?: sample->time, sample->time);
		event->totals.last_time = max(event->totals.last_time, sample->time);
	}
	if (type_profile.keep_stacks && type_site__add_stack(site, al->thread, sample, &count))
		return -ENOMEM;
	if (!site->type)
		return 0;

	event->totals.nr_owned += site->inner && site->inner->answer.path != site->answer.path;
	type_count__add(&site->type->count, &count);
	if (!type_profile.keep_details)
		return 0;
	return type_site__add_detail(site, sample, &count, address) ?:
	       address ? type_lines__add(site, sample, &count, address) : 0;
}

/* The TUI leads from a member to its code, also where no sort key has it count by symbol. */
static void count_for_code_view(struct addr_location *al, struct evsel *evsel,
				struct perf_sample *sample)
{
	struct addr_map_symbol place = {
		.ms = { .map = al->map, .sym = al->sym },
		.al_addr = al->addr,
	};

	if (use_browser == 1 && symbol_conf.annotate_data_sample && !ui__has_annotation())
		addr_map_symbol__count(&place, evsel, sample);
}

static int add_sample(struct addr_location *al, struct evsel *evsel, struct perf_sample *sample,
		      bool hidden)
{
	struct sampled_event *event = findnew_event(evsel, al->thread);
	struct type_site *site, key = {
		.evsel = evsel,
		.dso = sampled_dsos__findnew(al),
		.map = al->map,
		.sym = al->sym,
		.thread = al->thread,
		.sampled_ip = al->addr,
	};

	if (!event || !key.dso)
		return -ENOMEM;
	if (key.dso->tracked)
		return 0;

	key.stepped_back = (event->skid == TYPE_SKID_ONE || event->skid == TYPE_SKID_TRAP) &&
			   type_profile.correct_skid && !(sample->misc & PERF_RECORD_MISC_EXACT_IP);
	site = find_site(&key) ?: new_site(&key, al, sample);
	site = site ? choose_variant(site, sample, al->thread) : NULL;
	if (!site || type_site__locate(site, sample, &event->totals, &al->type_address))
		return -ENOMEM;

	al->type_site = type_site__follow_callers(site, sample, al->thread);
	if (!al->type_site || addr_location__find_instance(al, sample))
		return -ENOMEM;
	if (hidden)
		return 0;

	count_for_code_view(al, evsel, sample);
	return count_sample(event, al, sample);
}

static int take_sample(struct addr_location *al, struct evsel *evsel, struct perf_sample *sample,
		       bool hidden)
{
	int err;

	if (!type_profile.enabled)
		return 0;
	if (type_profile__read_config())
		return -EINVAL;
	if (al->filtered) {
		al->type_site = &excluded_site;
		return 0;
	}

	pthread_mutex_lock(&lock);
	err = add_sample(al, evsel, sample, hidden);
	pthread_mutex_unlock(&lock);
	if (err) {
		type_progress__hide();
		ui__error("Out of memory while finding the data types of %s.\n",
			  al->map ? printable(dso__long_name(map__dso(al->map))) : "the samples");
	}
	return err;
}

int type_profile__add_sample(struct addr_location *al, struct evsel *evsel,
			     struct perf_sample *sample)
{
	return take_sample(al, evsel, sample, /*hidden=*/false);
}

int type_profile__add_hidden_sample(struct addr_location *al, struct evsel *evsel,
				    struct perf_sample *sample)
{
	return take_sample(al, evsel, sample, /*hidden=*/true);
}

static int compare_dsos(void *context __maybe_unused, const struct list_head *left,
			const struct list_head *right)
{
	return type_count__compare(&list_entry(left, struct sampled_dso, node)->count,
				   &list_entry(right, struct sampled_dso, node)->count);
}

/* Notes each event with samples that skid, unless that was said before. */
static struct skid_warning take_skid_warning(struct evlist *evlist)
{
	struct skid_warning warning = {};
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		struct sampled_event *event = find_object(&events, evsel);

		if (!event || event->skid != TYPE_SKID_UNKNOWN || event->warned ||
		    event->nr_inexact * 100 <=
			    TOLERATED_SKID_PERCENT * event->totals.all.nr_samples)
			continue;

		event->warned = true;
		if (!warning.nr_events++) {
			warning.evsel = evsel;
			warning.percent = 100.0 * event->nr_inexact / event->totals.all.nr_samples;
		}
	}
	return warning;
}

/* A window waits for a key, so the lock is not held while one is shown. */
void type_profile__warn(struct evlist *evlist)
{
	struct skid_warning skid;
	char *text;

	pthread_mutex_lock(&lock);
	text = type_warnings__take(&type_profile.dsos);
	skid = take_skid_warning(evlist);
	pthread_mutex_unlock(&lock);

	type_warnings__show(text);
	if (skid.nr_events)
		skid_warning__show(&skid);
}

static void finish_events(struct perf_session *session)
{
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		struct sampled_event *event = find_object(&events, evsel);

		if (!event)
			continue;
		event->totals.recording = session->data->path;
		evsel__count_ownable(evsel, &event->totals);
	}
}

void type_profile__finish(struct perf_session *session)
{
	struct sampled_dso *dso;

	type_profile.session = session;
	type_profile.nr_sessions++;
	set_cacheline_size(&session->header.env);
	finish_events(session);
	type_progress__hide();
	type_prescan__exit();
	typeflow_files__warn_of_stale(session);
	type_profile__warn(session->evlist);

	/* A site has no samples if they were hidden, or all went to another variant. */
	list_for_each_entry(dso, &type_profile.dsos, node)
		type_sites__drop_empty(&dso->untyped);
	list_sort(NULL, &type_profile.dsos, compare_dsos);
	sampled_types__finish();
	if (type_profile.keep_details)
		type_profile__visit_sites(sampled_types__count_behind, NULL);
}

static void sampled_dso__exit(struct sampled_dso *dso)
{
	for (u32 i = 0; i < dso->sites.capacity; i++) {
		struct type_site *site = (void *)(uintptr_t)dso->sites.slots[i].value;

		for (; site; site = site->same_ip) {
			map__put(site->map);
			thread__put(site->thread);
		}
	}
	tf_table__exit(&dso->sites);
	map__put(dso->map);
}

void type_profile__exit(void)
{
	struct sampled_dso *dso;

	type_warnings__exit(&type_profile.dsos);
	list_for_each_entry(dso, &type_profile.dsos, node)
		sampled_dso__exit(dso);

	INIT_LIST_HEAD(&type_profile.dsos);
	type_profile.session = NULL;
	type_profile.nr_sessions = 0;
	tf_table__exit(&events);
	tf_table__exit(&dsos);
	sampled_types__exit();
	type_details__exit();
	type_callers__exit();
	type_addresses__exit();
	type_lines__exit();
	type_instances__exit();
	type_stacks__exit();
	tf_arena__exit(&arena);
	type_prescan__exit();
	typeflow_files__exit();
}

const struct type_totals *type_profile__totals(const struct evsel *evsel)
{
	static const struct type_totals none;
	struct sampled_event *event = find_object(&events, evsel);

	return event ? &event->totals : &none;
}

u32 type_profile__cacheline_size(void)
{
	return cacheline_size;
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

int type_profile__visit_sites(type_site_visitor visit, void *context)
{
	struct sampled_type *type;
	struct sampled_dso *dso;
	int ret = 0;

	list_for_each_entry(dso, &type_profile.dsos, node)
		ret = ret ?: visit_sites(dso->untyped, visit, context);
	list_for_each_entry(type, &type_profile.types, node)
		ret = ret ?: visit_sites(type->sites, visit, context);
	return ret;
}
