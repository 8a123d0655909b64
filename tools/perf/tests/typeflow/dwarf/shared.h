/* SPDX-License-Identifier: GPL-2.0 */
/* What first.c and second.c have in common.  Each has a struct node of its own. */
#define KEEP __attribute__((noinline, used))

struct node;
struct secret;
struct nowhere;

struct holder {
	long id;
	struct node *node;
	struct secret *secret;
	struct nowhere *nowhere;
};

struct outer {
	struct holder *holder;
};

struct config {
	long cold, hot;
};

typedef struct {
	long head, tail;
} ring_t;

struct config *make_config(long size);
void use(const volatile void *pointer);
