/* SPDX-License-Identifier: GPL-2.0 */
/* Cache lines that one thread or CPU writes while another uses them. */
#ifndef __PERF_TYPE_VIEWS_SHARING_SHARING_H
#define __PERF_TYPE_VIEWS_SHARING_SHARING_H

#include <stdio.h>

#include "util/type-views/common/accessors.h"

/* One of the two members of a finding.  @site is any that accesses it; see stores.h for @implied. */
struct sharing_side {
	const struct type_site *site;
	const char *name;
	struct accessor_set writers;
	struct accessor_set readers;
	u64 nr_samples;
	bool implied;
};

/**
 * struct sharing_finding - two members that were contended, in one cache line or in many
 * @sides: the same member twice for most true sharing, and for neighbouring elements
 * @line: the first such line: its address if @certain, else its offset in the type
 * @distance: there, from the first side to the second, in bytes
 * @nr_lines: how many there are
 * @last_line: the latest of them, while lines are examined
 * @percent: the part of the profile that its samples are
 * @nr_hitm: as in struct access_tally
 * @counted_cells: a bit for each cell of @last_line whose samples have been added
 * @is_false: the members do not overlap
 * @certain: the addresses are known
 * @negligible: it rests on a negligible part of the profile
 */
struct sharing_finding {
	struct sharing_side sides[2];
	u64 line;
	s64 distance;
	u64 nr_lines;
	u64 last_line;
	double percent;
	u64 nr_hitm;
	u32 counted_cells;
	bool is_false;
	bool certain;
	bool negligible;
};

/*
 * Of the whole profile, since one line can hold several types; the worst come
 * first.  Fewer samples than @least_samples are negligible.
 */
struct type_sharing {
	struct sharing_finding **findings;
	size_t nr_findings;
	u64 least_samples;
};

/* Return: 0 or -ENOMEM. */
int type_sharing__init(struct type_sharing *sharing, struct tf_arena *arena);

/* The same, once for each @report.  Return: it, or an ERR_PTR. */
const struct type_sharing *type_report__sharing(struct type_report *report);

/* "rx", "shared.rx" for a global, or "slots[]". */
const char *type_site__data_name(const struct type_site *site, struct tf_arena *arena);

bool sharing_finding__concerns(const struct sharing_finding *finding,
			       const struct sampled_type *type);

/* The finding as one line, without a newline. */
const char *sharing_finding__text(const struct sharing_finding *finding, struct tf_arena *arena);

/*
 * Prints who uses each line of @type, and the findings.  Unless @always, it leaves
 * out negligible findings, and a type without findings that is a scalar, has few
 * samples or has one accessor.  Return: whether it printed, or -ENOMEM.
 */
int type_sharing__fprintf(const struct type_sharing *sharing, const struct sampled_type *type,
			  bool always, FILE *out, struct tf_arena *arena);

/* Says what would make the findings certain, or complete, if they are not. */
void type_sharing__fprintf_limits(const struct type_sharing *sharing, FILE *out);

#endif /* __PERF_TYPE_VIEWS_SHARING_SHARING_H */
