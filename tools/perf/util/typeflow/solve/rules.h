/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every heuristic is a rule, and rules come in families.  The solver runs the rules
 * of each stage in the order of their families, and works without any one of them.
 */
#ifndef __PERF_TYPEFLOW_SOLVE_RULES_H
#define __PERF_TYPEFLOW_SOLVE_RULES_H

#include "typeflow/types/member.h"
#include "candidate.h"

struct tf_forward;
struct tf_gather;
struct tf_guess;
struct tf_solver;
struct tf_trial;

/* In the order in which they come into play.  A rule returns whether it did something. */
enum tf_stage {
	TF_STAGE_SEED,		/* adds the constraints that debug info gives */
	TF_STAGE_FORWARD,	/* says more of a node than its inputs do */
	TF_STAGE_BACKWARD,	/* constrains values by what becomes of them */
	TF_STAGE_CANDIDATE,	/* corrects a candidate as it is found */
	TF_STAGE_GATHER,	/* adds to the candidates of an address, or replaces them */
	TF_STAGE_PLACE,		/* goes on from a member to what is kept in it */
	TF_STAGE_FILTER,	/* rejects a candidate */
	TF_STAGE_EVIDENCE,	/* tells union arms and bit-fields apart */
	TF_STAGE_DOUBT,		/* finds that the chosen member is not sure */
	TF_STAGE_GUESS,		/* proposes a type for a pointer that is left without one */
	TF_NR_STAGES
};

/* One heuristic.  A row without a name ends a family, and may bring what runs its guesses. */
struct tf_rule {
	const char *name;	/* by which it is explained, and switched off */
	u8 stage;		/* an enum tf_stage, which tells which of these it has */
	union {
		bool (*constrain)(struct tf_solver *solver);	/* SEED and BACKWARD */
		bool (*forward)(struct tf_forward *forward);
		bool (*gather)(struct tf_gather *gather);	/* CANDIDATE and GATHER */
		bool (*trial)(struct tf_trial *trial);		/* from PLACE to DOUBT */
		bool (*guess)(struct tf_guess *guess);
		const struct tf_guesser *guesser;
	};
};

#define TF_MAX_RULES 64

/* All rules, and for each stage a bit for those that are on. */
struct tf_rules {
	const struct tf_rule *table[TF_MAX_RULES];
	u64 of_stage[TF_NR_STAGES];
	const struct tf_guesser *guesser;
};

#define tf_rules__lowest(rules, bits) ((rules)->table[__builtin_ctzll(bits)])

/* Runs the rules that have a bit in @bits until one does something.  Return: that, or NULL. */
#define tf_rules__first_of(rules, bits, function, argument) ({				\
	u64 __left = (bits);								\
											\
	while (__left && !tf_rules__lowest(rules, __left)->function(argument))		\
		__left &= __left - 1;							\
	__left ? tf_rules__lowest(rules, __left) : NULL;				\
})

#define tf_rules__first(rules, stage, function, argument) \
	tf_rules__first_of(rules, (rules)->of_stage[stage], function, argument)

/* Runs all of a stage.  Return: whether any did something. */
#define tf_rules__all(rules, stage, function, argument) ({				\
	bool __any = false;								\
											\
	for (u64 __left = (rules)->of_stage[stage]; __left; __left &= __left - 1)	\
		__any |= tf_rules__lowest(rules, __left)->function(argument);		\
	__any;										\
})

/* All families; NULL ends them. */
extern const struct tf_rule * const tf_families[];

/* All that are not disabled, less those with a bit in @without. */
void tf_rules__init(struct tf_rules *rules, u64 without);

#endif /* __PERF_TYPEFLOW_SOLVE_RULES_H */
