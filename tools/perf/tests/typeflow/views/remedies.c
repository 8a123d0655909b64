// SPDX-License-Identifier: GPL-2.0
/* One struct for each kind of advice, and one for each thing that fixes a member's place. */
#include <stddef.h>
#include <string.h>

#define KEEP __attribute__((noipa))

struct particle {
	double x;
	char cold[120];
};

KEEP double scan(struct particle *particles, long count)
{
	double sum = 0;

	for (long i = 0; i < count; i++)
		sum += particles[i].x;
	return sum;
}

struct holed {
	char a;
	long b;
	char c;
	long d;
	char e;
};

KEEP long scan_holed(struct holed *all, long count)
{
	long sum = 0;

	for (long i = 0; i < count; i++)
		sum += all[i].b + all[i].a + all[i].c + all[i].d + all[i].e;
	return sum;
}

struct record {
	unsigned long key;
};

struct table {
	struct record **rows;
};

/* Work enough to hide a miss behind. */
static inline __attribute__((always_inline)) unsigned long mix(unsigned long hash)
{
#pragma GCC unroll 20
	for (int round = 0; round < 20; round++)
		hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15;
	return hash;
}

KEEP unsigned long digest(const struct record *record, unsigned long hash)
{
	return mix(hash ^ record->key);
}

KEEP unsigned long digest_all(struct record **rows, long count)
{
	unsigned long hash = 0;

	for (long i = 0; i < count; i++)
		hash = digest(rows[i], hash);
	return hash;
}

unsigned int small_table[256];

KEEP unsigned long translate(const unsigned char *text, long count)
{
	unsigned long hash = 0;

	for (long i = 0; i < count; i++)
		hash = mix(hash ^ small_table[text[i]]);
	return hash;
}

KEEP unsigned long visit(struct table *table, long count)
{
	unsigned long hash = 0;

	for (long i = 0; i < count; i++)
		hash = mix(hash ^ table->rows[i]->key);
	return hash;
}

#define USE(name) KEEP long use_##name(struct name *p) { return p->first + p->last; }

struct cleared {
	long first;
	char before[100];
	long from, middle[30], last;
};
USE(cleared)

/* No sample falls here. */
KEEP void clear(struct cleared *p)
{
	memset(&p->from, 0, sizeof(*p) - offsetof(struct cleared, from));
}

struct base {
	long kind;
	char name[80];
};

struct derived {
	struct base base;
	long first;
	char gap[100];
	long last;
};
USE(derived)

struct marked {
	long first;
	char outside[100];
	char begin[0];
	long inside, last;
	char end[0];
	long after;
};
USE(marked)

struct chained {
	long next;
	long title[7];
	long hash, key;
} __attribute__((aligned(64)));

KEEP long match(volatile struct chained *p) { return p->hash ^ p->key ^ p->next; }
KEEP long rehash(volatile struct chained *p) { return p->hash ^ p->next; }

struct free_to_move {
	long first;
	char gap[100];
	long last;
};
USE(free_to_move)

int main(void)
{
	return 0;
}

KEEP void fill_free_to_move(struct free_to_move *p, long value)
{
	p->first = value * value;
}

struct pair {
	long link, title[7];
	long hash, value, key[6];
} __attribute__((aligned(64)));

KEEP struct pair *find_pair(struct pair *p) { return p->hash == p->key[5] ? p : NULL; }
KEEP long get_value(struct pair *p) { return find_pair(p)->value + 1; }
KEEP long drop_pair(struct pair *p) { return p->link + p->value; }

KEEP unsigned long digest_one(const struct record *record, unsigned long hash)
{
	return mix(hash ^ record->key);
}

KEEP unsigned long fill_and_digest(struct record **rows, struct record *all, long count)
{
	unsigned long hash = 0;

	for (long i = 0; i < count; i++)
		rows[i] = &all[i * i % count];
	for (long i = 0; i < count; i++)
		hash = digest_one(rows[i], hash);
	return hash;
}

struct visible {
	long first;
	char text[100];
	long last;
} visible;
USE(visible)

KEEP void set_visible(long value)
{
	visible.first = value;
}

/* The register is written in the loops, as a reload would, but holds one object throughout. */
KEEP double one_particle(volatile struct particle *particle, long count)
{
	double sum = 0;

	for (long i = 0; i < count; i++) {
		sum += particle->x;
		for (long k = 0; k < i; k++)
			asm volatile("mov %0, %%rax; mov %%rax, %0" : "+r"(particle) : : "rax");
	}
	return sum;
}
