/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines that allocate what some sites access, and the memory that types take. */
#ifndef __PERF_TYPE_VIEWS_COMMON_ALLOCATING_H
#define __PERF_TYPE_VIEWS_COMMON_ALLOCATING_H

#include "util/type-profile/allocations/allocations.h"
#include "source-lines.h"

/*
 * For the hottest type in @span.  Lines that store it in its owner come first, and then
 * those with the most samples, if type_allocations is on.  The lines have no sites.
 */
void site_span__allocating_lines(struct site_span span, struct source_lines *lines,
				 struct tf_arena *arena);

/* The search analyses further functions, so small types go without, unless they are named. */
#define is_worth_finding_allocations(percent) ((percent) >= 1 || type_conf.is_named)

/* The memory of one type, and the call or the first touch that makes @most of it. */
struct type_memory {
	const struct sampled_allocation *most;
	u64 bytes;
	double percent;
};

/* The largest first, and none unless @measure counts memory.  Return: how many @rows there are. */
size_t measure__memory(struct evsel *measure, struct type_memory **rows, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_ALLOCATING_H */
