// SPDX-License-Identifier: GPL-2.0
/*
 * Shares a batch among threads.  Types and DWARF are loaded as they are needed,
 * which no lock could make cheap, so each helper has a whole engine of its own on
 * a twin of the image.  When all are done, the caller's engine adopts the answers.
 *
 * A helper never reports anything.  It drops the answers that came with a
 * warning or a failure, and the caller's engine meets the same trouble itself.
 */
#include <linux/kernel.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "adopt.h"
#include "crew.h"
#include "image.h"
#include "log.h"

/* A helper is worth it for samples in so many stretches of about a function's size. */
#define STRETCH_BYTES		256
#define STRETCHES_PER_THREAD	200

/* More shares even out the threads' ends, but each splits a unit, which both then read. */
#define SHARES_PER_THREAD	32

/* The walks over types and scopes are recursive, and musl's stacks are small. */
#define STACK_BYTES		(8 << 20)

/* One thread and its engine: the caller, or a helper. */
struct hand {
	struct crew *crew;
	struct tf_store *store;
	bool is_helper;
};

struct helper {
	struct hand hand;
	struct tf_log log;
	struct tf_store store;
	pthread_t thread;
};

/**
 * struct crew - the work that all hands share
 * @batch: the queries
 * @answers: for each
 * @takers: for each share, the hand that took it, or NULL
 * @share_size: how many queries a share has
 * @nr_shares: how many shares there are
 * @nr_reported: how many queries the caller has been told of
 * @next_share: atomic: the first that nobody has taken
 * @nr_done: atomic: how many queries are done
 */
struct crew {
	const struct tf_batch *batch;
	struct tf_answer *answers;
	const struct hand **takers;
	size_t share_size;
	size_t nr_shares;
	size_t nr_reported;
	size_t next_share;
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

static size_t share_end(const struct crew *crew, size_t share)
{
	return min((share + 1) * crew->share_size, crew->batch->count);
}

/* Return: whether to go on. */
static bool report(struct crew *crew, size_t nr_done)
{
	size_t news = nr_done - crew->nr_reported;

	crew->nr_reported = nr_done;
	return !crew->batch->progress || crew->batch->progress(news);
}

/* Return: whether to go on. */
static bool answer_share(const struct hand *hand, size_t share)
{
	struct tf_log *log = hand->store->log;
	struct crew *crew = hand->crew;
	size_t end = share_end(crew, share), step, nr_done;

	for (size_t at = share * crew->share_size; at < end; at += step) {
		step = tf_store__look_up_next(hand->store, crew->batch->queries + at, end - at,
					      crew->answers + at);
		if (log->out_of_memory || (hand->is_helper && log->warned))
			drop(crew->answers + at, step);
		if (hand->is_helper)
			log->warned = 0;

		nr_done = __atomic_add_fetch(&crew->nr_done, step, __ATOMIC_RELAXED);
		if (log->out_of_memory || (!hand->is_helper && !report(crew, nr_done)))
			return false;
	}
	return true;
}

static void work(const struct hand *hand)
{
	struct crew *crew = hand->crew;
	size_t share;

	while ((share = __atomic_fetch_add(&crew->next_share, 1, __ATOMIC_RELAXED)) <
	       crew->nr_shares) {
		crew->takers[share] = hand;
		if (!answer_share(hand, share))
			break;
		/* Now, while the share's units are in the caches. */
		if (hand->is_helper)
			tf_dwarf__list_aliases(hand->store->workshop.dwarf);
	}
	/* If the caller has had enough, so have its helpers. */
	if (!hand->is_helper)
		__atomic_store_n(&crew->next_share, crew->nr_shares, __ATOMIC_RELAXED);
}

static void *help(void *context)
{
	work(context);
	return NULL;
}

static void helper__exit(struct helper *helper)
{
	tf_store__exit(&helper->store);
	tf_dwarf__delete(helper->store.workshop.dwarf);
	tf_image__delete(helper->store.workshop.image);
}

/* perf's signal handlers expect to run on its own thread. */
static int start_thread(struct helper *helper)
{
	pthread_attr_t attributes;
	sigset_t all, before;
	int err = pthread_attr_init(&attributes);

	if (err)
		return err;

	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	err = pthread_create(&helper->thread, &attributes, help, &helper->hand);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return err;
}

static bool helper__start(struct helper *helper, struct crew *crew, struct tf_image *image)
{
	struct tf_image *twin = tf_image__twin(image, &helper->log);

	if (!twin)
		return false;

	helper->hand = (struct hand){ crew, &helper->store, true };
	tf_store__init(&helper->store, twin, tf_dwarf__new(twin, &helper->log), &helper->log);
	if (helper->store.workshop.dwarf && !start_thread(helper))
		return true;
	helper__exit(helper);
	return false;
}

static void adopt_shares(struct helper *helper, struct tf_store *store)
{
	const struct crew *crew = helper->hand.crew;
	struct tf_adopter adopter = { .store = store };

	for (size_t share = 0; share < crew->nr_shares; share++) {
		if (crew->takers[share] != &helper->hand)
			continue;
		for (size_t i = share * crew->share_size; i < share_end(crew, share); i++) {
			struct tf_answer *answer = &crew->answers[i];

			if (answer->class == TF_CLASS_TYPED && !tf_adopter__adopt(&adopter, answer))
				drop(answer, 1);
		}
	}
	tf_dwarf__adopt_aliases(store->workshop.dwarf, helper->store.workshop.dwarf);
	tf_adopter__exit(&adopter);
}

void tf_store__look_up_batch(struct tf_store *store, const struct tf_batch *batch,
			     struct tf_answer *answers)
{
	size_t nr_shares = batch->nr_threads > 1 ? batch->nr_threads * SHARES_PER_THREAD : 1;
	struct helper *helpers = calloc(batch->nr_threads, sizeof(*helpers));
	struct crew crew = {
		.batch = batch,
		.answers = answers,
		.takers = calloc(nr_shares, sizeof(*crew.takers)),
		.share_size = DIV_ROUND_UP(batch->count, nr_shares),
		.nr_shares = nr_shares,
	};
	struct hand own = { &crew, store, false };
	unsigned int count = 0;

	drop(answers, batch->count);
	if (helpers && crew.takers) {
		while (count + 1 < batch->nr_threads &&
		       helper__start(&helpers[count], &crew, store->workshop.image))
			count++;
		work(&own);
	}
	for (unsigned int i = 0; i < count; i++)
		pthread_join(helpers[i].thread, NULL);
	for (unsigned int i = 0; i < count; i++) {
		adopt_shares(&helpers[i], store);
		helper__exit(&helpers[i]);
	}
	report(&crew, crew.nr_done);
	free(crew.takers);
	free(helpers);
}
