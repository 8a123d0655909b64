// SPDX-License-Identifier: GPL-2.0
/*
 * Each step from a function to one of its callers is worked out once, so a further
 * sample costs a look-up in a hash table for each frame that passed the pointer on.
 */
#include <errno.h>
#include <linux/err.h>
#include <linux/kernel.h>

#include "util/addr_location.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/type-profile/analysis.h"
#include "util/type-profile/files.h"
#include "util/type-profile/stat.h"
#include "callers.h"
#include "chain.h"

/* Unwinding is slow, and most pointers are from the first few callers. */
#define FIRST_FRAMES		4
#define MOST_FRAMES		64

/* Chains are recommended from this share of the samples on; smaller sites are not looked at. */
#define WORTH_CHAINS_PERCENT	5
#define SMALLEST_PART		1000
/* What lies in other structs is mostly as small as a lock. */
#define EMBEDDED_BYTES		64

/**
 * struct climb - an access, seen from one of its function's callers
 * @trace: the engine's state
 * @site: what the sample counts for if its chain ends here
 * @other: at the start, the same for the load of two operands
 */
struct climb {
	struct tf_trace trace;
	struct type_site *site;
	struct climb *other;
};

/* A climb by the one before and the caller; a site by the sampled one and the answer. */
struct caller_tables {
	struct tf_table climbs;
	struct tf_table sites;
};

/**
 * struct owned_samples - of one event
 * @nr_owned: those whose object a caller has named
 * @nr_ownable: without call chains, those for which one might
 * @in_kernel: most of @nr_ownable are the kernel's
 */
struct owned_samples {
	u64 nr_owned;
	u64 nr_ownable;
	bool in_kernel;
};

extern const struct type_analysis type_callers;

struct type_switch type_callers_option = { .on = true };

static struct climb *start(struct type_site *site, const struct tf_answer *known)
{
	struct tf_query query = { .late = site->stepped_back };
	struct climb *climb = tf_arena__alloc(&site->dso->profile->arena, sizeof(*climb));

	if (!climb)
		return NULL;
	climb->site = site;
	query.address = site->answer.instruction + site->sampled_ip - site->ip;
	return typeflow__trace(site->flow, query, known, &climb->trace) ? NULL : climb;
}

static bool may_have_owner(const struct type_site *site)
{
	return site->flow && (site->type || type_site__lacks_type(site)) &&
	       site->variant != SITE_CONTRADICTED;
}

static bool goes_on(const struct climb *climb)
{
	return climb->trace.open && !(type_conf.is_named && climb->site->type &&
				      type_conf.is_named(climb->site->type));
}

static struct climb *first_climb(struct type_site *site)
{
	const struct tf_answer load = { .class = site->answer.class, .flags = TF_ANSWER_LOAD };
	struct climb **first = type_data(site, &type_callers), *climb;

	if (*first)
		return *first;

	climb = start(site, &site->answer);
	if (!climb)
		return NULL;
	if (!site->answer.size && (climb->trace.answer.flags & TF_ANSWER_STORE)) {
		climb->other = start(site, &load);
		if (!climb->other)
			return NULL;
		if (climb->other->trace.operand == climb->trace.operand)
			climb->other = NULL;
	}
	climb->trace.open = goes_on(climb);
	return *first = climb;
}

/* The site for @trace, which @caller has just improved. */
static struct type_site *site_for(const struct climb *before, const struct tf_trace *trace,
				  struct addr_location *caller, u64 address)
{
	const struct tf_answer *answer = &trace->answer, *old = &before->trace.answer;
	struct type_profile *profile = before->site->dso->profile;
	struct caller_tables *tables = type_data(profile, &type_callers);
	struct type_site *site, model = *before->site;
	const struct type_site *inner = type_site__sampled(before->site);
	const u64 parts[] = {
		answer->instruction, (uintptr_t)trace->flow, (uintptr_t)answer->path, answer->offset,
		(uintptr_t)answer->via, answer->flags, (uintptr_t)inner,
	};
	u64 key = tf_hash__bytes(parts, sizeof(parts));

	site = tf_table__pointer(&tables->sites, key);
	if (site)
		return site;

	model.inner = inner;
	model.answer = *answer;
	if (answer->type)
		model.outcome = TF_CLASS_TYPED;
	if (answer->type && (trace->flow != before->trace.flow || answer->instruction != old->instruction)) {
		u64 in_callee;

		/* A call that the chain does not show is in the caller's file, or in the callee's. */
		if (type_profile__engine(profile, caller->map, caller->addr, &in_callee) == trace->flow) {
			model.dso = type_profile__findnew_dso(profile, caller);
			model.map = caller->map;
			model.ip = caller->addr + answer->instruction - address;
		} else {
			model.dso = model.inner->dso;
			model.map = model.inner->map;
			model.ip = model.inner->ip + answer->instruction - model.inner->answer.instruction;
		}
		model.flow = trace->flow;
		model.sym = map__find_symbol(model.map, model.ip);
	}
	site = model.dso ? type_site__new(&model) : NULL;
	return site && tf_table__set(&tables->sites, key, (uintptr_t)site) ? site : NULL;
}

/* A kernel without ORC unwinds by frame pointers. */
static bool unwinds_by_frame_pointers(struct type_profile *profile, struct thread *thread)
{
	struct map *map = machine__kernel_map(maps__machine(thread__maps(thread)));
	u64 address;
	struct typeflow *flow = map ? type_profile__engine(profile, map, map__map_ip(map, map__start(map)), &address) :
				      NULL;

	return IS_ERR_OR_NULL(flow) ||
	       !tf_image__symbol_named(typeflow__image(flow), "__start_orc_unwind");
}

static struct climb *new_climb(const struct climb *before, struct addr_location *caller,
			       const struct chain_frame *frame)
{
	struct type_profile *profile = before->site->dso->profile;
	struct climb *climb = tf_arena__dup(&profile->arena, before, sizeof(*before));
	const struct tf_answer *answer, *old = &before->trace.answer;
	u64 address;
	struct typeflow *flow = type_profile__engine(profile, caller->map, caller->addr, &address);

	if (!climb || IS_ERR(flow))
		return NULL;

	climb->trace.open &= !!flow;
	if (flow && typeflow__follow(flow, address, frame->cpumode == PERF_RECORD_MISC_KERNEL ?
				     unwinds_by_frame_pointers(profile, caller->thread) :
				     frame->by_frame_pointers, &climb->trace))
		return NULL;

	answer = &climb->trace.answer;
	if (answer->path != old->path || answer->type != old->type || answer->via != old->via ||
	    answer->storage != old->storage)
		climb->site = site_for(before, &climb->trace, caller, address);
	return climb->site ? climb : NULL;
}

static struct climb *next_climb(struct climb *before, struct thread *thread,
				const struct chain_frame *frame)
{
	struct caller_tables *tables = type_data(before->site->dso->profile, &type_callers);
	struct addr_location caller;
	struct climb *climb = before;
	u64 key;

	addr_location__init(&caller);
	if (thread__find_map(thread, frame->cpumode, frame->ip, &caller)) {
		const struct dso *dso = map__dso(caller.map);

		key = tf_hash__mix(tf_hash__mix((uintptr_t)before, (uintptr_t)dso),
				   caller.addr * 2 + frame->by_frame_pointers);
		climb = tf_table__pointer(&tables->climbs, key);
		if (!climb) {
			climb = new_climb(before, &caller, frame);
			if (climb && !tf_table__set(&tables->climbs, key, (uintptr_t)climb))
				climb = NULL;
			if (climb)
				climb->trace.open = goes_on(climb);
		}
	}
	addr_location__exit(&caller);
	return climb;
}

static struct climb *climb_chain(struct climb *climb, struct perf_sample *sample,
				 struct thread *thread)
{
	struct chain_frame frames[MOST_FRAMES];
	int most = FIRST_FRAMES, count = 0;

	for (int i = 0; climb && climb->trace.open; i++) {
		struct climb *before = climb;

		if (i == count && most <= MOST_FRAMES && (!i || count >= most / 4 - 1)) {
			count = sample__callers(sample, climb->site->evsel, thread, frames, most);
			most *= 4;
		}
		if (i >= count || frames[i].cpumode != sample->cpumode)
			break;
		climb = next_climb(before, thread, &frames[i]);
		if (climb == before)
			break;
	}
	return climb;
}

static int follow_callers(struct type_sample *sample)
{
	struct climb *first, *last;

	if (!sample->perf->callchain || !type_callers_option.on || !may_have_owner(sample->site))
		return 0;

	first = first_climb(sample->site);
	last = climb_chain(first, sample->perf, sample->al->thread);
	if (last && !last->site->type && first->other)
		last = climb_chain(first->other, sample->perf, sample->al->thread);
	if (!last)
		return -ENOMEM;
	sample->site = last->site;
	return 0;
}

static int count_owned(struct type_sample *sample)
{
	struct owned_samples *owned = type_data(sample->event, &type_callers);
	const struct type_site *site = sample->site;

	owned->nr_owned += site->type && site->answer.path != sample->sampled->answer.path;
	return 0;
}

struct ownable {
	struct evsel *evsel;
	u64 least;
	u64 nr_samples[2];	/* in user space, and in the kernel */
	bool certain;
};

static bool is_likely_embedded(const struct type_site *site)
{
	const struct tf_type *type = site->answer.type;
	struct tf_image *image = typeflow__image(site->flow);

	if (!type || site->answer.storage != TF_STORAGE_POINTER)
		return !type;
	if (tf_type__is_aggregate(type) && (tf_image__is_library(image) || tf_image__is_kernel(image)))
		return type->size <= EMBEDDED_BYTES;
	return type->size <= sizeof(u64) && !(site->answer.flags & TF_ANSWER_FLOATING);
}

static int add_ownable(struct type_site *site, void *context)
{
	struct ownable *ownable = context;
	struct climb *climb;

	if (site->evsel != ownable->evsel || site->count.nr_samples < ownable->least ||
	    !may_have_owner(site) || !is_likely_embedded(site))
		return 0;
	climb = ownable->certain ? first_climb(site) : NULL;
	if (ownable->certain && !climb)
		return -ENOMEM;
	if (!climb || climb->trace.open)
		ownable->nr_samples[!!dso__kernel(site->dso->dso)] += site->count.nr_samples;
	return 0;
}

static int count_ownable(struct sampled_event *event)
{
	struct owned_samples *owned = type_data(event, &type_callers);
	u64 all = event->totals.all.nr_samples;
	struct ownable ownable = { .evsel = event->evsel, .least = all / SMALLEST_PART };

	/* The first count needs no analysis, and is mostly enough to say no. */
	for (int round = 0; round < 2; round++) {
		ownable.certain = round;
		ownable.nr_samples[0] = ownable.nr_samples[1] = 0;
		if (type_profile__for_each_site(event->profile, add_ownable, &ownable))
			return -ENOMEM;
		if ((ownable.nr_samples[0] + ownable.nr_samples[1]) * 100 < WORTH_CHAINS_PERCENT * all)
			return 0;
	}
	owned->nr_ownable = ownable.nr_samples[0] + ownable.nr_samples[1];
	owned->in_kernel = ownable.nr_samples[1] > 4 * ownable.nr_samples[0];
	return 0;
}

static int finish(struct type_profile *profile)
{
	struct evsel *evsel;

	evlist__for_each_entry(profile->session->evlist, evsel) {
		struct sampled_event *event = type_profile__event(profile, evsel);

		if (event && type_callers_option.on && !evsel__has_callchain(evsel) &&
		    count_ownable(event))
			return -ENOMEM;
	}
	return 0;
}

static void recommend_chains(const struct sampled_event *event, FILE *out)
{
	const struct owned_samples *owned = type_data(event, &type_callers);

	if (owned->nr_ownable)
		fprintf(out, "# Call chains could say whose data up to %.0f%% of the samples touch: record with %s\n",
			100.0 * owned->nr_ownable / event->totals.all.nr_samples,
			owned->in_kernel ? "-g" : "--call-graph dwarf,1024");
}

static void add_stats(const struct sampled_event *event, struct stat_table *table)
{
	const struct owned_samples *owned = type_data(event, &type_callers);

	stat_table__add(table, owned->nr_owned, "a caller named the object");
}

static void config(const char *key, const char *value)
{
	if (!strcmp(key, "annotate.type_callers"))
		type_switch__config(&type_callers_option, key, value);
}

static void free_tables(struct type_profile *profile)
{
	struct caller_tables *tables = type_data(profile, &type_callers);

	tf_table__exit(&tables->climbs);
	tf_table__exit(&tables->sites);
}

const struct type_analysis type_callers = {
	.always = true,
	.data_size = {
		[PER_PROFILE] = sizeof(struct caller_tables),
		[PER_EVENT] = sizeof(struct owned_samples),
		[PER_SITE] = sizeof(struct climb *),
	},
	.config = config,
	.refine = follow_callers,
	.count = count_owned,
	.finish = finish,
	.describe = recommend_chains,
	.add_stats = add_stats,
	.exit = free_tables,
};
