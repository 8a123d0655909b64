// SPDX-License-Identifier: GPL-2.0
/* Spells member paths, and interns them. */
#include "nesting.h"
#include "member.h"

/* Anonymous members and base classes are left out, as they are in the source. */
static const char *spell(const struct tf_place *place, struct tf_arena *arena)
{
	char *text = NULL;
	size_t size;
	FILE *out = tf_allocated(open_memstream(&text, &size));
	const char *kept;

	for (u32 i = 0; i < place->depth; i++) {
		const struct tf_member *member = place->members[i];
		const struct tf_type *type = tf_member__type(member);

		if (!member->name || (member->flags & TF_MEMBER_BASE))
			continue;
		fprintf(out, "%s%s", ftell(out) ? "." : "", member->name);
		/* A member that is just an array of scalars reads best as its name alone. */
		for (; i + 1 < place->depth && tf_type__is(type, TF_KIND_ARRAY);
		     type = type->target)
			fputs("[]", out);
	}
	if (fclose(out))
		tf_out_of_memory();
	kept = tf_arena__strdup(arena, tf_allocated(text));
	free(text);
	return kept;
}

const struct tf_path *tf_paths__intern(struct tf_paths *paths, const struct tf_place *place)
{
	size_t bytes = place->depth * sizeof(*place->members);
	u64 key = tf_hash__bytes(place->members, bytes);
	struct tf_path *path = tf_table__pointer(&paths->known, key);

	if (!path) {
		path = tf_arena__take(paths->arena, sizeof(*path) + bytes);
		path->depth = place->depth;
		path->text = spell(place, paths->arena);
		memcpy(path->members, place->members, bytes);
		tf_table__set(&paths->known, key, (uintptr_t)path);
	}
	return path;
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
