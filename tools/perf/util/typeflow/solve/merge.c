// SPDX-License-Identifier: GPL-2.0
/*
 * Works out a value where paths meet.
 *
 * In the source it was one variable with one type, so an input that nothing is
 * known about takes the type of the others.  Inputs that are in different
 * objects give the largest object that all of them are in.
 */
#include "gather.h"

/* How many candidates of the first input are tried against the others. */
#define MAX_ATTEMPTS 3

/* How many inputs back an equal one is looked for. */
#define MAX_LOOK_BACK 8

static bool comes_round(const struct tf_node *node, u32 input)
{
	return node->inputs[input].node && node->inputs[input].node->id >= node->id;
}

/* The one term that all inputs but the node itself are, if there is one. */
static struct tf_term sole_input(const struct tf_node *node)
{
	struct tf_term sole = {};

	for (u32 i = 0; i < node->nr_inputs; i++) {
		if (node->inputs[i].node == node)
			continue;
		if (!node->inputs[i].node || comes_round(node, i) ||
		    (sole.node && !tf_term__equal(sole, node->inputs[i])))
			return (struct tf_term){};
		sole = node->inputs[i];
	}
	return sole;
}

/* Addresses in the frame or the image stay such while they are about one variable. */
static struct tf_value join_plainly(const struct tf_solver *solver, const struct tf_node *node)
{
	struct tf_value joined = {};

	for (u32 i = 0; i < node->nr_inputs; i++) {
		struct tf_value value;

		if (node->inputs[i].node == node)
			continue;
		value = tf_solver__value(solver, node->inputs[i]);
		if (tf_value__is_pointer(value) && tf_value__is_pointer(joined) &&
		    !comes_round(node, i) && !tf_value__equal(value, joined))
			return tf_value__unknown();
		/* A number that is not a constant may be a pointer that we lost track of. */
		if ((value.base == TF_BASE_NUMBER && value.stride &&
		     tf_value__is_pointer(joined)) ||
		    (joined.base == TF_BASE_NUMBER && joined.stride && tf_value__is_pointer(value)))
			return tf_value__unknown();
		joined = tf_value__join(joined, value);
	}
	return joined;
}

static struct tf_value join_objects(struct tf_value a, struct tf_value b)
{
	struct tf_value joined = tf_value__join(a, b), common;

	if (joined.base == TF_BASE_OBJECT &&
	    (tf_value__equal(joined, a) || tf_object__has_array(joined)))
		return joined;

	common = tf_object__common(a, b);
	if (common.base != TF_BASE_OBJECT)
		common = tf_object__common(b, a);
	if (common.base != TF_BASE_OBJECT)
		return joined;
	/* Two structs that merely have the same scalar there: the compiler merged their code. */
	if (a.type != b.type && tf_type__is_aggregate(a.type) && tf_type__is_aggregate(b.type) &&
	    !tf_type__is_aggregate(tf_type__element(common.type)) && !common.stride)
		return tf_value__unknown();
	return common;
}

static void join_cands(struct tf_cand *joined, const struct tf_cand *cand, struct tf_value object)
{
	joined->weak &= cand->weak;
	joined->doubts = cand->doubts ? joined->doubts : 0;
	if (object.type != joined->object.type || object.type != cand->object.type ||
	    joined->storage != cand->storage || joined->variable != cand->variable) {
		if (joined->storage != TF_STORAGE_STACK || cand->storage != TF_STORAGE_STACK)
			joined->storage = TF_STORAGE_POINTER;
		joined->global = NULL;
		joined->variable = NULL;
	}
	joined->evidence = max(joined->evidence, cand->evidence);
	joined->object = object;
}

static bool says_little(const struct tf_cand *cand)
{
	return cand->weak || cand->dominance < TF_DOM_DOMINATES ||
	       tf_type__is_bytes(cand->object.type);
}

/* Return: false if no candidate of the input agrees with those before it. */
static bool join_input(struct tf_cand *joined, const struct tf_cands *cands)
{
	const struct tf_cand *cand, *best = NULL;
	struct tf_value best_object = {};

	tf_cands__for_each(cands, cand) {
		struct tf_value object;

		if (cand != cands->cands && !cand->inside &&
		    cand->object.type != joined->object.type)
			continue;
		object = join_objects(joined->object, cand->object);
		if (object.base != TF_BASE_OBJECT ||
		    (best && object.type->size <= best_object.type->size))
			continue;
		best = cand;
		best_object = object;
		if (object.type == joined->object.type)
			break;
	}
	if (says_little(cands->cands) && !says_little(joined) &&
	    (!best || best_object.type != joined->object.type))
		return true;
	if (best)
		join_cands(joined, best, best_object);
	else if (says_little(joined) && !says_little(cands->cands))
		*joined = cands->cands[0];
	else
		return false;
	return true;
}

static bool is_repeat(const struct tf_node *node, u32 input)
{
	for (u32 i = input; i-- && input - i <= MAX_LOOK_BACK;) {
		if (tf_term__equal(node->inputs[i], node->inputs[input]))
			return true;
	}
	return false;
}

/* Return: false if the inputs disagree.  @more tells whether the first has further candidates. */
static bool join_typed(struct tf_solver *solver, const struct tf_node *node, u32 attempt,
		       struct tf_cand *joined, bool *more)
{
	bool all_known = true;
	struct tf_cands cands;

	*joined = (struct tf_cand){};
	for (u32 i = 0; i < node->nr_inputs; i++) {
		if (node->inputs[i].node == node || is_repeat(node, i))
			continue;
		tf_solver__cands(solver, node->inputs[i],
				 tf_graph__input_instr(solver->graph, node, i), &cands);
		tf_cands__rank(&cands);
		if (!cands.count) {
			all_known &= comes_round(node, i) ||
				     tf_term__is(node->inputs[i], TF_NODE_ZERO);
		} else if (!joined->object.type) {
			*joined = cands.cands[attempt];
			*more = attempt + 1 < cands.count;
		} else if (!join_input(joined, &cands)) {
			return false;
		}
	}
	/* In a huge function, a slot may bring an unrelated value along an impossible path. */
	joined->doubts |= !all_known << TF_DOUBT_CAST;
	if (!all_known && joined->storage != TF_STORAGE_POINTER) {
		joined->storage = TF_STORAGE_POINTER;
		joined->global = NULL;
		joined->variable = NULL;
	}
	return true;
}

void tf_solver__merge(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	struct tf_value round = tf_value__number(0, 0);
	struct tf_value plain = join_plainly(solver, node);
	struct tf_term sole = sole_input(node);
	struct tf_cand joined = {};
	bool more = false;

	/* What a loop adds to the node itself. */
	tf_node__for_each_input(node, input) {
		if (input->node == node)
			round.stride = tf_gcd(round.stride, tf_distance(input->offset, 0));
	}
	if (sole.node) {
		fact->through = sole.node;
		fact->step = tf_value__plus(round, sole.offset);
		fact->reason = solver->facts[sole.node->id].reason;
	} else if (!node->narrow &&
		   (plain.base == TF_BASE_OBJECT || !tf_value__is_pointer(plain))) {
		for (u32 attempt = 0; !join_typed(solver, node, attempt, &joined, &more);
		     attempt++) {
			if (more && attempt + 1 < MAX_ATTEMPTS)
				continue;
			joined.object.type = NULL;
			plain = tf_value__unknown();
			fact->reason = TF_REASON_CONFLICT;
			break;
		}
	}

	if (joined.object.type) {
		fact->cand = joined;
		fact->cand.evidence = max_t(u8, joined.evidence, TF_EVIDENCE_FORWARD);
		fact->cand.weak |= joined.dominance < TF_DOM_LATER_IN_BLOCK;
	} else {
		fact->cand.object = plain;
	}
	fact->cand.object = tf_value__sum(fact->cand.object, round, 1);
	for (u32 i = 0; i < node->nr_inputs && !fact->reason; i++) {
		if (node->inputs[i].node)
			fact->reason = solver->facts[node->inputs[i].node->id].reason;
	}
}
