// SPDX-License-Identifier: GPL-2.0
/*
 * Decides which members must not share a cache line.  Unlike sharing.c, it
 * does not ask where they are now, or the advice would bring together what
 * someone has moved apart.
 *
 * Members that the same accessors write form a group, with those that only they
 * read.  Group 0 is the rest.  Lines cost memory, so the groups are dropped
 * unless the samples clearly show one accessor using a line that another writes.
 */
#include <errno.h>
#include <linux/bitops.h>
#include <linux/kernel.h>

#include "util/type-views/common/accessors.h"
#include "advice.h"

#define MOST_ACCESSORS		64	/* a set of them is a u64 */
#define CONVINCING_IF_LOCATED	2	/* samples */
#define CONVINCING_FOR_THREADS	8
#define CONVINCING_FOR_CPUS	32
#define CONVINCING_SHARE	50	/* 1 in this many of the type's samples */
#define STRAY_SHARE		16	/* 1 in this many of the busiest accessor's */

struct accessor {
	u32 id;
	s32 process;
	u64 nr_samples;
	struct time_span time;
	bool unlocated;
	u64 rivals;		/* those that may use the same object at the same time */
};

struct block_accessors {
	u64 reads[MOST_ACCESSORS];
	u64 writes[MOST_ACCESSORS];
};

struct block_users {
	struct block_accessors *samples;
	u64 writers;
	u64 users;
	bool clearly_written;
	bool clearly_used;
};

struct grouper {
	struct struct_model *model;
	struct access_list list;
	struct accessor *accessors;
	u32 nr_accessors;
	struct block_users *blocks;
	u64 *group_writers;
	u32 nr_groups;
	u64 convincing;
};

static int by_accessor(const void *left, const void *right)
{
	const struct data_access *a = left, *b = right;

	return compare_values(a->accessor, b->accessor);
}

static int by_busiest(const void *left, const void *right)
{
	const struct accessor *a = left, *b = right;

	return compare_values(b->nr_samples, a->nr_samples) ?: compare_values(a->id, b->id);
}

static int find_accessors(struct grouper *grouper)
{
	struct accessor *accessor = NULL;

	sort_array(grouper->list.accesses, grouper->list.count, by_accessor);
	for (size_t i = 0; i < grouper->list.count; i++) {
		const struct data_access *access = &grouper->list.accesses[i];

		if (!accessor || accessor->id != access->accessor)
			accessor = tf_arena__append(grouper->model->arena, grouper->accessors,
						    grouper->nr_accessors);
		if (!accessor)
			return -ENOMEM;
		accessor->id = access->accessor;
		accessor->process = access->process;
		accessor->nr_samples += access->nr_samples;
		accessor->unlocated |= !access->located;
		time_span__extend(&accessor->time, access->time);
	}
	sort_array(grouper->accessors, grouper->nr_accessors, by_busiest);
	grouper->nr_accessors = min_t(u32, grouper->nr_accessors, MOST_ACCESSORS);
	return 0;
}

static u64 accessor_bit(const struct grouper *grouper, u32 id)
{
	for (u32 i = 0; i < grouper->nr_accessors; i++) {
		if (grouper->accessors[i].id == id)
			return 1ULL << i;
	}
	return 0;
}

static bool tells_object(const struct data_access *access)
{
	return access->located && !path_array_size(access->site->answer.path);
}

static int by_object(const void *left, const void *right)
{
	const struct data_access *a = left, *b = right;

	return compare_values(tells_object(b), tells_object(a)) ?:
	       address_space__compare(&a->space, &b->space) ?:
	       compare_values(a->address - a->site->answer.offset,
			      b->address - b->site->answer.offset);
}

/* Return: whether any two of @set ran at the same time. */
static bool make_rivals(struct grouper *grouper, u64 set)
{
	bool found = false;

	for (u64 ones = set; ones; ones &= ones - 1) {
		struct accessor *one = &grouper->accessors[__builtin_ctzll(ones)];

		for (u64 others = set; others; others &= others - 1) {
			const struct accessor *other = &grouper->accessors[__builtin_ctzll(others)];

			if (one == other || !time_span__may_overlap(one->time, other->time))
				continue;
			one->rivals |= others & -others;
			found = true;
		}
	}
	return found;
}

static void find_rivals(struct grouper *grouper)
{
	const struct data_access *accesses = grouper->list.accesses;
	size_t count = grouper->list.count;
	u64 set = 0;

	sort_array(grouper->list.accesses, count, by_object);
	for (size_t i = 0; i < count && tells_object(&accesses[i]); i++) {
		set |= accessor_bit(grouper, accesses[i].accessor);
		if (i + 1 < count && !by_object(&accesses[i], &accesses[i + 1]))
			continue;
		grouper->model->separation_certain |= make_rivals(grouper, set);
		set = 0;
	}

	for (u32 i = 0; i < grouper->nr_accessors; i++) {
		for (u32 j = 0; j < i; j++) {
			const struct accessor *a = &grouper->accessors[i],
					      *b = &grouper->accessors[j];

			if (a->process == b->process && (a->unlocated || b->unlocated))
				make_rivals(grouper, 1ULL << i | 1ULL << j);
		}
	}
}

static int count_samples(struct grouper *grouper)
{
	struct struct_model *model = grouper->model;

	for (size_t i = 0; i < grouper->list.count; i++) {
		const struct data_access *access = &grouper->list.accesses[i];
		const struct block *block = struct_model__block_of(model, &access->site->answer);
		u64 bit = accessor_bit(grouper, access->accessor), *counts;
		struct block_accessors **samples;

		if (!block || !bit || block->heat <= 0)
			continue;
		samples = &grouper->blocks[block - model->blocks].samples;
		*samples = *samples ?: tf_arena__alloc(model->arena, sizeof(**samples));
		if (!*samples)
			return -ENOMEM;
		counts = type_site__is_store(access->site) ? (*samples)->writes : (*samples)->reads;
		counts[__builtin_ctzll(bit)] += access->nr_samples;
	}
	return 0;
}

/* The accessors in @counts, but for strays; @clear tells whether there are samples enough. */
static u64 main_accessors(const struct grouper *grouper, const u64 *counts, bool *clear)
{
	u64 most = 0, total = 0, set = 0;

	for (u32 i = 0; i < grouper->nr_accessors; i++) {
		most = max(most, counts[i]);
		total += counts[i];
	}
	for (u32 i = 0; i < grouper->nr_accessors; i++) {
		if (counts[i] * STRAY_SHARE > most)
			set |= 1ULL << i;
	}
	*clear = total >= grouper->convincing;
	return set;
}

static u64 use_accessors(const struct grouper *grouper, const struct use *use)
{
	const struct type_detail *detail;
	u64 set = 0;

	for (size_t i = 0; i < use->sites.nr_sites; i++) {
		type_site__for_each_detail(use->sites.sites[i], detail)
			set |= accessor_bit(grouper,
					    type_site__accessor(use->sites.sites[i], detail->tid,
								detail->cpu));
	}
	return set;
}

/* A block with few samples of its own belongs to those who run the code that touches it. */
static void find_users(struct grouper *grouper)
{
	const struct struct_model *model = grouper->model;

	for (u32 i = 0; i < model->nr_blocks; i++) {
		struct block_users *block = &grouper->blocks[i];

		if (!block->samples)
			continue;
		block->writers = main_accessors(grouper, block->samples->writes,
						&block->clearly_written);
		block->users = main_accessors(grouper, block->samples->reads,
					      &block->clearly_used) |
			       block->writers;
		block->clearly_used |= block->clearly_written;
	}

	for (const struct use *use = model->uses; use < model->uses + model->nr_uses; use++) {
		u64 set = use->weight >= grouper->convincing ? use_accessors(grouper, use) : 0;

		for (u32 i = 0; i < use->nr_touches; i++) {
			struct block_users *block = &grouper->blocks[use->touches[i].block];

			if (!block->clearly_used)
				block->users |= set;
			if (!block->clearly_used && use->touches[i].store)
				block->writers |= set;
		}
	}
}

/* What several groups' writers all write is in nobody's group but its own. */
static u32 join_group(struct grouper *grouper, u64 writers)
{
	u32 nr_overlapping = 0, overlapping = 0;

	for (u32 group = 1; group < grouper->nr_groups; group++) {
		if (grouper->group_writers[group] == writers)
			return group;
		if (grouper->group_writers[group] & writers) {
			nr_overlapping++;
			overlapping = group;
		}
	}
	if (nr_overlapping != 1)
		overlapping = grouper->nr_groups++;
	grouper->group_writers[overlapping] |= writers;
	return overlapping;
}

static u32 group_of_follower(const struct grouper *grouper, const struct block_users *block)
{
	u64 set = block->writers ?: block->users;

	for (u32 group = 1; set && group < grouper->nr_groups; group++) {
		u64 writers = grouper->group_writers[group];
		bool contended = grouper->model->separation_certain && hweight64(writers) > 1;

		if (!(set & ~writers) && (block->writers || !contended))
			return group;
	}
	return 0;
}

static void assign_groups(struct grouper *grouper)
{
	struct struct_model *model = grouper->model;

	for (u32 nr_writers = 1; nr_writers <= grouper->nr_accessors; nr_writers++) {
		for (u32 i = 0; i < model->nr_blocks; i++) {
			const struct block_users *block = &grouper->blocks[i];

			if (block->clearly_written && hweight64(block->writers) == nr_writers)
				model->blocks[i].group = join_group(grouper, block->writers);
		}
	}
	for (u32 i = 0; i < model->nr_blocks; i++) {
		if (!grouper->blocks[i].clearly_written)
			model->blocks[i].group = group_of_follower(grouper, &grouper->blocks[i]);
	}
}

static bool is_disturbed(const struct grouper *grouper, u32 group)
{
	u64 writers = grouper->group_writers[group], rivals = 0;

	for (u64 rest = writers; rest; rest &= rest - 1)
		rivals |= grouper->accessors[__builtin_ctzll(rest)].rivals;

	/* Without addresses, accessors that all do the same may each have their own object. */
	if (!grouper->model->separation_certain)
		rivals &= ~writers;

	for (u32 i = 0; i < grouper->model->nr_blocks; i++) {
		const struct block_users *block = &grouper->blocks[i];

		if (grouper->model->blocks[i].group == group || !block->clearly_used)
			continue;
		if ((block->users & rivals) &&
		    (grouper->model->separation_certain || !(block->users & writers) ||
		     grouper->nr_accessors == hweight64(block->users)))
			return true;
	}
	return false;
}

/* A thread tends to have one job, whereas any CPU may do any. */
static u64 fewest_convincing(const struct grouper *grouper)
{
	if (grouper->model->separation_certain)
		return CONVINCING_IF_LOCATED;
	return grouper->accessors[0].id & ACCESSOR_IS_CPU ? CONVINCING_FOR_CPUS :
							    CONVINCING_FOR_THREADS;
}

int struct_model__find_groups(struct struct_model *model)
{
	struct grouper grouper = { .model = model, .nr_groups = 1 };

	if (access_list__add(&grouper.list, model->type, model->arena) ||
	    find_accessors(&grouper))
		return -ENOMEM;
	if (grouper.nr_accessors < 2)
		return 0;

	grouper.blocks = tf_arena__array(model->arena, model->nr_blocks, sizeof(*grouper.blocks));
	grouper.group_writers = tf_arena__array(model->arena, model->nr_blocks + 1, sizeof(u64));
	if (!grouper.blocks || !grouper.group_writers || count_samples(&grouper))
		return -ENOMEM;

	find_rivals(&grouper);
	grouper.convincing = max(model->type->count.nr_samples / CONVINCING_SHARE,
				 fewest_convincing(&grouper));
	find_users(&grouper);
	assign_groups(&grouper);

	for (u32 group = 1; group < grouper.nr_groups; group++) {
		if (is_disturbed(&grouper, group))
			return 0;
	}
	for (u32 i = 0; i < model->nr_blocks; i++)
		model->blocks[i].group = 0;
	return 0;
}
