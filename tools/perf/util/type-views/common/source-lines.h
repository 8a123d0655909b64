/* SPDX-License-Identifier: GPL-2.0 */
/* The source line of an instruction, from the DWARF that the engine has open. */
#ifndef __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H
#define __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H

#include "tally.h"

/* @function is NULL unless it was inlined; @file is a path, or "". */
struct source_frame {
	const char *function;
	const char *file;
	int line;
};

#define MOST_SOURCE_FRAMES 64

/*
 * The line at @address, and then the calls that it was inlined into.
 * Return: how many @frames there are; at least one, even without DWARF.
 */
size_t source_lines__frames(struct typeflow *flow, u64 address,
			    struct source_frame frames[MOST_SOURCE_FRAMES], struct tf_arena *arena);

/* These two give "reorder.c:18", in @arena; or "" if that is not known. */
const char *source_frame__place(const struct source_frame *frame, struct tf_arena *arena);
const char *source_lines__find(struct typeflow *flow, u64 address, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H */
