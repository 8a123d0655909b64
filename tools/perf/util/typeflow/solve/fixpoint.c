// SPDX-License-Identifier: GPL-2.0
/*
 * Types flow forwards until no fact changes, then backwards as new constraints, and
 * so on.  Nodes are in reverse postorder, so only loops take further sweeps, and a
 * sweep skips each node whose inputs are as they were.
 */
#include "choose.h"

/*
 * A better candidate may replace a worse one, so facts do not only climb the lattice.
 * One that keeps changing is given up, which ends the iteration.
 */
#define MAX_CHANGES 24

/* Of the two inputs of a sum, the stronger is the pointer. */
enum strength { NO_POINTER, CPU_OFFSET, UNSURE_OBJECT, SCALAR, AGGREGATE, FIXED_ADDRESS };

static enum strength pointer_strength(const struct tf_cand *cand)
{
	if (cand->object.base != TF_BASE_OBJECT)
		return cand->object.base == TF_BASE_PERCPU ? CPU_OFFSET :
		       tf_value__is_pointer(cand->object) ? FIXED_ADDRESS : NO_POINTER;
	return cand->weak || cand->dominance < TF_DOM_DOMINATES ? UNSURE_OBJECT :
	       tf_type__is_aggregate(cand->object.type) ? AGGREGATE : SCALAR;
}

static void evaluate_sum(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	struct tf_cand cands[2] = { tf_solver__operand(solver, node->inputs[0], node->instr) };
	bool scaled = node->scale != 1 && node->scale != -1;
	struct tf_value index;
	int pointer;

	if (scaled)
		cands[1].object = tf_value__as_number(tf_solver__value(solver, node->inputs[1]));
	else
		cands[1] = tf_solver__operand(solver, node->inputs[1], node->instr);

	pointer = node->scale == 1 && pointer_strength(&cands[1]) > pointer_strength(&cands[0]);
	index = cands[!pointer].object;
	if (node->scale == 1 && index.base == TF_BASE_OBJECT &&
	    pointer_strength(&cands[!pointer]) < pointer_strength(&cands[pointer]))
		index = tf_value__unknown();

	fact->cand = cands[pointer];
	fact->cand.object = tf_value__sum(cands[pointer].object, index, node->scale);
	fact->reason = solver->facts[node->inputs[pointer].node->id].reason ?: TF_REASON_COMPUTED;
	if (!tf_value__is_pointer(fact->cand.object))
		return;

	if (index.base == TF_BASE_PERCPU)
		index.base = TF_BASE_NUMBER;
	fact->through = node->inputs[pointer].node;
	fact->step = tf_value__sum(tf_value__number(0, 0), tf_value__as_number(index), node->scale);
	/* The pointer may have been a constant, which only its sum shows to be an address. */
	if (fact->cand.object.base == TF_BASE_PERCPU || cands[pointer].object.base == TF_BASE_IMAGE)
		fact->through = fact->through->kind == TF_NODE_IMAGE ? fact->through : NULL;
}

static u64 lowest_bit(u64 value)
{
	return value & -value;
}

static void evaluate_bits(struct tf_solver *solver, const struct tf_node *node,
			  struct tf_fact *fact)
{
	struct tf_value left = tf_solver__value(solver, node->inputs[0]);
	struct tf_value right = tf_value__as_number(tf_solver__value(solver, node->inputs[1]));
	u64 left_unit, right_unit = lowest_bit(right.stride | right.offset);

	fact->reason = TF_REASON_COMPUTED;
	if (left.base == TF_BASE_UNREACHED || right.base == TF_BASE_UNREACHED)
		return;

	left = tf_value__as_number(left);
	left_unit = lowest_bit(left.stride | left.offset);
	if (node->kind == TF_NODE_AND)
		fact->cand.object = tf_value__number(0, max(left_unit, right_unit));
	else if (node->kind == TF_NODE_SHR)
		fact->cand.object = tf_value__number(0, left_unit >> (right.offset & 63) ?: 1);
	else if (!right.stride && (u64)right.offset < left_unit)
		fact->cand.object = tf_value__plus(left, right.offset);
	else
		fact->cand.object = tf_value__number(0, lowest_bit(left_unit | right_unit) ?: 1);
}

/* Return: whether the load is of a whole member, which is then @choice. */
static bool evaluate_load(struct tf_solver *solver, const struct tf_node *node,
			  struct tf_choice *choice, struct tf_fact *fact)
{
	const struct tf_place *place = &choice->place;

	fact->cand.object = tf_value__number(0, 1);
	fact->reason = TF_REASON_UNTYPED_MEMBER;
	if (node->narrow)
		return false;

	if (!tf_solver__choose(solver, &solver->graph->accesses[node->link], choice)) {
		tf_fact__point_to(fact, NULL, choice->reason);
		return false;
	}
	if (place->fit == TF_FIT_WHOLE && !place->guessed) {
		fact->holder.name = tf_choice__name(choice);
		fact->holder.type = place->leaf;
	}
	if (place->margin < TF_SCORE_CLEAR_MARGIN)
		tf_fact__point_to(fact, NULL, TF_REASON_UNION);
	if (place->margin < TF_SCORE_CLEAR_MARGIN || place->fit != TF_FIT_WHOLE)
		return false;

	if (place->leaf->kind == TF_KIND_POINTER) {
		fact->cand.evidence = choice->cand.evidence;
		fact->cand.doubts = choice->cand.doubts;
		tf_fact__point_to(fact, tf_type__target(place->leaf), TF_REASON_UNTYPED_MEMBER);
	}
	return true;
}

static void evaluate(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	static const u8 fixed_base[] = {
		[TF_NODE_ZERO] = TF_BASE_NUMBER, [TF_NODE_IMAGE] = TF_BASE_IMAGE,
		[TF_NODE_FRAME] = TF_BASE_FRAME, [TF_NODE_PERCPU] = TF_BASE_PERCPU,
	};
	struct tf_forward forward = { .solver = solver, .node = node, .fact = fact };
	struct tf_choice choice;

	if (tf_node__merges(node))
		return tf_solver__merge(solver, node, fact);

	switch (node->kind) {
	case TF_NODE_ZERO ... TF_NODE_PERCPU:
		fact->cand.object.base = fixed_base[node->kind];
		break;
	case TF_NODE_TASK ... TF_NODE_ENTRY:
		tf_fact__point_to(fact, NULL, TF_REASON_NO_VARIABLE);
		break;
	case TF_NODE_NUMBER:
		fact->cand.object = tf_value__number(0, 1);
		fact->reason = TF_REASON_COMPUTED;
		break;
	case TF_NODE_LOAD:
		forward.from = evaluate_load(solver, node, &choice, fact) ? &choice : NULL;
		break;
	case TF_NODE_NARROW:
		fact->cand.object = tf_value__as_number(tf_solver__value(solver, node->inputs[0]));
		fact->reason = TF_REASON_COMPUTED;
		break;
	case TF_NODE_SUM:
		evaluate_sum(solver, node, fact);
		break;
	case TF_NODE_AND ... TF_NODE_SHR:
		evaluate_bits(solver, node, fact);
		break;
	default:
		tf_fact__point_to(fact, NULL, TF_REASON_COMPUTED);
	}
	tf_rules__first(solver->rules, TF_STAGE_FORWARD, forward, &forward);
}

static bool is_stale(const struct tf_solver *solver, const struct tf_node *node)
{
	u32 evaluated = solver->facts[node->id].evaluated;

	/* A load's own constraints may choose among union arms. */
	if (!evaluated || tf_solver__known(solver, node)->changed > evaluated)
		return true;
	tf_node__for_each_input(node, input) {
		if (input->node && input->node != node &&
		    tf_solver__last_change(solver, input->node) > evaluated)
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
		evaluate(solver, node, &fact);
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
	solver->constraints = (struct tf_constraints){ .graph = graph, .clock = 1 };
	solver->constraints.of_node = tf_arena__array(arena, graph->nr_nodes,
						      sizeof(struct tf_node_constraints));

	tf_graph__for_each_node(graph, node) {
		if (solver->uses.of_node[node->id].needed)
			solver->needed[solver->nr_needed++] = node;
	}
	tf_rules__all(solver->rules, TF_STAGE_SEED, constrain, solver);
	tf_solver__resume(solver);
}
