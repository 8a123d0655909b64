// SPDX-License-Identifier: GPL-2.0
/* A unit that only declares struct node, with much for compilers and linkers to optimise. */
#include "shared.h"

__thread struct holder dropped_per_thread;
__thread ring_t kept_per_thread;
struct holder dropped_data;

static struct {
	long never, first, second;
} split;

KEEP long third_unit(struct outer *outer, struct node *node)
{
	use(node);
	return outer->holder->id + kept_per_thread.tail + split.first++ + (split.second += 3);
}

static __attribute__((noinline)) long rewritten(long unused, struct config *config, ring_t *ring)
{
	use(config);
	use(ring);
	return 0;
}

KEEP long calls_rewritten(struct config *config, ring_t *ring)
{
	return rewritten(1, config, ring) + rewritten(ring->head, config + 1, ring + 1);
}

#define TIMES_8(code) ({ code; code; code; code; code; code; code; code; })

/* Long enough to reach from address 0 over the code that stays. */
void dropped_code(volatile struct holder *holder)
{
	TIMES_8(TIMES_8(TIMES_8(holder->id += dropped_data.id)));
	use(&dropped_per_thread);
}

KEEP long folded_config(struct config *config)
{
	return config->hot;
}

KEEP long folded_ring(ring_t *ring)
{
	return ring->tail;
}
