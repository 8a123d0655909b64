// SPDX-License-Identifier: GPL-2.0
/*
 * Works through a batch in address order, so that each function is analysed for
 * all its queries at once, and each unit is read while it is in the caches.
 */
#include "typeflow/base/log.h"
#include "batch.h"
#include "pool.h"

/* Sorts the queries, and moves those that are new to the front.  Return: how many. */
static size_t list_new(const struct tf_prepared *prepared, const struct tf_batch *batch)
{
	struct tf_query *queries = batch->queries;
	size_t count = 0;

	tf_sort_by_address(queries, batch->count, sizeof(*queries));
	for (size_t i = 0; i < batch->count; i++) {
		bool known = tf_prepared__find(prepared, queries[i]);

		for (size_t k = count; k-- && queries[k].address == queries[i].address;)
			known |= queries[k].late == queries[i].late;
		if (!known)
			queries[count++] = queries[i];
	}
	return count;
}

void tf_prepared__add(struct tf_prepared *prepared, struct tf_cache *cache,
		      struct tf_batch *batch)
{
	struct tf_log *log = cache->log;
	struct tf_batch fresh = *batch;
	struct tf_answer *answers;

	fresh.count = list_new(prepared, batch);
	answers = tf_arena__take_array(&cache->kept, fresh.count, sizeof(*answers));
	log->out_of_memory |= !answers;
	if (log->out_of_memory)
		return;

	/* Helpers keep nothing, so those of one batch after another would repeat their work. */
	fresh.nr_threads = prepared->had_helpers ? 1 : tf_batch__useful_threads(&fresh);
	prepared->had_helpers |= fresh.nr_threads > 1;
	tf_cache__look_up_batch(cache, &fresh, answers);
	batch->threads_used = fresh.threads_used;

	for (size_t i = 0; i < fresh.count && !log->out_of_memory; i++) {
		const struct tf_query *query = &fresh.queries[i];

		if (answers[i].class != TF_UNANSWERED)
			log->out_of_memory = !tf_table__set(&prepared->answers[query->late],
							    query->address, (uintptr_t)&answers[i]);
	}
}

void tf_prepared__exit(struct tf_prepared *prepared)
{
	tf_table__exit(&prepared->answers[false]);
	tf_table__exit(&prepared->answers[true]);
}
