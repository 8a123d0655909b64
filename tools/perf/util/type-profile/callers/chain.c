// SPDX-License-Identifier: GPL-2.0
/*
 * perf's own resolver looks up every frame's symbol and inlined calls, in the order and
 * to the depth that a report asks for.  Most often only the first caller is needed here.
 */
#include <linux/perf_event.h>

#include "util/branch.h"
#include "util/callchain.h"
#include "util/event.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/perf_regs.h"
#include "util/session.h"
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

/* Return: the rule at @ip, or NULL if that needs perf's unwinder. */
static const struct tf_frame_rule *find_rule(struct type_profile *profile, struct thread *thread,
					     u64 ip)
{
	struct map *map = maps__find(thread__maps(thread), ip);
	const struct dso *dso = map ? map__dso(map) : NULL;
	u64 address, in_map = map ? map__map_ip(map, ip) : 0;
	bool is_new;
	struct { struct tf_frame_rule rule; bool found; } *known =
		type_profile__keep(profile, sizeof(*known), &is_new, (uintptr_t)dso, in_map);
	struct typeflow *flow = is_new && map ?
					type_profile__engine(profile, map, in_map, &address) :
					NULL;

	if (flow)
		known->found = tf_image__frame_rule(typeflow__image(flow), address, &known->rule);
	map__put(map);
	return known->found ? &known->rule : NULL;
}

static bool read_stack(const struct stack_dump *stack, u64 offset, u64 *value)
{
	if (stack->size < sizeof(*value) || offset > stack->size - sizeof(*value))
		return false;
	memcpy(value, stack->data + offset, sizeof(*value));
	return true;
}

/* perf's unwinder works each frame's rule out anew for every sample.  Return: false if it must. */
static bool unwind_by_known_rules(struct frames *list, struct perf_sample *sample,
				  struct thread *thread)
{
	struct type_profile *profile = evsel__type_profile(sample->evsel);
	struct regs_dump *regs = perf_sample__user_regs(sample);
	struct tf_frame_regs frame;
	u64 ip, top, sp, fp;

	if (!tf_frame_regs__init(&frame, perf_env__arch(perf_session__env(profile->session))) ||
	    !regs->regs || perf_reg_value(&ip, regs, frame.ip) ||
	    perf_reg_value(&top, regs, frame.sp) || perf_reg_value(&fp, regs, frame.fp))
		return false;

	sp = top;
	for (bool is_first = true; list->count < list->most; is_first = false, ip--) {
		const struct tf_frame_rule *rule = find_rule(profile, thread, ip);

		if (!rule)
			return false;
		add_frame(list, (struct chain_frame){ .ip = ip, .cpumode = PERF_RECORD_MISC_USER });
		if (rule->is_outermost)
			break;

		sp = (rule->from_fp ? fp : sp) + rule->offset;
		if (!rule->saved_ra && (!is_first || perf_reg_value(&ip, regs, rule->link)))
			return false;
		if (rule->saved_ra &&
		    !read_stack(&sample->user_stack, sp + rule->saved_ra - top, &ip))
			break;
		/* An epilogue's rule may still name the slot that it has popped. */
		if (rule->saved_fp &&
		    !read_stack(&sample->user_stack, sp + rule->saved_fp - top, &fp) && !is_first)
			return false;
	}
	return true;
}

static void unwind(struct frames *list, struct perf_sample *sample, struct thread *thread)
{
	enum chain_order order = callchain_param.order;
	int first = list->count;

	if (!unwind_by_known_rules(list, sample, thread)) {
		list->count = first;
		callchain_param.order = ORDER_CALLEE;
		unwind__get_entries(add_unwound, list, thread, sample, list->most - first,
				    /*best_effort=*/false);
		callchain_param.order = order;
	}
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
