// SPDX-License-Identifier: GPL-2.0
/* Keeps lessons by their subject, with equal ones counted. */
#include <linux/hash.h>

#include "arena.h"
#include "lore.h"

#define FIRST_BUCKETS 4

static struct tf_lesson **bucket_of(const struct tf_lore *lore, const void *subject)
{
	return &lore->buckets[hash_64((unsigned long)subject, 32) & (lore->nr_buckets - 1)];
}

static void insert(struct tf_lore *lore, struct tf_lesson *lesson)
{
	struct tf_lesson **bucket = bucket_of(lore, lesson->subject);

	lesson->next = *bucket;
	*bucket = lesson;
}

static bool grow(struct tf_lore *lore, struct tf_arena *arena)
{
	struct tf_lore larger = { .nr_buckets = lore->nr_buckets * 4 ?: FIRST_BUCKETS };
	struct tf_lesson *lesson, *next;

	larger.buckets = tf_arena__array(arena, larger.nr_buckets, sizeof(*larger.buckets));
	if (!larger.buckets)
		return false;

	for (u32 i = 0; i < lore->nr_buckets; i++) {
		for (lesson = lore->buckets[i]; lesson; lesson = next) {
			next = lesson->next;
			insert(&larger, lesson);
		}
	}
	larger.count = lore->count;
	*lore = larger;
	return true;
}

bool tf_lore__add(struct tf_lore *lore, struct tf_arena *arena, const struct tf_lesson *lesson)
{
	struct tf_lesson *known;

	if (lore->count >= 2 * lore->nr_buckets && !grow(lore, arena))
		return false;

	for (known = *bucket_of(lore, lesson->subject); known; known = known->next) {
		if (known->subject == lesson->subject && known->kind == lesson->kind &&
		    tf_value__equal(known->object, lesson->object)) {
			known->count += lesson->count;
			return false;
		}
	}
	known = tf_arena__dup(arena, lesson, sizeof(*lesson));
	if (!known)
		return false;
	insert(lore, known);
	lore->count++;
	return true;
}

void tf_lore__add_all(struct tf_lore *lore, struct tf_arena *arena, const struct tf_lore *from)
{
	for (u32 i = 0; i < from->nr_buckets; i++) {
		for (const struct tf_lesson *lesson = from->buckets[i]; lesson;
		     lesson = lesson->next)
			tf_lore__add(lore, arena, lesson);
	}
}

const struct tf_lesson *tf_lore__next(const struct tf_lore *lore, enum tf_lesson_kind kind,
				      const void *subject, const struct tf_lesson *after)
{
	const struct tf_lesson *lesson;

	if (!lore || !lore->count)
		return NULL;

	lesson = after ? after->next : *bucket_of(lore, subject);
	while (lesson && (lesson->subject != subject || lesson->kind != kind))
		lesson = lesson->next;
	return lesson;
}
