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

typedef bool (*tf_route_visitor)(void *context, const struct tf_route *route);

/*
 * Calls @visit for each route from the call at @address of @caller to the instruction at
 * @place of @cache.  Return: false if that did, or if the code leaves room for other routes.
 */
bool tf_routes__visit(struct tf_cache *cache, u64 place, struct tf_cache *caller, u64 address,
		      enum tf_unwinding unwinding, tf_route_visitor visit, void *context);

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
