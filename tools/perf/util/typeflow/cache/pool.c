// SPDX-License-Identifier: GPL-2.0
/*
 * Divides a batch among threads.  Types and DWARF are loaded as they are needed,
 * which no lock could make cheap, so each helper has a whole engine of its own on
 * a clone of the image.  When all are done, the caller's engine imports the answers.
 *
 * A helper never reports anything.  It drops the answers that came with a
 * warning or a failure, and the caller's engine meets the same trouble itself.
 */
#include <linux/kernel.h>
#include <stdlib.h>

#include "typeflow/base/log.h"
#include "typeflow/base/thread.h"
#include "typeflow/elf/image.h"
#include "import.h"
#include "pool.h"

/* A helper is worth it for samples in so many stretches of about a function's size. */
#define STRETCH_BYTES		256
#define STRETCHES_PER_THREAD	200

/* More chunks balance the load, but two threads must read a unit that a boundary splits. */
#define CHUNKS_PER_THREAD	32

struct helper {
	tf_work_t work;
	void *context;
	struct tf_log log;
	struct tf_cache cache;
	pthread_t thread;
};

/* The queries [@first, @end).  A function goes whole to the chunk in which it starts. */
struct chunk {
	const struct tf_cache *owner;
	size_t first;
	size_t end;
};

/**
 * struct pool - the work that all workers share
 * @own: the caller's engine
 * @batch: the queries
 * @answers: for each
 * @chunks: who took each, and what of it
 * @chunk_size: how many queries a chunk has
 * @nr_chunks: how many chunks there are
 * @nr_reported: how many queries the caller has been told of
 * @next_chunk: atomic: the first that nobody has taken
 * @nr_done: atomic: how many queries are done
 */
struct pool {
	struct tf_cache *own;
	const struct tf_batch *batch;
	struct tf_answer *answers;
	struct chunk *chunks;
	size_t chunk_size;
	size_t nr_chunks;
	size_t nr_reported;
	size_t next_chunk;
	size_t nr_done;
};

unsigned int tf_batch__useful_threads(const struct tf_batch *batch)
{
	const struct tf_query *queries = batch->queries;
	size_t nr_stretches = 0;

	for (size_t i = 1; i < batch->count; i++)
		nr_stretches += queries[i].address / STRETCH_BYTES !=
				queries[i - 1].address / STRETCH_BYTES;
	return max_t(size_t, min_t(size_t, nr_stretches / STRETCHES_PER_THREAD, batch->nr_threads),
		     1);
}

static void drop(struct tf_answer *answers, size_t count)
{
	while (count--)
		answers[count].class = TF_UNANSWERED;
}

/* Return: whether to go on. */
static bool report(struct pool *pool, size_t nr_done)
{
	size_t nr_new = nr_done - pool->nr_reported;

	pool->nr_reported = nr_done;
	return !pool->batch->progress || pool->batch->progress(nr_new);
}

/* Return: whether to go on. */
static bool answer_chunk(struct pool *pool, struct tf_cache *cache, size_t index)
{
	struct tf_log *log = cache->log;
	bool is_helper = cache != pool->own;
	const struct tf_query *queries = pool->batch->queries;
	size_t count = pool->batch->count, at = min(index * pool->chunk_size, count);
	size_t end = min(at + pool->chunk_size, count), step, nr_done;
	struct chunk *chunk = &pool->chunks[index];

	if (at && at < end)
		at += tf_cache__count_in_function(cache, queries + at - 1, end - at + 1) - 1;

	for (*chunk = (struct chunk){ cache, at, at }; at < end; at += step) {
		step = tf_cache__look_up_next(cache, queries + at, count - at,
					      pool->answers + at);
		chunk->end += step;
		if (log->out_of_memory || (is_helper && log->warned))
			drop(pool->answers + at, step);
		if (is_helper)
			log->warned = 0;

		nr_done = __atomic_add_fetch(&pool->nr_done, step, __ATOMIC_RELAXED);
		if (log->out_of_memory || (!is_helper && !report(pool, nr_done)))
			return false;
	}
	return true;
}

static void answer_chunks(struct tf_cache *cache, void *context)
{
	struct pool *pool = context;
	size_t chunk;

	while ((chunk = __atomic_fetch_add(&pool->next_chunk, 1, __ATOMIC_RELAXED)) <
	       pool->nr_chunks) {
		if (!answer_chunk(pool, cache, chunk))
			break;
	}
	/* When the caller stops, its helpers take no further chunk. */
	if (cache == pool->own)
		__atomic_store_n(&pool->next_chunk, pool->nr_chunks, __ATOMIC_RELAXED);
}

static void *help(void *context)
{
	struct helper *helper = context;

	helper->work(&helper->cache, helper->context);
	return NULL;
}

static void helper__exit(struct helper *helper)
{
	const struct tf_context *context = &helper->cache.context;

	tf_cache__exit(&helper->cache);
	if (context->info)
		context->info->ops->delete(context->info);
	tf_image__delete(context->image);
}

static bool helper__start(struct helper *helper, const struct tf_context *own)
{
	struct tf_image *clone = tf_image__clone(own->image, &helper->log);

	if (!clone)
		return false;

	tf_cache__init(&helper->cache, clone, own->info->ops->open(clone, &helper->log),
		       &helper->log);
	helper->cache.context.vias = own->vias;
	helper->cache.context.landings = own->landings;
	if (helper->cache.context.info && !tf_thread__start(&helper->thread, help, helper))
		return true;
	helper__exit(helper);
	return false;
}

unsigned int tf_cache__share_work(struct tf_cache *cache, unsigned int nr_threads, tf_work_t work,
				  tf_work_t finish, void *context)
{
	struct helper *helpers = calloc(nr_threads, sizeof(*helpers));
	unsigned int count = 0;

	for (; helpers && count + 1 < nr_threads; count++) {
		helpers[count] = (struct helper){ .work = work, .context = context };
		if (!helper__start(&helpers[count], &cache->context))
			break;
	}
	work(cache, context);
	for (unsigned int i = 0; i < count; i++)
		pthread_join(helpers[i].thread, NULL);
	for (unsigned int i = 0; i < count; i++) {
		if (finish)
			finish(&helpers[i].cache, context);
		helper__exit(&helpers[i]);
	}
	/* Little more will be asked of this file, and others are still to be read. */
	if (count)
		tf_image__drop_pages(cache->context.image);
	free(helpers);
	return count + 1;
}

static void import_chunks(struct tf_cache *helper, void *context)
{
	const struct pool *pool = context;
	struct tf_cache *cache = pool->own;
	struct tf_importer importer = { .cache = cache };

	for (const struct chunk *chunk = pool->chunks; chunk < pool->chunks + pool->nr_chunks; chunk++) {
		for (size_t i = chunk->first; chunk->owner == helper && i < chunk->end; i++) {
			struct tf_answer *answer = &pool->answers[i];

			if (answer->class != TF_UNANSWERED && !tf_importer__import(&importer, answer))
				drop(answer, 1);
		}
	}
	if (cache->context.info->ops->import_aliases)
		cache->context.info->ops->import_aliases(cache->context.info, helper->context.info);
	tf_importer__exit(&importer);
}

void tf_cache__look_up_batch(struct tf_cache *cache, struct tf_batch *batch,
			     struct tf_answer *answers)
{
	size_t nr_chunks = batch->nr_threads > 1 ? batch->nr_threads * CHUNKS_PER_THREAD : 1;
	struct pool pool = {
		.own = cache,
		.batch = batch,
		.answers = answers,
		.chunks = calloc(nr_chunks, sizeof(*pool.chunks)),
		.chunk_size = DIV_ROUND_UP(batch->count, nr_chunks),
		.nr_chunks = nr_chunks,
	};

	drop(answers, batch->count);
	batch->threads_used = pool.chunks ? tf_cache__share_work(cache, batch->nr_threads, answer_chunks,
								 import_chunks, &pool) : 1;
	report(&pool, pool.nr_done);
	free(pool.chunks);
}
