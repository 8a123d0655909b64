// SPDX-License-Identifier: GPL-2.0
/*
 * Works through a batch in address order, so that each unit is read while it is in the
 * CPU's caches, and divides it among threads.  Types and DWARF are loaded as they are needed,
 * which no lock could make cheap, so each helper has a whole engine of its own on
 * a clone of the image.  When all are done, the caller's engine imports the answers.
 *
 * A helper never reports anything.  It drops the answers that came with a
 * warning, and the caller's engine meets the same trouble itself.
 */
#include "typeflow/api/typeflow.h"
#include "typeflow/base/thread.h"
#include "cache.h"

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
	struct helper *helpers = tf_allocated(calloc(nr_threads, sizeof(*helpers)));
	unsigned int count = 0;

	for (; count + 1 < nr_threads; count++) {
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

/* A batch that is being answered.  @answered_by has for each query a helper's engine, or NULL. */
struct pool {
	struct typeflow *flow;
	const struct tf_batch *batch;
	struct tf_answer *answers;
	const struct tf_cache **answered_by;
	size_t chunk_size;
	size_t next;		/* atomic: the first query that nobody has taken */
	size_t nr_done;		/* atomic: how many the caller has not been told of */
};

/* Return: whether to go on. */
static bool report(struct pool *pool)
{
	return !pool->batch->progress ||
	       pool->batch->progress(__atomic_exchange_n(&pool->nr_done, 0, __ATOMIC_RELAXED));
}

static void answer_chunks(struct tf_cache *cache, void *context)
{
	struct pool *pool = context;
	size_t at, count = pool->batch->count;

	while ((at = __atomic_fetch_add(&pool->next, pool->chunk_size, __ATOMIC_RELAXED)) < count) {
		for (size_t end = min(at + pool->chunk_size, count); at < end; at++) {
			tf_cache__look_up(cache, pool->batch->queries[at], &pool->answers[at]);
			__atomic_add_fetch(&pool->nr_done, 1, __ATOMIC_RELAXED);
			if (!cache->flow) {
				pool->answered_by[at] = cache->log->warned ? NULL : cache;
				cache->log->warned = 0;
			} else if (!report(pool)) {
				/* When the caller stops, its helpers take no further chunk. */
				__atomic_store_n(&pool->next, count, __ATOMIC_RELAXED);
				return;
			}
		}
	}
}

bool tf_cache__import(struct tf_cache *cache, const struct tf_type **type,
		      const struct tf_path **path, const char **variable)
{
	struct tf_debuginfo *info = cache->context.info;
	const struct tf_type *other = *type;
	struct tf_place place;

	if (*variable)
		*variable = tf_arena__strdup(&cache->kept, *variable);
	if (!other)
		return true;

	*type = info->ops->import_type(info, other);
	if (!*type)
		return false;
	place.depth = tf_path__members_in(*path, other, *type, place.members);
	*path = place.depth < (*path)->depth ? NULL : tf_paths__intern(&cache->paths, &place);
	return *path;
}

static void import_answers(struct tf_cache *helper, void *context)
{
	const struct pool *pool = context;
	struct tf_cache *cache = &pool->flow->cache;

	for (size_t i = 0; i < pool->batch->count; i++) {
		struct tf_answer *answer = &pool->answers[i];

		if (pool->answered_by[i] != helper ||
		    (answer->via && !cache->context.vias->import(cache, &answer->via)) ||
		    !tf_cache__import(cache, &answer->type, &answer->path, &answer->variable))
			continue;
		tf_arena__keep(&cache->kept, answer, 1);
		tf_table__set(&pool->flow->prepared, tf_query__key(pool->batch->queries[i]),
			      (uintptr_t)answer);
	}
	if (cache->context.info->ops->import_aliases)
		cache->context.info->ops->import_aliases(cache->context.info, helper->context.info);
}

void typeflow__prepare(struct typeflow *flow, struct tf_batch *batch)
{
	struct tf_query *queries = batch->queries;
	struct pool pool = { .flow = flow, .batch = batch };
	size_t nr_stretches = 0, nr_threads;
	struct tf_arena arena = {};

	if (!flow->info || !batch->count)
		return;

	tf_sort_by_address(queries, batch->count, sizeof(*queries));
	for (size_t i = 1; i < batch->count; i++)
		nr_stretches += queries[i].address / STRETCH_BYTES !=
				queries[i - 1].address / STRETCH_BYTES;
	/* Helpers keep nothing, so those of one batch after another would repeat their work. */
	nr_threads = min_t(size_t, nr_stretches / STRETCHES_PER_THREAD, batch->nr_threads);
	nr_threads = flow->had_helpers ? 1 : nr_threads ?: 1;
	flow->had_helpers |= nr_threads > 1;

	pool.answers = tf_arena__take_array(&arena, batch->count, sizeof(*pool.answers));
	pool.answered_by = tf_arena__array(&arena, batch->count, sizeof(*pool.answered_by));
	pool.chunk_size = DIV_ROUND_UP(batch->count, nr_threads * CHUNKS_PER_THREAD);
	batch->threads_used = tf_cache__share_work(&flow->cache, nr_threads, answer_chunks,
						   import_answers, &pool);
	report(&pool);
	tf_arena__exit(&arena);
}
