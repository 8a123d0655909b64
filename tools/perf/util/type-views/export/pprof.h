/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the export to pprof. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_PPROF_H
#define __PERF_TYPE_VIEWS_EXPORT_PPROF_H

#include "util/strbuf.h"
#include "export.h"

/* The fields of the message Profile. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING_TABLE,
	PROFILE_TIME_NANOS = 9,
	PROFILE_DURATION_NANOS,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_DEFAULT_SAMPLE_TYPE = 14,
};

/* @ip is relative to @map.  Chains that start alike share their outer frames. */
struct stack_frame {
	const struct stack_frame *caller;
	struct map *map;
	struct symbol *sym;
	u64 ip;
	struct stack_frame *older;
};

/* The samples of a site with one chain of @callers, innermost first, and all else alike. */
struct type_stack {
	struct type_stack *next;
	const struct stack_frame *callers;
	const char *kind;
	const struct type_pattern *pattern;
	const char *allocated;
	struct type_count count;
};

#define type_site__stacks(site) (*(struct type_stack **)type_data(site, &type_stacks))

/* A column of values: of all the events of one measure. */
struct sample_type {
	struct evsel *evsel;
	int value;
};

/*
 * The fields of a Profile may come in any order, so each goes to @file when it is first needed.
 * @numbers has what has, by a hash.  @diagnoses has that of each site's data structure.
 */
struct pprof {
	struct type_profile *profile;
	struct gzFile_s *file;
	struct sample_type *types;
	size_t nr_types;
	struct tf_table numbers;
	struct tf_table diagnoses;
	u64 counts[PROFILE_STRING_TABLE + 1];
	struct tf_arena arena;
};

/* A message in the wire format of protocol buffers. */
struct proto {
	struct pprof *pprof;
	struct strbuf bytes;
};

/* An element of a packed list. */
void proto__element(struct proto *proto, u64 number);

/* Adds the fields that are numbers, given as designated initialisers. */
void proto__add_numbers(struct proto *proto, const u64 *fields, size_t count);
#define proto__numbers(proto, ...) \
	proto__add_numbers(proto, (u64[]){ __VA_ARGS__ }, sizeof((u64[]){ __VA_ARGS__ }) / 8)

/* Adds @inner as a field of @outer, or of the Profile if that is NULL, and frees it. */
void proto__nest(struct proto *outer, u32 field, struct proto *inner);
#define proto__message(pprof, outer, field, ...) do {	\
	struct proto __inner = { pprof, STRBUF_INIT };	\
							\
	proto__numbers(&__inner, __VA_ARGS__);		\
	proto__nest(outer, field, &__inner);		\
} while (0)

/* Writes the fields of @proto as the Profile's own, and frees it. */
void proto__flush(struct proto *proto);

/* These give the number of an entry, which they write if it is new. */
u64 pprof__string(struct pprof *pprof, const char *text);
u64 pprof__mapping(struct pprof *pprof, struct map *map, u64 ip);
u64 pprof__code_location(struct pprof *pprof, const struct stack_frame *place);
/* A frame that has only a name, and so is the same in every build. */
u64 pprof__data_location(struct pprof *pprof, const char *name);

#endif /* __PERF_TYPE_VIEWS_EXPORT_PPROF_H */
