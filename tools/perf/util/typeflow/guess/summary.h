/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A usage summary is what code shows about types and their declarations do not:
 * what a void pointer member points to, which union arm is in use, and the like.
 * It is observed in one place of a function or a unit, and used in another.
 */
#ifndef __PERF_TYPEFLOW_GUESS_SUMMARY_H
#define __PERF_TYPEFLOW_GUESS_SUMMARY_H

#include <stdint.h>

#include "typeflow/types/debuginfo.h"
#include "typeflow/types/value.h"

struct tf_arena;

enum tf_observation_kind {
	TF_OBSERVED_PAYLOAD,	/* this untyped member or global points to @object */
	TF_OBSERVED_ARGUMENT,	/* this void pointer parameter is given @object */
	TF_OBSERVED_ARM,	/* this member of a union is used */
	TF_OBSERVED_ARRAY,	/* this type is kept in arrays */
	TF_OBSERVED_HEADER,	/* once, and once more for each struct that starts with this type */
	/* Through this untyped member, @size bytes at @object.offset are: */
	TF_OBSERVED_CALL,	/* loaded and called */
	TF_OBSERVED_POINTER,	/* loaded and followed */
	TF_OBSERVED_TOUCH,	/* otherwise accessed */
};

/* @count is how often it was seen. */
struct tf_observation {
	struct tf_observation *next;
	const void *subject;
	struct tf_value object;
	u32 count;
	u8 kind;
	u8 size;
};

/* The subject for the parameter in @reg of the function at @entry. */
static inline const void *tf_parameter_subject(u64 entry, u8 reg)
{
	return (const void *)(uintptr_t)(entry * TF_MAX_MACHINE_REGS + reg);
}

/* A hash table.  A zeroed struct is empty. */
struct tf_summary {
	struct tf_observation **buckets;
	u32 nr_buckets;
	u32 count;
};

/* Return: whether the observation is new. */
bool tf_summary__add(struct tf_summary *summary, struct tf_arena *arena,
		     const struct tf_observation *observation);

void tf_summary__add_all(struct tf_summary *summary, struct tf_arena *arena,
			 const struct tf_summary *from);

/* The observation of this @kind about @subject that follows @after, which may be NULL; or NULL. */
const struct tf_observation *tf_summary__next(const struct tf_summary *summary,
					      enum tf_observation_kind kind, const void *subject,
					      const struct tf_observation *after);

#define tf_summary__for_each(summary, kind, subject, observation)                                  \
	for (observation = NULL;                                                                   \
	     (observation = tf_summary__next(summary, kind, subject, observation));)

/* How often an observation without an object was seen.  @summary may be NULL. */
static inline u32 tf_summary__count(const struct tf_summary *summary, enum tf_observation_kind kind,
				    const void *subject)
{
	const struct tf_observation *observation = tf_summary__next(summary, kind, subject, NULL);

	return observation ? observation->count : 0;
}

/**
 * struct tf_summaries - what guesses draw on
 * @own: what the function itself shows
 * @unit: what other functions of its unit do, or NULL
 * @searches: what tf_solver__count_subtypes() and tf_solver__match_shape() have found
 * @source: see tf_function__read_source()
 * @has_source: @source has been read
 * @assumes_arrays: for a slice, which has no @own: whether every type is kept in arrays
 * @asked_arrays: that was made use of
 */
struct tf_summaries {
	struct tf_summary own;
	const struct tf_summary *unit;
	struct tf_summary searches;
	struct tf_function source;
	bool has_source;
	bool assumes_arrays;
	bool asked_arrays;
};

#endif /* __PERF_TYPEFLOW_GUESS_SUMMARY_H */
