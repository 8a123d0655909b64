/* SPDX-License-Identifier: GPL-2.0 */
/* Guesses at the types of the pointers that the solver has left without one. */
#ifndef __PERF_TYPEFLOW_GUESS_GUESS_H
#define __PERF_TYPEFLOW_GUESS_GUESS_H

#include "typeflow/solve/choose.h"
#include "summary.h"

/*
 * How well it fits the accesses through @node that it is @object: 0 or more, or
 * TF_POINTS_MISFIT.  Accesses to members of @known, which may be no object, do not count.
 */
int tf_solver__fit_score(struct tf_solver *solver, const struct tf_node *node,
			 struct tf_value object, struct tf_value known);

/* The same for a declared pointer, which code may cast: accesses past a header do not count. */
int tf_solver__pointee_score(struct tf_solver *solver, const struct tf_node *node,
			     struct tf_value object);

/* How many larger types of the unit start with @type, which may thus be just their header. */
u32 tf_solver__count_subtypes(const struct tf_solver *solver, const struct tf_type *type);

/* Of many subtypes some would fit by chance, while the unit may not even define the true one. */
bool tf_solver__may_name_container(const struct tf_solver *solver, const struct tf_type *type);

/* With more than these, a type is a base for others to build on, and no more than that. */
#define TF_FEW_SUBTYPES 6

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

/* Whether the parameter in @reg is a void pointer, or not known.  @signature may be NULL. */
bool tf_signature__takes_any(const struct tf_signature *signature, const struct tf_arch *arch, u8 reg);

/* Guesses and solves in turns, for the sake of these accesses.  It changes @untyped. */
void tf_solver__guess(struct tf_solver *solver, u32 *untyped, u32 count);

tf_filter_fn tf_rule__outside_object, tf_rule__past_header, tf_rule__unexplained_index;
tf_cands_fn tf_rule__header_before_bytes;
tf_evidence_fn tf_rule__arm_by_fit, tf_rule__arm_by_neighbours, tf_rule__arm_by_prior;
tf_guess_fn tf_rule__inlined_result, tf_rule__function_payload, tf_rule__unlocated_variable,
	tf_rule__unit_payload, tf_rule__unit_argument, tf_rule__defined_container,
	tf_rule__payload_shape;

#endif /* __PERF_TYPEFLOW_GUESS_GUESS_H */
