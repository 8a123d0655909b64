/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A better order for the members of a struct.  The stages are, in turn:
 * blocks.c, uses.c, groups.c, arrange.c and declaration.c; advice.c runs them.
 */
#ifndef __PERF_TYPE_VIEWS_ADVICE_ADVICE_H
#define __PERF_TYPE_VIEWS_ADVICE_ADVICE_H

#include <stdio.h>

#include "packing.h"

/**
 * struct block - what moves as one: a member, or a run of bit-fields
 * @first: the index of its first member
 * @count: its members
 * @offset: where it is now
 * @size: in bytes
 * @alignment: the largest of its members'
 * @heat: how much its place matters; 0 if no use depends on that
 * @group: blocks of different groups must not share a cache line
 */
struct block {
	u32 first;
	u32 count;
	u64 offset;
	u64 size;
	u64 alignment;
	double heat;
	u32 group;
};

/* Bytes of a block that a use accesses.  @scattered: at any place in a long array. */
struct touch {
	u64 offset;
	u32 size;
	u32 block;
	bool store;
	bool scattered;
};

/**
 * struct use - what one function does with the struct through one pointer
 * @function: its name
 * @weight: its samples; less than one if it drew none
 * @touches: sampled or not, by block
 * @nr_touches: how many
 * @sites: its sampled sites
 */
struct use {
	const char *function;
	double weight;
	struct touch *touches;
	u32 nr_touches;
	struct site_span sites;
};

/**
 * struct struct_model - all that is known about one struct
 * @type: the struct
 * @packing: its members
 * @blocks: in their present order
 * @nr_blocks: how many
 * @first_movable: the blocks before it are base classes and the vtable pointer
 * @end_movable: a block here is a flexible array, or ends in one
 * @uses: by falling weight
 * @nr_uses: how many
 * @line_size: of the recorded machine
 * @separation_certain: addresses show that the groups' accessors use one object
 * @arena: holds all of this
 */
struct struct_model {
	const struct sampled_type *type;
	struct packing packing;
	struct block *blocks;
	u32 nr_blocks;
	u32 first_movable;
	u32 end_movable;
	struct use *uses;
	u32 nr_uses;
	u32 line_size;
	bool separation_certain;
	struct tf_arena *arena;
};

/**
 * struct arrangement - an order of the blocks, and what follows from it
 * @order: indices of blocks
 * @offsets: of each block, by its index
 * @starts_line: for each block, whether it is aligned to a cache line to keep groups apart
 * @use_lines: the cache lines that each use touches
 * @size: of the struct
 * @lines: the weighted mean of @use_lines
 * @nr_contended: the lines that hold hot blocks of several groups
 */
struct arrangement {
	u32 *order;
	u64 *offsets;
	bool *starts_line;
	u32 *use_lines;
	u64 size;
	double lines;
	u32 nr_contended;
};

/* The typed accesses of all sampled functions, by type. */
struct use_index {
	struct indexed_access *accesses;
	size_t count;
};

/* Unless they say otherwise, these return 0 or -ENOMEM. */
int use_index__init(struct use_index *index, struct tf_arena *arena);

/* Sets @obstacle to why the members of @type cannot be moved, or to NULL. */
int struct_model__init(struct struct_model *model, const struct sampled_type *type,
		       const char **obstacle, struct tf_arena *arena);
int struct_model__find_uses(struct struct_model *model, const struct use_index *index);
int struct_model__find_groups(struct struct_model *model);
int struct_model__arrange(const struct struct_model *model, struct arrangement *present,
			  struct arrangement *best);
int struct_model__declare(const struct struct_model *model, const struct arrangement *arrangement,
			  FILE *out);

/* The block that an access begins in, or NULL. */
struct block *struct_model__block_of(const struct struct_model *model,
				     const struct tf_answer *answer);

/* The offset of @block if it follows at @offset; @end is set to where it ends. */
u64 struct_model__place(const struct struct_model *model, const struct block *block, u64 offset,
			u64 *end);

/*
 * Prints the advice for @type.  Unless @always, what is no struct is passed
 * over.  Return: 1 if it suggests an order, 0 if not, or -ENOMEM.
 */
int type_advice__fprintf(const struct use_index *index, const struct sampled_type *type,
			 bool always, FILE *out, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_ADVICE_ADVICE_H */
