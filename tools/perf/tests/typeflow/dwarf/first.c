// SPDX-License-Identifier: GPL-2.0
/* C's kinds of types, scopes and globals. */
#include "shared.h"

struct node {
	long left, right;
};

struct pair {
	struct config *config;
	ring_t *ring;
};

struct layout {
	const unsigned char tag[2][3];
	unsigned int low:3, high:17;
	union {
		double real;
		char *const text;
	};
	int (*call)(struct layout *self, const char *format, ...);
	enum { IDLE, BUSY = 7 } state;
	struct inner {
		short half;
	} inner;
	ring_t ring;
	int rest[];
};

struct packed {
	char first;
	unsigned int low:7, wide:30;
	int last;
} __attribute__((packed));

struct aligned {
	char first;

	_Alignas(64) char line;
};

struct config here;
extern struct config there, imported;
__thread struct config per_thread;
static volatile struct { int a, b; } unnamed;

KEEP long first_unit(struct outer *outer, struct node *node, ring_t *ring)
{
	return outer->holder->node->right + node->left + ring->tail;
}

KEEP long layouts(struct layout *layout, struct packed *packed, struct aligned *aligned)
{
	return layout->high + packed->wide + aligned->line;
}

KEEP long in_pieces(struct pair pair)
{
	return pair.config->hot + pair.ring->tail;
}

static inline __attribute__((always_inline)) ring_t *ring_of(struct layout *owner)
{
	static volatile long calls;
	struct node *unused;

	calls++;
	return &owner->ring;
}

KEEP long scopes(struct layout *layout, long count)
{
	struct config on_stack;

	use(&on_stack);
	use(ring_of(layout));
	return make_config(count)->hot + on_stack.hot;
}

KEEP long globals(void)
{
	return here.hot + there.hot + imported.hot + per_thread.hot + unnamed.b;
}
