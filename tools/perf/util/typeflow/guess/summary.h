/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A usage summary is what code shows about types and their declarations do not:
 * what a void pointer member points to, which union arm is in use, and the like.
 * It is observed in one place of a function or a unit, and used in another.
 */
#ifndef __PERF_TYPEFLOW_GUESS_SUMMARY_H
#define __PERF_TYPEFLOW_GUESS_SUMMARY_H

#include "typeflow/types/value.h"

struct tf_arena;

enum tf_observation_kind {
	TF_OBSERVED_PAYLOAD,	/* this untyped member or global points to @object */
	TF_OBSERVED_ARGUMENT,	/* this void pointer parameter is given @object */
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

/* A hash table.  A zeroed struct is empty. */
struct tf_summary {
	struct tf_observation **buckets;
	u32 nr_buckets;
	u32 count;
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
	for (observation = NULL;                                                                   \
	     (observation = tf_summary__next(summary, kind, decl, observation));)

/* How often an observation without an object was seen.  @summary may be NULL. */
static inline u32 tf_summary__count(const struct tf_summary *summary, enum tf_observation_kind kind,
				    const void *decl)
{
	const struct tf_observation *observation = tf_summary__next(summary, kind, decl, NULL);

	return observation ? observation->count : 0;
}

#endif /* __PERF_TYPEFLOW_GUESS_SUMMARY_H */
