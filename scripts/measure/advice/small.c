// SPDX-License-Identifier: GPL-2.0
/* Five small programs, each slow for one kind of reason.  The argument names one. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP		__attribute__((noinline))
#define NEW(type, n)	memset(aligned_alloc(4096, (n) * sizeof(type)), 1, (n) * sizeof(type))
#define NEXT(random)	((random) * 6364136223846793005UL + 1)

struct order {
	unsigned long price;
	char note[120];
	unsigned long amount;
	char address[120];
	unsigned long tax;
	char rest[56];
};

KEEP unsigned long reorder(void)
{
	struct order *orders = NEW(struct order, 1 << 14);
	unsigned long sum = 0, random = 1;

	for (long i = 0; i < 1L << 27; i++) {
		struct order *order = &orders[(random = NEXT(random)) >> 50];

		sum += order->price * order->amount + order->tax;
	}
	return sum;
}

struct particle {
	unsigned int x, speed;
	char history[120];
};

KEEP void remember(struct particle *particle, int round, char place)
{
	particle->history[round] = place;
}

KEEP unsigned long split(void)
{
	struct particle *particles = NEW(struct particle, 1 << 21);

	for (int round = 0; round < 40; round++) {
		for (long i = 0; i < 1 << 21; i++)
			particles[i].x += particles[i].speed;
		for (long i = round; i < 1 << 21; i += 1000)
			remember(&particles[i], round, particles[i].x);
	}
	return particles[7].x + particles[7].history[7];
}

struct entry {
	char kind;
	unsigned long key;
	char flags;
	unsigned long value;
	char age;
	unsigned long stamp;
	char owner;
};

KEEP unsigned long shrink(void)
{
	struct entry *entries = NEW(struct entry, 1 << 23);

	for (int round = 0; round < 15; round++) {
		for (struct entry *e = entries; e < entries + (1 << 23); e++)
			e->stamp += e->key + e->value + e->kind + e->flags + e->age + e->owner;
	}
	return entries[7].stamp;
}

struct tally {
	unsigned long count;
};

KEEP void *count(void *own)
{
	struct tally *tally = own;

	for (long i = 0; i < 20000000; i++)
		__atomic_fetch_add(&tally->count, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

KEEP unsigned long pad(void)
{
	struct tally *tallies = NEW(struct tally, 512);
	pthread_t thread;

	pthread_create(&thread, NULL, count, &tallies[1]);
	count(&tallies[0]);
	pthread_join(thread, NULL);
	return tallies[0].count + tallies[1].count;
}

struct item {
	unsigned long key, weights[7];
};

KEEP unsigned long digest(struct item *item)
{
	unsigned long hash = item->key;

	for (int i = 0; i < 70; i++)
		hash = NEXT(hash) ^ item->weights[i % 7];
	return hash;
}

KEEP unsigned long prefetch(void)
{
	struct item *items = NEW(struct item, 1 << 22), **all = NEW(struct item *, 1 << 22);
	unsigned long sum = 0, random = 1;

	for (long i = 0; i < 1 << 22; i++)
		all[i] = &items[(random = NEXT(random)) >> 42];
	for (long i = 0; i < 3 << 20; i++) {
		unsigned long hash = digest(all[i]);

		sum += hash;
	}
	return sum;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		unsigned long (*run)(void);
	} programs[] = {
		{ "reorder", reorder }, { "split", split }, { "shrink", shrink }, { "pad", pad },
		{ "prefetch", prefetch },
	};

	for (size_t i = 0; argc > 1 && i < sizeof(programs) / sizeof(*programs); i++) {
		if (!strcmp(argv[1], programs[i].name))
			printf("%lu\n", programs[i].run());
	}
	return 0;
}
