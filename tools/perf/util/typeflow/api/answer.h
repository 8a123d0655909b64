/* SPDX-License-Identifier: GPL-2.0 */
/* The questions that the engine takes, and its answers. */
#ifndef __PERF_TYPEFLOW_API_ANSWER_H
#define __PERF_TYPEFLOW_API_ANSWER_H

#include "types.h"

struct tf_via;

/* What an instruction accesses, or why it has no type. */
enum tf_class {
	TF_CLASS_TYPED,
	TF_CLASS_UNKNOWN,		/* memory, in described code, that we could not type */
	TF_CLASS_NO_ACCESS,
	TF_CLASS_STACK_OPERATION,	/* push, pop, call, return, a spill */
	TF_CLASS_STACK_CANARY,
	TF_CLASS_CONSTANT,
	TF_CLASS_GOT,
	TF_CLASS_JUMP_TABLE,
	TF_CLASS_PATCHED_CODE,
	TF_CLASS_INTERRUPTS_OFF,
	TF_CLASS_IDLE,
	TF_CLASS_ASSEMBLY,
	TF_CLASS_NO_DEBUG_INFO,
	TF_NR_CLASSES
};

/* What a type rests on, strongest first. */
enum tf_evidence {
	TF_EVIDENCE_LOCATION,	/* DWARF locates a variable here */
	TF_EVIDENCE_GLOBAL,	/* the address is that of a global */
	TF_EVIDENCE_FORWARD,	/* a typed member, parameter or result led here */
	TF_EVIDENCE_BACKWARD,	/* the pointer is used as this type elsewhere in the function */
	TF_EVIDENCE_SCOPE,	/* one type in scope fits all that is done with the pointer */
	TF_EVIDENCE_UNIT,	/* the compile unit always uses this void pointer so */
	TF_NR_EVIDENCE
};

/* Why an access is TF_CLASS_UNKNOWN. */
enum tf_reason {
	TF_REASON_NONE,
	TF_REASON_NO_VARIABLE,		/* nothing describes the pointer */
	TF_REASON_UNTYPED_MEMBER,	/* loaded from a void pointer or an integer */
	TF_REASON_UNION,		/* loaded from a union whose arm is not known */
	TF_REASON_UNTYPED_RESULT,	/* returned by a call with no pointer type */
	TF_REASON_COMPUTED,		/* made by arithmetic that is not followed */
	TF_REASON_CONFLICT,		/* paths or variables disagree */
	TF_REASON_MISFIT,		/* the access does not fit the pointer's type */
	TF_REASON_NO_GLOBAL,		/* an address that no variable covers */
	TF_REASON_REFUSED,		/* the function is damaged or over a budget */
	TF_REASON_TRAP_AFTER_JUMP,	/* which call or jump hit a breakpoint is not known */
	TF_NR_REASONS
};

/* Why an answer is not sure, and is printed with a "?". */
enum tf_doubt {
	TF_DOUBT_OVERLAP,	/* another union arm or bit-field fits as well */
	TF_DOUBT_CAST,		/* the code may treat the object as another type */
	TF_DOUBT_GUESS,		/* nothing declares the pointer's type */
	TF_DOUBT_JOIN,		/* several instructions lead to a sample with skid */
	TF_DOUBT_LATE,		/* the hardware took the sample some instructions later */
	TF_DOUBT_FOLDED,	/* the linker has merged functions with other types */
	TF_DOUBT_LIMIT,		/* a limit cut the analysis short */
	TF_DOUBT_DEBUG_INFO,	/* it says too little: BTF, or a class that is only declared */
	TF_NR_DOUBTS
};

enum tf_storage {
	TF_STORAGE_POINTER,	/* wherever some pointer leads */
	TF_STORAGE_STACK,	/* in this function's frame */
	TF_STORAGE_GLOBAL,
	TF_STORAGE_PERCPU,
	TF_STORAGE_TLS,
};

enum tf_answer_flag {
	TF_ANSWER_LOAD		= 1 << 0,
	TF_ANSWER_STORE		= 1 << 1,	/* a read-modify-write has both */
	TF_ANSWER_ATOMIC	= 1 << 2,
	TF_ANSWER_FLOATING	= 1 << 3,	/* indexed: at @offset of an unknown element */
	TF_ANSWER_ALSO_STACK	= 1 << 4,	/* the other operand is a push or a pop: call *m */
	TF_ANSWER_ALSO_MEMORY	= 1 << 5,	/* it is explicit: movs, cmps */
};

/**
 * struct tf_path - the way from a type down to one member; equal paths are one object
 * @text: as in "cfs.load.weight", "pool[].alive" or "Base::refs"; empty for a scalar
 * @depth: how many @members there are
 * @members: outermost first, with anonymous ones and base classes.  Each is a
 *	member of the type of the one before, or of its elements.
 */
struct tf_path {
	const char *text;
	u32 depth;
	const struct tf_member *members[];
};

/* Finds the members of @path, which is of @other, in the equal type @own.  Return: how many. */
u32 tf_path__members_in(const struct tf_path *path, const struct tf_type *other,
			const struct tf_type *own, const struct tf_member **found);

/**
 * struct tf_answer - what one instruction accesses
 * @instruction: its address
 * @type: the outermost known type; never an array.  NULL unless TF_CLASS_TYPED.
 * @path: the member, if there is a @type
 * @variable: the name of the global, the local or the pointer that holds the object, or NULL
 * @via: how the object was reached, if the engine was set up to find that; else NULL
 * @offset: in @type, with every array folded onto its element 0
 * @global_address: for TF_STORAGE_GLOBAL, where the variable starts
 * @global_size: and its size
 * @object: equal for the accesses that one function makes through one pointer
 * @distance: of the access from the start of its @type, or TF_UNKNOWN_DISTANCE
 * @stride: by how much a loop or an index moves the access, or 0
 * @block: private: its block's number in the tree of dominators
 * @nr_dominated: private: how many blocks that dominates
 * @above: private: how far back is the block that branches to it; 0 if a switch does
 * @size: the bytes accessed, from @offset on; they may span several members
 * @doubts: a bit for each enum tf_doubt that applies; 0 if the answer is sure
 * @class: an enum tf_class
 * @evidence: an enum tf_evidence, if there is a @type
 * @reason: an enum tf_reason, for TF_CLASS_UNKNOWN
 * @storage: an enum tf_storage
 * @flags: enum tf_answer_flag bits
 * @loop_depth: how many loops are around the instruction
 */
struct tf_answer {
	u64 instruction;
	const struct tf_type *type;
	const struct tf_path *path;
	const char *variable;
	const struct tf_via *via;
	u64 offset;
	u64 global_address;
	u64 global_size;
	u32 object;
	u32 distance;
	u32 stride;
	u32 block;
	u32 nr_dominated;
	u16 above;
	u16 size;
	u16 doubts;
	u8 class;
	u8 evidence;
	u8 reason;
	u8 storage;
	u8 flags;
	u8 loop_depth;
};

#define TF_UNKNOWN_DISTANCE (~0U)

/* Whether @a has run whenever @b, of the same function, does; or is about to, in its block. */
static inline bool tf_answer__dominates(const struct tf_answer *a, const struct tf_answer *b)
{
	return b->block - a->block < a->nr_dominated;
}

/* Whether @a is at most one branch away from the way to @b, which accesses memory. */
static inline bool tf_answer__is_near(const struct tf_answer *a, const struct tf_answer *b)
{
	return b->nr_dominated && (tf_answer__dominates(a, b) || a->block - a->above == b->block);
}

static inline bool tf_answer__has_other_operand(const struct tf_answer *answer)
{
	return answer->flags & (TF_ANSWER_ALSO_STACK | TF_ANSWER_ALSO_MEMORY);
}

/* A look-up to come; a @late one is typeflow__lookup_before(). */
struct tf_query {
	u64 address;
	bool late;
};

/**
 * struct tf_batch - look-ups that are known in advance
 * @queries: in any order, and with any repeats; the engine reorders them
 * @count: how many
 * @nr_threads: the most that may work at once, the caller's included
 * @progress: called on the caller's thread, with how many more are done; it gives
 *	false to leave the rest for later.  May be NULL.
 * @threads_used: set to how many did work
 */
struct tf_batch {
	struct tf_query *queries;
	size_t count;
	unsigned int nr_threads;
	bool (*progress)(size_t done);
	unsigned int threads_used;
};

/* "(stack canary)" and so on; NULL for TF_CLASS_TYPED. */
extern const char * const tf_class_names[TF_NR_CLASSES];
extern const char * const tf_evidence_names[TF_NR_EVIDENCE];
extern const char * const tf_reason_names[TF_NR_REASONS];

/* One word for programs, and a phrase for people. */
extern const struct tf_doubt_words {
	const char *key;
	const char *name;
} tf_doubts[TF_NR_DOUBTS];

#endif /* __PERF_TYPEFLOW_API_ANSWER_H */
