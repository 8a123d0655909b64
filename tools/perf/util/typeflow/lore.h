/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What code shows about types that their declarations do not: what a void
 * pointer member points to, which union arm is in use, and the like.  A
 * function learns it in one place and uses it in another, and so does a unit.
 */
#ifndef __PERF_TYPEFLOW_LORE_H
#define __PERF_TYPEFLOW_LORE_H

#include "value.h"

struct tf_arena;

enum tf_lesson_kind {
	TF_LESSON_PAYLOAD,	/* this untyped member or global points to @object */
	TF_LESSON_ARM,		/* this member of a union is used */
	TF_LESSON_CONTAINER,	/* a pointer to this type is also @object */
	TF_LESSON_STEPPED,	/* this type is kept in arrays */
};

/* @count is how often it was seen. */
struct tf_lesson {
	struct tf_lesson *next;
	const void *subject;
	struct tf_value object;
	u32 count;
	u8 kind;
};

/* A hash table.  A zeroed struct is empty. */
struct tf_lore {
	struct tf_lesson **buckets;
	u32 nr_buckets;
	u32 count;
};

/* Return: whether the lesson is new. */
bool tf_lore__add(struct tf_lore *lore, struct tf_arena *arena, const struct tf_lesson *lesson);

void tf_lore__add_all(struct tf_lore *lore, struct tf_arena *arena, const struct tf_lore *from);

/* The lesson of this @kind about @subject that follows @after, which may be NULL; or NULL. */
const struct tf_lesson *tf_lore__next(const struct tf_lore *lore, enum tf_lesson_kind kind,
				      const void *subject, const struct tf_lesson *after);

#define tf_lore__for_each(lore, kind, subject, lesson) \
	for (lesson = NULL; (lesson = tf_lore__next(lore, kind, subject, lesson));)

/* How often a lesson without an object was seen.  @lore may be NULL. */
static inline u32 tf_lore__count(const struct tf_lore *lore, enum tf_lesson_kind kind,
				 const void *subject)
{
	const struct tf_lesson *lesson = tf_lore__next(lore, kind, subject, NULL);

	return lesson ? lesson->count : 0;
}

#endif /* __PERF_TYPEFLOW_LORE_H */
