/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's interface: how an access's address changes from one round of a loop to the next. */
#ifndef __PERF_TYPEFLOW_API_PATTERNS_H
#define __PERF_TYPEFLOW_API_PATTERNS_H

#include "addresses.h"
#include "callers.h"

/* Of the parts of one address, the one that comes last here decides. */
enum tf_pattern_kind {
	TF_PATTERN_FIXED,	/* it does not change */
	TF_PATTERN_UNFOLLOWED,	/* other code may change it, or it comes from a vector register */
	TF_PATTERN_STREAM,	/* &array[i] */
	TF_PATTERN_RESULT,	/* a call returns it */
	TF_PATTERN_INDIRECT,	/* pointers[i], or &array[indices[i]] */
	TF_PATTERN_RANDOM,	/* it is computed in another way, as from a hash */
	TF_PATTERN_CHASE,	/* it depends on a load through the address before */
	TF_PATTERN_ARGUMENT,	/* only a caller knows */
	TF_PATTERN_UNKNOWN,
};

/* "stream", "(argument)" and so on. */
const char *tf_pattern_kind__name(enum tf_pattern_kind kind);

/* The least that runs on any path between two places.  An inner loop's body counts once. */
struct tf_work {
	u32 instructions;
	u16 calls;
	u16 loops;
};

/**
 * struct tf_pattern - how an address changes
 * @flow: the engine of the next three addresses
 * @instruction: the access; or, if a caller has told the pattern, the call
 * @loop: the first instruction of the loop that changes it; 0 if only calls of the function do
 * @stream_load: for TF_PATTERN_INDIRECT, the load from the stream; 0 if that is in a callee
 * @round: one round of @loop that reaches @instruction
 * @stride: for TF_PATTERN_STREAM, in bytes; 0 if the code does not tell
 * @trips: for the caller to fill in: the usual number of rounds, or 0
 * @kind: an enum tf_pattern_kind
 * @linked: for TF_PATTERN_CHASE, the pointer itself is loaded from the node before
 * @branches: and from one of several links, as in a tree
 */
struct tf_pattern {
	struct typeflow *flow;
	u64 instruction;
	u64 loop;
	u64 stream_load;
	struct tf_work round;
	s32 stride;
	u32 trips;
	u8 kind;
	bool linked;
	bool branches;
};

#define TF_NR_PATTERN_ARGS 6

/* Private: how an address follows from one argument. */
struct tf_dependence {
	s16 factor;
	u16 effect;
};

/**
 * struct tf_pattern_trace - a pattern, as it is followed from a function to its callers
 * @frame: how far
 * @pattern: the best so far
 * @first_touch: no other access through its pointer always comes before the sampled one
 * @of_start: private: the first loop that changes the address is still to be passed over
 * @own_kind: private: the part of the pattern that does not depend on @args
 * @nr_loading: private: how many callers have loaded the pointer from their own argument
 * @loading: private: the call of one of them
 * @args: private: how the address follows from the arguments of the function that is reached
 */
struct tf_pattern_trace {
	struct tf_caller_frame frame;
	struct tf_pattern pattern;
	bool first_touch;
	bool of_start;
	u8 own_kind;
	u8 nr_loading;
	u64 loading;
	struct tf_dependence args[TF_NR_PATTERN_ARGS];
};

/**
 * typeflow__pattern - how does the address of a sampled access change?
 * @flow: the engine; its file needs no debug info
 * @query: the sample
 * @known: the answer to that
 * @of_start: ask instead how the address of the loop's first round changes, further out
 * @trace: the result
 */
void typeflow__pattern(struct typeflow *flow, struct tf_query query, const struct tf_answer *known,
		       bool of_start, struct tf_pattern_trace *trace);

/* Without a chain: where the function at @address calls the one that @frame has reached, or 0. */
u64 typeflow__find_call(struct typeflow *caller, u64 address, const struct tf_caller_frame *frame);

/**
 * struct tf_trip_expr - how a sample's registers give the rounds of the innermost loop around it
 * @loop: as in struct tf_pattern; 0 if they do not
 * @distance: that the loop's counter goes
 * @step: by how much a round moves it
 * @narrow: only the low 32 bits of @distance count
 * @from_start: @distance is that of all rounds, and not only of those that are left
 */
struct tf_trip_expr {
	u64 loop;
	struct tf_address_expr distance;
	s32 step;
	bool narrow;
	bool from_start;
};

/* For a sample that was taken just before the instruction at @address. */
struct tf_trip_expr typeflow__trip_expr(struct typeflow *flow, u64 address);

#endif /* __PERF_TYPEFLOW_API_PATTERNS_H */
