/* SPDX-License-Identifier: GPL-2.0 */
/* The types that a search is for, as one thread's engine knows them, and what is found of them. */
#ifndef __PERF_TYPEFLOW_RELIANCE_WATCH_H
#define __PERF_TYPEFLOW_RELIANCE_WATCH_H

#include <linux/kernel.h>

#include "typeflow/api/reliances.h"
#include "typeflow/cache/cache.h"
#include "typeflow/elf/image.h"
#include "typeflow/types/nesting.h"

/* A watched type as any engine can know it, with the members that another might repeat. */
struct tf_watched {
	u64 identity;
	const char *name;
	const struct tf_member *members;
	u32 nr_members;
};

/**
 * struct tf_watch - one thread's part of a search
 * @cache: its engine
 * @watched: the types
 * @nr_watched: how many
 * @position: equal for the instructions of one expression; NULL if that is not known
 * @found: each once
 * @count: how many
 * @hulls: for each type, all that the present function touches; of TF_RELIES_WRITER if it writes.
 *	Its address also tells the callees that the cache keeps for this search.
 * @places: of each in @found, by its key
 * @holders: what is known of each type, by its id
 * @followed: a key for each call that was followed for the present function
 * @arena: for all of this
 */
struct tf_watch {
	struct tf_cache *cache;
	const struct tf_watched *watched;
	u32 nr_watched;
	u64 (*position)(const struct tf_function *function, u64 address);
	struct tf_reliance *found;
	size_t count;
	struct tf_reliance *hulls;
	struct tf_table places;
	struct tf_table holders;
	struct tf_table followed;
	struct tf_arena arena;
};

void tf_watch__exit(struct tf_watch *watch);

/* Whether @type is watched, or holds one by value. */
bool tf_watch__holds(struct tf_watch *watch, const struct tf_type *type);
/* The same, or it points to one in any number of steps. */
bool tf_watch__leads_to(void *watch, const struct tf_type *type);

void tf_watch__add(struct tf_watch *watch, struct tf_reliance reliance);

/*
 * Adds @what, whose bytes are those of @type, to each watched type within that.
 * A TF_RELIES_WRITER is an access that writes.
 */
void tf_watch__cover(struct tf_watch *watch, const struct tf_type *type, struct tf_reliance what);

/* C code repeats a header in several structs, and its casts may leave no trace. */
void tf_watch__compare_starts(struct tf_watch *watch, const struct tf_type *type);

#endif /* __PERF_TYPEFLOW_RELIANCE_WATCH_H */
