/* SPDX-License-Identifier: GPL-2.0 */
/* Sums of samples, and the groups of sites that the views show. */
#ifndef __PERF_TYPE_VIEWS_COMMON_TALLY_H
#define __PERF_TYPE_VIEWS_COMMON_TALLY_H

#include "util/type-profile/analysis.h"
#include "view.h"

/* The samples of some accesses. */
struct access_tally {
	struct type_count all;		/* all of them */
	struct type_count loads;	/* compares too */
	struct type_count stores;	/* read-modify-writes too */
	u64 nr_sourced;			/* samples that tell which level of memory served them */
	u64 nr_misses;			/* those of them that missed the first level */
	u64 nr_hitm;			/* samples whose line was taken from another CPU's cache */
	u64 nr_unsure;			/* samples whose answer has doubts */
	u64 doubts[TF_NR_DOUBTS];	/* the same by cause */
};

/* No group is empty. */
struct site_groups {
	struct site_span *all;
	size_t count;
};

/* Counts where the samples of each typed site were served from. */
extern const struct type_analysis type_data_sources;

/* Whether the line was taken from another CPU's cache. */
bool data_src__is_hitm(u64 data_src);

struct access_tally site_span__tally(struct site_span span);

/* Its part of the profile; see type_site__percent(). */
double site_span__percent(struct site_span span);

/* The main measure if @span has a site of it, or else the first that it has; NULL if empty. */
struct evsel *site_span__measure(struct site_span span);
struct site_span site_span__of_measure(struct site_span span, const struct evsel *measure,
				       struct tf_arena *arena);

typedef int (*site_order_t)(const struct type_site *a, const struct type_site *b);

/* Sorts @span, and cuts it where @order tells two sites apart. */
struct site_groups site_span__group(struct site_span span, site_order_t order,
				    struct tf_arena *arena);

/* Sorts them by falling period. */
struct site_groups site_groups__rank(struct site_groups groups);

/* As the sort key typevia, but with the members of one type side by side. */
int type_site__cmp_owners(const struct type_site *a, const struct type_site *b);

/* All sites whose owner has a name, with a type or without, by owner and by measure. */
struct site_groups type_profile__owners(struct type_profile *profile, struct tf_arena *arena);

/* The sites of @measure in those @owners that are members of @type. */
struct site_span site_groups__behind(struct site_groups owners, const struct sampled_type *type,
				     const struct evsel *measure, struct tf_arena *arena);

static inline bool type_site__is_on_stack(const struct type_site *site)
{
	return site->answer.storage == TF_STORAGE_STACK;
}

/* The paths of the DSOs in which it has the most samples. */
const char *sampled_type__dso_names(const struct sampled_type *type, struct tf_arena *arena);

static inline u64 member_bits(const struct tf_member *member)
{
	return member->bit_size ?: member->size * 8;
}

/* The struct or union that a member is, or is an array of; else NULL. */
const struct tf_type *member_aggregate(const struct tf_member *member);

/* What stands between the spelling of a type and a name: a space, or nothing. */
const char *space_after(const char *spelling);

/* "const u8 *name[4]" or "unsigned int flags:3". */
const char *member_declarator(const struct tf_member *member, struct tf_arena *arena);

/* The size of the largest array on the way from @depth to what is accessed, or 0. */
u64 path_array_size_from(const struct tf_path *path, u32 depth);

static inline u64 path_array_size(const struct tf_path *path)
{
	return path_array_size_from(path, 0);
}

#endif /* __PERF_TYPE_VIEWS_COMMON_TALLY_H */
