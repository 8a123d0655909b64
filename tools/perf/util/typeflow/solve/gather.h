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
 * @cand: the one that is about to be added, at TF_STAGE_CANDIDATE
 * @address: the address, if it is in the frame or in the image
 * @access: the access that is made at it, or NULL for a mere pointer
 * @instr: where the address is used
 * @cast: the candidates that are still to be found are from before a cast
 */
struct tf_gather {
	struct tf_solver *solver;
	struct tf_cands *cands;
	struct tf_cand *cand;
	struct tf_value address;
	const struct tf_access *access;
	u32 instr;
	bool cast;
};

static inline bool tf_gather__stores(const struct tf_gather *gather)
{
	return gather->access && gather->access->uop->op == TF_OP_STORE;
}

void tf_solver__cands(struct tf_solver *solver, struct tf_term term, u32 instr,
		      struct tf_cands *cands);
void tf_solver__access_cands(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_cands *cands);

/* The best candidate of @term at @instr.  Return: false if it has none. */
bool tf_solver__best_cand(struct tf_solver *solver, struct tf_term term, u32 instr,
			  struct tf_cand *best);

/* Like tf_solver__value(), but constraints count too. */
struct tf_cand tf_solver__operand(struct tf_solver *solver, struct tf_term term, u32 instr);

/* Moves @cand by the number @step.  Return: whether it is still worth a look. */
bool tf_cand__move(struct tf_cand *cand, struct tf_value step);

/* Adds @cand, as the rules correct it. */
void tf_gather__add(struct tf_gather *gather, struct tf_cand *cand);

/* These set @cand's dominance, distance and depth. */

void tf_gather__weigh_spans(const struct tf_gather *gather, const struct tf_constraint *constraint,
			    struct tf_cand *cand);
void tf_gather__weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			    struct tf_cand *cand);

/* Adds the variables at @address, which is in the frame or else in the image. */
void tf_gather__variables(struct tf_gather *gather, struct tf_value address);

#endif /* __PERF_TYPEFLOW_SOLVE_GATHER_H */
