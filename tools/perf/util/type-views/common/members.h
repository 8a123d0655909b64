/* SPDX-License-Identifier: GPL-2.0 */
/* What several views need to know about a member, and about the sites that lie in it. */
#ifndef __PERF_TYPE_VIEWS_COMMON_MEMBERS_H
#define __PERF_TYPE_VIEWS_COMMON_MEMBERS_H

#include "tally.h"

/* The engine sorts a bit-field by its unit, which may start before earlier members. */
int compare_members(const struct tf_member *a, const struct tf_member *b);

/* An aggregate's members in that order; none if @arena is exhausted. */
const struct tf_member **ordered_members(const struct tf_type *type, u32 *count,
					 struct tf_arena *arena);

/* Some of a type's sites, sorted by member path: those within any one member are adjacent. */
struct site_span {
	const struct type_site **sites;
	size_t nr_sites;
};

/* The sites of @type, only those of @slice and of @dso where these are given. */
int site_span__init(struct site_span *span, const struct sampled_type *type,
		    const struct type_slice *slice, const struct sampled_dso *dso,
		    struct tf_arena *arena);

/*
 * Takes from the front of @span the sites whose paths have @member at @depth.
 * Members must be asked for in their order.
 */
struct site_span site_span__take(struct site_span *span, const struct tf_member *member, u32 depth);

/* Whether the path of some site has more than @depth members. */
bool site_span__goes_below(struct site_span span, u32 depth);

static inline u64 member_first_bit(const struct tf_member *member)
{
	return member->offset * 8 + member->bit_offset;
}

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

#endif /* __PERF_TYPE_VIEWS_COMMON_MEMBERS_H */
