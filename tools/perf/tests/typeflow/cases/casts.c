// SPDX-License-Identifier: GPL-2.0
/* Pointers that are cast to another type, and the answers that must have a "?". */
#include "cases.h"

struct block {
	long count;
	char *bytes;
	struct block *next_free;
	void *kind;
};

struct job {
	long id, first, second, third;
};

#define TAKE(list, pointer) do {		\
	struct block *block = *(list);		\
						\
	*(list) = block->next_free;		\
	pointer = (void *)block;		\
} while (0)

/* Both variables are located to the end, but only one is still in scope. */
/* => [!-O0] job.third, !block.kind, !/third\?/ */
/* => ?block.next_free, ?/block\* / */
void from_another_free_list(struct block **list, long value)
{
	struct job *job;

	TAKE(list, job);
	job->third = value;
}

struct handle {
	long unused_first, unused_second;
};

/* => job.first, job.third, !handle */
long behind_stand_in(struct handle *handle)
{
	struct job *job = (struct job *)handle;

	return job->first * job->third;
}

/* Either type may be meant, since both fit. */
/* => [gcc -O2] /(hits|owner)\?/ */
long two_types_at_once(struct leaf *leaf)
{
	struct pair { long size, owner; } *pair = (struct pair *)leaf;

	return pair->owner;
}

/* The tag may say that it points to something else. */
/* => [!-O0] /leaf \+0x8 \(hits\?\)/ */
long without_its_tag(struct leaf *leaf)
{
	return ((struct branch *)((unsigned long)leaf & ~1UL))->leaf != NULL;
}

/* => [gcc -O2] /\(hits\?\)/, ?leaf.key */
long typed_on_one_path(void *node, int tag)
{
	if (tag) {
		struct leaf *leaf = node;

		use(leaf);
		return leaf->key;
	}
	return ((long *)node)[1];
}

struct record {
	int name, info, size;
};

struct field {
	int label, type, offset;
};

/* The fields follow the record, and have its size. */
/* => [!-O0] /field \+0x4 \(type\)/, !record */
int field_after_header(struct record *record, long i)
{
	struct field *fields = (struct field *)(record + 1);

	use(fields);
	return fields[i].type;
}

/* => [!-O0] !/record .*[^?]\)$/, ?record */
int unnamed_after_header(struct record *record, long i)
{
	return ((struct field *)(record + 1))[i].type;
}

/* Only the other path tells that no second record follows the first. */
/* => [gcc -O2] !record, ?field */
int other_kind_after_header(struct record *record, long i, int kind)
{
	if (kind) {
		struct field *field = (struct field *)(record + 1) + i;

		use(field);
		return field->label;
	}
	return ((int *)(record + 1))[3 * i + 2];
}

/* The bitmap of a kernel with few CPUs or flags. */
#define WORDS 1

struct flagged {
	void *parent;
	unsigned long flags[WORDS];
};

/* => !flagged */
long past_a_bitmap(struct flagged *flagged)
{
	return ((long *)flagged)[11];
}

static noinline void leaves_registers(void)
{
	asm volatile("" : : : "memory");
}

/* gcc knows that the call leaves the result's register alone. */
/* => [gcc -O2] leaf.hits, ?branch.leaf */
void kept_in_result_register(struct branch *branch)
{
	struct leaf *leaf = branch->leaf;

	leaves_registers();
	leaf->hits = 1;
}

#ifdef __x86_64__
/* gcc declares a built-in function without a type, but it does return something. */
/* => [gcc -O2] !branch.leaf, ?/^long/, ?root.branch, ?branch.id */
long result_of_a_builtin(struct root *root)
{
	long *words;

	if (!root->branch->id)
		return 0;
	words = __builtin_calloc(1, 64);
	words[1] = 1;
	use(words);
	return 1;
}
#endif

struct guard {
	void *lock;
	long flags;
};

/* A lock's guard is a cast of the lock's address, and nothing is read through it. */
/* => [gcc -O2] /job \+0x10 \(second\)/, !guard */
long guarded(struct job *job)
{
	struct guard *guard = (struct guard *)&job->first;

	use(guard);
	return job->second;
}

struct socket {
	long state;
	long private[4];
};

/* => /socket .*\(private\?\)/ */
int laid_over_an_array(struct socket *socket)
{
	return ((struct field *)socket->private)->offset;
}
