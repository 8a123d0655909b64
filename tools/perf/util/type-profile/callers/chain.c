// SPDX-License-Identifier: GPL-2.0
/*
 * perf's own resolver looks up every frame's symbol and inlined calls, in the order and
 * to the depth that a report asks for.  Most often only the first caller is needed here.
 */
#include <linux/perf_event.h>

#include "util/branch.h"
#include "util/callchain.h"
#include "util/event.h"
#include "util/thread.h"
#include "util/unwind.h"
#include "steps.h"

struct frames {
	struct chain_frame *frames;
	int count;
	int most;
	u64 start;
};

static void add_frame(struct frames *list, struct chain_frame frame)
{
	if (list->count < list->most)
		list->frames[list->count++] = frame;
}

/* Newer kernels can unwind the user's side later, and mark it so. */
#define CONTEXT_USER_DEFERRED ((u64)-640)

/* Each side starts with an interrupted instruction, and no return address. */
static void add_recorded(struct frames *list, const struct perf_sample *sample, bool with_user)
{
	const struct ip_callchain *chain = sample->callchain;
	u8 cpumode = sample->cpumode;

	for (u64 i = 1; i < chain->nr; i++) {
		u64 before = chain->ips[i - 1];
		bool is_first = before >= PERF_CONTEXT_MAX;

		/* A side that never came has only its cookie. */
		if (before == PERF_CONTEXT_USER ||
		    (before == CONTEXT_USER_DEFERRED && i + 1 < chain->nr))
			cpumode = PERF_RECORD_MISC_USER;
		else if (is_first && before != PERF_CONTEXT_KERNEL)
			break;
		if (cpumode == PERF_RECORD_MISC_USER && !with_user)
			break;
		if (chain->ips[i] >= PERF_CONTEXT_MAX)
			continue;
		if (is_first && cpumode == sample->cpumode)
			list->start = chain->ips[i];
		else
			add_frame(list, (struct chain_frame){
				chain->ips[i] - !is_first, cpumode, TF_BY_FRAME_POINTERS });
	}
}

static int add_unwound(struct unwind_entry *entry, void *list)
{
	add_frame(list, (struct chain_frame){ .ip = entry->ip, .cpumode = PERF_RECORD_MISC_USER });
	return 0;
}

static void unwind(struct frames *list, struct perf_sample *sample, struct thread *thread)
{
	enum chain_order order = callchain_param.order;

	callchain_param.order = ORDER_CALLEE;
	unwind__get_entries(add_unwound, list, thread, sample, list->most - list->count,
			    /*best_effort=*/false);
	callchain_param.order = order;
	if (sample->cpumode == PERF_RECORD_MISC_USER && list->count) {
		list->start = list->frames->ip;
		memmove(list->frames, list->frames + 1, --list->count * sizeof(*list->frames));
	}
}

int sample__callers(struct perf_sample *sample, const struct evsel *evsel, struct thread *thread,
		    struct chain_frame *frames, int most, u64 *start)
{
	bool has_stack = (evsel->core.attr.sample_type & PERF_SAMPLE_STACK_USER) &&
			 sample->user_stack.size;
	bool has_lbr = evsel__has_branch_callstack(evsel) && sample->branch_stack;
	struct frames list = { frames, 0, most, sample->ip };

	if (!sample->callchain)
		return 0;

	add_recorded(&list, sample, !has_stack && !has_lbr);
	if (has_stack && list.count < most)
		unwind(&list, sample, thread);
	for (u64 i = 0; has_lbr && i < sample->branch_stack->nr; i++)
		add_frame(&list, (struct chain_frame){
			.ip = perf_sample__branch_entries(sample)[i].from,
			.cpumode = PERF_RECORD_MISC_USER,
		});
	if (start)
		*start = list.start;
	return list.count;
}
