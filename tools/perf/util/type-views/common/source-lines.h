/* SPDX-License-Identifier: GPL-2.0 */
/* The source line of an instruction, from the DWARF that the engine has open. */
#ifndef __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H
#define __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H

#include "tally.h"

/* It starts zeroed, and ends with its arena. */
struct source_lines {
	struct unit_table *tables;
	struct tf_arena arena;
};

/* "reorder.c:18", in @arena; or "" if that is not known. */
const char *source_lines__find(struct source_lines *lines, struct typeflow *flow, u64 address,
			       struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H */
