// SPDX-License-Identifier: GPL-2.0
/* Spends its time on a member that misses the cache, on thread-local data, and in malloc(). */
#include <stdlib.h>

#define NR_NODES	(1 << 20)

struct node {
	struct node *next;
	long padding[15];
};

struct list {
	long length;
	struct node *first;
};

static __thread struct tally {
	long rounds;
	long total;
} tally;

static __attribute__((noipa)) struct node *walk(struct list *list)
{
	struct node *node = list->first;

	for (long i = list->length; i; i--)
		node = node->next;
	return node;
}

static __attribute__((noipa)) void count(void)
{
	for (int i = 0; i < 20 * NR_NODES; i++)
		__atomic_fetch_add(&tally.total, i, __ATOMIC_SEQ_CST);
}

int main(void)
{
	struct node *nodes = calloc(NR_NODES, sizeof(*nodes));
	struct list list = { 2 * NR_NODES, nodes };

	if (!nodes)
		return 1;
	/* One cycle through all of them, in an order that the hardware cannot foresee. */
	for (long i = 0; i < NR_NODES; i++)
		nodes[i].next = &nodes[(i * 1664525 + 12345) % NR_NODES];
	for (int i = 0; i < 4 * NR_NODES; i++) {
		void *block = malloc(i % 512);

		/* Or the compiler drops both calls. */
		asm("" : "+r"(block));
		free(block);
	}
	count();
	return !walk(&list);
}
