// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into perf.  With SLOW_CLOCK set, a second passes between any two
 * readings of the time.  With FAIL_ALLOCATION=N, the first allocation of at least
 * FAIL_SIZE bytes at the Nth place that makes one fails, and the file "failed"
 * says that it came to that.  A place is a call chain, of a few calls.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

#define DEPTH		5
#define MAX_PLACES	4096

static bool is_new_place(void)
{
	static void *places[MAX_PLACES][DEPTH];
	static bool unwinding;
	static int count;

	/* The unwinder allocates as it is loaded. */
	if (unwinding || count == MAX_PLACES)
		return false;
	unwinding = true;
	backtrace(places[count], DEPTH);
	unwinding = false;

	for (int i = 0; i < count; i++) {
		if (!memcmp(places[i], places[count], sizeof(*places)))
			return false;
	}
	count++;
	return true;
}

/* This runs after the other libraries' constructors, of which LLVM's abort without memory. */
static bool started;

static void __attribute__((constructor)) start(void)
{
	started = true;
}

static bool must_fail(size_t size)
{
	const char *which = getenv("FAIL_ALLOCATION"), *least = getenv("FAIL_SIZE");
	static long count;

	if (!started || !which || !least || size < strtoul(least, NULL, 0) ||
	    count == atol(which) || !is_new_place() || ++count != atol(which))
		return false;

	close(creat("failed", 0600));
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return must_fail(size) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	return must_fail(count * size) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
	return must_fail(size) ? NULL : __libc_realloc(old, size);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	static time_t delay;
	int err = syscall(SYS_clock_gettime, clock, now);

	if (getenv("SLOW_CLOCK"))
		now->tv_sec += delay++;
	return err;
}
