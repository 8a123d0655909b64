// SPDX-License-Identifier: GPL-2.0
/* Keeps observations by their decl, with equal ones counted. */
#include <linux/hash.h>

#include "typeflow/base/arena.h"
#include "summary.h"

#define FIRST_BUCKETS 4

static struct tf_observation **bucket_of(const struct tf_summary *summary, const void *decl)
{
	return &summary->buckets[hash_64((unsigned long)decl, 32) & (summary->nr_buckets - 1)];
}

/*
 * The link to an equal observation, or else the end of the bucket.  New ones go there so that
 * growing keeps a decl's order: when a summary grows goes by the declarations' addresses.
 */
static struct tf_observation **link_for(const struct tf_summary *summary,
					const struct tf_observation *observation)
{
	struct tf_observation **link = bucket_of(summary, observation->decl), *known;

	for (; (known = *link); link = &known->next) {
		if (known->decl == observation->decl && known->kind == observation->kind &&
		    known->size == observation->size && known->use == observation->use &&
		    tf_value__equal(known->object, observation->object))
			break;
	}
	return link;
}

static void grow(struct tf_summary *summary, struct tf_arena *arena)
{
	struct tf_summary larger = { .nr_buckets = summary->nr_buckets * 4 ?: FIRST_BUCKETS };
	struct tf_observation *observation, *next;

	larger.buckets = tf_arena__array(arena, larger.nr_buckets, sizeof(*larger.buckets));
	for (u32 i = 0; i < summary->nr_buckets; i++) {
		for (observation = summary->buckets[i]; observation; observation = next) {
			next = observation->next;
			observation->next = NULL;
			*link_for(&larger, observation) = observation;
		}
	}
	larger.count = summary->count;
	*summary = larger;
}

void tf_summary__add(struct tf_summary *summary, struct tf_arena *arena,
		     const struct tf_observation *observation)
{
	struct tf_observation **link;

	if (summary->count >= 2 * summary->nr_buckets)
		grow(summary, arena);

	link = link_for(summary, observation);
	if (*link) {
		(*link)->count += observation->count;
		return;
	}
	*link = tf_arena__dup(arena, observation, sizeof(*observation));
	(*link)->next = NULL;
	summary->count++;
}

void tf_summary__add_all(struct tf_summary *summary, struct tf_arena *arena,
			 const struct tf_summary *from)
{
	for (u32 i = 0; i < from->nr_buckets; i++) {
		for (const struct tf_observation *observation = from->buckets[i]; observation;
		     observation = observation->next)
			tf_summary__add(summary, arena, observation);
	}
}

const struct tf_observation *tf_summary__next(const struct tf_summary *summary,
					      enum tf_observation_kind kind, const void *decl,
					      const struct tf_observation *after)
{
	const struct tf_observation *observation;

	if (!summary || !summary->count)
		return NULL;

	observation = after ? after->next : *bucket_of(summary, decl);
	while (observation && (observation->decl != decl || observation->kind != kind))
		observation = observation->next;
	return observation;
}
