// SPDX-License-Identifier: GPL-2.0
/* Ways to allocate and to free.  Run with the name of a case; each touches some megabytes. */

/* There are no headers for the other architecture. */
typedef __SIZE_TYPE__ size_t;
extern "C" {
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *block);
void *memset(void *bytes, int value, size_t size);
void *memcpy(void *to, const void *from, size_t size);
int strcmp(const char *a, const char *b);
void abort();
}

#define KEEP extern "C" __attribute__((noinline))
#define ROUNDS 40000

struct item { item *next; long key; char name[40]; };
struct header { header *next; long kind; };
struct record { header head; long values[9]; };
struct closure { header *next; long kind, count; void *values[1]; };
struct line { long words[16]; };
struct table { line *lines; item *items; char *text; };
struct animal { virtual ~animal() {} animal *next; };
struct horse : animal { long legs[11]; };

struct chunk { chunk *next; char bytes[]; };
struct pool { void *unused; chunk *chunks; };

table all;
header *headers;
animal *animals;
pool item_pool;
long sum;

KEEP void keep(item *it) { it->next = all.items; all.items = it; }

KEEP void *checked(size_t size)
{
	void *block = malloc(size);

	if (!block)
		abort();
	return block;
}

KEEP void *cleared(size_t size) { return memset(checked(size), 0, size); }
KEEP void wrapped() { keep((item *)cleared(sizeof(item))); }

/* This one leaves no frame. */
KEEP item *new_item() { return (item *)malloc(sizeof(item)); }
KEEP void tail_call() { keep(new_item()); sum++; }

KEEP header *new_header(size_t size)
{
	header *head = (header *)checked(size);

	head->next = headers;
	return headers = head;
}

KEEP void fill_record(record *rec) { rec->values[0] = sum; }
KEEP void behind_header() { fill_record((record *)new_header(sizeof(record))); sum++; }

KEEP void fill_closure(closure *one) { one->count = sum; }
int nr_values = 6;
KEEP void of_any_length() { fill_closure((closure *)new_header(24 + 8 * nr_values)); sum++; }

KEEP void derived() { animal *one = new horse; one->next = animals; animals = one; }

KEEP void pool_put(pool *from, void *block)
{
	*(void **)block = from->unused;
	from->unused = block;
}

KEEP void pool_grow(pool *from)
{
	chunk *more = (chunk *)malloc(sizeof(chunk) + 100 * sizeof(item));

	more->next = from->chunks;
	from->chunks = more;
	for (int i = 0; i < 100; i++)
		pool_put(from, more->bytes + i * sizeof(item));
}

KEEP void *pool_get(pool *from)
{
	void *block;

	if (!from->unused)
		pool_grow(from);
	block = from->unused;
	from->unused = *(void **)block;
	return block;
}

KEEP void pooled() { keep((item *)pool_get(&item_pool)); sum++; }
KEEP void unpooled(item *it) { pool_put(&item_pool, it); sum++; }

KEEP void release(void *block) { free(block); sum++; }
KEEP void released(record *rec) { release(rec); sum++; }
KEEP void deleted(item *it) { delete it; sum++; }

/* These return or take a void *, and are no allocators. */
void *slots[64];
KEEP void *look_up(long key) { return slots[key & 63]; }
KEEP void looked_up(long key) { ((item *)look_up(key))->key++; }
KEEP void put(long key, void *value) { slots[key & 63] = value; }
KEEP void was_put(item *it) { put(it->key, it); sum++; }

KEEP void array()
{
	static long count;

	if (!count)
		all.lines = (line *)calloc(ROUNDS, sizeof(line));
	all.lines[count++].words[0] = 1;
}

line model[64];
long nr_lines = 64;

/* Only memcpy() touches these. */
KEEP void copied()
{
	static long count;

	if (!count)
		all.lines = (line *)malloc(ROUNDS * sizeof(line));
	if (count % 64 == 0)
		memcpy(all.lines + count, model, nr_lines * sizeof(line));
	count++;
}

KEEP void churn()
{
	for (int i = 0; i < 100; i++) {
		behind_header();
		released((record *)headers);
		tail_call();
		deleted(all.items);
	}
}

int main(int argc, char **argv)
{
#define RUN(name) for (int i = 0; i < ROUNDS && !strcmp(argv[argc - 1], #name); i++) name();
	RUN(wrapped) RUN(tail_call) RUN(behind_header) RUN(derived)
	RUN(of_any_length) RUN(pooled) RUN(array) RUN(copied) RUN(churn)
}
