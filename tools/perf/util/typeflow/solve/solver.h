/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the solver, which gives types to a graph's values. */
#ifndef __PERF_TYPEFLOW_SOLVE_SOLVER_H
#define __PERF_TYPEFLOW_SOLVE_SOLVER_H

#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "typeflow/ir/uses.h"
#include "typeflow/types/weights.h"
#include "rules.h"

struct tf_choice;
struct tf_subtypes;

/* What follows for a node from its inputs. */
struct tf_fact {
	struct tf_cand cand;		/* its value is .object; the rest is for objects only */
	struct tf_value step;		/* what the node adds to @through */
	const struct tf_node *through;	/* the input that points into the same object, or NULL */
	struct tf_label holder;		/* the member or the result that it is, if that is known */
	const struct tf_type *vptr_of;	/* the class, if it is a pointer to a vtable */
	u32 changed;			/* the constraints' clock, when it last changed */
	u32 evaluated;			/* the clock, when it was last worked out */
	u8 nr_changes;			/* how often it changed */
	u8 reason;			/* an enum tf_reason, should it be no pointer */
	bool cast;			/* the code may have cast @through to another type here */
};

/* One function's types, so far. */
struct tf_solver {
	const struct tf_rules *rules;	/* those that are on */
	struct tf_graph *graph;		/* its values */
	struct tf_code *code;		/* its instructions */
	struct tf_constraints constraints;	/* what is said of each node */
	struct tf_uses uses;		/* what is done with each */
	struct tf_fact *facts;		/* what follows for each */
	const struct tf_node **needed;	/* the nodes whose facts are worked out, in order */
	u32 nr_needed;			/* how many */
	u32 last_round;	/* the constraints' clock when types last flowed backwards */
	struct tf_function source;	/* see tf_solver__source() */
	struct tf_subtypes *subtypes;	/* what tf_solver__count_subtypes() has found */
	struct tf_guesses *guesses;	/* the state of the rules' guesser, or NULL */
};

/* A @node whose @fact is being worked out.  If it is a load of a whole member, that is @from. */
struct tf_forward {
	struct tf_solver *solver;
	const struct tf_node *node;
	const struct tf_choice *from;
	struct tf_fact *fact;
};

/* A call has a node for each word of its result, and the first stands for the call. */
static inline bool tf_graph__is_call(const struct tf_graph *graph, const struct tf_node *node)
{
	return node->kind == TF_NODE_RESULT && node->reg == graph->code->arch->abi.results[0];
}

static inline struct tf_node_constraints *tf_solver__known(const struct tf_solver *solver,
							   const struct tf_node *node)
{
	return &solver->constraints.of_node[node->id];
}

#define tf_solver__for_each_constraint(solver, node, constraint)			\
	for (struct tf_constraint *constraint = tf_solver__known(solver, node)->first;	\
	     constraint; constraint = constraint->next)

/* The clock when @node's fact or constraints last changed. */
static inline u32 tf_solver__last_change(const struct tf_solver *solver, const struct tf_node *node)
{
	return max(solver->facts[node->id].changed, tf_solver__known(solver, node)->changed);
}

/* Whether that was after types last flowed backwards. */
static inline bool tf_solver__has_news(const struct tf_solver *solver, const struct tf_node *node)
{
	return tf_solver__last_change(solver, node) > solver->last_round;
}

/* The function with all its variables and the ranges of all its scopes, which is costly. */
const struct tf_function *tf_solver__source(struct tf_solver *solver);

/* What @term is, by its node's fact alone. */
struct tf_value tf_solver__value(const struct tf_solver *solver, struct tf_term term);

/* Whether @constant, in the code, would be an address in the image. */
bool tf_solver__is_address(const struct tf_solver *solver, u64 constant);

/*
 * The load that decides what @node points to, though its type does not say:
 * that of a void pointer, or of an offset into a buffer of bytes.  Or NULL.
 */
const struct tf_access *tf_solver__deciding_load(const struct tf_solver *solver,
						 const struct tf_node *node);
/* The load of the number of bytes that @node adds to a pointer, or NULL. */
const struct tf_access *tf_solver__offset_load(const struct tf_solver *solver,
					       const struct tf_node *node);

/* Makes @fact a pointer to the start of a @type or, without one, unknown for this reason. */
void tf_fact__point_to(struct tf_fact *fact, const struct tf_type *type, enum tf_reason otherwise);

/* How often types flow backwards, each time followed by a forward pass. */
#define TF_MAX_ROUNDS 8

/* Starts a solver whose @rules, @graph and @uses are set, and takes it to its fixpoint. */
void tf_solver__solve(struct tf_solver *solver);

/* Brings it back there, after new constraints. */
void tf_solver__resume(struct tf_solver *solver);

/* Works out @fact where paths meet. */
void tf_solver__merge(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact);

#endif /* __PERF_TYPEFLOW_SOLVE_SOLVER_H */
