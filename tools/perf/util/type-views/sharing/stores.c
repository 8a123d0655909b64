// SPDX-License-Identifier: GPL-2.0
/*
 * A store waits in a buffer while the CPU goes on, so a timer seldom blames one.  But a
 * sample gives an object's address, and the code tells what else is done to that object.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "util/type-profile/types.h"
#include "stores.h"

/* Fewer samples than these show no contention anyway. */
#define LEAST_SAMPLES 3

struct companions {
	struct type_site *stores;
	size_t count;
};

static bool runs_with(const struct tf_answer *store, const struct tf_answer *sampled)
{
	return (store->flags & TF_ANSWER_STORE) && store->type && store->object == sampled->object &&
	       store->distance != TF_UNKNOWN_DISTANCE && store->stride == sampled->stride &&
	       store->instruction != sampled->instruction &&
	       store->loop_depth == sampled->loop_depth && tf_answer__dominates(store, sampled);
}

static struct companions *find_companions(const struct type_site *site, struct tf_arena *arena)
{
	struct companions *found = tf_arena__alloc(arena, sizeof(*found));
	const struct tf_answer *answers;
	size_t count;

	if (!found || typeflow__accesses(site->flow, site->answer.instruction, &answers, &count))
		return NULL;

	for (size_t i = 0; i < count; i++) {
		struct type_site *store, model = *site;

		model.answer = answers[i];
		if (!runs_with(&model.answer, &site->answer))
			continue;
		if (sampled_types__import(&model.answer, &model.type))
			return NULL;
		store = model.type == site->type ? tf_arena__append(arena, found->stores, found->count) :
						   NULL;
		if (store)
			*store = model;
	}
	return found;
}

int access_list__add_unsampled_stores(struct access_list *list, struct tf_arena *scratch,
				      struct tf_arena *arena)
{
	struct tf_table known = {};
	int err = 0;

	for (size_t i = 0, count = list->count; i < count && !err; i++) {
		const struct data_access sampled = list->accesses[i];
		const struct type_site *site = sampled.site;
		struct companions *companions;

		if (!sampled.located || sampled.nr_samples < LEAST_SAMPLES ||
		    site->answer.distance == TF_UNKNOWN_DISTANCE)
			continue;

		companions = tf_table__pointer(&known, (uintptr_t)site) ?: find_companions(site, arena);
		if (!companions || !tf_table__set(&known, (uintptr_t)site, (uintptr_t)companions))
			err = -ENOMEM;
		for (size_t k = 0; !err && k < companions->count; k++) {
			struct data_access *store = tf_arena__append(scratch, list->accesses, list->count);

			if (!store)
				break;
			*store = sampled;
			store->site = &companions->stores[k];
			store->address += (u64)store->site->answer.distance - site->answer.distance;
			store->implied = true;
		}
	}
	tf_table__exit(&known);
	return arena->exhausted || scratch->exhausted ? -ENOMEM : err;
}
