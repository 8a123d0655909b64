/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the candidates of an address. */
#ifndef __PERF_TYPEFLOW_SOLVE_GATHER_H
#define __PERF_TYPEFLOW_SOLVE_GATHER_H

#include "solver.h"

/* A search for the candidates of one address. */
struct tf_gather {
	struct tf_solver *solver;	/* the function's */
	struct tf_cands *cands;		/* what was found so far */
	struct tf_cand *cand;	/* the one that is about to be added, at TF_STAGE_CANDIDATE */
	struct tf_value address;	/* the address, if it is in the frame or in the image */
	/* The access that is made at it, or NULL for a mere pointer. */
	const struct tf_access *access;
	u32 instr;			/* where the address is used */
	bool cast;	/* the candidates that are still to be found are from before a cast */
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

/* Adds the variables at @address, which is in the frame or else in the image. */
void tf_gather__variables(struct tf_gather *gather, struct tf_value address);

/* The signature of the callee of a TF_NODE_RESULT, or NULL.  A pointer's goes to @indirect. */
const struct tf_signature *tf_solver__callee(struct tf_solver *solver, const struct tf_node *result,
					     struct tf_signature *indirect);

/* What the callee of a TF_NODE_RESULT takes @reg to point to, or NULL. */
const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg);

#endif /* __PERF_TYPEFLOW_SOLVE_GATHER_H */
