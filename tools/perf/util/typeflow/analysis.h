/* SPDX-License-Identifier: GPL-2.0 */
/* The analysis of one function, and what is kept of it. */
#ifndef __PERF_TYPEFLOW_ANALYSIS_H
#define __PERF_TYPEFLOW_ANALYSIS_H

#include "arch.h"
#include "solver.h"

struct tf_paths;

/* Every stage, each of which refers to the one before. */
struct tf_analysis {
	struct tf_function function;
	struct tf_code code;
	struct tf_cfg cfg;
	struct tf_graph graph;
	struct tf_solver solver;
};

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
 */
struct tf_site {
	u64 address;
	u32 answer;
	u32 before;
	u8 class;
	u8 class_before;
	u8 class_within;
	bool before_guessed;
};

/* Both arrays are in address order. */
struct tf_results {
	struct tf_site *sites;
	struct tf_answer *answers;
	u32 nr_sites;
	u32 nr_answers;
};

/*
 * Analyses the function that holds @address, with memory from @arena.
 * Return: 0, -ENOMEM, -E2BIG, or -EINVAL if it is damaged.
 */
int tf_analysis__run(struct tf_analysis *analysis, struct tf_image *image, struct tf_dwarf *dwarf,
		     u64 address, struct tf_arena *arena);

/* A call and a return touch memory only where the return address goes on the stack. */
static inline enum tf_class tf_arch__class_of_call(const struct tf_arch *arch)
{
	return arch->entry_cfa ? TF_CLASS_STACK_OPERATION : TF_CLASS_NO_ACCESS;
}

/* In answer.c. */

/*
 * Of one instruction's accesses, [@first, @end), finds the one that it is
 * known by, and fills in all of @answer but its path.  @choice is valid for
 * TF_CLASS_TYPED.
 */
const struct tf_access *tf_analysis__answer(struct tf_analysis *analysis,
					    const struct tf_access *first,
					    const struct tf_access *end, struct tf_answer *answer,
					    struct tf_choice *choice);

/* Fills in @results from @paths' arena.  Return: 0 or -ENOMEM. */
int tf_analysis__results(struct tf_analysis *analysis, struct tf_paths *paths,
			 struct tf_results *results);

/* In skid.c: fills in what the sites say about late samples. */
void tf_results__blame(struct tf_results *results, const struct tf_cfg *cfg);

/* In explain.c. */
void tf_analysis__explain(struct tf_analysis *analysis, u64 address, struct tf_paths *paths,
			  FILE *out);

#endif /* __PERF_TYPEFLOW_ANALYSIS_H */
