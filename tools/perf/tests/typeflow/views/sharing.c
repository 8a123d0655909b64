// SPDX-License-Identifier: GPL-2.0
/* Data for threads to share.  Each function but run() makes one access. */
#include <pthread.h>
#include <sys/mman.h>

#include "counters.h"

struct counters shared __attribute__((aligned(64)));

/* It starts 48 bytes into a line, so rx and tx are in different ones. */
asm(".section .data.skewed, \"aw\"; .balign 64; .skip 48; .previous");
struct counters skewed __attribute__((section(".data.skewed"), aligned(8)));

long hits __attribute__((section(".data.pair"), aligned(64)));
long misses __attribute__((section(".data.pair")));
long slots[8] __attribute__((aligned(64)));
__thread struct counters own;

#define KEEP __attribute__((noipa))

KEEP long get_limit(struct counters *counters) { return counters->limit; }
KEEP long get_rx(struct counters *counters) { return counters->rx; }
KEEP long get_tx(struct counters *counters) { return counters->tx; }
KEEP void add_rx(struct counters *counters) { counters->rx++; }
KEEP void add_tx(struct counters *counters) { counters->tx++; }
KEEP void shared_rx(void) { shared.rx++; }
KEEP void shared_tx(void) { shared.tx++; }
KEEP void skewed_rx(void) { skewed.rx++; }
KEEP void skewed_tx(void) { skewed.tx++; }
KEEP void own_rx(void) { own.rx++; }
KEEP void own_tx(void) { own.tx++; }
KEEP void add_hit(void) { hits++; }
KEEP void add_miss(void) { misses++; }
KEEP void add_slot(long i) { slots[i]++; }

static struct counters *page;
static pthread_barrier_t turn;

/* The threads take turns, and each write faults, so that page faults sample them exactly. */
static void *run(void *second)
{
	for (int i = 0; i < 40; i++) {
		if (i % 2 == !!second) {
			(second ? add_tx : add_rx)(page);
			madvise(page, sizeof(*page), MADV_DONTNEED);
		}
		pthread_barrier_wait(&turn);
	}
	return NULL;
}

int main(void)
{
	pthread_t other;

	page = mmap(NULL, sizeof(*page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		    -1, 0);
	if (page == MAP_FAILED || pthread_barrier_init(&turn, NULL, 2) ||
	    pthread_create(&other, NULL, run, &other))
		return 1;
	run(NULL);
	return pthread_join(other, NULL);
}
