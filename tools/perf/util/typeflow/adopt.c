// SPDX-License-Identifier: GPL-2.0
/* Finds one engine's equals of the type, the members and the name in another's answer. */
#include "adopt.h"
#include "nesting.h"

/* Without memory for that, it is only found again. */
static const void *remember(struct tf_adopter *adopter, u64 key, const void *own)
{
	if (own)
		tf_table__set(&adopter->known, key, (uintptr_t)own);
	return own;
}

static const struct tf_type *adopt_type(struct tf_adopter *adopter, const struct tf_type *type)
{
	u64 key = (uintptr_t)type;

	return tf_table__pointer(&adopter->known, key) ?:
	       remember(adopter, key, tf_dwarf__adopt_type(adopter->store->workshop.dwarf, type));
}

/* Equal types have their members in the same order. */
static bool find_members(struct tf_place *place, const struct tf_type *own,
			 const struct tf_type *other, const struct tf_path *path)
{
	for (place->depth = 0; place->depth < path->depth; place->depth++) {
		const struct tf_member *member = path->members[place->depth];
		const struct tf_member *own_members, *members;
		u32 count, nr_own;

		if (place->depth) {
			own = tf_type__element(tf_member__type(place->members[place->depth - 1]));
			other = tf_type__element(tf_member__type(path->members[place->depth - 1]));
		}
		members = tf_type__members(other, &count);
		own_members = tf_type__members(own, &nr_own);
		if (!count || count != nr_own || member < members || member >= members + count)
			return false;
		place->members[place->depth] = &own_members[member - members];
	}
	return true;
}

static const struct tf_path *adopt_path(struct tf_adopter *adopter, const struct tf_type *own,
					const struct tf_answer *answer)
{
	u64 key = (uintptr_t)answer->path;
	const struct tf_path *path = tf_table__pointer(&adopter->known, key);
	struct tf_place place;

	if (path || !find_members(&place, own, answer->type, answer->path))
		return path;
	return remember(adopter, key, tf_paths__intern(&adopter->store->paths, &place));
}

static const char *adopt_name(struct tf_adopter *adopter, const char *name)
{
	u64 key = (uintptr_t)name;

	return tf_table__pointer(&adopter->known, key) ?:
	       remember(adopter, key, tf_arena__strdup(&adopter->store->kept, name));
}

bool tf_adopter__adopt(struct tf_adopter *adopter, struct tf_answer *answer)
{
	const struct tf_type *type = adopt_type(adopter, answer->type);
	const char *variable = answer->variable;

	answer->path = type ? adopt_path(adopter, type, answer) : NULL;
	answer->type = type;
	answer->variable = variable ? adopt_name(adopter, variable) : NULL;
	return answer->path && (answer->variable || !variable);
}

void tf_adopter__exit(struct tf_adopter *adopter)
{
	tf_table__exit(&adopter->known);
}
