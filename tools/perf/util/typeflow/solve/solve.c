// SPDX-License-Identifier: GPL-2.0
/*
 * The fixpoint: works out each node's fact from its inputs, over and over, until
 * none changes.  Nodes are in reverse postorder, so only loops take a second
 * sweep, and a sweep skips each node whose inputs are as they were.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "typeflow/arch/arch.h"
#include "typeflow/base/arena.h"
#include "typeflow/types/nesting.h"
#include "solver.h"

/*
 * A better candidate may replace a worse one, so facts do not only climb the lattice.
 * One that keeps changing is given up, which ends the iteration.
 */
#define MAX_CHANGES 24

/* Tags in a pointer's low bits go up to a cache line's alignment. */
#define MAX_TAG 63

int tf_solver__init(struct tf_solver *solver, struct tf_graph *graph, const struct tf_uses *uses,
		    struct tf_slice *slice)
{
	struct tf_arena *arena = graph->code->arena;
	const struct tf_node *node;

	*solver = (struct tf_solver){
		.graph = graph,
		.code = graph->code,
		.uses = *uses,
		.slice = slice,
		.facts = tf_arena__array(arena, graph->nr_nodes, sizeof(*solver->facts)),
		.needed = tf_arena__take_array(arena, graph->nr_nodes, sizeof(*solver->needed)),
	};
	if (tf_constraints__init(&solver->constraints, graph, slice ? slice->holds : NULL) ||
	    arena->exhausted)
		return -ENOMEM;

	tf_graph__for_each_node(graph, node) {
		if (tf_constraints__are_wanted(&solver->constraints, node) &&
		    uses->of_node[node->id].needed)
			solver->needed[solver->nr_needed++] = node;
	}
	return 0;
}

struct tf_value tf_solver__value(const struct tf_solver *solver, struct tf_term term)
{
	struct tf_value value;

	if (!term.node)
		return tf_value__unknown();

	value = solver->facts[term.node->id].cand.object;
	if (value.base == TF_BASE_UNKNOWN && tf_solver__is_address(solver, term.offset))
		value = tf_value__number(0, 1);
	value = tf_value__plus(value, term.offset);
	if (value.base == TF_BASE_NUMBER && tf_solver__is_address(solver, value.offset))
		value.base = TF_BASE_IMAGE;
	return value;
}

/* Like tf_solver__value(), but constraints count too. */
static struct tf_cand operand(struct tf_solver *solver, struct tf_term term, u32 instr)
{
	struct tf_cand cand = { .object = tf_solver__value(solver, term) };

	if (cand.object.base == TF_BASE_OBJECT || !tf_value__is_pointer(cand.object))
		tf_solver__best_cand(solver, term, instr, &cand);
	return cand;
}

static int pointer_strength(const struct tf_cand *cand)
{
	if (cand->object.base != TF_BASE_OBJECT)
		return cand->object.base == TF_BASE_PERCPU ? 1 :
		       tf_value__is_pointer(cand->object) ? 5 : 0;
	return cand->weak || cand->dominance < TF_DOM_DOMINATES ? 2 :
	       tf_type__is_aggregate(cand->object.type) ? 4 : 3;
}

/* A class finds a virtual base by an offset that it loads from its vtable. */
static const struct tf_type *virtual_base(const struct tf_solver *solver,
					  const struct tf_node *node)
{
	const struct tf_virtual_base *bases;
	const struct tf_type *class;
	u32 count;

	class = node->kind == TF_NODE_LOAD ? solver->facts[node->inputs[0].node->id].vptr_of : NULL;
	if (!class)
		return NULL;

	for (bases = tf_type__virtual_bases(class, &count); count--; bases++) {
		if (bases->vtable_offset == node->inputs[0].offset)
			return bases->type;
	}
	return NULL;
}

void tf_fact__point_to(struct tf_fact *fact, const struct tf_type *type, enum tf_reason otherwise)
{
	bool known = type && type->kind != TF_KIND_OPAQUE;

	fact->cand.object = known ? tf_value__object(type, 0, 0) : tf_value__unknown();
	fact->cand.evidence = max_t(u8, fact->cand.evidence, TF_EVIDENCE_FORWARD);
	fact->reason = known ? TF_REASON_NONE : otherwise;
}

static void evaluate_sum(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	struct tf_cand cands[2] = { operand(solver, node->inputs[0], node->instr) };
	bool scaled = node->scale != 1 && node->scale != -1;
	struct tf_value index;
	int pointer;

	if (scaled)
		cands[1].object = tf_value__as_number(tf_solver__value(solver, node->inputs[1]));
	else
		cands[1] = operand(solver, node->inputs[1], node->instr);

	for (int i = 0; i < 2 && node->scale == 1; i++) {
		const struct tf_type *base = virtual_base(solver, node->inputs[i].node);

		if (base)
			return tf_fact__point_to(fact, base, TF_REASON_COMPUTED);
	}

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
	u64 tag = node->kind == TF_NODE_AND ? ~right.offset : right.offset;
	u64 left_unit, right_unit = lowest_bit(right.stride | right.offset);
	struct tf_cand cand;

	fact->reason = TF_REASON_COMPUTED;
	if (left.base == TF_BASE_UNREACHED || right.base == TF_BASE_UNREACHED)
		return;

	if (node->kind != TF_NODE_SHR && !right.stride && tag <= MAX_TAG && !node->narrow &&
	    !node->inputs[0].offset) {
		cand = operand(solver, node->inputs[0], node->instr);
		if (cand.object.base == TF_BASE_OBJECT) {
			fact->cand = cand;
			fact->through = node->inputs[0].node;
			fact->step = tf_value__number(0, 0);
			return;
		}
	}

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

static void evaluate(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	static const u8 fixed_base[] = {
		[TF_NODE_ZERO] = TF_BASE_NUMBER, [TF_NODE_IMAGE] = TF_BASE_IMAGE,
		[TF_NODE_FRAME] = TF_BASE_FRAME, [TF_NODE_PERCPU] = TF_BASE_PERCPU,
	};
	const struct tf_code *code = solver->code;
	const struct tf_type *pointee;

	switch (node->kind) {
	case TF_NODE_ZERO ... TF_NODE_PERCPU:
		fact->cand.object.base = fixed_base[node->kind];
		break;
	case TF_NODE_TASK:
		pointee = NULL;
		if (code->arch->task_type)
			pointee = code->info->ops->struct_named(code->info, code->function,
								code->arch->task_type);
		tf_fact__point_to(fact, pointee, TF_REASON_NO_VARIABLE);
		break;
	case TF_NODE_NUMBER:
		fact->cand.object = tf_value__number(0, 1);
		fact->reason = TF_REASON_COMPUTED;
		break;
	case TF_NODE_NARROW:
		fact->cand.object = tf_value__as_number(tf_solver__value(solver, node->inputs[0]));
		fact->reason = TF_REASON_COMPUTED;
		break;
	case TF_NODE_LOAD:
		tf_solver__load(solver, node, fact);
		break;
	case TF_NODE_RESULT:
		fact->holder.type = tf_solver__result_type(solver, node, &pointee);
		tf_fact__point_to(fact, pointee, TF_REASON_UNTYPED_RESULT);
		break;
	case TF_NODE_SUM:
		evaluate_sum(solver, node, fact);
		break;
	case TF_NODE_AND ... TF_NODE_SHR:
		evaluate_bits(solver, node, fact);
		break;
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		tf_solver__merge(solver, node, fact);
		break;
	default:
		tf_fact__point_to(fact, NULL, node->kind == TF_NODE_ENTRY ? TF_REASON_NO_VARIABLE :
									    TF_REASON_COMPUTED);
	}
}

static u32 last_change(const struct tf_solver *solver, const struct tf_node *node)
{
	return max(solver->facts[node->id].changed, solver->constraints.of_node[node->id].changed);
}

static bool is_stale(const struct tf_solver *solver, const struct tf_node *node)
{
	u32 evaluated = solver->facts[node->id].evaluated;

	/* A load's own constraints may choose among union arms. */
	if (!evaluated || solver->constraints.of_node[node->id].changed > evaluated)
		return true;
	for (u32 i = 0; i < node->nr_inputs; i++) {
		const struct tf_node *input = node->inputs[i].node;

		if (input && input != node && last_change(solver, input) > evaluated)
			return true;
	}
	return false;
}

static bool same_fact(const struct tf_fact *a, const struct tf_fact *b)
{
	return tf_value__equal(a->cand.object, b->cand.object) && a->cand.weak == b->cand.weak &&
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
	if (fact.through && last_change(solver, fact.through) > known->evaluated)
		changed = true;
	if (changed)
		fact.changed = ++solver->constraints.clock;
	fact.evaluated = solver->constraints.clock;
	*known = fact;
	return changed;
}

void tf_solver__run(struct tf_solver *solver)
{
	bool changed = true;

	for (int sweep = 0; changed && sweep < TF_MAX_SWEEPS; sweep++) {
		changed = false;
		for (u32 i = 0; i < solver->nr_needed; i++) {
			if (is_stale(solver, solver->needed[i]))
				changed |= update(solver, solver->needed[i]);
		}
	}
}
