/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that gather a pointer's candidates share. */
#ifndef __PERF_TYPEFLOW_SOLVE_GATHER_H
#define __PERF_TYPEFLOW_SOLVE_GATHER_H

#include "solver.h"

/* How far past its object a pointer is still taken to be about that object. */
#define TF_MAX_STRAY_BYTES (1 << 16)

/**
 * struct tf_gather - a search for the candidates of one address
 * @solver: the function's
 * @cands: what was found so far
 * @constant: what the code itself adds, without any index's first value
 * @instr: where the address is used
 * @stores: it is stored to
 * @counts_up: an index is added, and nothing is known of where it starts
 */
struct tf_gather {
	struct tf_solver *solver;
	struct tf_cands *cands;
	s64 constant;
	u32 instr;
	bool stores;
	bool counts_up;
};

static inline struct tf_cand tf_constraint__cand(const struct tf_constraint *constraint,
						 const struct tf_node *node)
{
	return (struct tf_cand){
		.object = constraint->object,
		.constraint = constraint,
		.node = node,
		.variable = constraint->source == TF_SOURCE_VARIABLE ? constraint->name : NULL,
		.distance = ~0U,
		.evidence = tf_source__evidence(constraint->source),
		.weak = constraint->weak,
	};
}

/* In dominance.c: these set @cand's dominance, distance and depth. */

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_span *spans,
			    struct tf_cand *cand);
void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_cand *cand);

/* In variables.c: these add the variables at @address. */

void tf_gather__frame(struct tf_gather *gather, struct tf_value address);
void tf_gather__globals(struct tf_gather *gather, struct tf_value address);

/* In candidates.c. */

/* Moves @cand by the number @step.  Return: whether it is still worth a look. */
bool tf_cand__move(struct tf_cand *cand, struct tf_value step);

void tf_cands__add(struct tf_cands *cands, const struct tf_cand *cand);

#endif /* __PERF_TYPEFLOW_SOLVE_GATHER_H */
