/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that gather a pointer's views share. */
#ifndef __PERF_TYPEFLOW_GATHER_H
#define __PERF_TYPEFLOW_GATHER_H

#include "solver.h"

/* How far past its object a pointer is still taken to be about that object. */
#define TF_MAX_STRAY_BYTES (1 << 16)

/**
 * struct tf_gather - a search for the views of one address
 * @solver: the function's
 * @views: what was found so far
 * @constant: what the code itself adds, without any index's first value
 * @instr: where the address is used
 * @stores: it is stored to
 * @counts_up: an index is added, and nothing is known of where it starts
 */
struct tf_gather {
	struct tf_solver *solver;
	struct tf_views *views;
	s64 constant;
	u32 instr;
	bool stores;
	bool counts_up;
};

static inline struct tf_view tf_hint__view(const struct tf_hint *hint, const struct tf_node *node)
{
	return (struct tf_view){
		.object = hint->object,
		.hint = hint,
		.node = node,
		.variable = hint->source == TF_SOURCE_VARIABLE ? hint->name : NULL,
		.distance = ~0U,
		.evidence = tf_source__evidence(hint->source),
		.weak = hint->weak,
	};
}

/* In standing.c: these set @view's standing, distance and depth. */

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_hint_span *spans,
			    struct tf_view *view);
void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_view *view);

/* In variables.c: these add the variables at @address. */

void tf_gather__frame(struct tf_gather *gather, struct tf_value address);
void tf_gather__globals(struct tf_gather *gather, struct tf_value address);

/* In views.c. */

/* Moves @view by the number @step.  Return: whether it is still worth a look. */
bool tf_view__move(struct tf_view *view, struct tf_value step);

void tf_views__add(struct tf_views *views, const struct tf_view *view);

#endif /* __PERF_TYPEFLOW_GATHER_H */
