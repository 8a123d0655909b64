/* SPDX-License-Identifier: GPL-2.0 */
/* The analysis of one function, and what comes of it. */
#ifndef __PERF_TYPEFLOW_ANSWER_ANALYSIS_H
#define __PERF_TYPEFLOW_ANSWER_ANALYSIS_H

#include "typeflow/solve/choose.h"

struct tf_analysis;
struct tf_cache;

/* An instruction. */
struct tf_site {
	u64 address;		/* of its first byte */
	u32 answer;		/* an index into the answers, or TF_NOWHERE if @class says it all */
	/*
	 * The site that a late sample here is blamed on, or TF_NOWHERE if @class_before says it
	 * all.
	 */
	u32 before;
	u8 class;		/* an enum tf_class */
	u8 class_before;	/* an enum tf_class */
	u8 class_within;	/* the same for a late sample in the middle of the instruction */
	bool before_guessed:1;	/* there were other sites to blame */
	bool repeats:1;		/* it can be interrupted while it runs */
	bool follows:1;		/* the site before it runs on into it, and is no branch or call */
	bool one_way:1;		/* only one instruction leads here */
	bool provisional:1;	/* other functions may improve its answer; see struct tf_guesser */
};

/* Both are in address order. */
struct tf_results {
	struct tf_site *sites;
	struct tf_answer *answers;
	u32 nr_sites;
	u32 nr_answers;
	bool provisional;	/* some site is */
};

/* The last site that starts at or before @address, or NULL. */
const struct tf_site *tf_results__site(const struct tf_results *results, u64 address);

/* What fills in tf_answer::via. */
struct tf_via_finder {
	/* The way to the object that @pointer leads to, which is @cand unless that is NULL. */
	const struct tf_via *(*find)(struct tf_analysis *analysis, struct tf_term pointer,
				     const struct tf_cand *cand);
	/* Makes one of another engine's this one's.  Return: false if it cannot. */
	bool (*import)(struct tf_cache *cache, const struct tf_via **via);
};

/* What all analyses of one file share.  @scratch is for one of them at a time. */
struct tf_context {
	struct tf_image *image;
	struct tf_debuginfo *info;
	struct tf_paths *paths;
	struct tf_arena *scratch;
	const struct tf_table *landings;	/* by address, how many late samples land there */
	struct tf_rules rules;
	const struct tf_via_finder *vias;	/* or NULL */
};

/* Every stage, each of which refers to the one before.  Only paths outlast the scratch memory. */
struct tf_analysis {
	struct tf_function function;
	struct tf_code code;
	struct tf_cfg cfg;
	struct tf_graph graph;
	struct tf_uses uses;
	struct tf_solver solver;
	struct tf_results results;
	struct tf_paths *paths;
	const struct tf_rules *rules;
	const struct tf_table *landings;
	const struct tf_via_finder *via_finder;
	const struct tf_via **vias;	/* what that has found for each node, or NULL */
};

/*
 * Takes the function that holds @address as far as its graph.
 * Return: 0, -E2BIG, or -EINVAL if it is damaged.
 */
int tf_analysis__start(struct tf_analysis *analysis, const struct tf_context *context,
		       u64 address);

/* The same without debug info, for the code in these sorted @ranges, and without its uses. */
int tf_analysis__start_bare(struct tf_analysis *analysis, const struct tf_context *context,
			    u64 entry, const struct tf_range *ranges, u32 nr_ranges);

/* Goes on to all its results.  Return: 0. */
int tf_analysis__solve(struct tf_analysis *analysis);

static inline int tf_analysis__run(struct tf_analysis *analysis, const struct tf_context *context,
				   u64 address)
{
	return tf_analysis__start(analysis, context, address) ?: tf_analysis__solve(analysis);
}

/* What runs the rules of TF_STAGE_GUESS. */
struct tf_guesser {
	/* Answers all sites of a solved function, and marks some as provisional. */
	void (*answer)(struct tf_analysis *analysis);
	/* Keeps in the cache what other functions can learn from the one at @entry. */
	void (*keep)(const struct tf_analysis *analysis, struct tf_cache *cache, u64 entry);
	/* Answers the provisional sites again, with what other functions show. */
	void (*settle)(struct tf_analysis *analysis, struct tf_cache *cache);
};

/* A call and a return touch memory only where the return address goes on the stack. */
static inline enum tf_class tf_arch__class_of_call(const struct tf_arch *arch)
{
	return arch->entry_cfa ? TF_CLASS_STACK_OPERATION : TF_CLASS_NO_ACCESS;
}

/* Starts the results, with a site for each instruction. */
void tf_analysis__list_sites(struct tf_analysis *analysis);

/* The accesses of the same instruction as @first end here. */
const struct tf_access *tf_graph__end_of_instr(const struct tf_graph *graph,
					       const struct tf_access *first);

#define tf_graph__for_each_instr(graph, first)				\
	for (const struct tf_access *first = (graph)->accesses;		\
	     first != (graph)->accesses + (graph)->nr_accesses;		\
	     first = tf_graph__end_of_instr(graph, first))

/*
 * Puts the answer for the instruction whose accesses start at @first into the results.
 * Return: the access that it is known by.  @choice is valid for TF_CLASS_TYPED.
 */
const struct tf_access *tf_analysis__answer_site(struct tf_analysis *analysis,
						 const struct tf_access *first,
						 struct tf_choice *choice);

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

/* In skid.c. */

/* Fills in what the sites say about late samples. */
void tf_analysis__blame(struct tf_analysis *analysis);

#endif /* __PERF_TYPEFLOW_ANSWER_ANALYSIS_H */
