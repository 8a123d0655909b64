// SPDX-License-Identifier: GPL-2.0
/* Starts the engine's threads. */
#include <signal.h>

#include "thread.h"

/* The walks over types and scopes are recursive, and musl's stacks are small. */
#define STACK_BYTES	(8 << 20)

/* perf's signal handlers expect to run on its own thread. */
int tf_thread__start(pthread_t *thread, void *(*run)(void *context), void *context)
{
	pthread_attr_t attributes;
	sigset_t all, before;
	int err = pthread_attr_init(&attributes);

	if (err)
		return err;

	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	err = pthread_create(thread, &attributes, run, context);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return err;
}
