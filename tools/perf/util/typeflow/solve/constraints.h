/* SPDX-License-Identifier: GPL-2.0 */
/* What is said about the objects that values point to, and where it is said. */
#ifndef __PERF_TYPEFLOW_SOLVE_CONSTRAINTS_H
#define __PERF_TYPEFLOW_SOLVE_CONSTRAINTS_H

#include "typeflow/api/answer.h"
#include "typeflow/ir/graph.h"
#include "typeflow/types/value.h"

/* Where an instruction lies in the order of the blocks, and its block in the dominator tree. */
struct tf_point {
	u32 position;
	u32 tree_first;
	u32 tree_size;
};

static inline struct tf_point tf_cfg__point(const struct tf_cfg *cfg, u32 instr)
{
	const struct tf_block *block = tf_cfg__block(cfg, instr);

	return (struct tf_point){
		tf_cfg__position(cfg, instr), block->tree_first, block->tree_size,
	};
}

/*
 * Instructions [@first, @end).  Of two scopes that hold them, the inner has the higher @depth.
 * A large function weighs each span thousands of times, so that of @first is kept in @start.
 */
struct tf_span {
	u32 first;
	u32 end;
	u32 depth;
	struct tf_point start;
};

/* Who says so. */
enum tf_source {
	TF_SOURCE_VARIABLE,	/* a variable's location */
	TF_SOURCE_PARAMETER,	/* the calling convention, on entry */
	TF_SOURCE_ARGUMENT,
	TF_SOURCE_RETURN,
	TF_SOURCE_MEMBER,	/* stored in a typed member, or reloaded from one */
	TF_SOURCE_MERGE,	/* flows into a typed value */
	TF_SOURCE_INLINE,	/* an inlined function's result */
	TF_SOURCE_SCOPE,	/* a variable without a location */
	TF_SOURCE_UNIT,		/* the unit's summary */
};

/* "this node points into such an object". */
struct tf_constraint {
	struct tf_constraint *next;	/* the node's next constraint */
	struct tf_value object;		/* the node's value */
	const char *name;		/* of the variable or function that says so, or NULL */
	struct tf_span *spans;		/* where it is said */
	u16 nr_spans;			/* how many */
	u8 source;			/* an enum tf_source, the lowest of those that say so */
	u8 doubts;			/* a bit for each enum tf_doubt */
	bool weak;			/* it counts only where nothing else is known */
	bool passed_back;		/* the inputs of its node, a merge, have been given it */
};

/* An object in the frame: the CFA plus [@start, @end) holds it, or a piece of it. */
struct tf_frame_object {
	struct tf_constraint constraint;
	s64 start;
	s64 end;
	s64 reach;			/* the highest @end, up to this one */
	const struct tf_scope *scope;	/* if it has one place throughout; then it has no spans */
	bool is_variable;		/* else only a pointer to it is typed */
};

struct tf_frame {
	struct tf_frame_object *objects;
	u32 count;
	bool sorted;
};

/* A variable, a parameter or a member that holds a node's value.  Only @type is never NULL. */
struct tf_label {
	struct tf_label *next;
	const char *name;
	const struct tf_type *type;
};

struct tf_node_constraints {
	struct tf_constraint *first;
	struct tf_label *labels;
	u32 count;
	u32 changed;		/* the clock, when it got its last constraint */
};

struct tf_constraints {
	struct tf_graph *graph;
	struct tf_node_constraints *of_node;
	struct tf_frame frame;
	u32 clock;
	bool cut_short;		/* a limit kept some from being found */
};

/* What to say, with tf_constraints__add().  @first, @end and @depth are its span. */
struct tf_constraint_spec {
	struct tf_value object;
	const char *name;
	u32 first;
	u32 end;
	u32 depth;
	u8 source;
	u8 doubts;
	bool weak;
};

static inline struct tf_span tf_cfg__span(const struct tf_cfg *cfg,
					  const struct tf_constraint_spec *spec)
{
	struct tf_span span = { .first = spec->first, .end = spec->end, .depth = spec->depth };

	if (span.first < cfg->code->nr_instrs)
		span.start = tf_cfg__point(cfg, span.first);
	return span;
}

/* Notes that the value of @term is @spec->object.  Return: whether that is news. */
bool tf_constraints__add(struct tf_constraints *constraints, struct tf_term term,
			 const struct tf_constraint_spec *spec);

void tf_constraints__label(struct tf_constraints *constraints, struct tf_term term,
			   const char *name, const struct tf_type *type);

/* In frame.c. */

/* An object with @spec's type starts at CFA + @offset - @spec->object.offset. */
struct tf_frame_object *tf_frame__add(struct tf_frame *frame, const struct tf_cfg *cfg, s64 offset,
				      const struct tf_constraint_spec *spec);

/* How many bytes of the frame an object of @type is taken to fill. */
u64 tf_type__extent(const struct tf_type *type);

/* The objects [*@first, returned) include all that overlap [@start, @end). */
const struct tf_frame_object *tf_frame__find(struct tf_frame *frame, s64 start, s64 end,
					     const struct tf_frame_object **first);

/* Lists the words of the frame that are worth following. */
void tf_slots__find(struct tf_slots *slots, const struct tf_graph *graph);

/* Marks the slots that lie in a variable whose address is taken. */
void tf_slots__find_exposed(struct tf_slots *slots, struct tf_frame *frame);

/* In locations.c: adds what the variables' locations say, or only where these are in the frame. */
void tf_constraints__from_locations(struct tf_constraints *constraints, bool frame_only);

#endif /* __PERF_TYPEFLOW_SOLVE_CONSTRAINTS_H */
