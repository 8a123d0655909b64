/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every heuristic is a rule: a row of the table in query/rules.c.  The solver runs
 * the rules of each stage in the table's order, and works without any one of them.
 */
#ifndef __PERF_TYPEFLOW_SOLVE_RULES_H
#define __PERF_TYPEFLOW_SOLVE_RULES_H

#include "typeflow/types/member.h"
#include "candidate.h"

struct tf_choice;
struct tf_fact;
struct tf_gather;
struct tf_guess;
struct tf_solver;
struct tf_trial;

/* In the order in which they come into play.  A rule returns whether it did something. */
enum tf_stage {
	TF_STAGE_SEED,		/* adds the constraints that debug info gives */
	TF_STAGE_FORWARD,	/* works out a node's fact from its inputs */
	TF_STAGE_LOAD,		/* says more of a loaded value than its member's type does */
	TF_STAGE_BACK_ACCESS,	/* constrains the value that an access loads or stores */
	TF_STAGE_BACK_NODE,	/* constrains a node's inputs */
	TF_STAGE_ARRAY,		/* finds the variable that an indexed address belongs to */
	TF_STAGE_OUTSIDE,	/* corrects a candidate whose offset has left its object */
	TF_STAGE_CANDIDATES,	/* corrects or extends all candidates of an address */
	TF_STAGE_FILTER,	/* rejects a candidate */
	TF_STAGE_PLACE,		/* goes on from a member to what is kept in it */
	TF_STAGE_PLACE_FILTER,	/* rejects a candidate for the member that it gives */
	TF_STAGE_TIE,		/* prefers one of two candidates of equal rank */
	TF_STAGE_EVIDENCE,	/* tells union arms and bit-fields apart */
	TF_STAGE_INLINED,	/* guesses a pointer's type from inlined calls */
	TF_STAGE_GUESS,		/* guesses it from anything else */
	TF_NR_STAGES
};

/* What a rule reads besides a node's inputs and constraints.  Slices follow from these. */
enum tf_dependency {
	TF_NEEDS_ADDRESS	= 1 << 0,	/* where the node is stored to or reloaded from */
	TF_NEEDS_CALLEE		= 1 << 1,	/* the function pointer that it is passed to */
	TF_NEEDS_MERGE		= 1 << 2,	/* the merges that it goes into */
	TF_NEEDS_SUM		= 1 << 3,	/* the sums that it goes into */
	TF_NEEDS_VALUE		= 1 << 4,	/* the value that the access loads or stores */
	TF_NEEDS_FUNCTION	= 1 << 5,	/* the whole function, solved */
	TF_NEEDS_UNIT		= 1 << 6,	/* other functions of the compile unit */
};

typedef bool tf_seed_fn(struct tf_solver *solver);
typedef bool tf_forward_fn(struct tf_solver *solver, const struct tf_node *node,
			   struct tf_fact *fact);
typedef bool tf_load_fn(struct tf_solver *solver, const struct tf_choice *from,
			struct tf_fact *fact);
typedef bool tf_access_fn(struct tf_solver *solver, const struct tf_access *access);
typedef bool tf_node_fn(struct tf_solver *solver, const struct tf_node *node);
typedef bool tf_array_fn(struct tf_gather *gather, struct tf_value address);
typedef bool tf_outside_fn(struct tf_cand *cand);
typedef bool tf_cands_fn(struct tf_gather *gather);
typedef bool tf_filter_fn(const struct tf_trial *trial);
typedef bool tf_place_fn(struct tf_place *place, const struct tf_probe *probe);
typedef bool tf_tie_fn(const struct tf_cands *cands, const struct tf_cand *a,
		       const struct tf_cand *b);
typedef bool tf_evidence_fn(struct tf_trial *trial);
typedef bool tf_guess_fn(struct tf_guess *guess);

/**
 * struct tf_rule - one heuristic
 * @name: by which it is explained, and switched off
 * @stage: an enum tf_stage, which tells which of the functions it has
 * @needs: enum tf_dependency bits
 */
struct tf_rule {
	const char *name;
	u8 stage;
	u8 needs;
	union {
		tf_seed_fn *seed;
		tf_forward_fn *forward;
		tf_load_fn *load;
		tf_access_fn *access;
		tf_node_fn *node;
		tf_array_fn *array;
		tf_outside_fn *outside;
		tf_cands_fn *cands;
		tf_filter_fn *filter;
		tf_place_fn *place;
		tf_tie_fn *tie;
		tf_evidence_fn *evidence;
		tf_guess_fn *guess;
	};
};

/* The rules that are on: a bit for each row of @table, and all that these need. */
struct tf_rules {
	const struct tf_rule *table;
	u64 of_stage[TF_NR_STAGES];
	u8 needs;
};

#define tf_rules__for_each(rules, stage, rule)						\
	for (u64 __left = (rules)->of_stage[stage];					\
	     __left && (rule = (rules)->table + __builtin_ctzll(__left), true);		\
	     __left &= __left - 1)

/* Runs a stage's rules until one does something.  Return: that rule, or NULL. */
#define tf_rules__first(rules, stage, function, ...) ({					\
	const struct tf_rule *__rule, *__first = NULL;					\
											\
	tf_rules__for_each(rules, stage, __rule) {					\
		if (__rule->function(__VA_ARGS__)) {					\
			__first = __rule;						\
			break;								\
		}									\
	}										\
	__first;									\
})

/* Runs them all.  Return: whether any did something. */
#define tf_rules__all(rules, stage, function, ...) ({					\
	const struct tf_rule *__rule;							\
	bool __any = false;								\
											\
	tf_rules__for_each(rules, stage, __rule)					\
		__any |= __rule->function(__VA_ARGS__);					\
	__any;										\
})

tf_seed_fn tf_rule__location, tf_rule__parameter, tf_rule__return, tf_rule__argument;
tf_forward_fn tf_rule__current_task, tf_rule__call_result, tf_rule__virtual_base,
	tf_rule__tagged_pointer;
tf_load_fn tf_rule__cpu_offset, tf_rule__vtable, tf_rule__coroutine_promise,
	tf_rule__erased_element;
tf_access_fn tf_rule__stored_in_member;
tf_node_fn tf_rule__indirect_argument, tf_rule__merge_input, tf_rule__sum_base;
tf_array_fn tf_rule__next_variable, tf_rule__nearby_array;
tf_outside_fn tf_rule__index_before_object, tf_rule__tiny_header;
tf_cands_fn tf_rule__next_member_array, tf_rule__virtual_base_at_end;
tf_filter_fn tf_rule__list_head, tf_rule__cast_elsewhere, tf_rule__poor_fit, tf_rule__vptr_store,
	tf_rule__struct_in_bytes;
tf_place_fn tf_rule__template_storage;
tf_tie_fn tf_rule__corroborated;
tf_evidence_fn tf_rule__arm_by_bits, tf_rule__arm_by_candidate, tf_rule__arm_by_pointee,
	tf_rule__arm_by_use, tf_rule__arm_by_variable;

#endif /* __PERF_TYPEFLOW_SOLVE_RULES_H */
