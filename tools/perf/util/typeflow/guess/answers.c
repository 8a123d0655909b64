// SPDX-License-Identifier: GPL-2.0
/*
 * Answers a function in up to three passes.  The first is the solver's own, and gives the
 * function's usage summary.  With that and the guesses, the unsure answers are worked out
 * again.  Other functions of the unit are costly, so the third pass waits until someone
 * asks for an answer that may gain by them.
 */
#include "typeflow/solve/gather.h"
#include "guess.h"

#define MAX_KEY_STEPS 8

static void add_key(struct tf_analysis *analysis, struct tf_site *site, u16 key)
{
	struct tf_guesses *guesses = analysis->solver.guesses;

	site->provisional = analysis->results.provisional = true;
	for (u32 i = 0; i < guesses->nr_keys; i++) {
		if (guesses->keys[i] == key)
			return;
	}
	if (guesses->nr_keys < TF_MAX_KEYS)
		guesses->keys[guesses->nr_keys++] = key;
}

/* A summary is about structs, members and globals, and so says nothing of a bare buffer. */
static bool is_about_declaration(struct tf_solver *solver, const struct tf_access *access)
{
	const struct tf_node *node = access->address.node;
	const struct tf_cand *cand;
	struct tf_cands cands;
	const char *name;

	tf_solver__access_cands(solver, access, &cands);
	tf_cands__for_each(&cands, cand) {
		if (cand->global || tf_cand__has_members(cand))
			return cand->inside || tf_solver__may_name_outer(solver, cand->object.type);
	}
	return !cands.count || tf_solver__holder(solver, node, &name);
}

/* Or what is loaded from one, or indexed. */
static bool is_void_parameter(const struct tf_analysis *analysis, const struct tf_node *node)
{
	for (int steps = 0; node && node->nr_inputs && steps < MAX_KEY_STEPS; steps++)
		node = node->inputs[0].node;
	return node && node->kind == TF_NODE_ENTRY &&
	       tf_signature__takes_any(&analysis->function.signature, analysis->code.arch, node->reg);
}

/* The unit is to be asked about the first access on the way here that lost the type. */
static void note_key(struct tf_analysis *analysis, const struct tf_access *access)
{
	struct tf_site *site = &analysis->results.sites[access->instr];
	u8 reason = analysis->results.answers[site->answer].reason;
	const struct tf_node *node = access->address.node;
	struct tf_solver *solver = &analysis->solver;

	if (reason == TF_REASON_NO_VARIABLE && is_void_parameter(analysis, node))
		add_key(analysis, site, tf_function_key(analysis->function.entry));
	if (reason != TF_REASON_UNTYPED_MEMBER && reason != TF_REASON_UNION &&
	    reason != TF_REASON_MISFIT)
		return;

	for (int steps = 0; node && steps < MAX_KEY_STEPS; steps++) {
		if (node->kind == TF_NODE_SUM && tf_solver__deciding_load(solver, node))
			access = tf_solver__deciding_load(solver, node);
		if (solver->facts[node->id].reason != reason || solver->facts[node->id].through)
			break;
		if (node->kind == TF_NODE_LOAD)
			access = &analysis->graph.accesses[node->link];
		node = node->nr_inputs ? node->inputs[0].node : NULL;
	}
	if (is_about_declaration(solver, access))
		add_key(analysis, site, tf_uop__access_key(access->uop));
}

static void answer(struct tf_analysis *analysis)
{
	const struct tf_graph *graph = &analysis->graph;
	struct tf_solver *solver = &analysis->solver;
	struct tf_arena *arena = analysis->code.arena;
	u32 *unsure = tf_arena__take_array(arena, graph->nr_accesses, sizeof(*unsure));
	u32 *untyped = tf_arena__take_array(arena, graph->nr_accesses, sizeof(*untyped));
	u32 nr_unsure = 0, nr_untyped = 0;
	const struct tf_access *first;
	struct tf_choice choice;

	solver->guesses = tf_arena__alloc(arena, sizeof(struct tf_guesses));
	tf_solver__observe_nodes(solver);
	tf_graph__for_each_instr(graph, first) {
		const struct tf_access *access = tf_analysis__answer_site(analysis, first, &choice);
		enum tf_class class = analysis->results.sites[access->instr].class;
		bool typed = class == TF_CLASS_TYPED, unknown = class == TF_CLASS_UNKNOWN;

		if (unknown || (typed && tf_solver__wants_guess(solver, access, &choice)))
			untyped[nr_untyped++] = access - graph->accesses;
		else if (typed)
			tf_solver__observe_access(solver, access, &choice);
		if (unknown)
			tf_solver__observe_shape(solver, access);
		/* An arm that went into the summary must not vouch for itself. */
		if (unknown || (typed && (choice.place.in_bytes || choice.place.guessed ||
					  (choice.cand.doubts & ~(1 << TF_DOUBT_OVERLAP)))))
			unsure[nr_unsure++] = first - graph->accesses;
	}
	if (nr_untyped)
		tf_solver__guess(solver, untyped, nr_untyped);
	analysis->vias = NULL;
	for (u32 i = 0; i < nr_unsure; i++)
		note_key(analysis,
			 tf_analysis__answer_site(analysis, &graph->accesses[unsure[i]], &choice));
}

static void settle(struct tf_analysis *analysis, struct tf_cache *cache)
{
	const struct tf_graph *graph = &analysis->graph;
	const struct tf_site *sites = analysis->results.sites;
	u32 *untyped = tf_arena__take_array(analysis->code.arena, graph->nr_accesses,
					    sizeof(*untyped));
	const struct tf_access *first;
	struct tf_choice choice;
	u32 count = 0;

	tf_graph__for_each_instr(graph, first) {
		if (sites[first->instr].provisional)
			untyped[count++] = tf_analysis__answer_site(analysis, first, &choice) -
					   graph->accesses;
	}
	tf_analysis__ask_siblings(analysis, cache);
	tf_solver__guess(&analysis->solver, untyped, count);
	analysis->vias = NULL;
	tf_graph__for_each_instr(graph, first) {
		if (sites[first->instr].provisional)
			tf_analysis__answer_site(analysis, first, &choice);
	}
}

const struct tf_guesser tf_three_passes = {
	.answer	= answer,
	.keep	= tf_analysis__keep_summary,
	.settle	= settle,
};
