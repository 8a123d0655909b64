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

/* The code of one unit, if that may use some structs. */
struct tf_users {
	const struct tf_type_clue *clues;	/* given: one for each */
	u32 nr_clues;			/* given: how many */
	/* given: whether a type holds one of them, or points to one in any number of steps */
	bool (*leads_to)(void *context, const struct tf_type *type);
	void *context;			/* given: for that */
	const char *path;		/* the unit's source file; NULL if it sees none of them */
	u64 *entries;			/* of its functions */
	size_t nr_entries;
	bool is_unreadable;		/* so that nothing is known of it */
};

size_t tf_dwarf__count_units(struct tf_debuginfo *info);
void tf_dwarf__find_users(struct tf_debuginfo *info, size_t unit, struct tf_users *users,
			  struct tf_arena *arena);

/* Equal for the instructions that come from one line and column of the source. */
u64 tf_dwarf__source_position(const struct tf_function *function, u64 address);

#endif /* __PERF_TYPEFLOW_DWARF_USERS_H */
