/* SPDX-License-Identifier: GPL-2.0 */
/* What data addresses show of a type's instances. */
#ifndef __PERF_TYPE_VIEWS_COMMON_POPULATION_H
#define __PERF_TYPE_VIEWS_COMMON_POPULATION_H

#include "tally.h"

/**
 * struct population - the instances of a type that were seen
 * @nr_instances: how many; with type_lines__are_partial(), at least
 * @nr_lines: likewise, of the cache lines in which they had samples
 * @hottest_percent: the part of the type's located samples that one instance has
 * @start: where in a cache line most instances start
 * @start_percent: the part of the samples whose instance starts there
 */
struct population {
	u64 nr_instances;
	u64 nr_lines;
	double hottest_percent;
	u32 start;
	double start_percent;
};

/* Return: 0 or -ENOMEM. */
int population__init(struct population *population, const struct sampled_type *type);

/* Where in a cache line nearly all instances start; 0 if that varies, or is not known. */
u32 sampled_type__start(const struct sampled_type *type);

/* "3 instances in 5 cache lines; ...", or NULL if no sample of it has an address. */
const char *sampled_type__population(const struct sampled_type *type, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_POPULATION_H */
