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

/**
 * struct tf_digest - a function, with the cold parts and shared tails that it jumps to
 * @entry: where it is entered
 * @cache: of its file
 * @results: only the sites, with the instructions that late samples are blamed on
 * @has_frame: for each site, whether the frame pointer is this function's own
 * @operands: sorted
 * @calls: sorted
 * @mentions: the code whose address it takes, as an IFUNC's resolver does
 * @forms: of its graph, only while a chapter is written
 * @chapters: private: use tf_digest__chapter()
 * @nr_operands: how many
 * @nr_calls: how many
 * @nr_mentions: how many
 */
struct tf_digest {
	u64 entry;
	struct tf_cache *cache;
	struct tf_results results;
	bool *has_frame;
	struct tf_operand *operands;
	struct tf_call *calls;
	u64 *mentions;
	const struct tf_form *forms;
	const void *chapters[TF_MAX_CHAPTERS];
	u32 nr_operands;
	u32 nr_calls;
	u32 nr_mentions;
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

#endif /* __PERF_TYPEFLOW_CALLERS_DIGEST_H */
