/* SPDX-License-Identifier: GPL-2.0 */
/* Sums of samples, and the selections of them that the views show. */
#ifndef __PERF_TYPE_VIEWS_COMMON_TALLY_H
#define __PERF_TYPE_VIEWS_COMMON_TALLY_H

#include "util/type-profile/sample/lines.h"
#include "util/typeflow/typeflow.h"
#include "text.h"

/**
 * struct access_tally - the samples of some accesses
 * @loads: compares too
 * @stores: read-modify-writes too
 * @nr_sourced: samples that tell which level of memory served them
 * @nr_misses: those of them that missed the first level
 * @nr_hitm: samples whose line was taken from another CPU's cache
 */
struct access_tally {
	struct type_count loads;
	struct type_count stores;
	u64 nr_sourced;
	u64 nr_misses;
	u64 nr_hitm;
};

/* The samples of one event on a type: either those on stack instances, or the rest. */
struct type_slice {
	struct sampled_type *type;
	struct evsel *evsel;
	bool on_stack;
};

/* Sampled types, by falling share of the profile. */
struct type_ranking {
	struct sampled_type **types;
	size_t nr_types;
};

void access_tally__add_site(struct access_tally *tally, const struct type_site *site);
struct type_count access_tally__total(const struct access_tally *tally);

static inline bool type_site__is_on_stack(const struct type_site *site)
{
	return site->answer.storage == TF_STORAGE_STACK;
}

bool type_slice__has(const struct type_slice *slice, const struct type_site *site);

/*
 * Moves to the type's next slice that has samples, or to its first if there is
 * no event yet.  After the last one, it returns false and starts again.
 */
bool type_slice__next(struct type_slice *slice);

/* The types that @name matches, if given, and that have @min_percent of some event. */
int type_ranking__init(struct type_ranking *ranking, const char *name, float min_percent,
		       struct tf_arena *arena);

/* The paths of the DSOs in which it has the most samples. */
const char *sampled_type__dso_names(const struct sampled_type *type, struct tf_arena *arena);

/* "Advice for 'struct conn' in /bin/server (12 samples):", where @view is the first two words. */
const char *sampled_type__title(const struct sampled_type *type, const char *view,
				struct tf_arena *arena);

/* The part of its event's profile that some @period of @site is, in percent. */
double type_site__percent(const struct type_site *site, u64 period);

static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

/* For qsort(); chain them with ?: to compare by several keys. */
#define compare_values(a, b) (((a) > (b)) - ((a) < (b)))

/* qsort(), for an array that may be empty and NULL. */
void sort_elements(void *array, size_t count, size_t size,
		   int (*compare)(const void *, const void *));
#define sort_array(array, count, compare) sort_elements(array, count, sizeof(*(array)), compare)

#endif /* __PERF_TYPE_VIEWS_COMMON_TALLY_H */
