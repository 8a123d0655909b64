/* SPDX-License-Identifier: GPL-2.0 */
/* The source line of an instruction, from the DWARF that the engine has open. */
#ifndef __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H
#define __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H

#include "tally.h"

/* Without DWARF, @function is NULL and @file is "". */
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

/* The code of one line in the user's function. */
struct source_line {
	const char *place;		/* as "file.c:12"; "" if that is not known */
	const char *helper;	/* the line of an inlined helper that it comes down to, or "" */
	/* Both, as "file.c:12 (atomic64_64.h:61)"; without a @place, the function. */
	const char *text;
	const char *path;		/* of the file of @place, or "" */
	const char *function;		/* that holds @place, inlined or not */
	const struct type_site *site;	/* its hottest site */
	struct type_count count;	/* all its samples */
};

struct source_lines {
	struct source_line *lines;
	size_t count;
};

/* Of any instruction; the samples are left empty.  @function holds it, and may be NULL. */
struct source_line source_line__at(struct typeflow *flow, u64 address, const char *function,
				   struct tf_arena *arena);
struct source_line source_line__of_site(const struct type_site *site, struct tf_arena *arena);

/* "on_packet+0x1c". */
const char *type_site__code(const struct type_site *site, struct tf_arena *arena);

#define type_site__line(site, arena) (source_line__of_site(site, arena).text)

/*
 * The lines of @span, the hottest first.  If it has sites of several measures, only
 * those of the main one count, or else those of the first.
 */
void source_lines__init(struct source_lines *lines, struct site_span span, struct tf_arena *arena);

/* "a.c:3, b.c:7 (list.h:20) and 4 more", naming @most of them. */
const char *source_lines__text(const struct source_lines *lines, size_t most,
			       struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_SOURCE_LINES_H */
