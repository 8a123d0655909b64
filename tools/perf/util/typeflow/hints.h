/* SPDX-License-Identifier: GPL-2.0 */
/* What is said about the objects that values point to, and where it is said. */
#ifndef __PERF_TYPEFLOW_HINTS_H
#define __PERF_TYPEFLOW_HINTS_H

#include "graph.h"
#include "typeflow.h"
#include "value.h"

/* Instructions [@first, @end).  Of two scopes that hold them, the inner has the higher @depth. */
struct tf_hint_span {
	struct tf_hint_span *next;
	u32 first;
	u32 end;
	u32 depth;
};

/* Who says so. */
enum tf_source {
	TF_SOURCE_VARIABLE,	/* a DWARF location */
	TF_SOURCE_PARAMETER,	/* the calling convention, on entry */
	TF_SOURCE_ARGUMENT,
	TF_SOURCE_RETURN,
	TF_SOURCE_MEMBER,	/* stored in a typed member, or reloaded from one */
	TF_SOURCE_MERGE,	/* flows into a typed value */
	TF_SOURCE_INLINE,	/* an inlined function's result */
	TF_SOURCE_TWIN,		/* the function's own lore */
	TF_SOURCE_SHAPE,	/* a variable without a location */
	TF_SOURCE_UNIT,		/* the unit's lore */
};

/**
 * struct tf_hint - "this node points into such an object"
 * @next: the node's next hint
 * @object: the node's value
 * @name: of the variable or function that says so, or NULL
 * @spans: where it is said
 * @nr_spans: how many
 * @source: an enum tf_source, the lowest of those that say so
 * @weak: it counts only where nothing else is known
 * @passed_back: the inputs of its node, a merge, have been given it
 */
struct tf_hint {
	struct tf_hint *next;
	struct tf_value object;
	const char *name;
	struct tf_hint_span *spans;
	u16 nr_spans;
	u8 source;
	bool weak;
	bool passed_back;
};

/* An object in the frame: the CFA plus [@start, @end) holds it, or a piece of it. */
struct tf_frame_object {
	struct tf_hint hint;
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
	const struct tf_scope *scope;	/* of which it is a parameter */
};

struct tf_node_hints {
	struct tf_hint *first;
	struct tf_label *labels;
	u32 count;
	u32 changed;		/* the clock, when it got its last hint */
};

/* @wanted tells for each node whether its hints are of use; NULL stands for all. */
struct tf_hints {
	struct tf_graph *graph;
	const bool *wanted;
	struct tf_node_hints *of_node;
	struct tf_frame frame;
	u32 clock;
};

static inline bool tf_hints__are_wanted(const struct tf_hints *hints, const struct tf_node *node)
{
	return !hints->wanted || hints->wanted[node->id];
}

/* What to say, with tf_hints__add().  @first, @end and @depth are its span. */
struct tf_claim {
	struct tf_value object;
	const char *name;
	u32 first;
	u32 end;
	u32 depth;
	u8 source;
	bool weak;
};

/* Return: 0 or -ENOMEM. */
int tf_hints__init(struct tf_hints *hints, struct tf_graph *graph, const bool *wanted);

/* Notes that the value of @term is @claim->object.  Return: whether that is news. */
bool tf_hints__add(struct tf_hints *hints, struct tf_term term, const struct tf_claim *claim);

void tf_hints__label(struct tf_hints *hints, struct tf_term term, struct tf_label label);

static inline enum tf_evidence tf_source__evidence(enum tf_source source)
{
	if (source == TF_SOURCE_VARIABLE)
		return TF_EVIDENCE_LOCATION;
	if (source == TF_SOURCE_PARAMETER)
		return TF_EVIDENCE_FORWARD;
	if (source == TF_SOURCE_SHAPE)
		return TF_EVIDENCE_SHAPE;
	return source == TF_SOURCE_UNIT ? TF_EVIDENCE_UNIT : TF_EVIDENCE_BACKWARD;
}

/* In frame.c. */

/* An object with @claim's type starts at CFA + @offset - @claim->object.offset. */
struct tf_frame_object *tf_frame__add(struct tf_frame *frame, struct tf_arena *arena, s64 offset,
				      const struct tf_claim *claim);

/* The same, with no hint. */
void tf_frame__add_extent(struct tf_frame *frame, struct tf_arena *arena, s64 offset, u64 size);

/* How many bytes of the frame an object of @type is taken to fill. */
u64 tf_type__extent(const struct tf_type *type);

/* The objects [*@first, returned) include all that overlap [@start, @end). */
const struct tf_frame_object *tf_frame__find(struct tf_frame *frame, s64 start, s64 end,
					     const struct tf_frame_object **first);

/* Lists the words of the frame that are worth following. */
void tf_slots__find(struct tf_slots *slots, const struct tf_graph *graph);

/* Marks the slots that lie in a variable whose address is taken. */
void tf_slots__find_exposed(struct tf_slots *slots, struct tf_frame *frame);

/* In locations.c: adds what DWARF says about the variables, or only where they are in the frame. */
void tf_hints__from_locations(struct tf_hints *hints, bool frame_only);

#endif /* __PERF_TYPEFLOW_HINTS_H */
