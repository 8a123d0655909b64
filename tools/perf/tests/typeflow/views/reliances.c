// SPDX-License-Identifier: GPL-2.0
/*
 * Structs of one shape, in which `b` is used with `first`, two lines away.  Each has
 * one function without samples, which relies on its layout or only seems to.
 */
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define SHAPE(name)								\
	struct name {								\
		long name##_first;						\
		char text[100];							\
		int other;							\
		int a, b, c, d;							\
		char rest[100];							\
		long last;							\
	}
#define CASE(name)								\
	SHAPE(name);								\
	KEEP long use_##name(struct name *p) { return p->name##_first + p->b; }

SHAPE(far);
struct holder {
	long magic;
	struct far far;
};

#ifdef OTHER_UNIT

/* This unit knows none of the cases by name. */
void put(const void *bytes, size_t size) { fwrite(bytes, 1, size, stdout); }
void wipe(void *bytes, size_t size) { memset(bytes, 0, size); }
void keep(void *context, int flags) { static void *volatile kept; kept = flags ? context : kept; }
void *clone_bytes(const void *from, size_t size) { return memcpy(malloc(size), from, size); }
long add_up(const int *numbers) { return numbers[0] + numbers[2]; }
void save_holder(const struct holder *holder) { put(holder, sizeof(*holder)); }

void *load(int fd, size_t size)
{
	void *bytes = malloc(size);

	return read(fd, bytes, size) > 0 ? bytes : NULL;
}

unsigned int hash(const void *bytes, size_t size)
{
	unsigned int sum = 0;

	for (const unsigned char *at = bytes; size--; at++)
		sum = sum * 33 ^ *at;
	return sum;
}

struct head {
	long kind;
	char name[100];
	int size;
};

int size_of(void *any) { struct head *head = any; return head->size; }

#else

void put(const void *bytes, size_t size);
void wipe(void *bytes, size_t size);
void keep(void *context, int flags);
void *clone_bytes(const void *from, size_t size);
long add_up(const int *numbers);
void *load(int fd, size_t size);
unsigned int hash(const void *bytes, size_t size);
int size_of(void *any);

KEEP long use_far(struct far *p) { return p->far_first + p->b; }

CASE(compared)
int same(struct compared *p, struct compared *q) { return !memcmp(&p->a, &q->a, 8); }
CASE(twelve)	int alike(struct twelve *p, struct twelve *q) { return !memcmp(&p->a, &q->a, 12); }
CASE(swapped)	void swap(struct swapped *p) { __sync_bool_compare_and_swap((long *)&p->a, 1, 2); }
CASE(indexed)	int pick(struct indexed *p, long i) { return (&p->a)[i]; }
CASE(summed)	long sum(struct summed *p) { return add_up(&p->a) + 1; }
CASE(wiped)	void reset(struct wiped *p) { wipe(&p->a, 12); }
CASE(hashed)	int bucket(struct hashed *p) { return hash(&p->a, 8) % 7; }
CASE(written)	void save(struct written *p, size_t n) { put(p, n * sizeof(*p)); }
CASE(loaded)
long restore(int fd) { struct loaded *p = load(fd, sizeof(*p)); return p->last + p->a; }
CASE(packed)	void pack(char *to, struct packed *p) { memcpy(to + 4, p, sizeof(*p)); }
CASE(parsed)
long parse(const char *from) { const struct parsed *p = (void *)(from + 8); return p->last; }
CASE(cast)	int measure(struct cast *p) { return size_of(p) + 1; }
CASE(called)	void emit(struct called *p, void (*sink)(void *, size_t)) { sink(p, sizeof(*p)); }

CASE(mapped)
long map(int fd)
{
	struct mapped *p = mmap(NULL, sizeof(*p), PROT_READ, MAP_SHARED, fd, 0);

	return p->last;
}

CASE(gathered)
long gather(int fd, struct gathered *p, size_t n)
{
	struct iovec part = { p, n };

	return writev(fd, &part, 1) + 1;
}

CASE(cut)
struct cut *make(void)
{
	struct cut *p = malloc(offsetof(struct cut, a));

	p->other = 1;
	return p;
}

/* None of these relies on anything. */
CASE(cleared)
void clear(struct cleared *p, size_t n) { memset(p, 0, sizeof(*p)); wipe(p + 9, n * sizeof(*p)); }
CASE(copied)	void copy(struct copied *p, struct copied *q) { *p = *q; }
CASE(cloned)	struct cloned *twin(struct cloned *p) { return clone_bytes(p, sizeof(*p)); }
CASE(context)	void attach(struct context *p) { keep(p, 112); keep(p, sizeof(*p)); }
CASE(named)
int print(struct named *p, size_t n) { put(p->text, n); return hash(p->rest, n) + p->text[n]; }
CASE(built)	void build(struct built *p, int n) { *p = (struct built){ .a = n, .last = 3 }; }

CASE(freed)
void finish(struct freed *p, size_t n, int (*order)(const void *, const void *))
{
	qsort(p, n, sizeof(*p), order);
	free(p);
}

/* The same filler is padding only if no code touches it, and writers keep to one side. */
#define RING(name)								\
	struct name { long name##_head; char between[56]; long tail, end; };	\
	KEEP long use_##name(struct name *p) { return p->name##_head - p->tail; }	\
	void advance_##name(struct name *p) { p->tail++; }

RING(ring)
RING(labelled)	char label(struct labelled *p, int i) { return p->between[i]; }

struct grouped {
	long outside;
	char __cacheline_group_begin__rx[0];
	long first;
	char text[100];
	long b, last;
	char __cacheline_group_end__rx[0];
	char more[100];
	long beyond, end;
};

KEEP long use_grouped(struct grouped *p) { return p->first + p->b + p->beyond; }

int main(void)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, (void *(*)(void *))use_ring, NULL);
}

#endif
