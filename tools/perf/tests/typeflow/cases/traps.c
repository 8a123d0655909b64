// SPDX-License-Identifier: GPL-2.0
/* Code in which the nearest type is the wrong one.  No answer is better than that. */
#include <stdarg.h>

#include "cases.h"

struct header {
	long length, owner;
};

struct slab {
	long free, in_use;
};

/* => !leaf */
long at_start_of_page(struct leaf *leaf)
{
	return ((struct slab *)((unsigned long)leaf & ~4095UL))->in_use;
}

/* => branch.leaf, leaf.hits */
long tagged_pointer(struct branch *branch)
{
	return ((struct leaf *)((unsigned long)branch->leaf & ~3UL))->hits;
}

/* => header.length, !header.owner */
long at_stored_offset(struct header *header)
{
	return ((struct leaf *)((char *)header + header->length))->hits;
}

/* => !leaf.hits, ?header.owner */
long moved_by_difference(struct leaf *from, struct leaf *to, struct header *header)
{
	return ((struct header *)((char *)header + ((char *)to - (char *)from)))->owner;
}

/* => !leaf */
long obfuscated(struct leaf *leaf, unsigned long secret)
{
	return ((struct header *)((unsigned long)leaf ^ secret))->owner;
}

/* => !task.id, !task.prio, ?/^long/ */
long hashed(struct task *task, long *table)
{
	return table[((unsigned long)task >> 6) & 63];
}

struct carrier {
	long kind;
	void *payload;
};

void carry_leaf(struct carrier *carrier, struct leaf *leaf)
{
	carrier->payload = leaf;
}

void carry_header(struct carrier *carrier, struct header *header)
{
	carrier->payload = header;
}

/* => !leaf, !header, ?carrier.payload */
long carried(struct carrier *carrier)
{
	return ((struct slab *)carrier->payload)->in_use;
}

/* => !leaf.hits */
long replaced_by_callee(struct leaf *leaf)
{
	void *pointer = leaf;

	use(&pointer);
	return ((struct header *)pointer)->owner;
}

struct tagged {
	long kind;
	union {
		struct leaf *leaf;
		struct header *header;
	};
};

/* => !leaf.hits, ?tagged.leaf */
long other_arm(struct tagged *tagged)
{
	return tagged->header->owner;
}

/* => !header, ?/va_list/, ?leaf.hits */
long variadic(struct header *header, ...)
{
	struct leaf *leaf;
	va_list arguments;

	va_start(arguments, header);
	leaf = va_arg(arguments, struct leaf *);
	va_end(arguments);
	return leaf->hits;
}

struct point {
	double x, y;
};

struct mixed {
	double weight;
	struct header *header;
};

/* => leaf.hits, !header.owner, ?point.x, ?point.y */
long after_floats(double scale, struct point point, struct leaf *leaf, struct header *header)
{
	return leaf->hits;
}

/* => header.owner, leaf.key, !leaf.hits, ?mixed.weight, ?mixed.header */
long after_mixed(struct mixed mixed, __int128 wide, struct leaf *leaf)
{
	return mixed.header->owner + leaf->key;
}

struct found {
	struct leaf *leaf;
	struct header *header;
};

__attribute__((weak)) struct found find_both(void)
{
	return (struct found){};
}

/* => header.owner, !leaf */
long second_result(void)
{
	return find_both().header->owner;
}

/* One starts where the other ends, whichever way round they are placed. */
struct leaf low_leaves[32] = { { 1 } };
struct header high_headers[32] = { { 1 } };

/* => leaf.hits, !header, ?/^long/ */
long down_from_the_end(long count)
{
	struct leaf *leaf = low_leaves + 32;
	long sum = 0;

	while (count--)
		sum = sum * 3 + (--leaf)->hits;
	return sum;
}

/* => header.owner, !leaf */
long down_from_other_end(long count)
{
	struct header *header = high_headers + 32;
	long sum = 0;

	while (count--)
		sum = sum * 3 + (--header)->owner;
	return sum;
}

/* => !header, ?leaf.hits */
long one_based(long i)
{
	return low_leaves[i - 1].hits;
}

/* => !leaf, ?header.owner */
long other_one_based(long i)
{
	return high_headers[i - 1].owner;
}

struct text {
	int length, hash;
	char letters[16];
};

/* The displacement alone would name hash. */
/* => text.letters, !text.hash, ?text.length */
char last_letter(struct text *text)
{
	return text->letters[text->length - 1L];
}

struct stacks {
	long below[8];
	long above[8];
};

/* => !/\(below\[?\]?\)$/, ?stacks.above */
long top_of_stack(struct stacks *stacks, long depth)
{
	return stacks->above[depth - 1];
}

/* Before C99, this stood for an array of any length. */
#define ANY_LENGTH 1

struct old_style {
	long count;
	long items[ANY_LENGTH];
};

/* => !old_style.count, ?old_style.items */
long past_declared_size(struct old_style *list)
{
	return list->items[1] + list->items[3];
}

/* => !text.hash, !text.length */
long as_bytes(struct text *text, long i)
{
	return ((unsigned char *)text)[i + 4];
}

/* => leaf.hits, ?branch.leaf */
long error_pointer(struct branch *branch, long which)
{
	struct leaf *leaf = which ? branch->leaf : (void *)-22L;

	return (unsigned long)leaf > -4096UL ? (long)leaf : leaf->hits;
}

/* => !config, ?/^long/ */
long beyond_stack_object(long count)
{
	struct config config;
	long *words = __builtin_alloca(count);

	use(&config);
	use(words);
	return words[2];
}

struct object {
	long refs;
	void *class;
};

struct boxed {
	struct object head;
	long value, other;
} a_boxed;

/* Objects are also kept in an array, but what follows this one is the rest of a larger struct. */
/* => !object.class, ?boxed, ?object.refs */
long past_a_header(struct object *object, struct object *array, long i)
{
	return ((long *)object)[3] + array[i].refs;
}

/* => !/^char \+/ */
int before_a_string(const char *text)
{
	return text[-1];
}

struct ring {
	struct ring *next, *prev;
};

/* => ring.next, !ring.prev */
long past_links_that_are_also_in_an_array(struct ring *buckets, long i)
{
	return ((long *)buckets[i].next)[5];
}

/* => !root.branch */
void half_of_a_pointer(struct root *root)
{
	*(int *)((char *)root + offsetof(struct root, branch)) = 1;
}

/* => !root.branch */
int middle_of_a_pointer(struct root *root)
{
	return *(unsigned short *)((char *)root + offsetof(struct root, branch) + 2);
}

/* => [!-O0] !leaf.hits, !branch.leaf, ?leaf.key, ?branch.id */
long cast_on_other_paths(void *node, int tag)
{
	if (tag == 1) {
		struct leaf *leaf = node;

		use(leaf);
		leaf->key++;
	} else if (tag == 2) {
		struct branch *branch = node;

		use(branch);
		branch->id--;
	} else {
		return ((long *)node)[1];
	}
	return 0;
}

#define SIXTEEN(each, high)								\
	each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5)	\
	each(high##6) each(high##7) each(high##8) each(high##9) each(high##a) each(high##b)	\
	each(high##c) each(high##d) each(high##e) each(high##f)
#define VISIT(number)					\
	case 0x##number: {				\
		struct kind##number {			\
			long tag, value;		\
		} *kind = node;				\
							\
		use(kind);				\
		kind->value += 0x##number;		\
		use(kind);				\
		return 0x##number;			\
	}

/* => [gcc -O2] /kind10 /, /kind27 /, /kind3f /, ?/kind/ */
int more_casts_than_candidates(void *node, int tag)
{
	switch (tag) {
	SIXTEEN(VISIT, 1) SIXTEEN(VISIT, 2) SIXTEEN(VISIT, 3)
	}
	return 0;
}

struct counts {
	int used, room;
};

/* => !counts */
long pointer_from_two_numbers(struct counts *counts)
{
	return **(long **)counts;
}

struct slot {
	short start, length;
};

/* => slot.length, !slot.start, ?/^char / */
int header_before_slots(char *page, long i)
{
	struct slot *slot = (struct slot *)(page + 24) + i;

	use(slot);
	return *(short *)(page + 12) + slot->length;
}

struct vector {
	long x, y;
};

struct glyph {
	struct vector advance;
	int format, flags;
	long rows;
} a_glyph;

/* => !glyph, ?vector */
long constant_indices(struct vector *vectors)
{
	return vectors[1].x * vectors[1].y;
}

struct opcode {
	long handler;
	int to_operand, line;
};

struct program {
	struct opcode *next;
};

/* => opcode.to_operand, !opcode.handler, ?program.next */
long self_relative(struct program *program)
{
	struct opcode *opcode = program->next++;

	return *(long *)((char *)opcode + opcode->to_operand);
}
