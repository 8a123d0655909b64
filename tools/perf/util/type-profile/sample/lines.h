/* SPDX-License-Identifier: GPL-2.0 */
/* The cache lines that typed samples with data addresses fell on. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_LINES_H
#define __PERF_TYPE_PROFILE_SAMPLE_LINES_H

#include "details.h"

/* Past either, the colder half of the lines is dropped. */
#define TYPE_MAX_LINES		65536
#define TYPE_MAX_LINE_USES	(2 * TYPE_MAX_LINES)

/* In place of a process. */
#define TYPE_SPACE_KERNEL	(-2)
#define TYPE_SPACE_PHYSICAL	(-3)

/* The samples of one site at @offset in a line. */
struct line_use {
	struct line_use *next;
	const struct type_site *site;
	u32 nr_samples;
	u16 offset;
};

/* @space is a process or a TYPE_SPACE_*.  The first of @uses has the latest sample. */
struct sampled_line {
	struct sampled_line *next;
	struct line_use *uses;
	u64 address;
	u32 nr_samples;
	s32 space;
};

extern const struct type_analysis type_lines;

/* In no order. */
const struct sampled_line *type_lines__first(void);
/* Whether any had to be dropped. */
bool type_lines__are_partial(void);

#define type_lines__for_each_use(line, use)				\
	for (line = type_lines__first(); line; line = line->next)	\
		for (use = line->uses; use; use = use->next)

#endif /* __PERF_TYPE_PROFILE_SAMPLE_LINES_H */
