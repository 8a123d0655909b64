/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Types that several files of cases use.  shell/lib/typeflow_cases.py explains
 * the comments that start with an arrow.  Assembly relies on these layouts.
 */
#ifndef CASES_H
#define CASES_H

#include <stddef.h>

#define container_of(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))

#define noinline	__attribute__((noinline))
#define always_inline	__attribute__((always_inline))

struct leaf {
	long key, hits;
};

struct branch {
	long id;
	struct leaf *leaf;
};

struct root {
	long pad[2];
	struct branch *branch;
	struct leaf *spare;
};

struct link {
	struct link *next, *prev;
};

struct task {
	long id;
	int prio;
	char name[52];
	struct link run;
	long vruntime;
};

struct config {
	long first, second, hot;
};

struct ops {
	long pad;
	long (*run)(void *arg);
	struct leaf *(*get)(void);
};

/* other-unit.c defines these, and no compiler can see through them. */
void use(const void *pointer);
void use_task(struct task *task);
__attribute__((cold)) void rare(void);
__attribute__((noreturn)) void give_up(void);
void *allocate(size_t size);
struct leaf *find_leaf(long key);
long seven(long a, long b, long c, long d, long e, long f, long g);

#endif /* CASES_H */
