/* SPDX-License-Identifier: GPL-2.0 */
/* The analysis of one function, and what comes of it. */
#ifndef __PERF_TYPEFLOW_ANSWER_ANALYSIS_H
#define __PERF_TYPEFLOW_ANSWER_ANALYSIS_H

#include <stdio.h>

#include "typeflow/arch/arch.h"
#include "typeflow/guess/guess.h"

struct tf_paths;

/**
 * struct tf_site - an instruction
 * @address: of its first byte
 * @answer: an index into the answers, or TF_NOWHERE if @class says it all
 * @before: the site that a late sample here is blamed on, or TF_NOWHERE if
 *	@class_before says it all
 * @class: an enum tf_class
 * @class_before: an enum tf_class
 * @class_within: the same for a late sample in the middle of the instruction
 * @before_guessed: there were other sites to blame
 * @repeats: it can be interrupted while it runs
 * @follows: the site before it runs on into it, and is no branch or call
 * @one_way: only one instruction leads here
 * @wants_summary: the summary of its unit may improve its answer
 */
struct tf_site {
	u64 address;
	u32 answer;
	u32 before;
	u8 class;
	u8 class_before;
	u8 class_within;
	bool before_guessed:1;
	bool repeats:1;
	bool follows:1;
	bool one_way:1;
	bool wants_summary:1;
};

#define TF_NR_ACCESS_KEYS 2048

/* A hash of displacement and size, to find the functions that may access the same member. */
static inline u16 tf_uop__access_key(const struct tf_uop *uop)
{
	return ((u64)uop->disp * 16 + uop->size) * 0x9e3779b97f4a7c15ULL >> 54;
}

/* The upper half of the keys finds the functions that call the one at @entry, or point to it. */
static inline u16 tf_function_key(u64 entry)
{
	return entry * 0x9e3779b97f4a7c15ULL >> 54 | TF_NR_ACCESS_KEYS / 2;
}

/* The first two are in address order.  @keys are those to ask the unit about. */
struct tf_results {
	struct tf_site *sites;
	struct tf_answer *answers;
	u16 *keys;
	u32 nr_sites;
	u32 nr_answers;
	u32 nr_keys;
};

/* The last site that starts at or before @address, or NULL. */
const struct tf_site *tf_results__site(const struct tf_results *results, u64 address);

/* What all analyses of one file share.  @scratch is for one of them at a time. */
struct tf_context {
	struct tf_image *image;
	struct tf_debuginfo *info;
	struct tf_paths *paths;
	struct tf_arena *scratch;
	struct tf_rules rules;
	bool wants_vias;
};

/* Every stage, each of which refers to the one before.  Only paths outlast the scratch memory. */
struct tf_analysis {
	struct tf_function function;
	struct tf_code code;
	struct tf_cfg cfg;
	struct tf_graph graph;
	struct tf_uses uses;
	struct tf_solver solver;
	struct tf_summaries summaries;
	struct tf_results results;
	struct tf_paths *paths;
	const struct tf_rules *rules;
	const struct tf_via **vias;	/* for each node; NULL if none are wanted */
	bool unsure_via;		/* a guess might change one of those */
	bool wants_vias;
};

/*
 * Takes the function that holds @address as far as its graph.
 * Return: 0, -ENOMEM, -E2BIG, or -EINVAL if it is damaged.
 */
int tf_analysis__start(struct tf_analysis *analysis, const struct tf_context *context,
		       u64 address);

/* The same without debug info, for the code in these sorted @ranges, and without its uses. */
int tf_analysis__start_bare(struct tf_analysis *analysis, const struct tf_context *context,
			    u64 entry, const struct tf_range *ranges, u32 nr_ranges);

/* Solves its graph, or just a @slice of it.  Return: 0 or -ENOMEM. */
int tf_analysis__infer(struct tf_analysis *analysis, struct tf_slice *slice);

/* Goes on to all its results.  Return: 0 or -ENOMEM. */
int tf_analysis__solve(struct tf_analysis *analysis);

static inline int tf_analysis__run(struct tf_analysis *analysis, const struct tf_context *context,
				   u64 address)
{
	return tf_analysis__start(analysis, context, address) ?: tf_analysis__solve(analysis);
}

/*
 * In solve-slice.c: goes on to just the results that these @queries need.
 * Return: false if they take tf_analysis__solve(), or if memory ran out.
 */
bool tf_analysis__solve_for(struct tf_analysis *analysis, const struct tf_query *queries,
			    size_t count);

/* A call and a return touch memory only where the return address goes on the stack. */
static inline enum tf_class tf_arch__class_of_call(const struct tf_arch *arch)
{
	return arch->entry_cfa ? TF_CLASS_STACK_OPERATION : TF_CLASS_NO_ACCESS;
}

/* In answer.c. */

/* Starts the results, with a site for each instruction.  Return: false if memory ran out. */
bool tf_analysis__list_sites(struct tf_analysis *analysis);

/*
 * Answers the instruction whose accesses start at @first.
 * Return: false if a guess, or a usage summary, might change that.
 */
bool tf_analysis__answer_site(struct tf_analysis *analysis, const struct tf_access *first);

/* The last stage: fills in the results. */
void tf_analysis__answer_all(struct tf_analysis *analysis);

/* Goes on from there, for the sites that want the summary of the @unit.  Return: 0 or -ENOMEM. */
int tf_analysis__consult(struct tf_analysis *analysis, const struct tf_summary *unit);

/*
 * Works out the answer at @address again, without its path, for the sake of
 * @choice, which is valid for TF_CLASS_TYPED.
 *
 * Return: the access that the instruction is known by, or NULL if it makes none.
 */
const struct tf_access *tf_analysis__answer(struct tf_analysis *analysis, u64 address,
					    struct tf_answer *answer, struct tf_choice *choice);

/* Answers for the operand that @known, which has TF_ANSWER_ALSO_MEMORY, is not about. */
void tf_analysis__other_operand(struct tf_analysis *analysis, const struct tf_answer *known,
				struct tf_answer *answer);

/* An answer that says only where its instruction is. */
struct tf_answer tf_analysis__blank_answer(const struct tf_analysis *analysis, u32 instr);

/* These fill in what @answer says of the object of @access, and of its member but for the path. */
void tf_answer__describe_object(struct tf_answer *answer, const struct tf_access *access,
				const struct tf_cand *cand);
void tf_answer__describe_place(struct tf_answer *answer, const struct tf_place *place, u64 stride);

/* In via.c.  These give NULL if memory ran out. */

/* The way to the object that @pointer leads to, which is @cand unless that is NULL. */
const struct tf_via *tf_analysis__via(struct tf_analysis *analysis, struct tf_term pointer,
				      const struct tf_cand *cand);

/* Finds the member that a pointer to @object leads to.  Return: false if there is none. */
bool tf_place__at_pointer(struct tf_place *place, struct tf_value object);

/* The way through the member at @place, of an object that is reached by @outer. */
const struct tf_via *tf_paths__via_member(struct tf_paths *paths, struct tf_place *place,
					  const struct tf_via *outer, const char *variable);

/* In skid.c. */

/* Fills in what the sites [@first, @end) say about late samples. */
void tf_results__blame(struct tf_results *results, const struct tf_cfg *cfg, u32 first, u32 end);

/* Marks the instructions whose answers tf_results__blame() needs for @instr. */
void tf_cfg__find_suspects(const struct tf_cfg *cfg, u32 instr, bool *suspects);

/* In explain.c. */
void tf_analysis__explain(struct tf_analysis *analysis, u64 address, FILE *out);

#endif /* __PERF_TYPEFLOW_ANSWER_ANALYSIS_H */
