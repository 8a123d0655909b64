// SPDX-License-Identifier: GPL-2.0
/*
 * Counts each sample at its site: the event and the instruction.  The engine is
 * asked once per site, so that a further sample costs one look-up in a hash table.
 */
#include <errno.h>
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
#include "util/hashmap.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/sort.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/typeflow/typeflow.h"
#include "compat.h"
#include "config.h"
#include "files.h"
#include "kcore.h"
#include "prescan.h"
#include "profile.h"
#include "progress.h"
#include "site.h"
#include "skid.h"
#include "warnings.h"

#define USUAL_CACHELINE_SIZE 64

struct sampled_event {
	struct type_totals totals;
	enum type_skid skid;
	bool has_inexact_samples;
};

/* A detail and the site that it is of, which together are its key. */
struct site_detail {
	const struct type_site *site;
	struct type_detail detail;
};

struct type_profile type_profile = {
	.dsos = LIST_HEAD_INIT(type_profile.dsos),
};

static size_t detail_hash(long key, void *context __maybe_unused)
{
	const struct site_detail *entry = (const void *)key;
	const struct type_detail *detail = &entry->detail;
	u64 hash = tf_hash__mix((uintptr_t)entry->site, detail->address);

	return tf_hash__mix(hash ^ detail->data_src, (u64)detail->tid << 32 | (u32)detail->cpu);
}

static bool detail_equal(long left, long right, void *context __maybe_unused)
{
	const struct site_detail *a = (const void *)left, *b = (const void *)right;

	return a->site == b->site && a->detail.address == b->detail.address &&
	       a->detail.phys_address == b->detail.phys_address &&
	       a->detail.data_src == b->detail.data_src && a->detail.pid == b->detail.pid &&
	       a->detail.tid == b->detail.tid && a->detail.cpu == b->detail.cpu;
}

static u32 cacheline_size = USUAL_CACHELINE_SIZE;
static struct tf_arena arena;
/* By evsel, by dso and by tf_type. */
static struct tf_table events, dsos, types;
/* Each is its own key. */
static struct hashmap details = { .hash_fn = detail_hash, .equal_fn = detail_equal };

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

static struct sampled_dso *findnew_dso(struct addr_location *al)
{
	struct dso *key = al->map ? map__dso(kcore_modules__find(al->map, al->addr) ?: al->map) :
				    NULL;
	struct sampled_dso *dso = find_object(&dsos, key);

	if (dso)
		return dso;

	/* Without its symbols, its samples would be put down to a lack of debug info. */
	if (key && *dso__load_errno(key) == ENOMEM)
		return NULL;

	dso = add_object(&dsos, key, sizeof(*dso));
	if (!dso)
		return NULL;
	dso->map = map__get(al->map);
	dso->dso = key;
	dso->tracked = map__has_type_tracker(al->map, al->thread);
	INIT_LIST_HEAD(&dso->types);
	list_add_tail(&dso->node, &type_profile.dsos);
	return dso;
}

static struct sampled_type *findnew_type(struct sampled_dso *dso, struct typeflow *flow,
					 const struct tf_type *layout)
{
	struct sampled_type *type = find_object(&types, layout);

	if (type)
		return type;

	type = add_object(&types, layout, sizeof(*type));
	if (!type)
		return NULL;
	type->dso = dso;
	type->flow = flow;
	type->type = layout;
	type->name = tf_type__name(layout);
	type->identity = tf_type__identity(layout);
	list_add_tail(&type->node, &dso->types);
	return type;
}

static struct type_site *find_site(const struct sampled_dso *dso, const struct type_site *key)
{
	bool contradicted = key->outcome == TYPE_OUTCOME_CONTRADICTED;
	struct type_site *site = tf_table__pointer(&dso->sites, key->sampled_ip);

	while (site && (site->evsel != key->evsel || site->stepped_back != key->stepped_back ||
			(site->outcome == TYPE_OUTCOME_CONTRADICTED) != contradicted))
		site = site->same_ip;
	return site;
}

static struct type_site *add_site(struct sampled_dso *dso, const struct type_site *key)
{
	struct type_site *site = tf_arena__dup(&arena, key, sizeof(*key));
	struct type_site **list = key->type ? &key->type->sites : &dso->untyped;

	if (!site)
		return NULL;
	site->same_ip = tf_table__pointer(&dso->sites, key->sampled_ip);
	if (!tf_table__set(&dso->sites, key->sampled_ip, (uintptr_t)site))
		return NULL;

	site->map = map__get(key->map);
	site->thread = thread__get(key->thread);
	site->name = site->type ? site->type->name : type_outcome__name(site->outcome);
	site->next = *list;
	*list = site;
	return site;
}

static struct type_site *new_site(struct sampled_dso *dso, struct type_site *key,
				  struct addr_location *al, const struct perf_sample *sample)
{
	int prescanned = type_prescan__prepare(al, sample);
	struct typeflow *flow;

	if (prescanned < 0)
		return NULL;

	type_progress__step(!prescanned);
	if (type_site__look_up(key, &flow))
		return NULL;
	if (key->outcome == TF_CLASS_TYPED) {
		key->type = findnew_type(dso, flow, key->answer.type);
		if (!key->type)
			return NULL;
	}
	return add_site(dso, key);
}

/* The site for those samples of @typed whose data addresses rule its type out. */
static struct type_site *findnew_contradicted(struct sampled_dso *dso,
					      const struct type_site *typed)
{
	struct type_site key = {
		.evsel = typed->evsel,
		.map = typed->map,
		.sym = typed->sym,
		.thread = typed->thread,
		.ip = typed->ip,
		.sampled_ip = typed->sampled_ip,
		.answer = { .instruction = typed->answer.instruction, .class = TF_CLASS_UNKNOWN },
		.outcome = TYPE_OUTCOME_CONTRADICTED,
		.stepped_back = typed->stepped_back,
	};

	return find_site(dso, &key) ?: add_site(dso, &key);
}

static int add_detail(struct type_site *site, const struct perf_sample *sample,
		      const struct type_count *count)
{
	u64 recorded = site->evsel->core.attr.sample_type;
	u64 time = recorded & PERF_SAMPLE_TIME ? sample->time : 0;
	struct site_detail *entry, key = {
		.site = site,
		.detail = {
			.next = site->details,
			.address = recorded & PERF_SAMPLE_ADDR ? sample->addr : 0,
			.phys_address = recorded & PERF_SAMPLE_PHYS_ADDR ? sample->phys_addr : 0,
			.data_src = recorded & PERF_SAMPLE_DATA_SRC ? sample->data_src : 0,
			.first_time = time,
			.pid = sample->pid,
			.tid = sample->tid,
			.cpu = recorded & PERF_SAMPLE_CPU ? (s32)sample->cpu : -1,
		},
	};

	if (!hashmap__find(&details, &key, &entry)) {
		entry = tf_arena__dup(&arena, &key, sizeof(key));
		if (!entry || hashmap__add(&details, entry, entry))
			return -ENOMEM;
		site->details = &entry->detail;
	}
	entry->detail.first_time = min(entry->detail.first_time, time);
	entry->detail.last_time = max(entry->detail.last_time, time);
	type_count__add(&entry->detail.count, count);
	return 0;
}

static int count_sample(struct sampled_event *event, struct sampled_dso *dso,
			struct type_site *site, const struct perf_sample *sample)
{
	struct type_count count = {
		.nr_samples = 1,
		/* perf mem report weighs its rows by latency, and members must add up to them. */
		.period = sort__mode == SORT_MODE__MEMORY ? sample->weight ?: 1 : sample->period,
		.weight = sample->weight,
	};

	type_count__add(&site->count, &count);
	type_count__add(&dso->count, &count);
	type_count__add(&event->totals.all, &count);
	type_count__add(&event->totals.outcomes[site->outcome], &count);
	if (site->stepped_back)
		type_count__add(&event->totals.stepped_back, &count);
	if (!site->type)
		return 0;

	type_count__add(&site->type->count, &count);
	return type_profile.keep_details ? add_detail(site, sample, &count) : 0;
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

static int add_sample(struct addr_location *al, struct evsel *evsel, struct perf_sample *sample)
{
	struct sampled_event *event = findnew_event(evsel, al->thread);
	struct sampled_dso *dso = findnew_dso(al);
	struct type_site *site, key = {
		.evsel = evsel,
		.map = al->map,
		.sym = al->sym,
		.thread = al->thread,
		.sampled_ip = al->addr,
	};

	if (!event || !dso)
		return -ENOMEM;
	if (dso->tracked)
		return 0;

	if (!(sample->misc & PERF_RECORD_MISC_EXACT_IP)) {
		event->has_inexact_samples = true;
		key.stepped_back = event->skid == TYPE_SKID_ONE && type_profile.correct_skid;
	}

	site = find_site(dso, &key) ?: new_site(dso, &key, al, sample);
	if (site && type_site__is_contradicted(site, sample))
		site = findnew_contradicted(dso, site);
	if (!site)
		return -ENOMEM;

	al->type_site = site;
	count_for_code_view(al, evsel, sample);
	return count_sample(event, dso, site, sample);
}

int type_profile__add_sample(struct addr_location *al, struct evsel *evsel,
			     struct perf_sample *sample)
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

	err = add_sample(al, evsel, sample);
	if (err) {
		type_progress__hide();
		ui__error("Out of memory while finding the data types of %s.\n",
			  al->map ? dso__long_name(map__dso(al->map)) : "the samples");
	}
	return err;
}

static int compare_periods(const struct type_count *left, const struct type_count *right)
{
	return (left->period < right->period) - (left->period > right->period);
}

static int compare_dsos(void *context __maybe_unused, const struct list_head *left,
			const struct list_head *right)
{
	return compare_periods(&list_entry(left, struct sampled_dso, node)->count,
			       &list_entry(right, struct sampled_dso, node)->count);
}

static int compare_types(void *context __maybe_unused, const struct list_head *left,
			 const struct list_head *right)
{
	const struct sampled_type *a = list_entry(left, struct sampled_type, node);
	const struct sampled_type *b = list_entry(right, struct sampled_type, node);

	return compare_periods(&a->count, &b->count) ?: strcmp(a->name, b->name);
}

/* A site whose samples were all contradicted has none, and then its type may have none. */
static void sampled_dso__drop_empty(struct sampled_dso *dso)
{
	struct sampled_type *type, *next;

	list_for_each_entry_safe(type, next, &dso->types, node) {
		struct type_site **link = &type->sites;

		while (*link) {
			if ((*link)->count.nr_samples)
				link = &(*link)->next;
			else
				*link = (*link)->next;
		}
		if (!type->sites)
			list_del_init(&type->node);
	}
}

static void warn_of_imprecise_event(struct perf_session *session)
{
	static bool warned;
	struct evsel *evsel;

	/* Samples that are decoded from a hardware trace are exact, and do not say so. */
	if (warned || session->auxtrace)
		return;

	evlist__for_each_entry(session->evlist, evsel) {
		const struct sampled_event *event = find_object(&events, evsel);

		if (event && event->has_inexact_samples && event->skid == TYPE_SKID_UNKNOWN) {
			type_skid__warn(evsel);
			warned = true;
			return;
		}
	}
}

static void name_recording(struct perf_session *session)
{
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		struct sampled_event *event = find_object(&events, evsel);

		if (event)
			event->totals.recording = session->data->path;
	}
}

void type_profile__finish(struct perf_session *session)
{
	struct sampled_dso *dso;

	type_profile.session = session;
	type_profile.nr_sessions++;
	set_cacheline_size(&session->header.env);
	name_recording(session);
	type_progress__hide();
	type_prescan__exit();
	type_warnings__show();
	warn_of_imprecise_event(session);

	list_sort(NULL, &type_profile.dsos, compare_dsos);
	list_for_each_entry(dso, &type_profile.dsos, node) {
		sampled_dso__drop_empty(dso);
		list_sort(NULL, &dso->types, compare_types);
	}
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

	list_for_each_entry(dso, &type_profile.dsos, node)
		sampled_dso__exit(dso);

	INIT_LIST_HEAD(&type_profile.dsos);
	type_profile.session = NULL;
	type_profile.nr_sessions = 0;
	tf_table__exit(&events);
	tf_table__exit(&dsos);
	tf_table__exit(&types);
	hashmap__clear(&details);
	tf_arena__exit(&arena);
	type_prescan__exit();
	typeflow_files__exit();
	type_warnings__exit();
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

	list_for_each_entry(dso, &type_profile.dsos, node) {
		ret = ret ?: visit_sites(dso->untyped, visit, context);
		list_for_each_entry(type, &dso->types, node)
			ret = ret ?: visit_sites(type->sites, visit, context);
	}
	return ret;
}

struct type_count sampled_type__count(const struct sampled_type *type, const struct evsel *evsel)
{
	struct type_count count = {};
	struct type_site *site;

	sampled_type__for_each_site(type, site) {
		if (site->evsel == evsel)
			type_count__add(&count, &site->count);
	}
	return count;
}
