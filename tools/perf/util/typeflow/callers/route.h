/* SPDX-License-Identifier: GPL-2.0 */
/* The ways from one frame of a call chain to the next. */
#ifndef __PERF_TYPEFLOW_CALLERS_ROUTE_H
#define __PERF_TYPEFLOW_CALLERS_ROUTE_H

#include "digest.h"

/* A call that a chain shows, and those in a row after it that it does not. */
#define TF_MAX_STEPS 4

/* If the @call has no target, it is only taken to have gone to @callee. */
struct tf_step {
	const struct tf_digest *caller;
	const struct tf_call *call;
	const struct tf_digest *callee;
};

/* The outermost step comes first.  There is none for a frame that is to be passed over. */
struct tf_route {
	struct tf_step steps[TF_MAX_STEPS];
	u32 count;
};

/* One kind of question, whose state has @size bytes and starts with a struct tf_caller_frame. */
struct tf_question {
	size_t size;
	/*
	 * Takes @start along a @route, into @end, which has no question unless an earlier route
	 * has led there.  Return: false if the two disagree.
	 */
	bool (*take)(const void *start, const struct tf_route *route, void *end);
	/* NULL, or takes the place of typeflow__follow(). */
	void (*follow)(void *state, struct tf_cache *caller, u64 address, enum tf_unwinding how);
};

/*
 * Takes @start to @end along each route from the call at @address of @caller to its place.
 * Return: false if they disagree, or if the code leaves room for other routes.
 */
bool tf_caller_frame__follow(const struct tf_caller_frame *start, struct tf_cache *caller,
			     u64 address, enum tf_unwinding unwinding, void *end);

enum tf_proxy {
	TF_PROXY_NONE,
	TF_PROXY_FOUND,
	TF_PROXY_NOT_SEARCHED,	/* there is too much code */
};

/*
 * In proxy.c: may a @step through a pointer have gone to another function, which then
 * jumped to the callee with something else as argument number @index?
 */
enum tf_proxy tf_step__find_proxy(const struct tf_step *step, u32 index);

struct tf_symbol;

/* In proxy.c: the instructions of a function, in scratch memory; none if it is damaged. */
struct tf_code tf_cache__decode(struct tf_cache *cache, const struct tf_symbol *symbol);

#endif /* __PERF_TYPEFLOW_CALLERS_ROUTE_H */
