// SPDX-License-Identifier: GPL-2.0
/* Objects on the stack, and pointers that pass through it. */
#include "cases.h"

/* => config.hot, $local */
/* => [-fstack-protector] (stack canary) */
long on_stack(long value)
{
	struct config local;

	use(&local);
	return local.hot + value;
}

/* => leaf.hits, !leaf.key */
long stack_array(long i)
{
	struct leaf leaves[8];

	use(leaves);
	return leaves[i].hits;
}

/* => config.hot, task.prio, !config.second */
long shared_slot(int which)
{
	long result;

	if (which) {
		struct config config;

		use(&config);
		result = config.hot;
	} else {
		struct task task;

		use(&task);
		result = task.prio;
	}
	return result;
}

/* => config.hot */
long over_aligned(void)
{
	struct config config __attribute__((aligned(64)));

	use(&config);
	return config.hot;
}

/* clang 22 gives this array no location. */
/* => config.hot */
/* => [!clang>=22] leaf.hits */
long variable_frame(long count)
{
	struct leaf leaves[count];
	struct config config;

	use(leaves);
	use(&config);
	return config.hot + leaves[count / 2].hits;
}

/* => both_ends.last, leaf.hits */
long pointer_in_object(void)
{
	struct both_ends {
		struct leaf *first, *last;
	} ends;

	use(&ends);
	return ends.last->hits;
}

/* => config.hot */
long passed_in_memory(struct config config)
{
	return config.hot;
}

/* => leaf.hits, ?/leaf\* / */
long ninth_argument(long a, long b, long c, long d, long e, long f, long g, long h,
		    struct leaf *leaf)
{
	return leaf->hits;
}

/* => config.hot, ?config.first, ?config.second, ?leaf.key */
struct config returned_in_memory(long hot)
{
	struct config config;

	config.first = find_leaf(hot)->key;
	config.second = find_leaf(hot)->key;
	config.hot = find_leaf(hot)->key;
	return config;
}
