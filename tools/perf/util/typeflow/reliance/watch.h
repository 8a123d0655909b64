/* SPDX-License-Identifier: GPL-2.0 */
/* The types that a search is for, as one thread's engine knows them, and what is found of them. */
#ifndef __PERF_TYPEFLOW_RELIANCE_WATCH_H
#define __PERF_TYPEFLOW_RELIANCE_WATCH_H

#include "typeflow/api/reliances.h"
#include "typeflow/cache/cache.h"
#include "typeflow/elf/image.h"

/* A watched type as any engine can know it, with the members that another might repeat. */
struct tf_watched {
	u64 identity;
	const char *name;
	const struct tf_member *members;
	u32 nr_members;
};

/* One thread's part of a search. */
struct tf_watch {
	struct tf_cache *cache;		/* its engine */
	const struct tf_watched *watched;	/* the types */
	u32 nr_watched;
	/* equal for the instructions of one expression; NULL if that is not known */
	u64 (*position)(const struct tf_function *function, u64 address);
	struct tf_reliance *found;	/* each once */
	size_t count;
	/* by type, all that this function touches; also the key of the callees that are kept */
	struct tf_reliance *hulls;
	struct tf_table places;		/* of each in @found, by its key */
	struct tf_table holders;	/* what is known of each type, by its id */
	/* a key for each call that was followed for the present function */
	struct tf_table followed;
	struct tf_arena arena;		/* for all of this */
};

void tf_watch__exit(struct tf_watch *watch);

/* Whether @type is watched, or holds one by value. */
bool tf_watch__holds(struct tf_watch *watch, const struct tf_type *type);
/* The same, or it points to one in any number of steps. */
bool tf_watch__leads_to(void *watch, const struct tf_type *type);

void tf_watch__add(struct tf_watch *watch, struct tf_reliance reliance);

/*
 * Adds @what, whose bytes are those of @type, to each watched type within that.
 * A TF_RELIES_WRITER is an access that writes.
 */
void tf_watch__cover(struct tf_watch *watch, const struct tf_type *type, struct tf_reliance what);

/* C code repeats a header in several structs, and its casts may leave no trace. */
void tf_watch__compare_starts(struct tf_watch *watch, const struct tf_type *type);

/*
 * A function is a list of operations on bytes.  Each is a call: an access is one to a routine
 * that takes a pointer, a second pointer and a length, as memcpy() does.
 * The places of an operation: six arguments, and then its result.
 */
#define TF_RESULT	6
#define TF_NR_PLACES	7

/* An argument or a result. */
struct tf_datum {
	struct tf_value object;		/* the struct or union that it points into, if any */
	/* another that it points into, and that is neither within nor around that */
	const struct tf_type *rival;
	const struct tf_type *taken_as;	/* what the callee declares it to point to, or NULL */
	/* the one that is searched, if @object is known there; else 0, and nothing is reported */
	u64 function;
	/* the bytes that a number beside it in some call may stand for, or 0 */
	u64 limit;
	u64 skipped;			/* what callees without its type have added to it */
	/* its value is that of one of the function's own @places, plus @offset + k * @stride */
	s64 offset;
	u64 stride;			/* see @offset */
	u8 places;			/* a bit for each */
	bool is_watched;		/* @object holds a type that is searched for */
	/* the callee, an allocator or a clone, may rightly know it by another type or by none */
	bool is_disguised;
	bool is_opaque;			/* the callee takes it as a void pointer */
	bool is_size;			/* or as an integer of that width */
	bool is_private;		/* it points to constants, or to a temporary in the frame */
};

enum tf_routine_flag {
	TF_ROUTINE_IGNORES = 1 << 0, /* the bytes, and where they lie */
	TF_ROUTINE_LOOSE = 1 << 1, /* any argument may point to any number of bytes */
	TF_ROUTINE_MAPS = 1 << 2, /* a file, unless its fourth argument says otherwise */
	TF_ROUTINE_COUNTS = 1 << 3, /* the argument after its length multiplies that */
	TF_ROUTINE_PAIRS = 1 << 4, /* it is a store of a pointer, with a number after it */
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

/* Adds those of the function at @entry to an empty @list, in @arena. */
void tf_byte_ops__list(struct tf_byte_ops *list, struct tf_watch *watch, u64 entry,
			 bool is_followed, struct tf_arena *arena);

/* In follow.c: reports all that the function at @entry, and its callees, do with watched types. */
void tf_watch__search_function(struct tf_watch *watch, u64 entry);

#endif /* __PERF_TYPEFLOW_RELIANCE_WATCH_H */
