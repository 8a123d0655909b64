// SPDX-License-Identifier: GPL-2.0
/* What BTF does not say, and the code must tell.  It describes no local, and no global here. */
#include <stddef.h>

#define KEEP __attribute__((noipa))

struct list_head {
	struct list_head *next, *prev;
};

typedef struct {
	int counter;
} atomic_t;

struct job {
	long id;
	unsigned int ready:1, kind:3;
	atomic_t users;
	struct list_head queued;
	struct queue *queue;
	union {
		long ticks;
		double seconds;
	};
	char gap[64];
	long cost;
};

struct queue {
	long length;
	struct job *running;
	struct list_head jobs;
};

struct queue idle;

KEEP long by_parameter(struct job *job) { return job->queue->length; }
KEEP void by_typedef(struct job *job) { job->users.counter = 1; }
KEEP struct job *pick(struct queue *queue) { return queue->running; }
KEEP long by_result(struct queue *queue) { return pick(queue)->cost; }
KEEP long both_ends(struct job *job) { return job->id + job->cost; }

/* Many start alike, but only one is long enough. */
struct base { long kind; };
#define SUBTYPE(name, words) struct name { struct base head; long fill[words]; int last; } name
SUBTYPE(a, 1); SUBTYPE(b, 1); SUBTYPE(c, 2); SUBTYPE(d, 2); SUBTYPE(e, 3); SUBTYPE(f, 3);
SUBTYPE(longest, 9);

KEEP int by_subtype(struct base *base) { return ((struct longest *)base)->last; }

struct part { long id; unsigned long bitmap[1]; };
struct whole { struct part first; long extra, more; } whole;

KEEP long past_bitmap(struct part *part) { return ((struct whole *)part)->more; }

KEEP long by_container(struct list_head *node)
{
	struct job *job = (struct job *)((char *)node - offsetof(struct job, queued));

	return job->cost + by_parameter(job);
}

KEEP long by_use(void)
{
	return idle.length++ + (long)pick(&idle);
}

/* The clone takes the member, and so BTF's prototype no longer holds. */
static __attribute__((noinline)) long cloned(struct job *job)
{
	return job->queue->running->cost;
}

long call_clone(struct job *a, struct job *b)
{
	return cloned(a) + cloned(b);
}

int main(void)
{
	return 0;
}
