// SPDX-License-Identifier: GPL-2.0
/*
 * Finds first touches of objects that stall, and whose address could be known long before:
 * in the same function, or in one that is known to have led to it.
 */
#include <linux/kernel.h>

#include "util/type-views/common/source-lines.h"
#include "layout/redesign.h"

/* In instructions.  A CPU overlaps the misses of shorter rounds by itself. */
#define LEAST_WORK		40
#define LEAST_LINKED_WORK	200
#define LEAST_WAIT		50
#define MISS_WORK		400
#define MOST_ROUNDS_AHEAD	16U
#define MOST_CALLERS		3
#define MOST_LEADS		3
#define MOST_STEPS		4
/* One instruction with this part of its function's samples is waiting for something. */
#define STALL_PART		8
/* A variable of this size stays in the cache while it is in use. */
#define CACHED_BYTES		(32 << 10)

/* In @function, the value that @instruction uses comes about as @walk says. */
struct lead {
	const struct sampled_function *function;
	u64 instruction;
	struct tf_walk walk;
};

/* One for each function, the busiest first. */
struct leads {
	struct lead all[MOST_LEADS + 1];
	u32 count;
};

static bool is_in_loop(struct tf_walk walk)
{
	return (walk.kind == TF_WALK_INDIRECT && walk.work >= LEAST_WORK) ||
	       (walk.kind == TF_WALK_LINKED && walk.work >= LEAST_LINKED_WORK);
}

static bool is_early(struct tf_walk walk)
{
	return is_in_loop(walk) || (walk.wait >= LEAST_WAIT && walk.kind != TF_WALK_STRIDED);
}

/* An address is known when the last of the @parameters that it follows from is. */
static struct tf_walk walk_at_call(const struct tf_call_site *call, u8 parameters)
{
	struct tf_walk joined = { .wait = UINT32_MAX };
	bool passed_on = true;
	u8 own = 0;

	for (u32 i = 0; i < TF_NR_CALL_ARGUMENTS; i++) {
		struct tf_walk walk = call->walks[i];

		if (!(parameters & 1 << i) || (!walk.known && !walk.kind))
			continue;
		passed_on &= walk.parameters != 0;
		own |= walk.parameters;
		if (walk.kind != joined.kind ? walk.kind > joined.kind : walk.wait < joined.wait)
			joined = walk;
	}
	joined.parameters = passed_on ? own : 0;
	return joined.known || joined.kind ? joined : (struct tf_walk){};
}

static void add_lead(struct leads *leads, const struct lead *lead)
{
	u32 at = leads->count;

	for (u32 i = 0; i < leads->count; i++) {
		if (leads->all[i].function->contacts.entry == lead->function->contacts.entry)
			return;
	}
	for (; at && leads->all[at - 1].function->nr_samples < lead->function->nr_samples; at--)
		leads->all[at] = leads->all[at - 1];
	leads->all[at] = *lead;
	leads->count += leads->count < MOST_LEADS;
}

/* Finds where the address is known early: in the function of @callee, or in its callers. */
static void find_leads(const struct subjects *subjects, const struct lead *callee, int depth,
		       struct leads *leads)
{
	const struct sampled_function *function = callee->function;

	if (function->contacts.prefetches)
		return;
	if (is_early(callee->walk)) {
		add_lead(leads, callee);
		return;
	}
	if (!callee->walk.parameters || callee->walk.kind || depth == MOST_CALLERS)
		return;

	for (size_t i = 0; i < subjects->nr_functions; i++) {
		const struct sampled_function *caller = subjects->functions[i];

		for (size_t k = 0; caller->flow == function->flow && k < caller->contacts.nr_calls; k++) {
			const struct tf_call_site *call = caller->contacts.calls[k];
			struct lead outer = { .function = caller, .instruction = call->instruction };

			if (call->target != function->contacts.entry || caller == function)
				continue;
			outer.walk = walk_at_call(call, callee->walk.parameters);
			find_leads(subjects, &outer, depth + 1, leads);
		}
	}
}

static const char *describe_object(const struct type_site *site, struct tf_arena *arena)
{
	const struct tf_via *via = site->answer.via;

	if (via && via->type)
		return view_text(arena, "what `%s` of %s leads to", via->path->text,
				 tf_type__name(via->type));
	if (via && via->variable)
		return view_text(arena, "what `%s` leads to", via->variable);
	return "the object";
}

static void add_step(struct advice_finding *finding, struct struct_model *model,
		     const struct subject_access *access, const struct leads *leads, double percent)
{
	const struct lead *lead = leads->all;
	struct tf_arena *arena = model->arena;
	const char *when = "as soon as its address is known", *text;
	u64 place = is_in_loop(lead->walk) ? lead->instruction : lead->walk.known;

	if (is_in_loop(lead->walk) && lead->walk.kind == TF_WALK_LINKED)
		when = "one node ahead, at the top of the loop";
	else if (is_in_loop(lead->walk))
		when = view_text(arena, "%u rounds ahead in the loop",
				 min(MISS_WORK / lead->walk.work + 3, MOST_ROUNDS_AHEAD));

	text = lead->function->name;
	for (u32 i = 1; i < leads->count; i++) {
		if (is_in_loop(leads->all[i].walk) == is_in_loop(lead->walk))
			text = view_text(arena, "%s() and %s", text, leads->all[i].function->name);
	}
	text = view_text(arena, "in %s(), prefetch %s %s", text, describe_object(access->site, arena),
			 when);
	if (!finding->nr_steps)
		finding->summary = text;
	text = view_text(arena, "%s; %s() waits for `%s` at %s", text, access->function->name,
			 type_site__data_name(access->site, arena),
			 source_lines__find(access->function->flow, access->answer->instruction, arena));
	advice_finding__add_step(finding, model, NULL, percent, text);
	if (!arena->exhausted)
		finding->steps[finding->nr_steps - 1].source =
			source_lines__find(lead->function->flow, place, arena);
}

/* The sites of one instruction, as one. */
struct stall {
	const struct subject_access *access;
	double percent;
	u64 nr_samples;
};

static int by_falling_percent(const void *left, const void *right)
{
	const struct stall *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: compare_values(a->access, b->access);
}

static size_t list_stalls(const struct struct_model *model, struct stall **stalls)
{
	const struct subject *subject = model->subject;
	struct stall *stall = NULL;
	size_t count = 0;

	for (size_t i = 0; i < subject->nr_accesses; i++) {
		const struct subject_access *access = &subject->accesses[i];

		if (!access->site || access->nesting.depth || !access->contact ||
		    !access->contact->first ||
		    (access->answer->global_size && access->answer->global_size <= CACHED_BYTES))
			continue;
		if (!stall || stall->access->contact != access->contact)
			stall = tf_arena__append(model->arena, *stalls, count);
		if (!stall)
			break;
		stall->access = access;
		stall->percent += access->percent;
		stall->nr_samples += access->site->count.nr_samples;
	}
	sort_array(*stalls, count, by_falling_percent);
	return count;
}

void struct_model__prefetch(struct struct_model *model, const struct subjects *subjects)
{
	struct advice_finding finding = { .kind = ADVICE_PREFETCH };
	struct stall *stalls = NULL;
	size_t count = list_stalls(model, &stalls);

	for (size_t i = 0; i < count && finding.nr_steps < MOST_STEPS; i++) {
		const struct subject_access *access = stalls[i].access;
		struct lead lead = { access->function, access->answer->instruction, access->contact->walk };
		struct leads leads = {};

		if (stalls[i].nr_samples < ADVICE_LEAST_SAMPLES ||
		    stalls[i].percent < HOT_PART * model->subject->percent ||
		    stalls[i].nr_samples * STALL_PART < access->function->nr_samples)
			continue;
		find_leads(subjects, &lead, 0, &leads);
		if (!leads.count)
			continue;
		add_step(&finding, model, access, &leads, stalls[i].percent);
		finding.percent += stalls[i].percent;
		finding.nr_samples += stalls[i].nr_samples;
	}
	if (!finding.nr_steps)
		return;

	finding.expected = finding.percent / 4;
	finding.doubt = struct_model__why_cached(model);
	struct_model__offer(model, &finding);
}
