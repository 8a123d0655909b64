/* SPDX-License-Identifier: GPL-2.0 */
/* What a function's bytes alone tell: where its pointers come from, and what it calls. */
#ifndef __PERF_TYPEFLOW_CALLERS_OUTLINE_H
#define __PERF_TYPEFLOW_CALLERS_OUTLINE_H

#include "typeflow/cache/cache.h"
#include "typeflow/ir/origin.h"

/**
 * struct tf_operand - an access that is no push and no pop
 * @address: of its instruction
 * @recipes: from the registers before that, and after
 * @origin: of its address
 * @size: as in struct tf_answer
 * @flags: likewise
 * @has_frame: the frame pointer is this function's own
 */
struct tf_operand {
	u64 address;
	struct tf_recipe recipes[2];
	struct tf_origin origin;
	u16 size;
	u8 flags;
	bool has_frame;
};

/**
 * struct tf_call - a call or a tail call
 * @address: of its instruction
 * @target: a function or an import; 0 if it goes through a pointer
 * @origins: of its arguments
 * @length: of its instruction
 * @is_tail: it is a jump
 * @has_frame: as in struct tf_operand
 */
struct tf_call {
	u64 address;
	u64 target;
	struct tf_origin origins[TF_NR_PASSED];
	u8 length;
	bool is_tail;
	bool has_frame;
};

struct tf_cpu_recipe {
	u64 address;
	struct tf_recipe recipe;
};

/**
 * struct tf_outline - a function, with the cold parts and shared tails that it jumps to
 * @entry: where it is entered
 * @results: only the sites, with the instructions that late samples are blamed on
 * @operands: sorted
 * @calls: sorted
 * @cpu_recipes: sorted; for a kernel
 * @mentions: the code whose address it takes, as an IFUNC's resolver does
 * @nr_operands: how many
 * @nr_calls: how many
 * @nr_cpu_recipes: how many
 * @nr_mentions: how many
 */
struct tf_outline {
	u64 entry;
	struct tf_results results;
	struct tf_operand *operands;
	struct tf_call *calls;
	struct tf_cpu_recipe *cpu_recipes;
	u64 *mentions;
	u32 nr_operands;
	u32 nr_calls;
	u32 nr_cpu_recipes;
	u32 nr_mentions;
};

/* These two give an empty outline for what cannot be analysed, and if memory ran out. */
const struct tf_outline *tf_cache__outline(struct tf_cache *cache, u64 entry);
const struct tf_outline *tf_cache__outline_at(struct tf_cache *cache, u64 address);

/* Whether a call may lead to @address, rather than only a jump from another part. */
bool tf_cache__is_entry(struct tf_cache *cache, u64 address);

/* The first operand of the instruction at @address, or NULL. */
const struct tf_operand *tf_outline__operand(const struct tf_outline *outline, u64 address);

/* The call whose bytes hold @address, or NULL. */
const struct tf_call *tf_outline__call(const struct tf_outline *outline, u64 address);

/* The operand that a sample is about, if it agrees with the @known answer; or NULL. */
const struct tf_operand *tf_outline__sampled(const struct tf_outline *outline,
					     struct tf_query query, const struct tf_answer *known);

/* See typeflow__recipes(). */
void tf_cache__recipes(struct tf_cache *cache, struct tf_query query, const struct tf_answer *known,
		       struct tf_recipe *address, struct tf_recipe *cpu);

#endif /* __PERF_TYPEFLOW_CALLERS_OUTLINE_H */
