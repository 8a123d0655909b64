// SPDX-License-Identifier: GPL-2.0
/* Pointers that DWARF names, and those that only the instructions lead to. */
#include "cases.h"

/* => root.branch, branch.leaf, leaf.hits, !leaf.key, !(unknown) */
void chain(struct root *root)
{
	root->branch->leaf->hits++;
}

/* => leaf.hits */
long returned(long key)
{
	return find_leaf(key)->hits;
}

/* => branch.leaf, leaf.hits, ?root.branch */
long across_call(struct root *root)
{
	struct branch *branch = root->branch;

	use(NULL);
	return branch->leaf->hits;
}

/* => ops.get, leaf.hits */
long indirect_result(struct ops *ops)
{
	return ops->get()->hits;
}

/* => branch.leaf, leaf.hits */
long either(struct branch *left, struct branch *right, int which)
{
	return (which ? left : right)->leaf->hits;
}

/* => leaf.hits, ?branch.leaf */
long maybe_null(struct branch *branch, int which)
{
	struct leaf *leaf = which ? branch->leaf : NULL;

	use(NULL);
	return leaf ? leaf->hits : 0;
}

/* The scalar is located through the pointer, and must not hide it. */
/* => task.id, task.vruntime */
long scalar_beside(struct task *task)
{
	long id = task->id;

	use(NULL);
	return id + task->vruntime;
}

/* One variable, in several registers over its life. */
/* => leaf.hits, leaf.key */
long moves_around(void *opaque)
{
	struct leaf *leaf = opaque;
	long before = leaf->hits;

	use(NULL);
	return before + leaf->key;
}

/* One register, with two types over its life. */
/* => leaf.hits, task.vruntime, !leaf.key, !task.prio */
long reused(void *first, void *second)
{
	struct leaf *leaf = first;
	struct task *task;
	long sum = leaf->hits;

	use(NULL);
	task = second;
	return sum + task->vruntime;
}

struct pair {
	void *unused;
	struct leaf *leaf;
};

struct both {
	struct leaf *leaf;
	struct branch *branch;
};

/* => leaf.hits, branch.id, !leaf.key, ?both.leaf, ?both.branch */
long in_pieces(struct both both)
{
	return both.leaf->hits + both.branch->id;
}

/* => leaf.hits, ?pair.leaf */
long after_empty_piece(long address)
{
	struct pair pair;

	pair.leaf = (struct leaf *)address;
	use(NULL);
	return pair.leaf->hits;
}

struct queue {
	int length;
	struct link tasks;
};

/* => queue.tasks.next, task.prio, task.vruntime, task.run.next */
long intrusive_list(struct queue *queue)
{
	struct task *task = container_of(queue->tasks.next, struct task, run);
	long sum = 0;

	for (; &task->run != &queue->tasks; task = container_of(task->run.next, struct task, run))
		sum += task->prio + task->vruntime;
	return sum;
}

/* => task.id, task.vruntime */
long before_the_pointer(struct link *link)
{
	struct task *task = container_of(link, struct task, run);

	return task->id + task->vruntime;
}

struct weighted {
	long scale, weight;
};

struct fair {
	long running;
	struct weighted load;
};

struct runqueue {
	long clock;
	struct fair cfs;
};

static inline always_inline void add_weight(struct weighted *load, long weight)
{
	load->weight += weight;
}

/* The owner, and not the struct that the inlined helper sees. */
/* => [!-O0] runqueue.cfs.load.weight, !weighted */
void owner(struct runqueue *rq, long weight)
{
	add_weight(&rq->cfs.load, weight);
}

struct shape {
	int kind;
	long area;
};

struct circle {
	struct shape shape;
	long radius;
};

/* => circle.radius */
long downcast(struct shape *shape)
{
	struct circle *circle = (struct circle *)shape;

	return circle->radius;
}

static noinline int keeps_registers(int value)
{
	return value * 3;
}

/* gcc knows which registers the callee leaves alone, and keeps the pointer in one. */
/* => root.branch, branch.id */
long kept_across_call(struct root *root, int value)
{
	return keeps_registers(value) + root->branch->id;
}

/* Never guess. */
/* => [!-O0] (unknown), !* */
long from_an_integer(long address)
{
	return *(long *)(address ^ 0x5550);
}

struct free_slot {
	struct free_slot *next;
};

struct free_list {
	struct free_slot *first;
};

static inline always_inline void put_back(struct free_list *list, void *memory)
{
	struct free_slot *slot = memory;

	slot->next = list->first;
	list->first = slot;
}

static inline always_inline void drop_branch(struct free_list *list, struct branch *branch)
{
	use(branch->leaf);
	put_back(list, branch);
}

/* Both variables hold the pointer, and the inner one is the one in use. */
/* => [gcc -O2] free_slot.next, ?free_list.first, ?branch.leaf, !branch.id */
void recycle(struct free_list *list, void *memory)
{
	drop_branch(list, memory);
}
