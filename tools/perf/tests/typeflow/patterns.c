// SPDX-License-Identifier: GPL-2.0
/* A function's name starts with the pattern of every access that it makes to item::hot. */
#define noinline __attribute__((noinline))
#define LOOP(i, n) for (long i = 0; i < (n); i++)

typedef unsigned long word;

struct item {
	long hot;
	struct item *next, *child[2];
	unsigned int link;
	word key;
};

struct table {
	struct item *items, *cursor;
	word mask, count;
};

volatile long sink;
struct item single;

word hash(word key);
struct item *find(word key);
struct item *successor(struct item *item);
int advance(struct table *table);

#define USE(item) (sink = (item)->hot)

void stream_forward(struct item *a, long n)
{
	LOOP(i, n)
		USE(&a[i]);
}

void stream_until(struct item *a, struct item *end)
{
	for (; a != end; a++)
		USE(a);
}

void stream_backward(struct item *a, int n)
{
	while (n--)
		USE(&a[n]);
}

void stream_column(struct item *a, long n, long w)
{
	LOOP(j, w)
		LOOP(i, n)
			USE(&a[i * w + j]);
}

void stream_halved(struct item *a, long n)
{
	LOOP(i, n)
		USE(&a[i / 2]);
}

void stream_ring(struct table *t, long n)
{
	LOOP(i, n)
		USE(&t->items[i & t->mask]);
}

void stream_modulo(struct item *a, word n, word size)
{
	for (word i = 0; i < n; i++)
		USE(&a[i % size]);
}

void stream_rows(struct item **rows, long n)
{
	LOOP(r, n)
		LOOP(i, n)
			USE(&rows[r][i]);
}

void stream_pushed(struct table *t)
{
	USE(&t->items[t->count++]);
}

void stream_sometimes(struct item *a, long n)
{
	LOOP(i, n) {
		USE(a);
		if (sink)
			a++;
	}
}

void indirect_pointers(struct item **a, long n)
{
	LOOP(i, n)
		USE(a[i]);
}

void indirect_indices(struct item *a, int *at, long n)
{
	LOOP(i, n)
		USE(&a[at[i] >> 1]);
}

void indirect_twice(struct item **a, long n)
{
	LOOP(i, n)
		USE(a[i]->next);
}

void indirect_member(struct item *a, struct item *end)
{
	for (; a < end; a++)
		USE(a->next);
}

void indirect_until_null(struct item **a)
{
	for (struct item *p; (p = *a++);)
		USE(p);
}

void chase_list(struct item *p)
{
	for (; p; p = p->next)
		USE(p);
}

void chase_tree(struct item *p, word key)
{
	while (p) {
		USE(p);
		p = p->child[p->key < key];
	}
}

void chase_indices(struct item *a, unsigned int at)
{
	for (; at; at = a[at].link)
		USE(&a[at]);
}

void chase_chain(struct item **heads, word key)
{
	for (struct item *p = heads[hash(key) % 61]; p; p = p->next)
		USE(p);
}

void chase_by_call(struct item *p)
{
	for (; p; p = successor(p))
		USE(p);
}

void chase_iterator(struct table *t)
{
	struct item *p = t->cursor;

	t->cursor = p->next;
	USE(p);
}

void chase_hashed(struct item *a, long n)
{
	word r = 1;

	LOOP(i, n) {
		USE(&a[r >> 40]);
		r = r * 0x9e3779b97f4a7c15 + a[r >> 40].key;
	}
}

/* More pointers meet in the array's than the analysis keeps apart. */
void chase_crowded(struct table *t, long n)
{
	struct item *a = t->items;

	LOOP(i, n) {
		a = hash(1) ? a : successor(0);
		a = hash(2) ? a : successor(0);
		a = hash(3) ? a : successor(0);
		a = hash(4) ? a : successor(0);
		a = hash(5) ? a : successor(0);
		a = hash(6) ? a : successor(0);
		for (word at = hash(0); at; at = a[at].key)
			USE(&a[at]);
	}
}

void chase_ahead(struct item *p)
{
	for (struct item *next; p; p = next) {
		next = p->next;
		USE(p);
		hash(0);
	}
}

noinline void chase_recursion(struct item *p)
{
	if (p) {
		USE(p);
		chase_recursion(p->child[0]);
		chase_recursion(p->child[1]);
		sink = 0;
	}
}

void random_generator(struct item *a, long n)
{
	word r = 1;

	LOOP(i, n)
		USE(&a[(r = r * 6364136223846793005 + 1) >> 44]);
}

void random_shifts(struct item *a, word x, long n)
{
	LOOP(i, n) {
		x ^= x << 13;
		x ^= x >> 7;
		USE(&a[x & 0xffff]);
	}
}

void random_counter(struct item *a, long n)
{
	LOOP(i, n)
		USE(&a[i * 2654435761UL & 0xfffff]);
}

void random_keys(struct item *a, word *keys, long n)
{
	LOOP(i, n)
		USE(&a[keys[i] * 0x9e3779b97f4a7c15 >> 44]);
}

void random_call(struct item *a, long n)
{
	LOOP(i, n)
		USE(&a[hash(i) & 0xffff]);
}

void random_argument(struct table *t, word key)
{
	USE(&t->items[(key ^ key >> 17) & t->mask]);
}

void random_probes(struct table *t, word key)
{
	for (word at = hash(key); t->items[at &= t->mask].key; at++)
		USE(&t->items[at]);
}

void random_halving(struct item *a, word n, long key)
{
	while (n > 1) {
		word half = n / 2;

		a += a[half].hot < key ? half : 0;
		n -= half;
	}
	sink = (long)a;
}

void random_bounds(struct item *a, int high, long key)
{
	for (int low = 0; low < high;) {
		int middle = low + (high - low) / 2;

		if (a[middle].hot < key)
			low = middle + 1;
		else
			high = middle;
		sink = low;
	}
}

void random_heap(struct item *a, word n)
{
	for (word i = 0; i < n; i = 2 * i + 1)
		USE(&a[i]);
}

void fixed_global(void)
{
	USE(&single);
}

void fixed_counter(struct item *p, long n)
{
	LOOP(i, n)
		__atomic_fetch_add(&p->hot, 1, __ATOMIC_RELAXED);
}

noinline void argument_alone(struct item *p)
{
	USE(p);
}

noinline void argument_element(struct table *t, long i)
{
	USE(&t->items[i]);
}

void result_found(long n)
{
	LOOP(i, n)
		USE(find(i));
}

void not_seen(struct table *t)
{
	while (advance(t))
		USE(t->cursor);
}

/* The callers of the two that depend on them. */
void over_pointers(struct item **a, long n)
{
	LOOP(i, n)
		argument_alone(a[i]);
}

void over_list(struct item *p)
{
	for (; p; p = p->next)
		argument_alone(p);
}

void over_one(struct item *p, long n)
{
	LOOP(i, n)
		argument_alone(p);
}

void over_elements(struct table *t, long n)
{
	LOOP(i, n)
		argument_element(t, i);
}
