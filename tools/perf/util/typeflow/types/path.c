// SPDX-License-Identifier: GPL-2.0
/* Spells member paths, and interns them. */
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow/base/arena.h"
#include "nesting.h"
#include "path.h"
#include "strbuf.h"

void tf_paths__init(struct tf_paths *paths, struct tf_arena *arena)
{
	*paths = (struct tf_paths){ .arena = arena };
}

void tf_paths__exit(struct tf_paths *paths)
{
	tf_table__exit(&paths->known);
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
		err = strbuf_addstr(text, text->len ? "." : "") ?:
								  strbuf_addstr(text, member->name);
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
	u64 key = tf_hash__bytes(place->members, place->depth * sizeof(*place->members));
	struct tf_path *path = tf_table__pointer(&paths->known, key);

	if (path)
		return path;

	path = new_path(paths->arena, place);
	return path && tf_table__set(&paths->known, key, (uintptr_t)path) ? path : NULL;
}

/* Equal types have their members in the same order. */
u32 tf_path__members_in(const struct tf_path *path, const struct tf_type *other,
			const struct tf_type *own, const struct tf_member **found)
{
	u32 depth, count, nr_own;

	for (depth = 0; depth < path->depth; depth++) {
		const struct tf_member *members = tf_type__members(own, &nr_own);
		size_t index = path->members[depth] - tf_type__members(other, &count);

		if (count != nr_own || index >= count)
			break;
		found[depth] = &members[index];
		own = tf_type__element(tf_member__type(found[depth]));
		other = tf_type__element(tf_member__type(path->members[depth]));
	}
	return depth;
}
