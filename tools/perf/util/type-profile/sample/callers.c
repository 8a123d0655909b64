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
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/type-profile/files.h"
#include "util/type-profile/profile.h"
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

static struct tf_arena arena;
/* By the climb before and the caller; a site by the sampled one and the answer. */
static struct tf_table climbs, sites;

static struct climb *start(struct type_site *site, const struct tf_answer *known)
{
	struct tf_query query = { .late = site->stepped_back };
	struct climb *climb = tf_arena__alloc(&arena, sizeof(*climb));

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

static struct climb *first_climb(struct type_site *site)
{
	const struct tf_answer load = { .class = site->answer.class, .flags = TF_ANSWER_LOAD };
	struct climb *climb = site->climb ?: start(site, &site->answer);

	if (climb && !site->climb && !site->answer.size &&
	    (climb->trace.answer.flags & TF_ANSWER_STORE)) {
		climb->other = start(site, &load);
		if (!climb->other)
			return NULL;
		if (climb->other->trace.operand == climb->trace.operand)
			climb->other = NULL;
	}
	return site->climb = climb;
}

/* The site for @trace, which @caller has just improved. */
static struct type_site *site_for(const struct climb *before, const struct tf_trace *trace,
				  struct addr_location *caller, u64 address)
{
	const struct tf_answer *answer = &trace->answer, *old = &before->trace.answer;
	struct type_site *site, model = *before->site;
	const struct type_site *inner = type_site__sampled(before->site);
	const u64 parts[] = {
		answer->instruction, (uintptr_t)trace->flow, (uintptr_t)answer->path, answer->offset,
		(uintptr_t)answer->via, answer->flags, (uintptr_t)inner,
	};
	u64 key = tf_hash__bytes(parts, sizeof(parts));

	site = tf_table__pointer(&sites, key);
	if (site)
		return site;

	model.inner = inner;
	model.variant = SITE_FROM_CALLER;
	model.answer = *answer;
	model.count = (struct type_count){};
	model.details = NULL;
	model.stacks = NULL;
	if (answer->type)
		model.outcome = TF_CLASS_TYPED;
	if (answer->type && (trace->flow != before->trace.flow || answer->instruction != old->instruction)) {
		u64 in_callee;

		/* A call that the chain does not show is in the caller's file, or in the callee's. */
		if (map__typeflow(caller->map, caller->addr, &in_callee) == trace->flow) {
			model.dso = sampled_dsos__findnew(caller);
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
	site = model.dso ? type_sites__add(&model) : NULL;
	return site && tf_table__set(&sites, key, (uintptr_t)site) ? site : NULL;
}

/* A kernel without ORC unwinds by frame pointers. */
static bool unwinds_by_frame_pointers(struct thread *thread)
{
	struct map *map = machine__kernel_map(maps__machine(thread__maps(thread)));
	u64 address;
	struct typeflow *flow = map ? map__typeflow(map, map__map_ip(map, map__start(map)), &address) :
				      NULL;

	return IS_ERR_OR_NULL(flow) ||
	       !tf_image__symbol_named(typeflow__image(flow), "__start_orc_unwind");
}

static struct climb *new_climb(const struct climb *before, struct addr_location *caller,
			       const struct chain_frame *frame)
{
	struct climb *climb = tf_arena__dup(&arena, before, sizeof(*before));
	const struct tf_answer *answer, *old = &before->trace.answer;
	u64 address;
	struct typeflow *flow = map__typeflow(caller->map, caller->addr, &address);

	if (!climb || IS_ERR(flow))
		return NULL;

	climb->trace.open &= !!flow;
	if (flow && typeflow__follow(flow, address, frame->cpumode == PERF_RECORD_MISC_KERNEL ?
				     unwinds_by_frame_pointers(caller->thread) :
				     frame->by_frame_pointers, &climb->trace))
		return NULL;

	answer = &climb->trace.answer;
	if (answer->path != old->path || answer->type != old->type || answer->via != old->via ||
	    answer->storage != old->storage)
		climb->site = site_for(before, &climb->trace, caller, address);
	return climb->site ? climb : NULL;
}

static bool goes_on(const struct climb *climb)
{
	return climb->trace.open && !(type_profile.is_named && climb->site->type &&
				      type_profile.is_named(climb->site->type));
}

static struct climb *next_climb(struct climb *before, struct thread *thread,
				const struct chain_frame *frame)
{
	struct addr_location caller;
	struct climb *climb = before;
	u64 key;

	addr_location__init(&caller);
	if (thread__find_map(thread, frame->cpumode, frame->ip, &caller)) {
		const struct dso *dso = map__dso(caller.map);

		key = tf_hash__mix(tf_hash__mix((uintptr_t)before, (uintptr_t)dso),
				   caller.addr * 2 + frame->by_frame_pointers);
		climb = tf_table__pointer(&climbs, key);
		if (!climb) {
			climb = new_climb(before, &caller, frame);
			if (climb && !tf_table__set(&climbs, key, (uintptr_t)climb))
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

struct type_site *type_site__follow_callers(struct type_site *site, struct perf_sample *sample,
					    struct thread *thread)
{
	struct climb *first, *last;

	if (!sample->callchain || !type_profile.follow_callers || !may_have_owner(site))
		return site;

	first = site->climb;
	if (!first) {
		first = first_climb(site);
		if (!first)
			return NULL;
		first->trace.open = goes_on(first);
	}
	last = climb_chain(first, sample, thread);
	if (last && !last->site->type && first->other)
		last = climb_chain(first->other, sample, thread);
	return last ? last->site : NULL;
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

	if (site->evsel != ownable->evsel || site->count.nr_samples < ownable->least ||
	    !may_have_owner(site) || !is_likely_embedded(site))
		return 0;
	if (!ownable->certain || (first_climb(site) && site->climb->trace.open))
		ownable->nr_samples[!!dso__kernel(site->dso->dso)] += site->count.nr_samples;
	return 0;
}

void evsel__count_ownable(struct evsel *evsel, struct type_totals *totals)
{
	struct ownable ownable = { .evsel = evsel, .least = totals->all.nr_samples / SMALLEST_PART };

	if (evsel__has_callchain(evsel) || !type_profile.follow_callers)
		return;

	/* The first count needs no analysis, and is mostly enough to say no. */
	for (int round = 0; round < 2; round++) {
		ownable.certain = round;
		ownable.nr_samples[0] = ownable.nr_samples[1] = 0;
		type_profile__visit_sites(add_ownable, &ownable);
		if ((ownable.nr_samples[0] + ownable.nr_samples[1]) * 100 <
		    WORTH_CHAINS_PERCENT * totals->all.nr_samples)
			return;
	}
	totals->nr_ownable = ownable.nr_samples[0] + ownable.nr_samples[1];
	totals->ownable_in_kernel = ownable.nr_samples[1] > 4 * ownable.nr_samples[0];
}

void type_callers__exit(void)
{
	tf_table__exit(&climbs);
	tf_table__exit(&sites);
	tf_arena__exit(&arena);
}
