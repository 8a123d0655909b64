/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the candidates of an address. */
#ifndef __PERF_TYPEFLOW_SOLVE_GATHER_H
#define __PERF_TYPEFLOW_SOLVE_GATHER_H

#include "solver.h"

/* How far past its object a pointer is still taken to be about that object. */
#define TF_MAX_STRAY_BYTES (1 << 16)

/**
 * struct tf_gather - a search for the candidates of one address
 * @solver: the function's
 * @cands: what was found so far
 * @variables_at: adds the variables at an address, of the frame or of the image
 * @access: the access that is made at it, or NULL for a mere pointer
 * @constant: what the code itself adds, without any index's first value
 * @instr: where the address is used
 * @counts_up: an index is added, and nothing is known of where it starts
 */
struct tf_gather {
	struct tf_solver *solver;
	struct tf_cands *cands;
	void (*variables_at)(struct tf_gather *gather, struct tf_value address);
	const struct tf_access *access;
	s64 constant;
	u32 instr;
	bool counts_up;
};

void tf_solver__cands(struct tf_solver *solver, struct tf_term term, u32 instr,
		      struct tf_cands *cands);
void tf_solver__access_cands(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_cands *cands);

/* The best candidate of @term at @instr.  Return: false if it has none. */
bool tf_solver__best_cand(struct tf_solver *solver, struct tf_term term, u32 instr,
			  struct tf_cand *best);

/* Moves @cand by the number @step.  Return: whether it is still worth a look. */
bool tf_gather__move(const struct tf_gather *gather, struct tf_cand *cand, struct tf_value step);

/* These set @cand's dominance, distance and depth. */

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_constraint *constraint,
			    struct tf_cand *cand);
void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_cand *cand);

/* These add the variables at @address. */

void tf_gather__frame(struct tf_gather *gather, struct tf_value address);
void tf_gather__globals(struct tf_gather *gather, struct tf_value address);

#endif /* __PERF_TYPEFLOW_SOLVE_GATHER_H */
