// SPDX-License-Identifier: GPL-2.0
/*
 * Helpers that do not know whose member they are given, and their callers.  Each case
 * touches fresh pages, so that a page fault samples it.  The argument names the case.
 */
#include <stddef.h>

#ifdef HELPERS_ONLY
/* Enough to compile for another architecture, without its C library. */
typedef long pthread_mutex_t[5];
void *mmap(void *at, size_t size, int protection, int flags, int fd, long offset);
void *memset(void *to, int byte, size_t size);
void *memcpy(void *to, const void *from, size_t size);
int pthread_mutex_lock(void *mutex);
int strcmp(const char *a, const char *b);
enum { PROT_READ, PROT_WRITE, MAP_PRIVATE, MAP_ANONYMOUS };
#else
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#endif

#define noinline	__attribute__((noinline))
#define COUNT		50
#define for_each_fresh(type, p) \
	for (typeof(type) *p = fresh_pages(), *end = p + COUNT; p < end; p++)

struct spin {
	int word;
};

struct link {
	struct link *next, *prev;
};

struct account {
	long id;
	pthread_mutex_t lock;
	struct spin guard;
	struct link link;
	char name[200];
} __attribute__((aligned(4096)));

struct queue {
	char tag[8];
	struct spin guard;
	char *buffer;
	struct link waiters;
} __attribute__((aligned(4096)));

volatile size_t length = 100;
volatile long sink;
char text[256];

static void *fresh_pages(void)
{
	return mmap(NULL, 4096 * COUNT, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

noinline void spin_lock(struct spin *spin)
{
	__atomic_exchange_n(&spin->word, 1, __ATOMIC_ACQUIRE);
}

noinline void slow_lock(struct spin *spin)
{
	spin_lock(spin);
	sink++;
}

noinline void lock_at_the_end(struct account **account)
{
	spin_lock(&(*account)->guard);
}

noinline void follow(struct link *link)
{
	link->next->prev = link;
}

noinline void mutex(void)
{
	for_each_fresh(struct account, account)
		pthread_mutex_lock(&account->lock);
}

noinline void two_owners(void)
{
	for_each_fresh(struct account, account)
		spin_lock(&account->guard);
	for_each_fresh(struct queue, queue)
		spin_lock(&queue->guard);
	sink++;
}

noinline void two_deep(void)
{
	for_each_fresh(struct queue, queue)
		slow_lock(&queue->guard);
}

noinline void tail_call(void)
{
	for_each_fresh(struct account, account) {
		struct account *volatile kept = account;

		lock_at_the_end((struct account **)&kept);
	}
}

noinline void copy_out(void)
{
	for_each_fresh(struct account, account)
		memcpy(text, account->name, length);
}

noinline void clear_whole(void)
{
	for_each_fresh(struct queue, queue)
		memset(queue, 1, length);
}

noinline void fill(struct queue *queue)
{
	memset(queue->buffer, 1, length);
	sink++;
}

noinline void behind(void)
{
	static struct queue queue;

	for_each_fresh(char, page) {
		queue.buffer = fresh_pages();
		fill(&queue);
		queue.waiters.next = fresh_pages();
		follow(&queue.waiters);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		{ "mutex", mutex }, { "two_owners", two_owners }, { "two_deep", two_deep },
		{ "tail_call", tail_call }, { "copy_out", copy_out },
		{ "clear_whole", clear_whole }, { "behind", behind },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		if (argc > 1 && !strcmp(argv[1], cases[i].name))
			cases[i].run();
	}
	return 0;
}
