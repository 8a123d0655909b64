// SPDX-License-Identifier: GPL-2.0
/* Works out a node's fact from its inputs. */
#include <linux/kernel.h>

#include "typeflow/arch/arch.h"
#include "fixpoint.h"
#include "gather.h"

/* Tags in a pointer's low bits go up to a cache line's alignment. */
#define MAX_TAG 63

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

/* Setting or clearing a tag in its low bits leaves a pointer what it was. */
bool tf_rule__tagged_pointer(struct tf_solver *solver, const struct tf_node *node,
			     struct tf_fact *fact)
{
	struct tf_value mask;
	struct tf_cand cand;

	if (node->kind < TF_NODE_AND || node->kind > TF_NODE_XOR || node->narrow ||
	    node->inputs[0].offset)
		return false;

	mask = tf_solver__value(solver, node->inputs[1]);
	if (mask.base != TF_BASE_NUMBER || mask.stride ||
	    (u64)(node->kind == TF_NODE_AND ? ~mask.offset : mask.offset) > MAX_TAG ||
	    tf_solver__value(solver, node->inputs[0]).base == TF_BASE_UNREACHED)
		return false;

	cand = operand(solver, node->inputs[0], node->instr);
	if (cand.object.base != TF_BASE_OBJECT)
		return false;
	fact->cand = cand;
	fact->through = node->inputs[0].node;
	fact->step = tf_value__number(0, 0);
	fact->reason = TF_REASON_COMPUTED;
	return true;
}

/* Some kernels keep the running task in a register. */
bool tf_rule__current_task(struct tf_solver *solver, const struct tf_node *node,
			   struct tf_fact *fact)
{
	const struct tf_code *code = solver->code;
	const char *name = code->arch->task_type;

	if (node->kind != TF_NODE_TASK || !name)
		return false;
	tf_fact__point_to(fact, code->info->ops->struct_named(code->info, code->function, name),
			  TF_REASON_NO_VARIABLE);
	return true;
}

void tf_solver__evaluate(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	static const u8 fixed_base[] = {
		[TF_NODE_ZERO] = TF_BASE_NUMBER, [TF_NODE_IMAGE] = TF_BASE_IMAGE,
		[TF_NODE_FRAME] = TF_BASE_FRAME, [TF_NODE_PERCPU] = TF_BASE_PERCPU,
	};

	if (node->kind == TF_NODE_LOAD)
		return tf_solver__load(solver, node, fact);
	if (tf_node__merges(node))
		return tf_solver__merge(solver, node, fact);
	if (tf_rules__first(solver->rules, TF_STAGE_FORWARD, forward, solver, node, fact))
		return;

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
}
