/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps type_site::stacks. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_STACKS_H
#define __PERF_TYPE_PROFILE_SAMPLE_STACKS_H

#include "util/type-profile/analysis.h"

/* @ip is relative to @map.  Chains that start alike share their outer frames. */
struct stack_frame {
	const struct stack_frame *caller;
	struct map *map;
	struct symbol *sym;
	u64 ip;
};

/* The samples of a site with one chain of @callers, innermost first. */
struct type_stack {
	struct type_stack *next;
	const struct stack_frame *callers;
	struct type_count count;
};

extern const struct type_analysis type_stacks;

#endif /* __PERF_TYPE_PROFILE_SAMPLE_STACKS_H */
