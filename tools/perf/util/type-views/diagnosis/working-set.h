/* SPDX-License-Identifier: GPL-2.0 */
/* Over how much memory some sampled accesses spread. */
#ifndef __PERF_TYPE_VIEWS_DIAGNOSIS_WORKING_SET_H
#define __PERF_TYPE_VIEWS_DIAGNOSIS_WORKING_SET_H

#include "util/type-profile/addresses/pattern.h"
#include "util/type-views/common/tree.h"

#define WORKING_SET_PAGE_SHIFT 12

/* Such a loop is over before anything can fetch ahead in it. */
static inline bool tf_pattern__is_short(const struct tf_pattern *pattern)
{
	return pattern->trips && pattern->trips < 8;
}

/* Whether @pattern, which may be NULL, is a long pass over elements of @size bytes. */
static inline bool type_pattern__scans(const struct type_pattern *pattern, u64 size)
{
	return pattern && pattern->own.kind == TF_PATTERN_STREAM && !tf_pattern__is_short(&pattern->own) &&
	       size && !(pattern->own.stride % (s64)size);
}

/* How the objects that share a page lie in it. */
enum object_spacing {
	SPACING_UNKNOWN,
	SPACING_PACKED,		/* as in an array, or in chunks of their own size */
	SPACING_STREWN,		/* other things lie between them */
};

/**
 * struct working_set - an estimate, for one process
 * @bytes: of the pages; 0 if too few samples have an address
 * @line_bytes: of the cache lines; 0 if too few of those were sampled twice
 * @nr_addresses: that it rests on
 * @thinning: those are of one sample in this many
 * @own_cache_bytes: the size of the cache that a CPU has for itself
 * @cache_bytes: the size of @cache_level
 * @cache_level: the last that it exceeds, or else 1; 0 if the recording has no caches
 * @spacing: an enum object_spacing
 * @exceeds_cache: it is larger than @cache_level
 * @at_least: too few pages were sampled twice for more than a lower bound
 */
struct working_set {
	u64 bytes;
	u64 line_bytes;
	u64 nr_addresses;
	u64 thinning;
	u64 own_cache_bytes;
	u64 cache_bytes;
	u8 cache_level;
	u8 spacing;
	bool exceeds_cache;
	bool at_least;
};

#define TYPE_START_PLACES 32

/**
 * struct population - the instances of a type that samples were seen in
 * @nr_instances: how many
 * @nr_lines: the cache lines in which they had samples
 * @hottest_percent: the part of the samples with an address that one instance has
 * @start_percent: the part of them whose instance starts at @start
 * @starts: samples by where in a line their instance starts, in even steps
 * @start: where in a cache line most instances start
 */
struct population {
	u64 nr_instances;
	u64 nr_lines;
	double hottest_percent;
	double start_percent;
	u64 starts[TYPE_START_PLACES];
	u32 start;
};

/* These two tell @arena if memory ran out, and take none of it. */
struct population sampled_type__population(const struct sampled_type *type, struct tf_arena *arena);
struct working_set site_span__working_set(struct site_span span, struct tf_arena *arena);

/* Where in a cache line nearly all instances start; 0 if that varies, or is not known. */
static inline u32 sampled_type__start(const struct sampled_type *type, struct tf_arena *arena)
{
	struct population population = sampled_type__population(type, arena);

	return population.start_percent >= 90 ? population.start : 0;
}

/* "190 MiB" or "at least 2.5 KiB". */
const char *working_set__size(const struct working_set *set, struct tf_arena *arena);

/* "190 MiB of pages, 10% of their lines in use, beyond L2 (1.0 MiB)". */
const char *working_set__text(const struct working_set *set, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_DIAGNOSIS_WORKING_SET_H */
