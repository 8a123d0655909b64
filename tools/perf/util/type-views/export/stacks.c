// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by call chain.  Memory grows with the distinct chains. */
#include <linux/perf_event.h>

#include "util/thread.h"
#include "util/type-profile/callers/steps.h"
#include "util/type-profile/callers/via.h"
#include "pprof.h"

/* Processes have maps of their own, but share the frames in one file. */
static const struct stack_frame *findnew_frame(struct type_sample *sample,
					       const struct stack_frame *caller,
					       const struct chain_frame *call)
{
	struct stack_frame *frame, **newest = type_data(sample->profile, &type_stacks);
	struct addr_location al;
	const struct dso *dso;
	bool is_new;

	addr_location__init(&al);
	thread__find_map(sample->al->thread, call->cpumode, call->ip, &al);
	dso = al.map ? map__dso(al.map) : NULL;
	frame = type_profile__keep(sample->profile, sizeof(*frame), &is_new, (uintptr_t)caller,
				   al.addr, (uintptr_t)dso);
	if (is_new) {
		*frame = (struct stack_frame){
			caller, map__get(al.map), al.map ? map__find_symbol(al.map, al.addr) : NULL,
			al.addr, *newest,
		};
		*newest = frame;
	}
	addr_location__exit(&al);
	return frame;
}

static void add_stack(struct type_sample *sample)
{
	const struct sampled_allocation *allocation = type_sample__allocation(sample);
	const char *allocated = allocation && allocation->identity ? allocation->name : NULL;
	const char *kind = tf_pattern_kind__name(type_sample__pattern(sample));
	uintptr_t pattern = type_sample__value(sample, &type_site_patterns);
	struct chain_frame chain[PERF_MAX_STACK_DEPTH];
	const struct stack_frame *callers = NULL;
	struct type_site *site = sample->site;
	struct type_stack *stack;
	bool is_new;

	for (int i = sample__callers(sample->perf, site->evsel, sample->al->thread, chain,
				     ARRAY_SIZE(chain), NULL); i--;)
		callers = findnew_frame(sample, callers, &chain[i]);

	stack = type_profile__keep(sample->profile, sizeof(*stack), &is_new, (uintptr_t)site,
				   (uintptr_t)callers, pattern, (uintptr_t)allocated);
	if (is_new) {
		*stack = (struct type_stack){ type_site__stacks(site), callers, kind,
					      (void *)pattern, .allocated = allocated };
		type_site__stacks(site) = stack;
	}
	type_count__add(&stack->count, &sample->count);
}

static void put_maps(struct type_profile *profile)
{
	struct stack_frame **newest = type_data(profile, &type_stacks);

	for (struct stack_frame *frame = *newest; frame; frame = frame->older)
		map__put(frame->map);
}

const struct type_analysis type_stacks = {
	.needs = { &type_vias, &type_site_patterns, &type_allocations },
	.data_size[PER_PROFILE] = sizeof(struct stack_frame *),
	.data_size[PER_SITE] = sizeof(struct type_stack *),
	.count = add_stack,
	.exit = put_maps,
};
