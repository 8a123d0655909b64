/* SPDX-License-Identifier: GPL-2.0 */
/* Analyses each function of a file when it is first asked about, and keeps the results. */
#ifndef __PERF_TYPEFLOW_CACHE_CACHE_H
#define __PERF_TYPEFLOW_CACHE_CACHE_H

#include "typeflow/answer/analysis.h"
#include "typeflow/types/formats.h"

/* What is kept of a function. */
struct tf_record {
	struct tf_results results;	/* without sites if it was refused */
	u64 entry;			/* its entry point */
};

/* Moves an array of @count elements to @arena. */
#define tf_arena__keep(arena, array, count) \
	((array) = tf_arena__dup(arena, array, (count) * sizeof(*(array))))

struct tf_cache {
	struct tf_context context;
	struct typeflow *flow;		/* NULL for a helper's */
	struct tf_log *log;
	struct tf_arena kept;
	struct tf_arena scratch;
	/* The last analysis with provisional answers, which is mostly the next to be settled. */
	struct tf_analysis *unsettled;
	struct tf_arena parked;		/* its scratch memory */
	u32 generation;			/* of the types, when it was parked */
	struct tf_paths paths;
	struct tf_table landings;	/* see struct tf_context */
	struct tf_table index;		/* of what tf_cache__keeps() */
};

struct typeflow {
	struct tf_image *image;
	const struct tf_reader *reader;
	struct tf_debuginfo *info;	/* what that has opened */
	struct tf_formats formats;
	struct tf_cache cache;
	struct tf_table prepared;	/* helpers' answers, by tf_query__key() */
	bool had_helpers;
};

static inline u64 tf_query__key(struct tf_query query)
{
	return tf_hash__mix(query.late, query.address);
}

void tf_cache__init(struct tf_cache *cache, struct tf_image *image, struct tf_debuginfo *info,
		    struct tf_log *log);
void tf_cache__exit(struct tf_cache *cache);

/*
 * The object of @size bytes that is kept for @key, among those of a @kind, which is any
 * address of the caller's own.  It starts zeroed; @is_new, unless NULL, tells if it just has.
 */
void *tf_cache__keeps(struct tf_cache *cache, const void *kind, u64 key, size_t size, bool *is_new);

/* The record of the function at @entry, which is analysed if it has none yet. */
struct tf_record *tf_cache__analysed(struct tf_cache *cache, u64 entry);

/* Improves @record's provisional answers by what its unit shows, once. */
void tf_cache__settle(struct tf_cache *cache, struct tf_record *record);

/* In lookup.c. */

/* The analysed function at @address; or NULL, and @why not. */
struct tf_record *tf_cache__find(struct tf_cache *cache, u64 address, struct tf_answer *why);

void tf_cache__look_up(struct tf_cache *cache, struct tf_query query, struct tf_answer *answer);

/* In pool.c. */

/* Makes these three of a helper's, each of which may lead to NULL, @cache's own, if it can. */
bool tf_cache__import(struct tf_cache *cache, const struct tf_type **type,
		      const struct tf_path **path, const char **variable);

typedef void (*tf_work_t)(struct tf_cache *cache, void *context);

/*
 * Runs @work on @cache, and at once on the engines of up to @nr_threads - 1 helpers.  Then
 * @finish, unless it is NULL, gets each helper's on this thread.  Return: how many did work.
 */
unsigned int tf_cache__share_work(struct tf_cache *cache, unsigned int nr_threads, tf_work_t work,
				  tf_work_t finish, void *context);

#endif /* __PERF_TYPEFLOW_CACHE_CACHE_H */
