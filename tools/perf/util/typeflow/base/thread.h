/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEFLOW_BASE_THREAD_H
#define __PERF_TYPEFLOW_BASE_THREAD_H

#include <pthread.h>

/* As pthread_create(), for a thread that takes no signals and has a deep stack. */
int tf_thread__start(pthread_t *thread, void *(*run)(void *context), void *context);

#endif /* __PERF_TYPEFLOW_BASE_THREAD_H */
