/* SPDX-License-Identifier: GPL-2.0 */
/* The objects that a function passes pointers into, at each of its calls. */
#ifndef __PERF_TYPEFLOW_CALLERS_PASSED_H
#define __PERF_TYPEFLOW_CALLERS_PASSED_H

#include "typeflow/cache/cache.h"
#include "origin.h"

/**
 * struct tf_passed_object - one argument of one call
 * @answer: as far as it is about the call and the object, and not about a member
 * @object: the pointer; without a type, only @answer.via is known
 * @taken_as: what the callee declares it to point to, or NULL
 * @index: of the argument, for tf_abi__passed_reg()
 */
struct tf_passed_object {
	struct tf_answer answer;
	struct tf_value object;
	const struct tf_type *taken_as;
	u8 index;
};

/* @all are sorted by their calls.  The function itself @takes pointers to these types. */
struct tf_passes {
	struct tf_passed_object *all;
	u32 count;
	const struct tf_type *takes[TF_NR_PASSED];
};

/* Those of the function at @address, or NULL if it is not described. */
const struct tf_passes *tf_cache__passes(struct tf_cache *cache, u64 address);

/* tf_analysis__solve(), also for the values that the function only passes on. */
int tf_analysis__solve_with_arguments(struct tf_analysis *analysis);

/* In via.c. */

/* Finds the member that a pointer to @object leads to.  Return: false if there is none. */
bool tf_place__at_pointer(struct tf_place *place, struct tf_value object);

/* The way through the member at @place, of an object that is reached by @outer. */
const struct tf_via *tf_paths__via_member(struct tf_paths *paths, struct tf_place *place,
					  const struct tf_via *outer, const char *variable);

#endif /* __PERF_TYPEFLOW_CALLERS_PASSED_H */
