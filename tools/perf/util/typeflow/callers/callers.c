// SPDX-License-Identifier: GPL-2.0
/*
 * Checks that a call can have led to the instruction that a trace has reached, and
 * takes the trace there.  A chain does not show tail calls, and one that is made from
 * frame pointers lacks the caller of a function that has none.  Such a step is filled
 * in only where the code leaves no doubt about it.
 */
#include <linux/kernel.h>

#include "typeflow/base/log.h"
#include "typeflow/elf/image.h"
#include "callers.h"

/* Calls in a row that a chain does not show. */
#define MAX_HIDDEN_CALLS	3
/* Functions that are looked at for one step. */
#define MAX_VISITS		256

struct callee {
	struct tf_cache *cache;
	const struct tf_outline *outline;
};

/* The origin of the access, from the arguments of @outline.  Return: false if it is not in there. */
static bool origin_in(const struct tf_outline *outline, const struct tf_trace *trace,
		      struct tf_origin *origin, bool *has_frame)
{
	const struct tf_operand *operand = tf_outline__operand(outline, trace->place);
	const struct tf_call *call = tf_outline__call(outline, trace->place);

	*origin = (struct tf_origin){};
	if (!trace->origin.args) {
		if (operand) {
			*origin = operand[trace->operand].origin;
			*has_frame = operand->has_frame;
		}
		return operand;
	}
	if (!call)
		return false;

	*has_frame = call->has_frame;
	for (int i = 0; i < TF_NR_PASSED; i++) {
		struct tf_origin own = tf_origin__within(trace->origin, call->origins[i]);

		if (!(trace->origin.args >> i & 1) || !own.args)
			continue;
		/* Either may be the pointer, and so the other is an index. */
		if (origin->args && (own.loads || origin->loads))
			own.args = 0;
		else if (origin->args)
			own = (struct tf_origin){ .stride = 1, .args = own.args | origin->args };
		*origin = own;
	}
	return true;
}

static bool holds(struct callee callee, const struct tf_trace *trace)
{
	struct tf_origin origin;
	bool has_frame;

	return callee.cache == trace->cache && origin_in(callee.outline, trace, &origin, &has_frame);
}

static bool is_worth_following(const struct tf_trace *trace, struct tf_origin origin)
{
	const struct tf_via *via = trace->answer.via;

	return origin.args &&
	       (!origin.loads || (trace->cache->context.wants_vias && (!via || via->open)));
}

/* An IFUNC's resolver takes the address of each function that it may choose. */
static struct callee choose_ifunc(struct tf_cache *cache, u64 resolver, const struct tf_trace *trace)
{
	const struct tf_outline *own = tf_cache__outline_at(trace->cache, trace->place);
	const struct tf_outline *chooser = tf_cache__outline(cache, resolver);

	for (u32 i = 0; cache == trace->cache && i < chooser->nr_mentions; i++) {
		if (chooser->mentions[i] == own->entry)
			return (struct callee){ cache, own };
	}
	for (u32 i = 0; cache == trace->cache && i < chooser->nr_mentions; i++) {
		struct callee callee = { cache, tf_cache__outline(cache, chooser->mentions[i]) };

		if (holds(callee, trace))
			return callee;
	}
	/* It is some other routine, and which version of it does not matter. */
	return (struct callee){ cache, chooser->nr_mentions ?
				       tf_cache__outline(cache, chooser->mentions[0]) : NULL };
}

/* Where a direct call of @caller goes.  An import is looked for in the trace's own file only. */
static struct callee callee_of(struct tf_cache *caller, const struct tf_call *call,
			       const struct tf_trace *trace)
{
	const struct tf_symbol *symbol = tf_image__symbol(caller->context.image, call->target);

	if (!call->target)
		return (struct callee){};
	if (!symbol || !symbol->imported)
		return (struct callee){ caller, tf_cache__outline(caller, call->target) };

	if (!tf_symbol__resolver(symbol)) {
		caller = trace->cache;
		symbol = tf_image__symbol_named(caller->context.image, symbol->name);
	}
	if (symbol && tf_symbol__resolver(symbol))
		return choose_ifunc(caller, tf_symbol__resolver(symbol), trace);
	if (!symbol || symbol->imported)
		return (struct callee){};
	return (struct callee){ caller, tf_cache__outline(caller, symbol->address) };
}

/* Takes @trace out of @callee, which holds it.  Return: as tf_trace__ask_caller(). */
static bool leave(struct tf_trace *trace, struct callee callee, struct tf_cache *caller,
		  const struct tf_call *call)
{
	struct tf_origin origin;
	bool has_frame, confirmed = false;

	origin_in(callee.outline, trace, &origin, &has_frame);
	trace->open = trace->open && is_worth_following(trace, origin);
	trace->cache = caller;
	trace->place = call->address;
	trace->origin = origin;
	if (trace->open)
		confirmed = tf_trace__ask_caller(trace, caller);
	trace->open = trace->open && is_worth_following(trace, trace->origin);
	/* The place is a call from now on, whatever is known of its arguments. */
	trace->origin.args = trace->origin.args ?: 1 << TF_NR_PASSED;
	return confirmed;
}

static bool same_answer(const struct tf_answer *a, const struct tf_answer *b)
{
	return a->type == b->type && a->path == b->path && a->offset == b->offset &&
	       a->via == b->via && a->variable == b->variable;
}

static bool cross(struct tf_trace *trace, struct tf_cache *caller, const struct tf_call *call,
		  int *visits, int depth);

/* Whether @call may get to @trace without a frame that a chain would show. */
static bool may_hide(struct tf_cache *caller, const struct tf_call *call,
		     const struct tf_trace *trace, int *visits, int depth)
{
	struct callee callee = callee_of(caller, call, trace);

	/* Another file may call a library's functions, but a file's own imports do not call back. */
	if (!callee.outline)
		return !call->target || caller != trace->cache;
	if (holds(callee, trace) || depth == MAX_HIDDEN_CALLS || --*visits < 0)
		return true;

	for (u32 i = 0; i < callee.outline->nr_calls; i++) {
		call = &callee.outline->calls[i];
		if ((call->is_tail || !call->has_frame) &&
		    may_hide(callee.cache, call, trace, visits, depth + 1))
			return true;
	}
	return false;
}

/*
 * Takes @trace through one of @middle's tail calls, or of its other calls, and then out of
 * @middle by @call.  Return: false unless all that can have led to it give the same answer.
 */
static bool cross_hidden(struct tf_trace *trace, struct callee middle, bool tail,
			 struct tf_cache *caller, const struct tf_call *call, int *visits, int depth)
{
	struct tf_trace result = {};

	for (u32 i = 0; middle.outline && i < middle.outline->nr_calls; i++) {
		const struct tf_call *hidden = &middle.outline->calls[i];
		struct tf_trace next = *trace;

		if (hidden->is_tail != tail)
			continue;
		if (!hidden->target || !cross(&next, middle.cache, hidden, visits, depth + 1)) {
			if (!tail && may_hide(middle.cache, hidden, trace, visits, depth))
				return false;
			continue;
		}
		if (!tail && !hidden->has_frame)
			return false;

		leave(&next, middle, caller, call);
		if (result.cache && !same_answer(&result.answer, &next.answer))
			return false;
		next.open &= !result.cache || (result.open && result.origin.args == next.origin.args &&
					       result.origin.offset == next.origin.offset);
		result = next;
	}
	if (result.cache)
		*trace = result;
	return result.cache;
}

/* Takes @trace to a direct @call.  Return: false if that cannot have led to it. */
static bool cross(struct tf_trace *trace, struct tf_cache *caller, const struct tf_call *call,
		  int *visits, int depth)
{
	struct callee callee;

	if (depth > MAX_HIDDEN_CALLS || --*visits < 0)
		return false;

	callee = callee_of(caller, call, trace);
	if (!callee.outline || !holds(callee, trace))
		return cross_hidden(trace, callee, /*tail=*/true, caller, call, visits, depth);
	leave(trace, callee, caller, call);
	return true;
}

static bool calls_itself(const struct tf_outline *outline)
{
	for (u32 i = 0; i < outline->nr_calls; i++) {
		if (outline->calls[i].target == outline->entry)
			return true;
	}
	return false;
}

static bool step(struct tf_trace *trace, struct tf_cache *caller, const struct tf_call *call,
		 bool by_frame_pointers)
{
	struct callee callee, own = { trace->cache, tf_cache__outline_at(trace->cache, trace->place) };
	int visits = MAX_VISITS;
	struct tf_origin origin;
	bool has_frame = false;

	origin_in(own.outline, trace, &origin, &has_frame);
	if (by_frame_pointers && !has_frame) {
		/* On arm64, perf may have added the caller from the link register. */
		callee = callee_of(caller, call, trace);
		if (callee.outline != own.outline)
			return cross_hidden(trace, callee, /*tail=*/false, caller, call, &visits, 0);
		if (calls_itself(own.outline))
			return false;
	}
	if (call->target)
		return cross(trace, caller, call, &visits, 0);

	/* A pointer may have led to a function that made a tail call, with other arguments. */
	return tf_cache__is_entry(own.cache, own.outline->entry) && leave(trace, own, caller, call);
}

/* Whether the function that @trace has reached has the pointer from its own caller. */
static bool goes_on(const struct tf_trace *trace)
{
	const struct tf_outline *own = tf_cache__outline_at(trace->cache, trace->place);
	struct tf_origin origin;
	bool has_frame;

	return origin_in(own, trace, &origin, &has_frame) &&
	       (is_worth_following(trace, origin) || !tf_cache__is_entry(trace->cache, own->entry));
}

void tf_trace__follow(struct tf_trace *trace, struct tf_cache *caller, u64 address,
		      bool by_frame_pointers)
{
	const struct tf_call *call = tf_outline__call(tf_cache__outline_at(caller, address), address);
	struct tf_trace next = *trace;

	if (call && !call->is_tail && step(&next, caller, call, by_frame_pointers)) {
		*trace = next;
		trace->open = trace->open && goes_on(trace);
	} else {
		trace->open = false;
	}
}

void tf_trace__start(struct tf_trace *trace, struct tf_cache *cache, struct tf_query query,
		     const struct tf_answer *known)
{
	const struct tf_outline *outline = tf_cache__outline_at(cache, query.address);
	const struct tf_operand *operand = tf_outline__sampled(outline, query, known);

	*trace = (struct tf_trace){ .answer = *known, .flow = cache->flow, .cache = cache };
	if (!operand)
		return;

	trace->place = operand->address;
	trace->operand = operand - tf_outline__operand(outline, operand->address);
	trace->answer.size = operand->size;
	trace->answer.flags &= ~(TF_ANSWER_LOAD | TF_ANSWER_STORE);
	trace->answer.flags |= operand->flags;
	trace->open = goes_on(trace);
}
