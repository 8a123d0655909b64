/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines that allocate what some sites access. */
#ifndef __PERF_TYPE_VIEWS_COMMON_ALLOCATING_H
#define __PERF_TYPE_VIEWS_COMMON_ALLOCATING_H

#include "source-lines.h"

/*
 * For the hottest type in @span.  Lines that store it in its owner come first, and then
 * those with the most samples, if type_allocations is on.  The lines have no sites.
 */
void site_span__allocating_lines(struct site_span span, struct source_lines *lines,
				 struct tf_arena *arena);

/* The search analyses further functions, so small types go without, unless they are named. */
#define is_worth_finding_allocations(percent) ((percent) >= 1 || type_conf.is_named)

#endif /* __PERF_TYPE_VIEWS_COMMON_ALLOCATING_H */
