/* SPDX-License-Identifier: GPL-2.0 */
/* One struct as the advice sees it: what can move, and what is used together. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_MODEL_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_MODEL_H

#include "packing.h"
#include "util/type-views/advice/advice.h"

/* A use, or a block, with less than this part of its type's samples is not hot. */
#define HOT_PART	0.05
#define MOST_STARTS	8

/**
 * struct block - what moves as one: a member, or a run of bit-fields
 * @first: the index of its first member
 * @count: its members
 * @offset: where it is now
 * @size: in bytes
 * @alignment: the largest of its members'
 * @boundary: that an unnamed bit-field of width 0 before it moves on to, or 1
 * @weight: of its own samples
 * @heat: the weight of the uses that touch it
 * @zones: a bit for each range that it must stay in, and that others must stay out of
 * @anchored: it is not to be moved, though it may shift when others are
 * @fixed: it must keep its offset
 * @glued: nothing may come between it and the next
 * @ordered: it has a constructor or a destructor, and keeps its order with others that do
 * @is_padded: a little padding comes before it, so it must keep its place within a line
 * @is_unpinned: by the user
 * @is_touched: some code accesses it by itself, or takes its address
 * @is_atomic: some code accesses it atomically
 * @is_header: it is a struct, and its address goes to a callee
 */
struct block {
	u32 first;
	u32 count;
	u64 offset;
	u64 size;
	u64 alignment;
	u64 boundary;
	double weight;
	double heat;
	u64 zones;
	bool anchored;
	bool fixed;
	bool glued;
	bool ordered;
	bool is_padded;
	bool is_unpinned;
	bool is_touched;
	bool is_atomic;
	bool is_header;
};

struct sampled_function {
	const struct symbol *sym;
	struct typeflow *flow;
	struct tf_touches touches;
	u64 nr_samples;
};

/* Each likely touch is one of these without a @site, and each site one more. */
struct subject_access {
	const struct sampled_function *function;
	const struct tf_answer *answer;
	const struct type_site *site;
	struct nesting nesting;
};

/* Bytes of a block that a use accesses.  @scattered: at any place in a long array. */
struct touch {
	u64 offset;
	u32 size;
	u32 block;
	double weight;
	bool store;
	bool scattered;
};

/**
 * struct use - what one function does with the struct through one pointer
 * @function: the function
 * @weight: its part of the profile, in percent
 * @nr_samples: its own
 * @base: where the struct lies in the object that the pointer leads to
 * @touches: sampled or not, by block
 * @nr_touches: how many
 * @scans: its hottest access is in a pass over an array of such structs
 */
struct use {
	const struct sampled_function *function;
	double weight;
	u64 nr_samples;
	u64 base;
	struct touch *touches;
	u32 nr_touches;
	bool scans;
};

struct block_pair {
	u32 first;
	u32 last;
};

/* Two blocks that must not come to share a line, as threads would contend for it. */
struct conflict {
	u32 written;
	u32 used;
};

/**
 * struct struct_model - all that is known about one type
 * @subject: the type
 * @advice: what is said of it
 * @obstacle: why its order cannot change, or NULL
 * @why_shared: how other binaries depend on it, or NULL
 * @is_from_malloc: so that instances cannot be given more alignment
 * @is_indivisible: something relies on more than a run of its members
 * @packing: its members
 * @blocks: in their present order; none for what is no plain struct
 * @nr_blocks: how many
 * @first_movable: the blocks before it are base classes and the vtable pointer
 * @end_movable: a block here is an array, or ends in one, and so may be allocated short or long
 * @tail_zones: the zones that reach its end
 * @nr_zones: how many bits are in use
 * @distances: pairs of blocks that must stay as far apart as they are
 * @nr_distances: how many
 * @stays: a line on each thing that stays in place
 * @nr_stays: how many
 * @uses: by falling weight
 * @nr_uses: how many
 * @weight: of all uses
 * @joint_uses: each hot use with the touches of one in a function that it calls, or that calls it
 * @nr_joint_uses: how many
 * @conflicts: whether or not they share a line now
 * @nr_conflicts: how many
 * @starts: where in a cache line its instances start
 * @start_parts: the part of them that does so at each
 * @nr_starts: how many; none if that is not known
 * @line_size: of the recorded machine
 * @arena: holds all of this
 */
struct struct_model {
	const struct subject *subject;
	struct type_advice *advice;
	const char *obstacle;
	const char *why_shared;
	bool is_from_malloc;
	bool is_indivisible;
	struct packing packing;
	struct block *blocks;
	u32 nr_blocks;
	u32 first_movable;
	u32 end_movable;
	u64 tail_zones;
	u32 nr_zones;
	struct block_pair *distances;
	u32 nr_distances;
	const char **stays;
	u32 nr_stays;
	struct use *uses;
	u32 nr_uses;
	double weight;
	struct use *joint_uses;
	u32 nr_joint_uses;
	struct conflict *conflicts;
	u32 nr_conflicts;
	u32 starts[MOST_STARTS];
	double start_parts[MOST_STARTS];
	u32 nr_starts;
	u32 line_size;
	struct tf_arena *arena;
};

/* For those that are wanted: the accesses.  For those that need it: the reliances, or -EINTR. */
void subjects__find_accesses(struct subjects *subjects);
int subjects__search(struct subjects *subjects);

void struct_model__find_blocks(struct struct_model *model);
void struct_model__find_pins(struct struct_model *model, const char *pins, const char *unpins);
void struct_model__find_uses(struct struct_model *model);

/* Whether block @index is a __cacheline_group_@which() of the kernel's. */
bool struct_model__marks_group(const struct struct_model *model, u32 index, const char *which);

/* The declaration of a line's worth of padding after block @index. */
const char *struct_model__gap(const struct struct_model *model, u32 index);

/* @member, or the first that has a name within it. */
const struct tf_member *member_first_named(const struct tf_member *member);

/* Whether @name, which is "member" or "type.member", is @member of @type. */
bool member_has_name(const struct tf_type *type, const struct tf_member *member, const char *name);

/* The block that an access begins in, or NULL. */
const struct block *struct_model__block_of(const struct struct_model *model,
					   const struct tf_answer *answer, struct nesting nesting);

/* The offset of @block if it follows at @offset; @end is set to where it ends. */
u64 struct_model__place(const struct struct_model *model, const struct block *block, u64 offset,
			u64 *end);

/* "`next`", or "the union that holds `next`", for the first member of @block or its @last. */
const char *struct_model__name(const struct struct_model *model, const struct block *block,
			       bool last);

static inline const struct tf_member *struct_model__member(const struct struct_model *model, u32 block)
{
	return model->packing.members[model->blocks[block].first];
}

static inline bool struct_model__is_hot(const struct struct_model *model, double weight)
{
	return weight > 0 && weight >= HOT_PART * model->weight;
}

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_MODEL_H */
