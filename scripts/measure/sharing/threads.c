// SPDX-License-Identifier: GPL-2.0
/*
 * Two workers on OBJECTS objects, for run.py.  It defines KIND, which names one of the
 * functions below; TURN_US; GAP, the bytes between the two members; and WORK, the
 * rounds of arithmetic between two accesses.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define RUN_US		400000
#define BURST		200
#define KEEP		__attribute__((noinline))
#define ADD(x)		__atomic_fetch_add(&(x), 1, __ATOMIC_SEQ_CST)

struct conn {
	long rx;
	char gap[GAP];
	long tx;
} __attribute__((aligned(64)));

struct slot {
	long id, hits;
};

static struct conn *sets[2];
static pthread_barrier_t barrier;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static __thread unsigned long state;

static long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline unsigned long pick(void)
{
	for (int i = 0; i <= WORK; i++)
		state = state * 6364136223846793005 + 1;
	return (state >> 33) % OBJECTS;
}

#define STEP(name, access)					\
	KEEP void name(struct conn *set)			\
	{							\
		for (int i = 0; i < BURST; i++) {		\
			struct conn *conn = &set[pick()];	\
								\
			access;					\
		}						\
	}

STEP(add_rx, ADD(conn->rx))
STEP(add_tx, ADD(conn->tx))
STEP(read_tx, state += __atomic_load_n(&conn->tx, __ATOMIC_RELAXED))

KEEP void add_slot(struct slot *slots)
{
	for (int i = 0; i < BURST; i++)
		ADD(slots[pick() * sizeof(struct conn) / sizeof(*slots)].hits);
}

#define FOR_US(us) for (long end = now_us() + (us); now_us() < end;)

static void work(int second, struct conn *set, long us)
{
	FOR_US(us)
		(second ? add_tx : add_rx)(set);
}

/* These contend. */

void two_writers(int second)
{
	work(second, sets[0], RUN_US);
}

void two_processes(int second)
{
	work(second, sets[0], RUN_US);
}

void writer_and_reader(int second)
{
	FOR_US(RUN_US)
		(second ? read_tx : add_rx)(sets[0]);
}

void one_counter(int second)
{
	work(0, sets[0], RUN_US);
}

void neighbours(int second)
{
	FOR_US(RUN_US)
		add_slot((struct slot *)sets[0] + second);
}

/* These do not. */

void own_objects(int second)
{
	work(second, sets[second], RUN_US);
}

void swap_at_barrier(int second)
{
	for (int turn = 0; turn < RUN_US / TURN_US; turn++) {
		work(second, sets[(turn + second) % 2], TURN_US);
		pthread_barrier_wait(&barrier);
	}
}

void swap_spinning(int second)
{
	static int arrivals __attribute__((aligned(64)));

	for (int turn = 0; turn < RUN_US / TURN_US; turn++) {
		work(second, sets[(turn + second) % 2], TURN_US);
		ADD(arrivals);
		while (__atomic_load_n(&arrivals, __ATOMIC_ACQUIRE) < 2 * (turn + 1))
			;
	}
}

void turns_under_mutex(int second)
{
	FOR_US(RUN_US) {
		pthread_mutex_lock(&mutex);
		work(second, sets[0], TURN_US);
		pthread_mutex_unlock(&mutex);
		FOR_US(TURN_US / 2)
			pick();
	}
}

void never_at_once(int second)
{
	for (int turn = 0; turn < RUN_US / TURN_US; turn++) {
		if (turn % 2 == second)
			work(second, sets[0], TURN_US);
		pthread_barrier_wait(&barrier);
	}
}

static void *run(void *second)
{
	cpu_set_t all, one;
	int passed = 0;

	sched_getaffinity(0, sizeof(all), &all);
	CPU_ZERO(&one);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &all) && passed++ == !!second)
			CPU_SET(cpu, &one);
	}
	sched_setaffinity(0, sizeof(one), &one);
	state = SEED + 7 * !!second;
	KIND(!!second);
	return NULL;
}

int main(void)
{
	pthread_t other;

	for (int i = 0; i < 2; i++)
		sets[i] = mmap(NULL, OBJECTS * sizeof(struct conn), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (two_processes == KIND) {
		run(fork() ? NULL : &other);
		wait(NULL);
		return 0;
	}
	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&other, NULL, run, &other);
	run(NULL);
	return pthread_join(other, NULL);
}
