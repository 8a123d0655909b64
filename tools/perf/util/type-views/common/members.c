// SPDX-License-Identifier: GPL-2.0
/*
 * Hands a type's sites to its members.  They go by their member paths and not
 * by their offsets, which cannot tell the arms of a union apart.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <stdint.h>
#include <string.h>

#include "util/type-profile/types.h"
#include "members.h"

int compare_members(const struct tf_member *a, const struct tf_member *b)
{
	if (!a || !b)
		return !!a - !!b;
	return compare_values(member_first_bit(a), member_first_bit(b)) ?:
	       compare_values(b->offset, a->offset) ?: compare_values((uintptr_t)a, (uintptr_t)b);
}

static int by_first_bit(const void *left, const void *right)
{
	const struct tf_member *const *a = left, *const *b = right;

	return compare_members(*a, *b);
}

const struct tf_member **ordered_members(const struct tf_type *type, u32 *count,
					 struct tf_arena *arena)
{
	const struct tf_member *members = tf_type__members(type, count);
	const struct tf_member **ordered = tf_arena__array(arena, *count, sizeof(*ordered));

	if (!ordered || !tf_type__is_aggregate(type))
		*count = 0;
	for (u32 i = 0; i < *count; i++)
		ordered[i] = &members[i];
	sort_array(ordered, *count, by_first_bit);
	return ordered;
}

static const struct tf_member *step_at(const struct type_site *site, u32 depth)
{
	const struct tf_path *path = site->answer.path;

	return depth < path->depth ? path->members[depth] : NULL;
}

static int by_path(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	if ((*a)->answer.path == (*b)->answer.path)
		return 0;
	for (u32 depth = 0; ; depth++) {
		const struct tf_member *a_step = step_at(*a, depth), *b_step = step_at(*b, depth);

		if (a_step != b_step || !a_step)
			return compare_members(a_step, b_step);
	}
}

int site_span__init(struct site_span *span, const struct sampled_type *type,
		    const struct type_slice *slice, const struct sampled_dso *dso,
		    struct tf_arena *arena)
{
	const struct type_site *site, **entry;

	*span = (struct site_span){};
	sampled_type__for_each_site(type, site) {
		if ((slice && !type_slice__has(slice, site)) || (dso && site->dso != dso))
			continue;
		entry = tf_arena__append(arena, span->sites, span->nr_sites);
		if (!entry)
			return -ENOMEM;
		*entry = site;
	}
	sort_array(span->sites, span->nr_sites, by_path);
	return 0;
}

struct site_span site_span__take(struct site_span *span, const struct tf_member *member, u32 depth)
{
	struct site_span taken = {};

	while (span->nr_sites && compare_members(step_at(span->sites[0], depth), member) <= 0) {
		if (step_at(span->sites[0], depth) == member && !taken.nr_sites++)
			taken.sites = span->sites;
		span->sites++;
		span->nr_sites--;
	}
	return taken;
}

bool site_span__goes_below(struct site_span span, u32 depth)
{
	/* A path sorts before those that continue it. */
	return span.nr_sites && step_at(span.sites[span.nr_sites - 1], depth);
}

const struct tf_type *member_aggregate(const struct tf_member *member)
{
	return aggregate_in(tf_member__type(member));
}

const char *space_after(const char *spelling)
{
	size_t length = strlen(spelling);

	return !length || strchr("*&( ", spelling[length - 1]) ? "" : " ";
}

const char *member_declarator(const struct tf_member *member, struct tf_arena *arena)
{
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	if (member->flags & TF_MEMBER_BASE)
		return view_text(arena, "%s <ancestor>", before);
	if (!member->name)
		return before;
	if (member->bit_size)
		after = view_text(arena, ":%u", member->bit_size);
	return view_text(arena, "%s%s%s%s", before, space_after(before), member->name, after);
}

u64 path_array_size_from(const struct tf_path *path, u32 depth)
{
	u64 largest = 0;

	for (u32 i = depth; i < path->depth; i++) {
		const struct tf_type *type = tf_member__type(path->members[i]);

		if (type && type->kind == TF_KIND_ARRAY)
			largest = max(largest, type->size ?: (u64)UINT64_MAX);
	}
	return largest;
}
