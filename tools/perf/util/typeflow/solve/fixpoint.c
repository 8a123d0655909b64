// SPDX-License-Identifier: GPL-2.0
/*
 * Types flow forwards until no fact changes, then backwards as new constraints, and
 * so on.  Nodes are in reverse postorder, so only loops take further sweeps, and a
 * sweep skips each node whose inputs are as they were.
 */
#include "solver.h"

/*
 * A better candidate may replace a worse one, so facts do not only climb the lattice.
 * One that keeps changing is given up, which ends the iteration.
 */
#define MAX_CHANGES 24

static bool is_stale(const struct tf_solver *solver, const struct tf_node *node)
{
	u32 evaluated = solver->facts[node->id].evaluated;

	/* A load's own constraints may choose among union arms. */
	if (!evaluated || tf_solver__known(solver, node)->changed > evaluated)
		return true;
	for (u32 i = 0; i < node->nr_inputs; i++) {
		const struct tf_node *input = node->inputs[i].node;

		if (input && input != node && tf_solver__last_change(solver, input) > evaluated)
			return true;
	}
	return false;
}

static bool same_fact(const struct tf_fact *a, const struct tf_fact *b)
{
	return tf_value__equal(a->cand.object, b->cand.object) && a->cand.weak == b->cand.weak &&
	       a->cand.doubts == b->cand.doubts && a->cast == b->cast &&
	       a->through == b->through && tf_value__equal(a->step, b->step);
}

/* Return: whether the node's users have to be worked out again. */
static bool update(struct tf_solver *solver, const struct tf_node *node)
{
	struct tf_fact *known = &solver->facts[node->id];
	struct tf_fact fact = { .changed = known->changed, .nr_changes = known->nr_changes };
	bool changed;

	if (known->nr_changes < MAX_CHANGES)
		tf_solver__evaluate(solver, node, &fact);
	else
		tf_fact__point_to(&fact, NULL, TF_REASON_CONFLICT);

	changed = !same_fact(known, &fact);
	fact.nr_changes += changed;
	/* Its users look through it, at its input's candidates. */
	if (fact.through && tf_solver__last_change(solver, fact.through) > known->evaluated)
		changed = true;
	if (changed)
		fact.changed = ++solver->constraints.clock;
	fact.evaluated = solver->constraints.clock;
	*known = fact;
	return changed;
}

static void flow_forwards(struct tf_solver *solver)
{
	bool changed = true;

	for (int sweep = 0; changed && sweep < TF_MAX_SWEEPS; sweep++) {
		changed = false;
		for (u32 i = 0; i < solver->nr_needed; i++) {
			if (is_stale(solver, solver->needed[i]))
				changed |= update(solver, solver->needed[i]);
		}
	}
	solver->constraints.cut_short |= changed;
}

void tf_solver__resume(struct tf_solver *solver)
{
	for (int round = 0; round < TF_MAX_ROUNDS; round++) {
		u32 clock;
		bool news;

		flow_forwards(solver);
		clock = solver->constraints.clock;
		news = clock != solver->last_round &&
		       tf_rules__all(solver->rules, TF_STAGE_BACKWARD, constrain, solver);
		solver->last_round = clock;
		if (!news)
			return;
	}
	flow_forwards(solver);
}

void tf_solver__solve(struct tf_solver *solver)
{
	struct tf_graph *graph = solver->graph;
	struct tf_arena *arena = graph->code->arena;
	const struct tf_node *node;

	solver->code = graph->code;
	solver->facts = tf_arena__array(arena, graph->nr_nodes, sizeof(*solver->facts));
	solver->needed = tf_arena__take_array(arena, graph->nr_nodes, sizeof(*solver->needed));
	solver->constraints = (struct tf_constraints){
		.graph = graph,
		.of_node = tf_arena__array(arena, graph->nr_nodes, sizeof(struct tf_node_constraints)),
		.clock = 1,
	};

	tf_graph__for_each_node(graph, node) {
		if (solver->uses.of_node[node->id].needed)
			solver->needed[solver->nr_needed++] = node;
	}
	tf_rules__all(solver->rules, TF_STAGE_SEED, constrain, solver);
	tf_solver__resume(solver);
}
