/* SPDX-License-Identifier: GPL-2.0 */
/* The cache lines that typed samples with data addresses fell on, and who used them. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_LINES_H
#define __PERF_TYPE_PROFILE_SAMPLE_LINES_H

#include "details.h"

/* Past either, the colder half of the lines is dropped. */
#define TYPE_MAX_LINES		65536
#define TYPE_MAX_LINE_USES	(2 * TYPE_MAX_LINES)

/* In place of a process. */
#define TYPE_SPACE_KERNEL	(-2)
#define TYPE_SPACE_PHYSICAL	(-3)

#define ACCESSOR_IS_CPU (1U << 31)

/**
 * struct line_use - the samples of one site and one accessor at one address
 * @next: in the same line
 * @site: the site
 * @period: of the samples
 * @first_time: as in struct type_detail
 * @last_time: likewise
 * @nr_samples: how many
 * @nr_hitm: those that took the line from another CPU's cache
 * @nr_meetings: how often another accessor had a sample in the line just before or after
 * @accessor: see type_site__accessor()
 * @offset: in the line
 */
struct line_use {
	struct line_use *next;
	const struct type_site *site;
	u64 period;
	u64 first_time;
	u64 last_time;
	u32 nr_samples;
	u32 nr_hitm;
	u32 nr_meetings;
	u32 accessor;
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

/* A thread; in the kernel a CPU, if that is known: threads on one CPU share its cache. */
u32 type_site__accessor(const struct type_site *site, s32 tid, s32 cpu);
bool data_src__is_hitm(u64 data_src);

extern const struct type_analysis type_lines;

/* In no order. */
const struct sampled_line *type_lines__first(void);
/* Whether any had to be dropped. */
bool type_lines__are_partial(void);

#define type_lines__for_each_use(line, use)				\
	for (line = type_lines__first(); line; line = line->next)	\
		for (use = line->uses; use; use = use->next)

#endif /* __PERF_TYPE_PROFILE_SAMPLE_LINES_H */
