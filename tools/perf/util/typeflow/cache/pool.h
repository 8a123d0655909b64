/* SPDX-License-Identifier: GPL-2.0 */
/* Answers sorted queries, on several threads if they are many. */
#ifndef __PERF_TYPEFLOW_CACHE_POOL_H
#define __PERF_TYPEFLOW_CACHE_POOL_H

#include "cache.h"

/* In place of an enum tf_class: the query is left for its look-up. */
#define TF_UNANSWERED TF_NR_CLASSES

/* How many threads are worth their start, at most @batch->nr_threads. */
unsigned int tf_batch__useful_threads(const struct tf_batch *batch);

typedef void (*tf_work_t)(struct tf_cache *cache, void *context);

/*
 * Runs @work on @cache, and at once on the engines of up to @nr_threads - 1 helpers.  Then
 * @finish, unless it is NULL, gets each helper's on this thread.  Return: how many did work.
 */
unsigned int tf_cache__share_work(struct tf_cache *cache, unsigned int nr_threads, tf_work_t work,
				  tf_work_t finish, void *context);

/* Gives each of @batch's queries an answer with @cache's own types, or TF_UNANSWERED. */
void tf_cache__look_up_batch(struct tf_cache *cache, struct tf_batch *batch,
			     struct tf_answer *answers);

#endif /* __PERF_TYPEFLOW_CACHE_POOL_H */
