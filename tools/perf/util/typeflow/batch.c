// SPDX-License-Identifier: GPL-2.0
/*
 * Works through a batch in address order, so that each function is analysed for
 * all its queries at once, and each unit is read while it is in the caches.
 */
#include "batch.h"
#include "log.h"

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

void tf_prepared__add(struct tf_prepared *prepared, struct tf_store *store,
		      const struct tf_batch *batch)
{
	size_t count = list_new(prepared, batch), step;
	struct tf_answer *answers = tf_arena__take_array(&store->kept, count, sizeof(*answers));
	const struct tf_query *queries = batch->queries;
	struct tf_log *log = store->log;

	log->out_of_memory |= !answers;
	for (size_t done = 0; done < count && !log->out_of_memory; done += step) {
		step = tf_store__look_up_next(store, queries + done, count - done, answers + done);
		if (batch->progress)
			batch->progress(step);
	}
	for (size_t i = 0; i < count && !log->out_of_memory; i++)
		log->out_of_memory = !tf_table__set(&prepared->answers[queries[i].late],
						    queries[i].address, (uintptr_t)&answers[i]);
}

void tf_prepared__exit(struct tf_prepared *prepared)
{
	tf_table__exit(&prepared->answers[false]);
	tf_table__exit(&prepared->answers[true]);
}
