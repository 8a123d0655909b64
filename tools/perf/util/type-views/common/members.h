/* SPDX-License-Identifier: GPL-2.0 */
/* What several views need to know about a member. */
#ifndef __PERF_TYPE_VIEWS_COMMON_MEMBERS_H
#define __PERF_TYPE_VIEWS_COMMON_MEMBERS_H

#include "tally.h"

static inline u64 member_bits(const struct tf_member *member)
{
	return member->bit_size ?: member->size * 8;
}

/* The struct or union that a member is, or is an array of; else NULL. */
const struct tf_type *member_aggregate(const struct tf_member *member);

/* What stands between the spelling of a type and a name: a space, or nothing. */
const char *space_after(const char *spelling);

/* "const u8 *name[4]" or "unsigned int flags:3". */
const char *member_declarator(const struct tf_member *member, struct tf_arena *arena);

/* The size of the largest array on the way from @depth to what is accessed, or 0. */
u64 path_array_size_from(const struct tf_path *path, u32 depth);

static inline u64 path_array_size(const struct tf_path *path)
{
	return path_array_size_from(path, 0);
}

#endif /* __PERF_TYPE_VIEWS_COMMON_MEMBERS_H */
