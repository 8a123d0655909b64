/* SPDX-License-Identifier: GPL-2.0 */
/* Sums of samples, and the selections of them that the views show. */
#ifndef __PERF_TYPE_VIEWS_COMMON_TALLY_H
#define __PERF_TYPE_VIEWS_COMMON_TALLY_H

#include "util/type-profile/sample/details.h"
#include "view.h"

/**
 * struct access_tally - the samples of some accesses
 * @loads: compares too
 * @stores: read-modify-writes too
 * @nr_sourced: samples that tell which level of memory served them
 * @nr_misses: those of them that missed the first level
 * @nr_hitm: samples whose line was taken from another CPU's cache
 * @nr_unsure: samples whose answer has doubts
 */
struct access_tally {
	struct type_count loads;
	struct type_count stores;
	u64 nr_sourced;
	u64 nr_misses;
	u64 nr_hitm;
	u64 nr_unsure;
};

/* The samples of one measure on a type: either those on stack instances, or the rest. */
struct type_slice {
	struct sampled_type *type;
	struct evsel *evsel;
	bool on_stack;
};

void access_tally__add_site(struct access_tally *tally, const struct type_site *site);
struct access_tally site_span__tally(struct site_span span);
struct type_count access_tally__total(const struct access_tally *tally);

static inline bool type_site__is_on_stack(const struct type_site *site)
{
	return site->answer.storage == TF_STORAGE_STACK;
}

struct site_span type_slice__sites(const struct type_slice *slice, struct tf_arena *arena);

/*
 * Moves to the type's next slice that has samples, or to its first if there is
 * no event yet.  After the last one, it returns false and starts again.
 */
bool type_slice__next(struct type_slice *slice);

/* The paths of the DSOs in which it has the most samples. */
const char *sampled_type__dso_names(const struct sampled_type *type, struct tf_arena *arena);

/* "Advice for 'struct conn' in /bin/server (12 samples):", where @view is the first two words. */
const char *sampled_type__title(const struct sampled_type *type, const char *view,
				struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_TALLY_H */
