// SPDX-License-Identifier: GPL-2.0
/* Arrays, however a compiler walks them.  The answer is the member of element 0. */
#include "cases.h"

struct particle {
	double x, y, z, vx, vy, vz;
	char tag[16];
	float mass;
	int alive;
};

struct world {
	long count;
	struct particle *moving;
	struct particle pool[100];
	struct leaf grid[8][5];
};

struct message {
	int length, kind;
	long data[];
};

struct particle particles[100];
long totals[64];

/* => leaf.hits, !leaf.key */
long indexed(struct leaf *leaves, long i)
{
	return leaves[i].hits;
}

/* Once optimised, this looks like a member of a struct that starts with a leaf. */
/* => ?leaf.hits, !leaf.key */
long constant_index(struct leaf *leaves)
{
	return leaves[3].hits;
}

/* => leaf.hits, !leaf.key */
long stepped(struct leaf *leaf, struct leaf *end)
{
	long sum = 0;

	for (; leaf < end; leaf++)
		sum = sum * 3 + leaf->hits;
	return sum;
}

/* => particle.alive, !particle.x */
long strength_reduced(struct particle *all, int count)
{
	long sum = 0;

	for (int i = 0; i < count; i++)
		sum += all[i].alive;
	return sum;
}

/* => particle.alive, !particle.x */
long backwards(struct particle *all, long count)
{
	long sum = 0;

	while (count--)
		sum = sum * 3 + all[count].alive;
	return sum;
}

/* => particle.alive, !particle.x, !(unknown) */
long unrolled(struct particle *all, long count)
{
	long sum = 0;

#pragma GCC unroll 4
	for (long i = 0; i < count; i++)
		sum = sum * 3 + all[i].alive;
	return sum;
}

/* => particle.x, !particle.alive, !(unknown) */
/* => [!gcc>=16] particle.vx */
/* => ?particle.z, ?particle.vx, ?particle.vy, ?particle.y */
void vectorised(struct particle *all, long count)
{
	for (long i = 0; i < count; i++) {
		all[i].x += all[i].vx;
		all[i].y += all[i].vy;
	}
}

/* => message.data, !message.kind, !(unknown), ?message.length */
long vectorised_member(struct message *message)
{
	long sum = 0;

	for (int i = 0; i < message->length; i++)
		sum += message->data[i];
	return sum;
}

/* => particle.alive, !particle.x, ?/int / */
long gathered(struct particle *all, int *at, int count)
{
	long sum = 0;

	for (int i = 0; i < count; i++)
		sum += all[at[i]].alive;
	return sum;
}

/* => world.moving, particle.alive, ?world.count */
long through_member(struct world *world)
{
	long sum = 0;

	for (long i = 0; i < world->count; i++)
		sum += world->moving[i].alive;
	return sum;
}

/* => /^struct world \+0x54 \(pool\[\]\.alive\)$/ */
long embedded(struct world *world, int i)
{
	return world->pool[i].alive;
}

/* => world.grid.hits, !world.grid.key */
long two_dimensions(struct world *world, long row, long column)
{
	return world->grid[row][column].hits;
}

/* => particle.tag */
char within_element(struct particle *all, long i, long j)
{
	return all[i].tag[j];
}

/* => message.data */
long flexible(struct message *message, int i)
{
	return message->data[i];
}

/* => /^struct message \+0x8 \(data/ */
long flexible_far(struct message *message)
{
	return message->data[3];
}

/* => leaf.hits, ?/leaf\* / */
long of_pointers(struct leaf **leaves, long i)
{
	return leaves[i]->hits;
}

/* => particle.alive, $particles, !particle.x */
long global_loop(int count)
{
	long sum = 0;

	for (int i = 0; i < count; i++)
		sum += particles[i].alive;
	return sum;
}

/* => $totals, /^long( int)? \+0/ */
long global_scalars(long i)
{
	return totals[i];
}

struct bucket {
	long size;
	struct leaf *slots[];
};

struct owned_bucket {
	struct leaf *owner;
	long bucket[];
};

/* Structs that end in a flexible array are in no array, however the code steps. */
/* => [!-O0] ?bucket.size, ?owned_bucket.owner, /unknown|owner/ */
long before_flexible(struct bucket *bucket, long i)
{
	return (long)container_of(bucket, struct owned_bucket, bucket)->owner * bucket[i].size;
}
