// SPDX-License-Identifier: GPL-2.0
/*
 * Unpacks and indexes a DSO's files on a thread, while perf loads its symbols.  That may
 * change the DSO's name and build-id, so the search for the files is only a guess: the image
 * is used if the search at the first sample finds the same.  One that met with trouble is
 * dropped, and the engine warns when it meets that itself.
 */
#include <sched.h>
#include <semaphore.h>

#include "util/typeflow/base/thread.h"
#include "analysis.h"
#include "search.h"

#define MAX_PRELOADS 8

struct type_preload {
	struct type_preload *next;
	struct dso_search search;
	struct tf_log log;
	struct tf_image *image;
	pthread_t thread;
	sem_t is_apart;
};

static void *load(void *context)
{
	struct type_preload *preload = context;

	/* perf cannot enter a container's mounts while a thread shares its root. */
	unshare(CLONE_FS);
	sem_post(&preload->is_apart);

	preload->image = tf_image__new(preload->search.code, preload->search.debug, &preload->log);
	if (preload->image)
		tf_image__preload(preload->image);
	return NULL;
}

void type_preload__start(struct type_profile *profile, struct dso *dso)
{
	struct type_preload *preload;
	int count = 0;

	for (preload = profile->preloads; preload; preload = preload->next)
		count++;
	if (count == MAX_PRELOADS || dso__is_kmod(dso) || dso__loaded(dso))
		return;

	preload = tf_arena__alloc(&profile->arena, sizeof(*preload));
	preload->search = (struct dso_search){ .dso = dso, .local_only = true };
	dso_search__run(&preload->search);
	sem_init(&preload->is_apart, 0, 0);
	if (!preload->search.code || !preload->search.debug ||
	    tf_thread__start(&preload->thread, load, preload))
		return dso_search__exit(&preload->search);

	TEMP_FAILURE_RETRY(sem_wait(&preload->is_apart));
	preload->next = profile->preloads;
	profile->preloads = preload;
}

/* Takes the preload off its list.  Return: its image if that is sound, with a new @log. */
static struct tf_image *finish(struct type_preload **link, struct tf_log *log)
{
	struct type_preload *preload = *link;

	*link = preload->next;
	pthread_join(preload->thread, NULL);
	dso_search__exit(&preload->search);
	if (preload->image && log && !preload->log.warned)
		return tf_image__hand_over(preload->image, log);
	tf_image__delete(preload->image);
	return NULL;
}

struct tf_image *type_preload__take(struct type_profile *profile, const struct dso_search *search,
				    struct tf_log *log)
{
	for (struct type_preload **link = &profile->preloads; *link; link = &(*link)->next) {
		if (search->debug && !strcmp((*link)->search.debug, search->debug) &&
		    !strcmp((*link)->search.code, search->code))
			return finish(link, log);
	}
	return NULL;
}

void type_preload__exit(struct type_profile *profile)
{
	while (profile->preloads)
		finish(&profile->preloads, NULL);
}
