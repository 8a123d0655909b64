/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A function as a list of operations on bytes.  Each is a call: an access is one to a
 * routine that takes a pointer, a second pointer and a length, as memcpy() does.
 */
#ifndef __PERF_TYPEFLOW_RELIANCE_OPS_H
#define __PERF_TYPEFLOW_RELIANCE_OPS_H

#include "watch.h"

/* The places of an operation: six arguments, and then its result. */
#define TF_RESULT	6
#define TF_NR_PLACES	7

/**
 * struct tf_datum - an argument or a result
 * @object: the struct or union that it points into, if it has a type
 * @rival: another that it points into, and that is neither within nor around that
 * @taken_as: what the callee declares it to point to, or NULL
 * @function: the one that is searched, if @object is known there; else 0, and nothing is reported
 * @limit: the bytes that a number beside it in some call may stand for, or 0
 * @skipped: the bytes that callees have added to it, without its type
 * @offset: its value is that of one of the function's own @places, plus @offset + k * @stride
 * @stride: see @offset
 * @places: a bit for each
 * @is_watched: @object holds a type that is searched for
 * @is_disguised: the callee, an allocator or a clone, may rightly know it by another type or by none
 * @is_opaque: the callee takes it as a void pointer
 * @is_private: it points to constants, or to a temporary in the frame
 */
struct tf_datum {
	struct tf_value object;
	const struct tf_type *rival;
	const struct tf_type *taken_as;
	u64 function;
	u64 limit;
	u64 skipped;
	s64 offset;
	u64 stride;
	u8 places;
	bool is_watched;
	bool is_disguised;
	bool is_opaque;
	bool is_private;
};

enum tf_routine_flag {
	TF_ROUTINE_IGNORES	= 1 << 0,	/* the bytes, and where they lie */
	TF_ROUTINE_LOOSE	= 1 << 1,	/* any argument may point to any number of bytes */
	TF_ROUTINE_MAPS		= 1 << 2,	/* a file, unless its fourth argument says otherwise */
	TF_ROUTINE_COUNTS	= 1 << 3,	/* the argument after its length multiplies that */
	TF_ROUTINE_PAIRS	= 1 << 4,	/* it is a store of a pointer, with a number after it */
};

/* What a routine does, as an enum tf_reliance_kind, and the places of what it takes, or -1. */
struct tf_routine {
	u8 kind;
	s8 pointer;
	s8 partner;
	s8 length;
	u8 flags;
};

/* Without a @routine, it calls @target, which is 0 if that is not known. */
struct tf_byte_op {
	const struct tf_routine *routine;
	const char *name;
	u64 target;
	bool is_imported;
	struct tf_datum data[TF_NR_PLACES];
};

/* Only those that concern a watched type or, if it is to be followed, the function's own places. */
struct tf_byte_ops {
	struct tf_byte_op *all;
	size_t count;
	bool is_unread;
};

/* In routines.c: what a function of the system does, or NULL. */
const struct tf_routine *tf_routine__find(const char *symbol, bool in_kernel);

/* Lists those of the function at @entry, into @arena. */
void tf_byte_ops__list(struct tf_byte_ops *list, struct tf_watch *watch, u64 entry,
			 bool is_followed, struct tf_arena *arena);

/* In follow.c: reports all that the function at @entry, and its callees, do with watched types. */
void tf_watch__search_function(struct tf_watch *watch, u64 entry);

#endif /* __PERF_TYPEFLOW_RELIANCE_OPS_H */
