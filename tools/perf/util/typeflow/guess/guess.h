/* SPDX-License-Identifier: GPL-2.0 */
/* Guesses at the types of the pointers that the solver has left without one. */
#ifndef __PERF_TYPEFLOW_GUESS_GUESS_H
#define __PERF_TYPEFLOW_GUESS_GUESS_H

#include <linux/hash.h>

#include "typeflow/answer/analysis.h"
#include "summary.h"

#define TF_MAX_KEYS	12
#define TF_KEY_BITS	10

/* A hash of displacement and size, to find the functions that may access the same member. */
static inline u16 tf_uop__access_key(const struct tf_uop *uop)
{
	return hash_64((u64)uop->disp * 16 + uop->size, TF_KEY_BITS);
}

/* As many keys again find the functions that call the one at @entry, or point to it. */
static inline u16 tf_function_key(u64 entry)
{
	return hash_64(entry, TF_KEY_BITS) | 1 << TF_KEY_BITS;
}

/**
 * struct tf_guesses - what the guesses in one function draw on
 * @own: what the function itself shows
 * @unit: what other functions of its unit do, or NULL
 * @shapes: what tf_solver__match_shape() has found
 * @keys: of the accesses that the unit is to be asked about
 * @nr_keys: how many
 */
struct tf_guesses {
	struct tf_summary own;
	const struct tf_summary *unit;
	struct tf_summary shapes;
	u16 keys[TF_MAX_KEYS];
	u32 nr_keys;
};

static inline struct tf_guesses *tf_solver__guesses(const struct tf_solver *solver)
{
	return solver->guesses;
}

/* What stands for the parameter in @reg of the function at @entry. */
static inline const void *tf_parameter_decl(u64 entry, u8 reg)
{
	return (const void *)(unsigned long)(entry * TF_MAX_MACHINE_REGS + reg);
}

/* Whether the parameter in @reg points to no known type.  @signature may be NULL. */
bool tf_signature__takes_any(const struct tf_signature *signature, const struct tf_arch *arch,
			     u8 reg);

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

/* See tf_guesser::keep. */
void *tf_analysis__keep_summary(const struct tf_analysis *analysis, void *kept,
				struct tf_arena *arena);

/* Gives the guesses of @analysis the unit's summary, for their keys. */
void tf_analysis__ask_siblings(struct tf_analysis *analysis, struct tf_cache *cache);

#endif /* __PERF_TYPEFLOW_GUESS_GUESS_H */
