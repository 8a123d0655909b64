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

/**
 * struct tf_results - what is kept of a function
 * @sites: in address order
 * @answers: in address order
 * @lore: what the function teaches by itself
 * @unit: as in struct tf_function
 * @nr_sites: how many; 0 if the function was refused
 * @nr_answers: how many
 * @knows_unit: the answers that its unit's lore can improve have been improved
 */
struct tf_results {
	struct tf_site *sites;
	struct tf_answer *answers;
	struct tf_lore lore;
	void *unit;
	u32 nr_sites;
	u32 nr_answers;
	bool knows_unit;
};

/*
 * Analyses the function that holds @address, with memory from @arena.  @unit_lore may be NULL.
 * Return: 0, -ENOMEM, -E2BIG, or -EINVAL if it is damaged.
 */
int tf_analysis__run(struct tf_analysis *analysis, struct tf_image *image, struct tf_dwarf *dwarf,
		     u64 address, const struct tf_lore *unit_lore, struct tf_arena *arena);

/* A call and a return touch memory only where the return address goes on the stack. */
static inline enum tf_class tf_arch__class_of_call(const struct tf_arch *arch)
{
	return arch->entry_cfa ? TF_CLASS_STACK_OPERATION : TF_CLASS_NO_ACCESS;
}

/* In answer.c. */

/*
 * Fills in all of @answer but its path, for the instruction at @address.
 * @choice is valid for TF_CLASS_TYPED.
 *
 * Return: the access that the instruction is known by, or NULL if it makes none.
 */
const struct tf_access *tf_analysis__answer(struct tf_analysis *analysis, u64 address,
					    struct tf_answer *answer, struct tf_choice *choice);

/* Fills in @results from @paths' arena.  Return: 0 or -ENOMEM. */
int tf_analysis__results(struct tf_analysis *analysis, struct tf_paths *paths,
			 struct tf_results *results);

/* Whether the unit's lore might improve @answer. */
bool tf_answer__wants_lore(const struct tf_answer *answer);
bool tf_analysis__wants_lore(struct tf_analysis *analysis, u64 address);

/* Replaces those of @results' answers by the ones of @analysis.  Return: 0 or -ENOMEM. */
int tf_analysis__improve(struct tf_analysis *analysis, struct tf_paths *paths,
			 struct tf_results *results);

/* In skid.c: fills in what the sites say about late samples. */
void tf_results__blame(struct tf_results *results, const struct tf_cfg *cfg);

/* In explain.c. */
void tf_analysis__explain(struct tf_analysis *analysis, u64 address, struct tf_paths *paths,
			  FILE *out);

#endif /* __PERF_TYPEFLOW_ANALYSIS_H */
