/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives types to a graph's values.
 *
 * A pointer may be many things at once: a struct sock, the struct tcp_sock
 * around it, and the list_head that an inlined helper sees.  Each is a candidate.
 * The solver gathers the candidates of an address, chooses one for the access, and
 * from the member there learns the type of what is loaded.
 */
#ifndef __PERF_TYPEFLOW_SOLVE_SOLVER_H
#define __PERF_TYPEFLOW_SOLVE_SOLVER_H

#include "typeflow/guess/summary.h"
#include "typeflow/types/member.h"
#include "typeflow/types/nesting.h"
#include "constraints.h"
#include "slice.h"

/* How well a candidate is known at one instruction, from worst to best. */
enum tf_dominance {
	TF_DOM_NONE,	/* on another path */
	TF_DOM_DOMINATED,	/* further on, on some path from here */
	TF_DOM_LATER_IN_BLOCK,	/* further on in this block */
	TF_DOM_DOMINATES,	/* on every path to here */
	TF_DOM_LIVE,	/* right here */
};

/**
 * struct tf_cand - an object that a pointer may point into
 * @object: the pointer
 * @constraint: the constraint that says so, or NULL if it follows from how @node is computed
 * @node: the node that it is said of
 * @global: the variable, if the object is a global
 * @variable: the name of the object or of the pointer, or NULL
 * @distance: in instructions, to where it is said
 * @depth: of the innermost scope that says so right here
 * @dominance: an enum tf_dominance
 * @evidence: an enum tf_evidence
 * @storage: an enum tf_storage
 * @inside: the pointer is within the object
 * @weak: it counts only where nothing else is known
 */
struct tf_cand {
	struct tf_value object;
	const struct tf_constraint *constraint;
	const struct tf_node *node;
	const struct tf_global *global;
	const char *variable;
	u32 distance;
	u32 depth;
	u8 dominance;
	u8 evidence;
	u8 storage;
	bool inside;
	bool weak;
};

static inline bool tf_cand__has_members(const struct tf_cand *cand)
{
	return tf_type__is_aggregate(tf_type__element(cand->object.type));
}

/* The object that an access is in: outside the candidate's own, the like of it in an array. */
static inline struct tf_value tf_cand__object(const struct tf_cand *cand)
{
	struct tf_value object = cand->object;

	if (!cand->inside)
		object.stride = tf_gcd(object.stride, object.type->size);
	return object;
}

#define TF_MAX_CANDS 24

/* Up to this many bytes, a struct is more often a header than an array's element. */
#define TF_TINY_STRUCT 4

/* @region is the enum tf_region of the address, if that is known to be in the image. */
struct tf_cands {
	u32 count;
	u8 region;
	struct tf_cand cands[TF_MAX_CANDS];
};

#define tf_cands__for_each(list, cand) \
	for (cand = (list)->cands; cand < (list)->cands + (list)->count; cand++)

/**
 * struct tf_fact - what follows for a node from its inputs
 * @cand: its value, in @cand.object, whatever the base; the rest is for objects
 * @step: what the node adds to @through
 * @through: the input that it points into the same object as, or NULL
 * @holder: the member that it was loaded from, or the result that it is, if that is known
 * @vptr_of: the class, if it is a pointer to a vtable
 * @changed: the constraints' clock, when it last changed
 * @evaluated: the clock, when it was last worked out
 * @nr_changes: how often it changed
 * @reason: an enum tf_reason, should it be no pointer
 */
struct tf_fact {
	struct tf_cand cand;
	struct tf_value step;
	const struct tf_node *through;
	struct {
		const char *name;
		const struct tf_type *type;
	} holder;
	const struct tf_type *vptr_of;
	u32 changed;
	u32 evaluated;
	u8 nr_changes;
	u8 reason;
};

/**
 * struct tf_solver - one function's types, so far
 * @graph: its values
 * @code: its instructions
 * @constraints: what is said of each node
 * @uses: what is done with each
 * @slice: the nodes that are solved, or NULL for all
 * @facts: what follows for each
 * @needed: the nodes whose facts are worked out, in order
 * @nr_needed: how many
 * @summary: what this function teaches
 * @unit_summary: what its whole unit does, or NULL
 * @source: see tf_function__read_source(); only guesses need it
 * @has_source: @source has been read
 */
struct tf_solver {
	struct tf_graph *graph;
	struct tf_code *code;
	struct tf_constraints constraints;
	struct tf_uses uses;
	struct tf_slice *slice;
	struct tf_fact *facts;
	const struct tf_node **needed;
	u32 nr_needed;
	struct tf_summary summary;
	const struct tf_summary *unit_summary;
	struct tf_function source;
	bool has_source;
};

/* To be called before looking at a node that the one at worker does not usually depend on. */
static inline void tf_solver__depend_on(const struct tf_solver *solver, const struct tf_node *node)
{
	if (solver->slice)
		tf_slice__add(solver->slice, node);
}

/* Whether the function itself shows that @type is kept in arrays. */
static inline bool tf_solver__sees_steps(const struct tf_solver *solver, const struct tf_type *type)
{
	if (!solver->slice)
		return tf_summary__count(&solver->summary, TF_OBSERVED_ARRAY, type);
	solver->slice->asked_steps = true;
	return solver->slice->assumes_steps;
}

/* The candidate and the member that were chosen for an access; or the @reason that none was. */
struct tf_choice {
	struct tf_cand cand;
	u8 reason;
	u8 region;
	struct tf_place place;
};

/* The name of the member that was chosen, or of the variable if it has no members; or NULL. */
static inline const char *tf_choice__name(const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;

	return place->depth ? place->members[place->depth - 1]->name : choice->cand.variable;
}

/* In solve.c. */

/* Return: 0 or -ENOMEM. */
int tf_solver__init(struct tf_solver *solver, struct tf_graph *graph, const struct tf_uses *uses,
		    struct tf_slice *slice);

/* Brings the facts to their fixpoint, or back to it after new constraints. */
void tf_solver__run(struct tf_solver *solver);

/* What @term is, by its node's fact alone. */
struct tf_value tf_solver__value(const struct tf_solver *solver, struct tf_term term);

/* Makes @fact a pointer to the start of a @type or, without one, unknown for this reason. */
void tf_fact__point_to(struct tf_fact *fact, const struct tf_type *type, enum tf_reason otherwise);

/* In load.c: works out @fact for a TF_NODE_LOAD. */
void tf_solver__load(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact);

/* In merge.c: works out @fact for a TF_NODE_PHI or a TF_NODE_SELECT. */
void tf_solver__merge(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact);

/* In candidates.c. */

void tf_solver__cands(struct tf_solver *solver, struct tf_term term, u32 instr,
		      struct tf_cands *cands);
void tf_solver__access_cands(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_cands *cands);

/* Whether @constant, in the code, would be an address in the image. */
bool tf_solver__is_address(const struct tf_solver *solver, u64 constant);

/* In doubt.c. */

/* Whether it takes an index to get from the pointer's own object to this one. */
bool tf_cand__is_stepped_into(const struct tf_cand *cand);

/* Whether @access may be about @cand, one of @cands.  If so, it touches @place. */
bool tf_solver__filter(const struct tf_solver *solver, const struct tf_access *access,
		       const struct tf_cands *cands, const struct tf_cand *cand,
		       struct tf_place *place);

/* In choose.c. */

/* Sorts @cands, the best first, for a pointer that is not being dereferenced. */
void tf_cands__rank(struct tf_cands *cands);

/* The best candidate of @term at @instr.  Return: false if it has none. */
bool tf_solver__best_cand(struct tf_solver *solver, struct tf_term term, u32 instr,
			  struct tf_cand *best);

/* Return: whether @access has a type. */
bool tf_solver__choose(struct tf_solver *solver, const struct tf_access *access,
		       struct tf_choice *choice);

/* In clues.c. */

struct tf_access_evidence {
	struct tf_member_evidence evidence;
	struct tf_solver *solver;
	const struct tf_access *access;
};

/* What else tells which of several overlapping members @access touches. */
void tf_solver__member_evidence(struct tf_solver *solver, const struct tf_access *access,
				const struct tf_cands *cands, const struct tf_cand *chosen,
				struct tf_access_evidence *found);

/* In calls.c. */

/* Adds what the function's own signature says. */
void tf_solver__constrain_signature(struct tf_solver *solver);

/* Adds what the callee's signature says about the arguments.  Return: whether that is news. */
bool tf_solver__constrain_arguments(struct tf_solver *solver, const struct tf_node *result);

/* The type of a TF_NODE_RESULT if it is a scalar, and what it points to.  Both may be NULL. */
const struct tf_type *tf_solver__result_type(struct tf_solver *solver, const struct tf_node *result,
					     const struct tf_type **pointee);

/* What the callee of a TF_NODE_RESULT takes @reg to point to, or NULL. */
const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg);

/* In shape.c. */

#define TF_MISFIT (-1)

/*
 * How well it suits the accesses through @node that it is @object: 0 or more,
 * if at all.  Those that are to members of @known, which may be no object, do not count.
 */
int tf_solver__fit_score(struct tf_solver *solver, const struct tf_node *node,
			 struct tf_value object, struct tf_value known);

/* In learn.c: these add to the solver's own summary. */

void tf_solver__observe_nodes(struct tf_solver *solver);
void tf_solver__observe_access(struct tf_solver *solver, const struct tf_access *access,
			       const struct tf_choice *choice);

/* That @node is @object, and so more than @known, which may be no object. */
void tf_solver__observe_pointee(struct tf_solver *solver, const struct tf_node *node,
				struct tf_value known, struct tf_value object);

/*
 * The load that decides what @node points to, though its type does not say:
 * that of a void pointer, or of an offset into a buffer of bytes.  Or NULL.
 */
const struct tf_access *tf_solver__deciding_load(const struct tf_solver *solver,
						 const struct tf_node *node);

/* The member or the global that this load is from, and its @name; or NULL. */
const void *tf_solver__holder(struct tf_solver *solver, const struct tf_node *node,
			      const char **name);

/* In guess.c: tries to type these @accesses.  Return: whether it added a constraint. */
bool tf_solver__guess(struct tf_solver *solver, const u32 *accesses, u32 count);

/* In infer.c. */

/* Alternates tf_solver__run() with the evidence that flows backwards. */
void tf_solver__infer(struct tf_solver *solver);

/* Goes on, with summary and guesses, for the sake of these accesses.  It changes @untyped. */
void tf_solver__fill_gaps(struct tf_solver *solver, u32 *untyped, u32 count);

#endif /* __PERF_TYPEFLOW_SOLVE_SOLVER_H */
