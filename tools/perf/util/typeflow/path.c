// SPDX-License-Identifier: GPL-2.0
/* Spells member paths, and interns them. */
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"
#include "nesting.h"
#include "path.h"
#include "strbuf.h"

struct key {
	const struct tf_member * const *members;
	u32 depth;
};

static size_t hash_key(long pointer, void *context __maybe_unused)
{
	const struct key *key = (const struct key *)pointer;
	size_t hash = key->depth;

	for (u32 i = 0; i < key->depth; i++)
		hash = hash * 31 + (size_t)key->members[i];
	return hash;
}

static bool same_key(long left, long right, void *context __maybe_unused)
{
	const struct key *a = (const struct key *)left, *b = (const struct key *)right;

	return a->depth == b->depth &&
	       !memcmp(a->members, b->members, a->depth * sizeof(*a->members));
}

void tf_paths__init(struct tf_paths *paths, struct tf_arena *arena)
{
	hashmap__init(&paths->known, hash_key, same_key, NULL);
	paths->arena = arena;
}

void tf_paths__exit(struct tf_paths *paths)
{
	hashmap__clear(&paths->known);
}

/* Anonymous members and base classes are left out, as they are in the source. */
static int spell(const struct tf_place *place, struct strbuf *text)
{
	int err = 0;

	for (u32 i = 0; i < place->depth && !err; i++) {
		const struct tf_member *member = place->members[i];
		const struct tf_type *type = tf_member__type(member);

		if (!member->name || (member->flags & TF_MEMBER_BASE))
			continue;
		err = strbuf_addf(text, "%s%s", text->len ? "." : "", member->name);
		/* A member that is just an array of scalars reads best as its name alone. */
		for (int dimension = 0; i + 1 < place->depth && tf_type__is(type, TF_KIND_ARRAY) &&
		     dimension < TF_MAX_TYPE_DEPTH && !err; dimension++) {
			err = strbuf_addstr(text, "[]");
			type = tf_type__target(type);
		}
	}
	return err;
}

static struct tf_path *new_path(struct tf_arena *arena, const struct tf_place *place)
{
	size_t bytes = place->depth * sizeof(*place->members);
	struct tf_path *path = tf_arena__alloc(arena, sizeof(*path) + bytes);
	struct strbuf text = STRBUF_INIT;

	if (!path)
		return NULL;

	path->depth = place->depth;
	memcpy(path->members, place->members, bytes);
	if (!spell(place, &text))
		path->text = tf_arena__strdup(arena, text.len ? text.buf : "");
	strbuf_release(&text);
	return path->text ? path : NULL;
}

const struct tf_path *tf_paths__intern(struct tf_paths *paths, const struct tf_place *place)
{
	struct key sought = { place->members, place->depth }, *key;
	struct tf_path *path;

	if (hashmap__find(&paths->known, &sought, &path))
		return path;

	path = new_path(paths->arena, place);
	key = tf_arena__alloc(paths->arena, sizeof(*key));
	if (!path || !key)
		return NULL;
	*key = (struct key){ path->members, path->depth };
	return hashmap__add(&paths->known, key, path) ? NULL : path;
}
