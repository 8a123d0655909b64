/* SPDX-License-Identifier: GPL-2.0 */
/* What the samples of a profile.proto refer to by number. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_PPROF_TABLES_H
#define __PERF_TYPE_VIEWS_EXPORT_PPROF_TABLES_H

#include "util/hashmap.h"
#include "util/type-profile/sample/stacks.h"
#include "util/type-views/common/source-lines.h"
#include "proto-writer.h"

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

enum pprof_table_kind {
	PPROF_MAPPINGS,
	PPROF_LOCATIONS,
	PPROF_FUNCTIONS,
	PPROF_STRINGS,
	PPROF_NR_TABLES
};

/* @proto has each entry once, as a field of the Profile. */
struct pprof_table {
	struct proto_writer proto;
	struct hashmap numbers;
};

/* When memory runs out, that shows in @arena or in a writer, and the numbers mean nothing. */
struct pprof_tables {
	struct type_profile *profile;
	struct pprof_table tables[PPROF_NR_TABLES];
	struct tf_arena arena;
};

void pprof_tables__init(struct pprof_tables *tables, struct type_profile *profile);
void pprof_tables__exit(struct pprof_tables *tables);

/* These give the number of an entry, which they add if it is new. */
u64 pprof_tables__string(struct pprof_tables *tables, const char *text);
u64 pprof_tables__mapping(struct pprof_tables *tables, struct map *map, u64 ip);
u64 pprof_tables__code_location(struct pprof_tables *tables, const struct stack_frame *place);
/* A frame that has only a name, and so is the same in every build. */
u64 pprof_tables__data_location(struct pprof_tables *tables, const char *name);

#endif /* __PERF_TYPE_VIEWS_EXPORT_PPROF_TABLES_H */
