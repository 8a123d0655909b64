// SPDX-License-Identifier: GPL-2.0
/*
 * A connection table with a poor layout: each packet touches five members of
 * struct conn, which lie on four cache lines.
 */
#include <stdlib.h>
#include <string.h>
#include "conn.h"

#define CONNECTIONS	(1L << 19)
#define BUCKETS		(CONNECTIONS / 2)
#define PACKETS		6000000

struct server {
	struct conn **buckets;
	long lookups;
	long bytes;
};

__attribute__((noinline)) void on_packet(struct server *server, long key, int length)
{
	struct conn *conn = server->buckets[key % BUCKETS];

	server->lookups++;
	while (conn && conn->key != key)
		conn = conn->next;

	if (conn && conn->state) {
		conn->packets++;
		conn->bytes += length;
		server->bytes += length;
	}
}

int main(void)
{
	struct server server = { .buckets = calloc(BUCKETS, sizeof(*server.buckets)) };
	struct conn *all = aligned_alloc(64, CONNECTIONS * sizeof(*all));
	unsigned long random = 1;

	if (!server.buckets || !all)
		return 1;
	memset(all, 0, CONNECTIONS * sizeof(*all));

	for (long key = 0; key < CONNECTIONS; key++) {
		/* An odd step visits every slot once, in no order that a prefetcher follows. */
		struct conn *conn = &all[key * 40503 % CONNECTIONS];

		conn->key = key;
		conn->state = 1;
		conn->next = server.buckets[key % BUCKETS];
		server.buckets[key % BUCKETS] = conn;
	}

	for (long i = 0; i < PACKETS; i++) {
		random = random * 6364136223846793005UL + 1;
		on_packet(&server, (random >> 33) % CONNECTIONS, 100);
	}
	return server.lookups != PACKETS;
}
