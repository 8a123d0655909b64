// SPDX-License-Identifier: GPL-2.0
/* How a member is declared, and what arrays lie on the way to it. */
#include "tally.h"

const struct tf_type *member_aggregate(const struct tf_member *member)
{
	return aggregate_in(tf_member__type(member));
}

const char *space_after(const char *spelling)
{
	size_t length = strlen(spelling);

	return !length || strchr("*&( ", spelling[length - 1]) ? "" : " ";
}

const char *member_declarator(const struct tf_member *member, struct tf_arena *arena)
{
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	if (member->flags & TF_MEMBER_BASE)
		return view_text(arena, "%s <ancestor>", before);
	if (!member->name)
		return before;
	if (member->bit_size)
		after = view_text(arena, ":%u", member->bit_size);
	return view_text(arena, "%s%s%s%s", before, space_after(before), member->name, after);
}

u64 path_array_size_from(const struct tf_path *path, u32 depth)
{
	u64 largest = 0;

	for (u32 i = depth; i < path->depth; i++) {
		const struct tf_type *type = tf_member__type(path->members[i]);

		if (type && type->kind == TF_KIND_ARRAY)
			largest = max(largest, type->size ?: (u64)UINT64_MAX);
	}
	return largest;
}
