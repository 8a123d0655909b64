/* SPDX-License-Identifier: GPL-2.0 */
/* Follows an access from its function to the callers that passed the pointer. */
#ifndef __PERF_TYPEFLOW_CALLERS_CALLERS_H
#define __PERF_TYPEFLOW_CALLERS_CALLERS_H

#include "outline.h"

/* See typeflow__trace() and typeflow__follow(). */
void tf_trace__start(struct tf_trace *trace, struct tf_cache *cache, struct tf_query query,
		     const struct tf_answer *known);
void tf_trace__follow(struct tf_trace *trace, struct tf_cache *caller, u64 address,
		      bool by_frame_pointers);

/*
 * In owner.c: improves @trace by what @caller passes at its place.
 * Return: whether that is known to hold the type that @trace had.
 */
bool tf_trace__ask_caller(struct tf_trace *trace, struct tf_cache *caller);

#endif /* __PERF_TYPEFLOW_CALLERS_CALLERS_H */
