// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by call chain.  Memory grows with the distinct chains. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "util/addr_location.h"
#include "util/map.h"
#include "util/thread.h"
#include "chain.h"
#include "stacks.h"

/* A frame by its caller and its place; a stack by its site and its callers. */
static struct tf_table frames, stacks;
static struct tf_arena arena;

/* Processes have maps of their own, but share the frames in one file. */
static const struct stack_frame *findnew_frame(const struct stack_frame *caller,
					       struct thread *thread, const struct chain_frame *call)
{
	struct stack_frame *frame;
	struct addr_location al;
	const struct dso *dso;
	u64 key;

	addr_location__init(&al);
	thread__find_map(thread, call->cpumode, call->ip, &al);
	dso = al.map ? map__dso(al.map) : NULL;
	key = tf_hash__mix(tf_hash__mix((uintptr_t)caller, al.addr), (uintptr_t)dso);
	frame = tf_table__pointer(&frames, key);
	if (!frame) {
		frame = tf_arena__alloc(&arena, sizeof(*frame));
		if (frame && tf_table__set(&frames, key, (uintptr_t)frame))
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

int type_site__add_stack(struct type_site *site, struct thread *thread, struct perf_sample *sample,
			 const struct type_count *count)
{
	struct chain_frame chain[PERF_MAX_STACK_DEPTH];
	const struct stack_frame *callers = NULL;
	struct type_stack *stack;
	u64 key;

	for (int i = sample__callers(sample, site->evsel, thread, chain, ARRAY_SIZE(chain)); i--;) {
		callers = findnew_frame(callers, thread, &chain[i]);
		if (!callers)
			return -ENOMEM;
	}

	key = tf_hash__mix((uintptr_t)site, (uintptr_t)callers);
	stack = tf_table__pointer(&stacks, key);
	if (!stack) {
		stack = tf_arena__alloc(&arena, sizeof(*stack));
		if (!stack || !tf_table__set(&stacks, key, (uintptr_t)stack))
			return -ENOMEM;
		*stack = (struct type_stack){ .next = site->stacks, .callers = callers };
		site->stacks = stack;
	}
	type_count__add(&stack->count, count);
	return 0;
}

void type_stacks__exit(void)
{
	for (u32 i = 0; i < frames.capacity; i++) {
		struct stack_frame *frame = (void *)(uintptr_t)frames.slots[i].value;

		if (frame)
			map__put(frame->map);
	}
	tf_table__exit(&frames);
	tf_table__exit(&stacks);
	tf_arena__exit(&arena);
}
