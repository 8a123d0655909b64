/* SPDX-License-Identifier: GPL-2.0 */
/* What code does with the bytes of a struct: all that a change of its layout must allow for. */
#ifndef __PERF_TYPEFLOW_API_RELIANCES_H
#define __PERF_TYPEFLOW_API_RELIANCES_H

#include "answer.h"

struct typeflow;

enum tf_reliance_kind {
	TF_RELIES_ACCESS,	/* one access, or the pieces of one expression */
	TF_RELIES_ATOMIC,
	TF_RELIES_WRITER,	/* all that a function touches, if it writes any of it */
	TF_RELIES_COMPARE,	/* as bytes */
	TF_RELIES_INDEX,	/* from one member to the next */
	TF_RELIES_FILL,		/* cleared, or copied to the same place in another instance */
	TF_RELIES_RAW,		/* copied to or from, or laid over, memory without a type */
	TF_RELIES_OUTSIDE,	/* passed to @other, which is the system or cannot be followed */
	TF_RELIES_IMPORT,	/* passed, with its type, to @other in another binary */
	TF_RELIES_EXPORT,	/* in the variable @other, which other binaries can bind to */
	TF_RELIES_CAST,		/* accessed as part of the type @other */
	TF_RELIES_PREFIX,	/* the type @other starts with the same members */
	TF_RELIES_HEADER,	/* these are a struct, which stands for it across a call */
	TF_RELIES_SHORT,	/* allocated only as far as @end */
	TF_RELIES_MALLOC,	/* allocated by @other, with no more than malloc()'s alignment */
	TF_RELIES_UNREAD,	/* code that can see the type could not be analysed */
	TF_RELIES_SOURCE,	/* the source file @other can see the type */
};

/**
 * struct tf_reliance - one thing that is done with the bytes [@start, @end) of a type
 * @start: the first
 * @end: after the last
 * @function: the lowest entry of those that do it, or 0
 * @other: see enum tf_reliance_kind; or ""
 * @type: an index into the types that were searched for
 * @kind: an enum tf_reliance_kind
 */
struct tf_reliance {
	u64 start;
	u64 end;
	u64 function;
	const char *other;
	u32 type;
	u8 kind;
};

/**
 * struct tf_reliances - a search of one binary
 * @types: given: the structs, which may come from any engine
 * @nr_types: given: how many
 * @nr_threads: given: the most that may work at once
 * @progress: given: called on the caller's thread with how much more is done; false stops it
 * @arena: given: for the results
 * @found: by type, kind and place
 * @count: how many
 */
struct tf_reliances {
	const struct tf_type **types;
	u32 nr_types;
	unsigned int nr_threads;
	bool (*progress)(size_t done);
	struct tf_arena *arena;
	struct tf_reliance *found;
	size_t count;
};

/*
 * Goes through every function, sampled or not, of the units that can see the types.
 * What it finds does not depend on the number of threads.  Return: false if it was stopped.
 */
bool typeflow__find_reliances(struct typeflow *flow, struct tf_reliances *search);

/* "Stats" for class net::Stats. */
const char *tf_type__bare_name(const struct tf_type *type);

#endif /* __PERF_TYPEFLOW_API_RELIANCES_H */
