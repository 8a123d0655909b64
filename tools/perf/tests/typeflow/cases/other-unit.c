// SPDX-License-Identifier: GPL-2.0
/* What only another compile unit describes.  Weak functions are opaque even to LTO. */
#include "cases.h"

#define OPAQUE __attribute__((weak))

struct config elsewhere;
__thread struct config thread_elsewhere;

/* Not the struct node of members.c. */
struct node {
	long weight, colour;
};

/* => node.colour, !node.right */
long other_node(struct node *node)
{
	return node->colour;
}

OPAQUE void use(const void *pointer)
{
}

OPAQUE void use_task(struct task *task)
{
}

OPAQUE void rare(void)
{
}

OPAQUE void give_up(void)
{
	__builtin_trap();
}

OPAQUE void *allocate(size_t size)
{
	return (void *)size;
}

OPAQUE struct leaf *find_leaf(long key)
{
	return (struct leaf *)key;
}

OPAQUE long seven(long a, long b, long c, long d, long e, long f, long g)
{
	return g;
}

int main(void)
{
	return 0;
}
