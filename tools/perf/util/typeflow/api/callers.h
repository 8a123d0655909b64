/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's interface: which member leads to an object, and what callers know of it. */
#ifndef __PERF_TYPEFLOW_API_CALLERS_H
#define __PERF_TYPEFLOW_API_CALLERS_H

#include "answer.h"
#include "containers.h"

struct tf_cache;
struct typeflow;

/* How an accessed object was reached. */
enum tf_via_kind {
	TF_VIA_UNKNOWN,
	TF_VIA_MEMBER,		/* through a pointer or a container in a struct */
	TF_VIA_VARIABLE,	/* it is a global, or a variable leads to it */
	TF_VIA_ARGUMENT,
	TF_VIA_RESULT,		/* of a call */
	TF_VIA_STACK,
	TF_VIA_SEVERAL,		/* paths that meet disagree */
};

/**
 * struct tf_via - the way to an object; equal ones of one engine are one object
 * @type: for TF_VIA_MEMBER, the struct
 * @path: and its member
 * @variable: for TF_VIA_VARIABLE
 * @offset: of the member
 * @kind: an enum tf_via_kind
 * @open: it starts at an argument, so that a caller may know better
 * @through_nodes: it ends in the nodes of a list or a tree that is a container's
 * @direct: the member is a pointer, plain or smart, to just the object
 */
struct tf_via {
	const struct tf_type *type;
	const struct tf_path *path;
	const char *variable;
	u64 offset;
	u8 kind;
	bool open;
	bool through_nodes;
	bool direct;
};

/* Has every answer say how its object was reached.  This comes before the first look-up. */
void typeflow__want_vias(struct typeflow *flow);

/* "(argument)" and so on; NULL for a member or a variable. */
const char *tf_via_kind__name(enum tf_via_kind kind);

/*
 * Like typeflow__accesses(), for the members that the function passes to others.  These answers
 * have neither a load nor a store, and the size of what the callee takes.
 */
void typeflow__passed_members(struct typeflow *flow, u64 address, struct tf_arena *arena,
			      struct tf_answer **answers, size_t *count);

/* Whether the function that holds the address @from calls the one that holds @to. */
bool typeflow__calls(struct typeflow *flow, u64 from, u64 to);

#define TF_MANY_LOADS 2

/**
 * struct tf_origin - where a pointer comes from
 * @offset: the pointer is an argument plus @offset + k * @stride, for some k
 * @stride: see @offset
 * @args: a bit for each argument that may be the one, in the ABI's order; or 0
 * @loads: the pointer is loaded from there, or with TF_MANY_LOADS from further on
 */
struct tf_origin {
	s32 offset;
	u32 stride;
	u16 args;
	u8 loads;
};

/**
 * struct tf_caller_frame - the start of each question that is taken up a call chain
 * @open: a further caller may improve the answer
 * @question: private: how that is done
 * @cache: private: the engine of @place
 * @place: private: the instruction that has been reached
 */
struct tf_caller_frame {
	bool open;
	const struct tf_question *question;
	struct tf_cache *cache;
	u64 place;
};

/**
 * struct tf_trace - an access, as it is followed from a function to its callers
 * @frame: how far
 * @answer: the best so far
 * @flow: the engine that @answer is from; its instruction is the call, if a caller gave it
 * @at_call: private: its place is a call, and no longer the access
 * @repeats: private: the access moves on from where it starts
 * @operand: private: which one of the instruction it is about
 * @origin: private: of the access, from the arguments of that call
 */
struct tf_trace {
	struct tf_caller_frame frame;
	struct tf_answer answer;
	struct typeflow *flow;
	bool at_call;
	bool repeats;
	u8 operand;
	struct tf_origin origin;
};

/* How a frame of a call chain was found. */
enum tf_unwinding {
	TF_BY_UNWIND_TABLES,	/* or by the hardware */
	TF_BY_FRAME_POINTERS,	/* which miss the caller of a function that has no frame */
	TF_BY_LINK_REGISTER,	/* which is right only for such a function */
};

/**
 * typeflow__trace - start to follow an access to its function's callers
 * @flow: the engine; its file needs no debug info
 * @query: the sample
 * @known: the answer to that.  If it has no size, it may ask for the load of two operands.
 * @trace: the result
 */
void typeflow__trace(struct typeflow *flow, struct tf_query query, const struct tf_answer *known,
		     struct tf_trace *trace);

/**
 * typeflow__follow - take an open question to the next frame of a call chain
 * @caller: the engine of that frame, or NULL
 * @address: within the call
 * @unwinding: how the frame was found
 * @frame: keeps its answer, and is closed, if the call cannot have led to it
 */
void typeflow__follow(struct typeflow *caller, u64 address, enum tf_unwinding unwinding,
		      struct tf_caller_frame *frame);

#endif /* __PERF_TYPEFLOW_API_CALLERS_H */
