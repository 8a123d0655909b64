// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by call chain.  Memory grows with the distinct chains. */
#include <errno.h>
#include <linux/perf_event.h>

#include "util/addr_location.h"
#include "util/map.h"
#include "util/thread.h"
#include "util/type-profile/addresses/pattern.h"
#include "util/type-profile/callers/chain.h"
#include "util/type-profile/callers/via.h"
#include "pprof.h"

/* A frame by its caller and its place; a stack by its site and its callers. */
struct stack_tables {
	struct tf_table frames;
	struct tf_table stacks;
};

/* Processes have maps of their own, but share the frames in one file. */
static const struct stack_frame *findnew_frame(struct type_sample *sample,
					       const struct stack_frame *caller,
					       const struct chain_frame *call)
{
	struct stack_tables *tables = type_data(sample->profile, &type_stacks);
	struct stack_frame *frame;
	struct addr_location al;
	const struct dso *dso;
	u64 key;

	addr_location__init(&al);
	thread__find_map(sample->al->thread, call->cpumode, call->ip, &al);
	dso = al.map ? map__dso(al.map) : NULL;
	key = tf_hash__mix(tf_hash__mix((uintptr_t)caller, al.addr), (uintptr_t)dso);
	frame = tf_table__pointer(&tables->frames, key);
	if (!frame) {
		frame = tf_arena__alloc(&sample->profile->arena, sizeof(*frame));
		if (frame && tf_table__set(&tables->frames, key, (uintptr_t)frame))
			*frame = (struct stack_frame){
				caller, map__get(al.map),
				al.map ? map__find_symbol(al.map, al.addr) : NULL, al.addr,
			};
		else
			frame = NULL;
	}
	addr_location__exit(&al);
	return frame;
}

static void add_stack(struct type_sample *sample)
{
	struct stack_tables *tables = type_data(sample->profile, &type_stacks);
	struct type_site *site = sample->site;
	struct chain_frame chain[PERF_MAX_STACK_DEPTH];
	const struct stack_frame *callers = NULL;
	struct type_stack *stack, labels = { .pattern = tf_pattern_kind__name(type_sample__pattern(sample)) };
	u64 key;

	for (int i = sample__callers(sample->perf, site->evsel, sample->al->thread, chain,
				     ARRAY_SIZE(chain), NULL); i--;) {
		callers = findnew_frame(sample, callers, &chain[i]);
	}

	key = tf_hash__mix(tf_hash__mix((uintptr_t)site, (uintptr_t)callers), (uintptr_t)labels.pattern);
	stack = tf_table__pointer(&tables->stacks, key);
	if (!stack) {
		stack = tf_arena__alloc(&sample->profile->arena, sizeof(*stack));
		tf_table__set(&tables->stacks, key, (uintptr_t)stack);
		*stack = labels;
		stack->next = type_site__stacks(site);
		stack->callers = callers;
		type_site__stacks(site) = stack;
	}
	type_count__add(&stack->count, &sample->count);
}

static void free_stacks(struct type_profile *profile)
{
	struct stack_tables *tables = type_data(profile, &type_stacks);

	for (u32 i = 0; i < tables->frames.capacity; i++) {
		struct stack_frame *frame = (void *)(uintptr_t)tables->frames.slots[i].value;

		if (frame)
			map__put(frame->map);
	}
	tf_table__exit(&tables->frames);
	tf_table__exit(&tables->stacks);
}

const struct type_analysis type_stacks = {
	.needs = { &type_vias, &type_patterns },
	.data_size[PER_PROFILE] = sizeof(struct stack_tables),
	.data_size[PER_SITE] = sizeof(struct type_stack *),
	.count = add_stack,
	.exit = free_stacks,
};
