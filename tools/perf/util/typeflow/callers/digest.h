/* SPDX-License-Identifier: GPL-2.0 */
/* What a function's bytes alone tell: where its pointers come from, and what it calls. */
#ifndef __PERF_TYPEFLOW_CALLERS_DIGEST_H
#define __PERF_TYPEFLOW_CALLERS_DIGEST_H

#include "typeflow/cache/cache.h"
#include "origin.h"

/* An access that is no push and no pop.  @size and @flags are as in struct tf_answer. */
struct tf_operand {
	u64 address;
	struct tf_origin origin;
	u32 access;		/* its index in the graph */
	u16 size;
	u8 flags;
};

/* A call, or a jump to another function. */
struct tf_call {
	u64 address;
	u64 target;		/* a function or an import; 0 if it goes through a pointer */
	struct tf_origin origins[TF_NR_PASSED];
	u8 length;
	bool is_tail;
};

#define TF_MAX_CHAPTERS 4

/* A function, with the cold parts and shared tails that it jumps to. */
struct tf_digest {
	u64 entry;			/* where it is entered */
	struct tf_cache *cache;		/* of its file */
	/* Only the sites, with the instructions that late samples are blamed on. */
	struct tf_results results;
	/* For each site, whether the frame pointer is this function's own. */
	bool *has_frame;
	struct tf_operand *operands;	/* sorted */
	struct tf_call *calls;		/* sorted */
	u64 *mentions;	/* the code whose address it takes, as an IFUNC's resolver does */
	const struct tf_form *const *forms;	/* of its graph, only while a chapter is written */
	const void *chapters[TF_MAX_CHAPTERS];	/* private: use tf_digest__chapter() */
	u32 nr_operands;		/* how many */
	u32 nr_calls;			/* how many */
	u32 nr_mentions;		/* how many */
};

#define tf_digest__for_each_call(digest, call) \
	for (const struct tf_call *call = (digest)->calls; \
	     call && call < (digest)->calls + (digest)->nr_calls; call++)

/* These two give an empty digest for what cannot be analysed. */
const struct tf_digest *tf_cache__digest(struct tf_cache *cache, u64 entry);
const struct tf_digest *tf_cache__digest_at(struct tf_cache *cache, u64 address);

/* Works out more about a function, in @kept memory. */
typedef const void *(*tf_chapter_writer)(const struct tf_digest *digest,
					 const struct tf_graph *graph, struct tf_arena *kept);

/* What @write makes of the function, or NULL if it is empty.  Later digests get it at once. */
const void *tf_digest__chapter(const struct tf_digest *digest, tf_chapter_writer write);

/* Whether a call may lead to @address, rather than only a jump from another part. */
bool tf_cache__is_entry(struct tf_cache *cache, u64 address);

/* The instruction that starts at @address, or NULL. */
const struct tf_site *tf_digest__site(const struct tf_digest *digest, u64 address);
bool tf_digest__has_frame(const struct tf_digest *digest, u64 address);

/* The first operand of the instruction at @address, or NULL. */
const struct tf_operand *tf_digest__operand(const struct tf_digest *digest, u64 address);

/* The call whose bytes hold @address, or NULL. */
const struct tf_call *tf_digest__call(const struct tf_digest *digest, u64 address);

/* The operand that a sample is about, if it agrees with the @known answer; or NULL. */
const struct tf_operand *tf_digest__sampled(const struct tf_digest *digest, struct tf_query query,
					    const struct tf_answer *known);

/* One argument of one call. */
struct tf_passed_object {
	/* As far as it is about the call and the object, and not about a member. */
	struct tf_answer answer;
	struct tf_value object;		/* the pointer; without a type, only @answer.via is known */
	const struct tf_type *taken_as;	/* what the callee declares it to point to, or NULL */
	u8 index;			/* of the argument, for tf_abi__passed_reg() */
};

/* @all are sorted by their calls.  The function itself @takes pointers to these types. */
struct tf_passes {
	struct tf_passed_object *all;
	u32 count;
	const struct tf_type *takes[TF_NR_PASSED];
};

/* Fills @result from a started analysis, in @kept memory. */
typedef void (*tf_study)(struct tf_analysis *analysis, void *result, struct tf_arena *kept);

/* The @size bytes that @study makes of the function at @address, or NULL if it is not described. */
const void *tf_cache__study(struct tf_cache *cache, u64 address, tf_study study, size_t size);
const struct tf_passes *tf_cache__passes(struct tf_cache *cache, u64 address);

/* Argument number @index of the call at @address, or NULL. */
const struct tf_passed_object *tf_cache__passed(struct tf_cache *cache, u64 address, u32 index);

/* tf_analysis__solve(), also for the values that the function only passes on. */
int tf_analysis__solve_with_arguments(struct tf_analysis *analysis);

/* In via.c. */

/* Finds the member that a pointer to @object leads to.  Return: false if there is none. */
bool tf_place__at_pointer(struct tf_place *place, struct tf_value object);

/* The way through the member at @place, of an object that is reached by @outer. */
const struct tf_via *tf_paths__via_member(struct tf_paths *paths, struct tf_place *place,
					  const struct tf_via *outer, const char *variable);

#endif /* __PERF_TYPEFLOW_CALLERS_DIGEST_H */
