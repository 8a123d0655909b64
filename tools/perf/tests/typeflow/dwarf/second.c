// SPDX-License-Identifier: GPL-2.0
/* Types that have the same names, sizes and lines as first.c's, and what only this unit defines. */
#include "shared.h"

struct node {
	long down, above;
};

struct secret {
	long key;
};

struct config there;
struct secret hidden[4];

KEEP long second_unit(struct outer *outer, struct node *node, ring_t *ring)
{
	return outer->holder->node->above + outer->holder->secret->key + node->down + ring->head;
}

extern __thread struct config per_thread;
static __thread struct secret own_per_thread;

KEEP void thread_locals(void)
{
	static __thread ring_t local;

	use(&per_thread);
	use(&own_per_thread);
	use(&local);
}
