// SPDX-License-Identifier: GPL-2.0
/*
 * A connection table with two faults.  Each packet touches four members of struct conn,
 * which lie on four cache lines.  And two threads count in one line of struct totals.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include "conn.h"

#define CONNECTIONS	(1L << 14)
#define PACKETS		100000000
#define EVENTS		20000000

struct totals totals;

__attribute__((noinline)) void on_packet(struct conn *conn, long key, int length)
{
	if (conn->key == key && conn->state) {
		conn->packets++;
		conn->bytes += length;
	}
}

static int serve(void)
{
	struct conn *all = aligned_alloc(64, CONNECTIONS * sizeof(*all));
	unsigned long random = 1;

	if (!all)
		return 1;
	memset(all, 0, CONNECTIONS * sizeof(*all));
	for (long key = 0; key < CONNECTIONS; key++) {
		all[key].key = key;
		all[key].state = 1;
	}

	for (long i = 0; i < PACKETS; i++) {
		long key = (random >> 33) % CONNECTIONS;

		on_packet(&all[key], key, 100);
		random = random * 6364136223846793005UL + 1;
	}
	return !all->packets;
}

static void *count_sent(void *unused)
{
	for (long i = 0; i < EVENTS; i++)
		__atomic_fetch_add(&totals.sent, 1, __ATOMIC_RELAXED);
	return unused;
}

static int count(void)
{
	pthread_t sender;

	if (pthread_create(&sender, NULL, count_sent, NULL))
		return 1;
	for (long i = 0; i < EVENTS; i++)
		__atomic_fetch_add(&totals.received, 1, __ATOMIC_RELAXED);
	return pthread_join(sender, NULL);
}

int main(int argc, char **argv)
{
	return argc > 1 && !strcmp(argv[1], "count") ? count() : serve();
}
