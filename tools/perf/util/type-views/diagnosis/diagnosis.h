/* SPDX-License-Identifier: GPL-2.0 */
/* Why some data is slow: how its address is found, over how much memory, and whether it waits. */
#ifndef __PERF_TYPE_VIEWS_DIAGNOSIS_DIAGNOSIS_H
#define __PERF_TYPE_VIEWS_DIAGNOSIS_DIAGNOSIS_H

#include "util/type-profile/addresses/footprint.h"
#include "util/type-profile/addresses/pattern.h"
#include "util/type-views/common/view.h"

/* Without addresses, a smaller stall is too often a hit in the cache that all else depends on. */
#define BLIND_PERCENT	5

/* Such a loop is over before anything can fetch ahead in it. */
static inline bool tf_pattern__is_short(const struct tf_pattern *pattern)
{
	return pattern->trips && pattern->trips < 8;
}

/* Without a trip count, small steps through one array after another are taken to be few. */
static inline bool type_pattern__is_short_stream(const struct type_pattern *pattern)
{
	if (pattern->own.kind != TF_PATTERN_STREAM || pattern->own.trips)
		return pattern->own.kind == TF_PATTERN_STREAM &&
		       tf_pattern__is_short(&pattern->own);
	return pattern->start.kind >= TF_PATTERN_INDIRECT &&
	       pattern->start.kind <= TF_PATTERN_CHASE && abs(pattern->own.stride) <= 16;
}

/* Whether @pattern, which may be NULL, is a long pass over elements of @size bytes. */
static inline bool type_pattern__scans(const struct type_pattern *pattern, u64 size)
{
	return pattern && pattern->own.kind == TF_PATTERN_STREAM &&
	       !type_pattern__is_short_stream(pattern) && size &&
	       !(pattern->own.stride % (s64)size);
}

/* An estimate, for one process. */
struct working_set {
	u64 bytes;		/* of the pages; 0 if too few samples have an address */
	u64 line_bytes;		/* of the cache lines; 0 if too few of those were sampled twice */
	u64 nr_addresses;	/* that it rests on */
	u64 own_cache_bytes;	/* the size of the cache that a CPU has for itself */
	u64 exceeded_bytes;	/* the size of the largest cache that it exceeds, or 0 */
	u8 exceeded_level;	/* of that cache */
	bool is_thinned;	/* not all samples have given their addresses */
	bool at_least;		/* too few pages were sampled twice for more than a lower bound */
};

/* The instances of a type that samples were seen in. */
struct population {
	u64 nr_instances;		/* how many */
	u64 nr_lines;			/* the cache lines in which they had samples */
	double hottest_percent;	/* the part of the samples with an address that one instance has */
	double start_percent;		/* the part of them whose instance starts at @start */
	u32 start;			/* where in a cache line most instances start */
};

struct population sampled_type__population(const struct sampled_type *type, struct tf_arena *arena);
/* @span is not empty. */
struct working_set site_span__working_set(struct site_span span);

/* "190 MiB" or "at least 2.5 KiB". */
const char *working_set__size(const struct working_set *set, struct tf_arena *arena);

/* "190 MiB of pages, 10% of their lines in use, beyond L2 (1.0 MiB)". */
const char *working_set__text(const struct working_set *set, struct tf_arena *arena);

/* An instruction that waits for memory, as it does under one pattern of callers. */
struct stall {
	const struct type_site *site;	/* of the instruction */
	const struct type_pattern *pattern;	/* one of that site's */
	const struct tf_operation *operation;	/* what the instruction does */
	/* Of the instruction; if its samples have no addresses, that of the diagnosis. */
	struct working_set working_set;
	double percent;			/* the part of the profile that is this waiting */
};

enum stall_verdict {
	STALL_UNKNOWN,		/* too few samples, or an event that says nothing of time */
	STALL_CACHED,		/* the data stays in the cache */
	STALL_BUSY,		/* the instructions draw no more than their neighbours */
	STALL_WAITS,
};

extern const char * const stall_verdict_names[];

/* Of some sites: those of a type, say, or of an owner. */
struct diagnosis {
	/* Those of them that are of one measure, the main one if possible. */
	struct site_span sites;
	struct type_count count;	/* their samples */
	double percent;			/* their part of that measure */
	double waiting_percent;		/* the part of that measure in @stalls */
	const struct type_pattern *pattern;	/* the one that has most samples, or NULL */
	double pattern_part;		/* of @count, from 0 to 1, that is of its kind */
	struct working_set working_set;	/* of all @sites */
	struct stall *stalls;		/* the costliest first */
	size_t nr_stalls;		/* how many */
	enum stall_verdict verdict;	/* on most of @count */
};

/* Has the profile keep what a diagnosis needs.  Call it before any sample. */
void diagnosis__want(void);

void diagnosis__init(struct diagnosis *diagnosis, struct site_span sites, struct tf_arena *arena);

/* The pattern, the working set and the waiting, in one line. */
const char *diagnosis__text(const struct diagnosis *diagnosis, struct tf_arena *arena);

/* "`next` of struct node" or "`table`"; NULL if @via is, or has no name. */
const char *tf_via__name(const struct tf_via *via, struct tf_arena *arena);

/* A struct or a union; or the scalars of one type behind one @owner, which may be NULL. */
struct data_structure {
	const struct sampled_type *type;
	const char *owner;
	struct diagnosis diagnosis;
};

struct data_structures {
	struct data_structure *all;
	size_t count;
};

/* Those of its types that have @min_percent of the profile, the costliest first. */
struct data_structures type_report__data_structures(struct type_report *report, double min_percent);

/* "struct node", or "double behind `normal` of struct facet". */
const char *data_structure__name(const struct data_structure *structure, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_DIAGNOSIS_DIAGNOSIS_H */
