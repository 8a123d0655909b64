/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a guess at one pointer's type. */
#ifndef __PERF_TYPEFLOW_GUESS_PROPOSAL_H
#define __PERF_TYPEFLOW_GUESS_PROPOSAL_H

#include "guess.h"

#define TF_MAX_PROPOSALS 16

/* Scopes and variables looked at, in one round over a function. */
#define TF_MAX_GUESS_STEPS (1 << 22)

struct tf_proposal {
	struct tf_value object;
	const char *name;
	int fit_score;
};

/**
 * struct tf_guess - a guess at one pointer
 * @solver: the function's
 * @access: which has no type
 * @node: the pointer that it goes through
 * @known: an object that is too small for the access, or no object
 * @in_bytes: the pointer is an index into bytes, but the access is wider
 * @proposals: those of the rule at hand
 * @nr_proposals: how many
 * @nr_eligible: the proposals after these cannot win, but can tie; 0 stands for all
 * @steps: counts up to TF_MAX_GUESS_STEPS
 */
struct tf_guess {
	struct tf_solver *solver;
	const struct tf_access *access;
	const struct tf_node *node;
	struct tf_value known;
	bool in_bytes;
	struct tf_proposal proposals[TF_MAX_PROPOSALS];
	u32 nr_proposals;
	u32 nr_eligible;
	u32 steps;
};

#endif /* __PERF_TYPEFLOW_GUESS_PROPOSAL_H */
