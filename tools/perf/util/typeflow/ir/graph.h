/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A function's values, and how each follows from the others.
 *
 * Every value is named once, by a node, however many registers and stack slots
 * it passes through and whatever constants are added to it.  So what is learnt
 * about a pointer in one place holds for it in all others, earlier ones too.
 * The graph knows nothing of types.
 */
#ifndef __PERF_TYPEFLOW_IR_GRAPH_H
#define __PERF_TYPEFLOW_IR_GRAPH_H

#include "cfg.h"

enum tf_node_kind {
	/* One of each; a term's offset is the constant, the address or the place. */
	TF_NODE_ZERO,
	TF_NODE_IMAGE,
	TF_NODE_FRAME,		/* the CFA */
	TF_NODE_PERCPU,
	TF_NODE_TASK,
	TF_NR_FIXED_NODES,

	TF_NODE_ENTRY = TF_NR_FIXED_NODES,	/* what a register held on entry */
	TF_NODE_OPAQUE,		/* written in a way that is not followed */
	TF_NODE_NUMBER,		/* the same, but surely no pointer */
	TF_NODE_LOAD,		/* from the address inputs[0] */
	TF_NODE_RESULT,		/* of a call or a tail call to inputs[0] */
	TF_NODE_SUM,		/* inputs[0] + inputs[1] * scale, without their offsets */
	TF_NODE_NARROW,		/* the low half of inputs[0] */
	TF_NODE_AND,
	TF_NODE_OR,
	TF_NODE_XOR,
	TF_NODE_SHR,
	TF_NODE_SELECT,		/* one of two inputs */
	TF_NODE_PHI,		/* an input for each predecessor of its block */
};

/* @node + @offset.  Without a node, it is what a call left in a register. */
struct tf_term {
	struct tf_node *node;
	s64 offset;
};

/* A value. */
struct tf_node {
	struct tf_node *next;		/* the next by @id */
	struct tf_node *previous;	/* the one before */
	s64 scale;			/* of a TF_NODE_SUM */
	u32 id;	/* dense; only a TF_NODE_PHI can have an input with a higher one */
	u32 instr;			/* where it is first computed */
	u32 link;	/* a TF_NODE_PHI's block; a TF_NODE_LOAD's index among the accesses */
	u32 nr_inputs;			/* how many @inputs there are */
	u8 kind;			/* an enum tf_node_kind */
	u8 reg;				/* of a TF_NODE_ENTRY or a TF_NODE_RESULT */
	bool narrow;			/* it has fewer bits than a pointer */
	bool counted;	/* it goes into arithmetic, or a comparison, that no pointer would */
	struct tf_term inputs[];	/* see enum tf_node_kind */
};

/* Whether its value is one or another of its inputs. */
static inline bool tf_node__merges(const struct tf_node *node)
{
	return node->kind == TF_NODE_PHI || node->kind == TF_NODE_SELECT;
}

#define tf_node__for_each_input(node, input)			\
	for (const struct tf_term *input = (node)->inputs;	\
	     input < (node)->inputs + (node)->nr_inputs; input++)

/* A load or a store.  Those of one instruction are adjacent. */
struct tf_access {
	struct tf_term address;
	struct tf_term value;
	const struct tf_uop *uop;
	u32 instr;
};

/* From just before instruction @from, and on in address order, a register holds @term. */
struct tf_holding {
	u64 from;
	struct tf_term term;
};

struct tf_timeline {
	struct tf_holding *holdings;
	u32 count;
};

/* A stack pointer that moved by an unknown amount starts a part of the frame this far away. */
#define TF_DYNAMIC_AREA_SIZE (1LL << 36)

/* A word of the frame that is followed like a register. */
struct tf_slot {
	s64 offset;
	bool exposed;		/* a callee may know its address */
};

#define TF_MAX_SLOTS 224

/* Registers and slots together. */
#define TF_MAX_CELLS (TF_MAX_MACHINE_REGS + TF_MAX_SLOTS)

struct tf_graph {
	const struct tf_cfg *cfg;
	struct tf_code *code;
	struct tf_node *fixed[TF_NR_FIXED_NODES];	/* the first starts the list of all */
	struct tf_node *last_node;
	struct tf_node *entry[TF_MAX_MACHINE_REGS];
	struct tf_node **computed;			/* a hash table of pure nodes */
	struct tf_access *accesses;
	struct tf_timeline registers[TF_MAX_MACHINE_REGS];
	u32 nr_nodes;
	u32 nr_accesses;
	u32 computed_mask;
};

#define tf_graph__for_each_node(graph, node) \
	for (node = (graph)->fixed[0]; node; node = node->next)

#define tf_graph__for_each_access(graph, access)                                             \
	for (access = (graph)->accesses; access != (graph)->accesses + (graph)->nr_accesses; \
	     access++)

/* What an earlier graph of the same function showed about its frame. */
struct tf_slots {
	struct tf_slot slots[TF_MAX_SLOTS];	/* by offset */
	u32 count;
	const struct tf_graph *found_in;
};

/* Return: 0 or -E2BIG. */
int tf_graph__build(struct tf_graph *graph, const struct tf_cfg *cfg, const struct tf_slots *slots);

/* The holding of @reg that is in force just before @instr. */
static inline const struct tf_holding *tf_graph__holding(const struct tf_graph *graph, u8 reg,
							 u32 instr)
{
	const struct tf_timeline *timeline = &graph->registers[reg];

	/* The first is from instruction 0. */
	return timeline->holdings + tf_count_below(timeline->holdings + 1, timeline->count - 1,
						   sizeof(*timeline->holdings), instr + 1ULL);
}

static inline struct tf_term tf_graph__register(const struct tf_graph *graph, u8 reg, u32 instr)
{
	return tf_graph__holding(graph, reg, instr)->term;
}

/* The instruction at which @node takes its input number @input. */
u32 tf_graph__input_instr(const struct tf_graph *graph, const struct tf_node *node, u32 input);

/* Terms, in term.c. */

void tf_graph__init_nodes(struct tf_graph *graph);

/* The caller fills in the inputs. */
static inline struct tf_node *tf_graph__new_node(struct tf_graph *graph, enum tf_node_kind kind,
						 u32 instr, u32 nr_inputs)
{
	struct tf_node *node = tf_arena__take(graph->code->arena,
					      sizeof(*node) + nr_inputs * sizeof(*node->inputs));

	*node = (struct tf_node){
		.previous = graph->last_node,
		.id = graph->nr_nodes++,
		.instr = instr,
		.nr_inputs = nr_inputs,
		.kind = kind,
	};
	if (graph->last_node)
		graph->last_node->next = node;
	graph->last_node = node;
	return node;
}

/* With @instr TF_NOWHERE, this gives a term without a node unless the code computes the sum. */
struct tf_term tf_graph__sum(struct tf_graph *graph, struct tf_term base, struct tf_term index,
			     s64 scale, u32 instr);

/* The low @size bytes of @term, extended. */
struct tf_term tf_graph__narrow(struct tf_graph *graph, struct tf_term term, u32 size,
				bool is_signed, u32 instr);

/* @kind is TF_NODE_AND, TF_NODE_OR, TF_NODE_XOR or TF_NODE_SHR. */
struct tf_term tf_graph__bitwise(struct tf_graph *graph, enum tf_node_kind kind,
				 struct tf_term left, struct tf_term right, u32 instr);

static inline struct tf_term tf_graph__fixed(const struct tf_graph *graph, enum tf_node_kind kind,
					     s64 offset)
{
	return (struct tf_term){ graph->fixed[kind], offset };
}

static inline bool tf_term__is(struct tf_term term, enum tf_node_kind kind)
{
	return term.node && term.node->kind == kind;
}

static inline bool tf_term__may_be_pointer(struct tf_term term)
{
	return term.node && !term.node->narrow && (term.node->kind != TF_NODE_ZERO || term.offset);
}

static inline bool tf_term__equal(struct tf_term a, struct tf_term b)
{
	return a.node == b.node && a.offset == b.offset;
}

/* Offsets wrap around, as addresses do. */
static inline s64 tf_add(s64 a, s64 b)
{
	return (u64)a + (u64)b;
}

static inline s64 tf_subtract(s64 a, s64 b)
{
	return (u64)a - (u64)b;
}

static inline struct tf_term tf_term__plus(struct tf_term term, s64 offset)
{
	return (struct tf_term){ term.node, tf_add(term.offset, offset) };
}

/* @changed has a bit for each register that was written since its user cleared it. */
struct tf_state {
	struct tf_graph *graph;
	const struct tf_slots *slots;
	u64 changed;
	u32 instr;
	struct tf_term regs[TF_NR_REGS];
	struct tf_term in_slot[TF_MAX_SLOTS];
};

void tf_state__init(struct tf_state *state, struct tf_graph *graph, const struct tf_slots *slots);
void tf_state__write(struct tf_state *state, u8 reg, struct tf_term term);
void tf_state__transfer(struct tf_state *state, u32 instr);

/* The slots [*@first, returned) overlap @size bytes at @offset. */
u32 tf_slots__overlapping(const struct tf_slots *slots, s64 offset, u32 size, u32 *first);

#endif /* __PERF_TYPEFLOW_IR_GRAPH_H */
