/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Guesses at the types of the pointers that the solver has left without one.  They draw on
 * usage summaries: what code shows about types and their declarations do not, such as what
 * a void pointer member points to.  That is observed in one place, and used in another.
 */
#ifndef __PERF_TYPEFLOW_GUESS_GUESS_H
#define __PERF_TYPEFLOW_GUESS_GUESS_H

#include "typeflow/answer/analysis.h"

enum tf_observation_kind {
	TF_OBSERVED_PAYLOAD,	/* this untyped member or global points to @object */
	TF_OBSERVED_ARGUMENT,	/* this parameter of no known type is given @object */
	TF_OBSERVED_ARM,	/* this member of a union is used */
	TF_OBSERVED_ARRAY,	/* this type is kept in arrays */
	TF_OBSERVED_ACCESS,	/* through this untyped member, of @size bytes at @object.offset */
};

/* @decl is a member, a global, a parameter or a type, and @use an enum tf_word_use. */
struct tf_observation {
	struct tf_observation *next;
	const void *decl;
	struct tf_value object;
	u32 count;
	u8 kind;
	u8 size;
	u8 use;
};

#define TF_SUMMARY_BITS 5

/* A hash table.  A zeroed struct is empty. */
struct tf_summary {
	struct tf_observation *buckets[1 << TF_SUMMARY_BITS];
};

void tf_summary__add(struct tf_summary *summary, struct tf_arena *arena,
		     const struct tf_observation *observation);

void tf_summary__add_all(struct tf_summary *summary, struct tf_arena *arena,
			 const struct tf_summary *from);

/* The observation of this @kind about @decl that follows @after, which may be NULL; or NULL. */
const struct tf_observation *tf_summary__next(const struct tf_summary *summary,
					      enum tf_observation_kind kind, const void *decl,
					      const struct tf_observation *after);

#define tf_summary__for_each(summary, kind, decl, observation)                                  \
	for (const struct tf_observation *observation = NULL;                                      \
	     (observation = tf_summary__next(summary, kind, decl, observation));)

/* How often an observation without an object was seen.  @summary may be NULL. */
static inline u32 tf_summary__count(const struct tf_summary *summary, enum tf_observation_kind kind,
				    const void *decl)
{
	const struct tf_observation *observation = tf_summary__next(summary, kind, decl, NULL);

	return observation ? observation->count : 0;
}

#define TF_MAX_KEYS	12

/* What the guesses in one function draw on. */
struct tf_guesses {
	struct tf_summary own;		/* what the function itself shows */
	/* The same with what other functions of its unit do, or NULL. */
	const struct tf_summary *unit;
	struct tf_summary shapes;	/* what tf_solver__match_shape() has found */
	u16 keys[TF_MAX_KEYS];		/* of the accesses that the unit is to be asked about */
	u32 nr_keys;			/* how many */
};

/* What stands for the parameter in @reg of the function at @entry. */
static inline const void *tf_parameter_decl(u64 entry, u8 reg)
{
	return (const void *)(unsigned long)(entry * TF_MAX_MACHINE_REGS + reg);
}

extern const struct tf_guesser tf_three_passes;

/* Of many subtypes some would fit by chance, while the unit may not even define the true one. */
bool tf_solver__may_name_outer(struct tf_solver *solver, const struct tf_type *type);

/* These four add to the function's own summary. */

void tf_solver__observe_nodes(struct tf_solver *solver);
void tf_solver__observe_access(struct tf_solver *solver, const struct tf_access *access,
			       const struct tf_choice *choice);
void tf_solver__observe_pointee(struct tf_solver *solver, const struct tf_node *node,
				struct tf_value object);
void tf_solver__observe_shape(struct tf_solver *solver, const struct tf_access *untyped);

/* The one struct that fits all that the unit does through @holder, an untyped member; or NULL. */
const struct tf_type *tf_solver__match_shape(struct tf_solver *solver, const void *holder);

/* The member or the global that @node's deciding load is from, and its @name; or NULL. */
const void *tf_solver__holder(struct tf_solver *solver, const struct tf_node *node,
			      const char **name);

/* Whether @choice is only what the pointer was before a cast: bytes, or a tagged pointer. */
bool tf_solver__wants_guess(const struct tf_solver *solver, const struct tf_access *access,
			    const struct tf_choice *choice);

/* Guesses and solves in turns, for the sake of these accesses.  It changes @untyped. */
void tf_solver__guess(struct tf_solver *solver, u32 *untyped, u32 count);

#endif /* __PERF_TYPEFLOW_GUESS_GUESS_H */
