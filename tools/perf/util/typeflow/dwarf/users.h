/* SPDX-License-Identifier: GPL-2.0 */
/* Which units can see a type. */
#ifndef __PERF_TYPEFLOW_DWARF_USERS_H
#define __PERF_TYPEFLOW_DWARF_USERS_H

#include "typeflow/types/debuginfo.h"

/* A struct's name without scopes or template arguments, and its first two members' or "". */
struct tf_type_clue {
	const char *name;
	const char *members[2];
};

/**
 * struct tf_users - the code of one unit, if that may use some structs
 * @clues: given: one for each
 * @nr_clues: given: how many
 * @leads_to: given: whether a type holds one of them, or points to one in any number of steps
 * @context: given: for that
 * @path: the unit's source file; NULL if it sees none of them
 * @entries: of its functions
 * @nr_entries: how many
 * @is_unreadable: so that nothing is known of it
 */
struct tf_users {
	const struct tf_type_clue *clues;
	u32 nr_clues;
	bool (*leads_to)(void *context, const struct tf_type *type);
	void *context;
	const char *path;
	u64 *entries;
	size_t nr_entries;
	bool is_unreadable;
};

size_t tf_dwarf__count_units(struct tf_debuginfo *info);
void tf_dwarf__find_users(struct tf_debuginfo *info, size_t unit, struct tf_users *users,
			  struct tf_arena *arena);

/* Equal for the instructions that come from one line and column of the source. */
u64 tf_dwarf__source_position(const struct tf_function *function, u64 address);

#endif /* __PERF_TYPEFLOW_DWARF_USERS_H */
