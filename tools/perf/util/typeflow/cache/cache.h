/* SPDX-License-Identifier: GPL-2.0 */
/* Analyses each function of a file when it is first asked about, and keeps the results. */
#ifndef __PERF_TYPEFLOW_CACHE_CACHE_H
#define __PERF_TYPEFLOW_CACHE_CACHE_H

#include <errno.h>

#include "typeflow/answer/analysis.h"
#include "typeflow/base/arena.h"
#include "typeflow/base/log.h"
#include "typeflow/base/table.h"
#include "typeflow/types/path.h"

/**
 * struct tf_record - what is kept of a function
 * @results: without sites if it was refused, or is not @analysed yet
 * @guesses: what the guesser keeps of it, or NULL
 * @entry: its entry point
 * @analysed: @results are valid
 */
struct tf_record {
	struct tf_results results;
	void *guesses;
	u64 entry;
	bool analysed;
};

struct tf_cache {
	struct tf_context context;
	struct typeflow *flow;		/* NULL for a helper's */
	struct tf_log *log;
	struct tf_arena kept;
	struct tf_arena scratch;
	struct tf_paths paths;
	struct tf_table landings;	/* see struct tf_context */
	struct tf_table index;		/* of what tf_cache__keeps() */
};

/* When memory runs out, these set it in the log, and return NULL or -ENOMEM. */

void tf_cache__init(struct tf_cache *cache, struct tf_image *image, struct tf_debuginfo *info,
		    struct tf_log *log);
void tf_cache__exit(struct tf_cache *cache);

static inline int tf_cache__status(const struct tf_cache *cache)
{
	return cache->log->out_of_memory ? -ENOMEM : 0;
}

/*
 * The object of @size bytes that is kept for @key, among those of a @kind, which is any
 * address of the caller's own.  It starts zeroed; @is_new, unless NULL, tells if it just has.
 */
void *tf_cache__keeps(struct tf_cache *cache, const void *kind, u64 key, size_t size, bool *is_new);

/* The record for @entry, which may be a new and empty one. */
struct tf_record *tf_cache__record(struct tf_cache *cache, u64 entry);

/* The same, analysed. */
struct tf_record *tf_cache__analysed(struct tf_cache *cache, u64 entry);

/* Ends a step that gave @err, and frees its scratch memory. */
int tf_cache__end_step(struct tf_cache *cache, int err);

/* Keeps the results of @record's own @analysis, which gave @err. */
void tf_cache__keep(struct tf_cache *cache, struct tf_record *record,
		    const struct tf_analysis *analysis, int err);

/*
 * Improves @record's provisional answers by what its unit shows, once.  That is
 * quicker within the step in which it was @solved; otherwise this is NULL.
 */
void tf_cache__settle(struct tf_cache *cache, struct tf_record *record,
		      struct tf_analysis *solved);

/* The same for typeflow__other_operand(). */
int tf_cache__other_operand(struct tf_cache *cache, const struct tf_answer *known,
			    struct tf_answer *answer);

/* In lookup.c. */

/* The analysed function at @address; or NULL, and @why not. */
struct tf_record *tf_cache__find(struct tf_cache *cache, u64 address, struct tf_answer *why);

void tf_cache__look_up(struct tf_cache *cache, struct tf_query query, struct tf_answer *answer);
void tf_cache__look_up_trap(struct tf_cache *cache, u64 address, struct tf_answer *answer);

/* Counts the first of the @queries, and those after it in its function. */
size_t tf_cache__count_in_function(struct tf_cache *cache, const struct tf_query *queries,
				   size_t count);

/* Answers those.  Return: how many. */
size_t tf_cache__look_up_next(struct tf_cache *cache, const struct tf_query *queries, size_t count,
			      struct tf_answer *answers);

#endif /* __PERF_TYPEFLOW_CACHE_CACHE_H */
