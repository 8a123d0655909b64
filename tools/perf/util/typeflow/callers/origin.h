/* SPDX-License-Identifier: GPL-2.0 */
/* Where each value of a function comes from, and how it moves.  This needs no types. */
#ifndef __PERF_TYPEFLOW_CALLERS_ORIGIN_H
#define __PERF_TYPEFLOW_CALLERS_ORIGIN_H

#include "typeflow/api/callers.h"
#include "typeflow/arch/arch.h"
#include "typeflow/ir/graph.h"

#define tf_graph__for_each_call(graph, node)					\
	for (struct tf_node *node = (graph)->fixed[0]; node; node = node->next)	\
		if (tf_graph__is_call(graph, node))

/* The registers for arguments, and the one that points to a result. */
#define TF_NR_PASSED (TF_MAX_ARG_REGS + 1)

/* The @index'th of those, or TF_REG_NONE. */
static inline u8 tf_abi__passed_reg(const struct tf_abi *abi, u32 index)
{
	if (index < abi->nr_args)
		return abi->args[index];
	return index == abi->nr_args && abi->result_address != abi->args[0] ? abi->result_address :
									      TF_REG_NONE;
}

/* What it holds just before @instr; a term without a node if there is no such register. */
static inline struct tf_term tf_graph__argument(const struct tf_graph *graph, u32 index, u32 instr)
{
	u8 reg = tf_abi__passed_reg(&graph->code->arch->abi, index);

	return reg == TF_REG_NONE ? (struct tf_term){} : tf_graph__register(graph, reg, instr);
}

/*
 * A register that has @term's node before @instr, or TF_REG_NONE; with @narrow, its low half
 * will do.  @term's offset becomes what must be added to that.
 */
u8 tf_graph__find_register(const struct tf_graph *graph, struct tf_term *term, u32 instr,
			   bool narrow);

/* What is done to a value on its way into another.  Of several, the last one here tells. */
enum tf_effect {
	TF_EFFECT_SCALED = 1,
	TF_EFFECT_WRAPPED,	/* masked, shifted or divided */
	TF_EFFECT_LOADED,
	TF_EFFECT_HASHED,
	TF_EFFECT_PASSED,	/* to the call whose result it is */
};

enum tf_part_flag {
	TF_PART_POINTER		= 1 << 0,	/* it points as the source, or a load, does */
	TF_PART_OPTIONAL	= 1 << 1,	/* some paths lack it */
	TF_PART_ADVANCES	= 1 << 2,	/* on some path it is only added to */
};

/* @offset + k * @stride, for some integer k. */
struct tf_offsets {
	s64 offset;
	u64 stride;
};

/* What one source puts into a value. */
struct tf_part {
	/*
	 * An argument, a phi at the head of a loop, a result, a load from a place that no loop
	 * moves, or a value that is not followed.
	 */
	const struct tf_node *source;
	struct tf_offsets added;	/* to the source, before any load */
	s64 factor;	/* of the source, or of what was loaded last; 0 if it is not known */
	u32 block;			/* in whose loop the source changes */
	u32 first_load;			/* the instruction plus 1, or 0 */
	u8 effect;			/* an enum tf_effect */
	u8 loads;			/* how many there are on the way, up to TF_MANY_LOADS */
	u8 flags;			/* enum tf_part_flag bits */
	u8 argument;	/* the number of the one that the source is, or TF_NR_PASSED */
};

#define TF_MAX_PARTS 7

/* A value, by its sources. */
struct tf_form {
	struct tf_offsets value;	/* as a number */
	u32 nr_parts;			/* how many @parts there are */
	u16 reached;			/* it has been worked out */
	u16 elsewhere;	/* it is an address in the frame or in the image, whatever is added */
	/* For a phi at the head of a loop, its own part in its next value; or no source. */
	struct tf_part round;
	/* If there are too many, the indices go first, and then the earliest. */
	struct tf_part parts[TF_MAX_PARTS];
};

#define tf_form__for_each_part(form, part) \
	for (typeof(&(form)->parts[0]) part = (form)->parts; \
	     part < (form)->parts + (form)->nr_parts; part++)

/* One for each node.  Each has room only for the parts that it has. */
const struct tf_form *const *tf_graph__forms(const struct tf_graph *graph);

void tf_form__of(struct tf_form *form, const struct tf_form *const *forms, struct tf_term term);

struct tf_origin tf_forms__origin(const struct tf_form *const *forms, struct tf_term term);

#endif /* __PERF_TYPEFLOW_CALLERS_ORIGIN_H */
