// SPDX-License-Identifier: GPL-2.0
/*
 * Answers a few instructions of a function by solving only their slice.  Summaries
 * and guesses draw on the whole function, so this gives up on any answer that
 * they could change.  The answers that it does give are those of the whole.
 */
#include "analysis.h"

/* A slice grows when the solver looks outside it, and is then solved again. */
#define MAX_ATTEMPTS 3

/* Among more queries than this, one is likely to need the whole function. */
#define MAX_QUERIES 16

static u32 site_of(const struct tf_analysis *analysis, u64 address)
{
	const struct tf_site *site = tf_results__site(&analysis->results, address);

	return site ? site - analysis->results.sites : TF_NOWHERE;
}

static void add_access(struct tf_slice *slice, const struct tf_access *access)
{
	if (access->uop->flags & TF_UOP_IMPLICIT)
		return;
	tf_slice__add(slice, access->address.node);
	/* It may be a copy of the stack canary. */
	if (tf_term__is(access->address, TF_NODE_FRAME) && tf_term__is(access->value, TF_NODE_LOAD))
		tf_slice__add(slice, access->value.node->inputs[0].node);
}

static bool same_answer(const struct tf_answer *a, const struct tf_answer *b)
{
	return a->class == b->class && a->type == b->type && a->path == b->path &&
	       a->offset == b->offset && a->variable == b->variable && a->object == b->object &&
	       a->via == b->via &&
	       a->evidence == b->evidence && a->storage == b->storage && a->flags == b->flags;
}

/* Return: whether nothing that the rest of the function shows could change the answer. */
static bool answer_surely(struct tf_analysis *analysis, const struct tf_access *first)
{
	const struct tf_results *results = &analysis->results;
	const struct tf_answer *answer = &results->answers[results->sites[first->instr].answer];
	struct tf_summaries *summaries = &analysis->summaries;
	struct tf_answer without_arrays;
	bool sure;

	summaries->asked_arrays = false;
	sure = tf_analysis__answer_site(analysis, first);
	if (!(analysis->rules->needs & (TF_NEEDS_FUNCTION | TF_NEEDS_UNIT)))
		return true;
	if (!sure || !summaries->asked_arrays)
		return sure;

	without_arrays = *answer;
	summaries->assumes_arrays = true;
	analysis->vias = NULL;
	sure = tf_analysis__answer_site(analysis, first) && same_answer(answer, &without_arrays);
	summaries->assumes_arrays = false;
	analysis->vias = NULL;
	return sure;
}

static bool answer_asked(struct tf_analysis *analysis, const bool *asked)
{
	const struct tf_graph *graph = &analysis->graph;
	const struct tf_access *access;

	tf_graph__for_each_access(graph, access) {
		bool is_first = access == graph->accesses || access[-1].instr != access->instr;

		if (asked[access->instr] && is_first && !answer_surely(analysis, access))
			return false;
	}
	return true;
}

static bool solve_slice(struct tf_analysis *analysis, const bool *asked)
{
	struct tf_slice *slice = tf_arena__take(analysis->code.arena, sizeof(*slice));
	const struct tf_access *access;

	if (!slice ||
	    tf_slice__init(slice, &analysis->graph, &analysis->uses, analysis->rules->needs))
		return false;
	tf_graph__for_each_access(&analysis->graph, access) {
		if (asked[access->instr])
			add_access(slice, access);
	}

	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		u32 size = slice->size;
		bool sure;

		if (tf_analysis__infer(analysis, slice))
			return false;
		sure = answer_asked(analysis, asked);
		if (slice->size == size)
			return sure;
	}
	return false;
}

bool tf_analysis__solve_for(struct tf_analysis *analysis, const struct tf_query *queries,
			    size_t count)
{
	struct tf_arena *arena = analysis->code.arena;
	bool *asked;

	if (count > MAX_QUERIES)
		return false;
	asked = tf_arena__array(arena, analysis->code.nr_instrs, sizeof(*asked));
	if (!tf_analysis__list_sites(analysis))
		return false;

	for (size_t i = 0; i < count; i++) {
		u32 site = site_of(analysis, queries[i].address);

		if (site == TF_NOWHERE)
			continue;
		if (queries[i].late)
			tf_cfg__find_suspects(&analysis->cfg, site, asked);
		else
			asked[site] = true;
	}
	if (!solve_slice(analysis, asked) || arena->exhausted)
		return false;

	for (size_t i = 0; i < count; i++) {
		u32 site = site_of(analysis, queries[i].address);

		if (site != TF_NOWHERE && queries[i].late)
			tf_results__blame(&analysis->results, &analysis->cfg, site, site + 1);
	}
	return true;
}
