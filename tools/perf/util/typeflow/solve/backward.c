// SPDX-License-Identifier: GPL-2.0
/*
 * Evidence that flows backwards: a value has the type of the member that it is
 * stored in, of the parameter that it is passed to, and of the variable that it
 * becomes.  Each finding is a constraint, after which the solver runs again.
 * slice.c has to know of every way in which a constraint gets from one node to another.
 */
#include <linux/kernel.h>

#include "typeflow/arch/arch.h"
#include "typeflow/types/nesting.h"
#include "solver.h"

#define MAX_ROUNDS 8

struct inference {
	struct tf_solver *solver;
	u32 since;		/* the clock at the start of the last round */
	bool news;
};

static bool is_news(const struct inference *inference, const struct tf_node *node)
{
	return inference->solver->facts[node->id].changed > inference->since ||
	       inference->solver->constraints.of_node[node->id].changed > inference->since;
}

static void constrain(struct inference *inference, struct tf_term term,
		      struct tf_constraint_spec spec)
{
	spec.end = spec.first + 1;
	inference->news |= tf_constraints__add(&inference->solver->constraints, term, &spec);
}

static void infer_from_member(struct inference *inference, const struct tf_access *access)
{
	struct tf_solver *solver = inference->solver;
	const struct tf_node *value = access->value.node;
	const struct tf_type *target;
	struct tf_choice choice;

	if (access->uop->size != 8 || (access->uop->flags & TF_UOP_IMPLICIT) ||
	    (!tf_uses__leads_somewhere(&solver->uses, access->value) &&
	     !tf_term__is(access->value, TF_NODE_LOAD)) ||
	    !is_news(inference, access->address.node))
		return;
	/* The fact of a load already says it, unless the value came by way of a slot. */
	if (value->kind == TF_NODE_LOAD && &solver->graph->accesses[value->link] == access)
		return;
	if (!tf_solver__choose(solver, access, &choice) || choice.place.fit != TF_FIT_WHOLE ||
	    choice.place.guessed)
		return;

	tf_constraints__label(&solver->constraints, access->value,
			      (struct tf_label){ .name = tf_choice__name(&choice),
					   .type = choice.place.leaf });
	if (choice.place.leaf->kind != TF_KIND_POINTER)
		return;
	/* Each would be one more object in the frame, and so news for ever. */
	if (value->kind == TF_NODE_FRAME && inference->since)
		return;

	target = tf_type__target(choice.place.leaf);
	constrain(inference, access->value, (struct tf_constraint_spec){
		.object = tf_value__object(target, 0, 0),
		.name = tf_choice__name(&choice),
		.first = access->instr,
		.source = TF_SOURCE_MEMBER,
		.weak = choice.cand.weak || tf_type__is_bytes(target),
	});
}

static void infer_from_call(struct inference *inference, const struct tf_node *result)
{
	struct tf_solver *solver = inference->solver;
	const struct tf_node *target = result->inputs[0].node;

	if (result->reg == solver->code->arch->abi.results[0] && target->kind != TF_NODE_IMAGE &&
	    is_news(inference, target))
		inference->news |= tf_solver__constrain_arguments(solver, result);
}

static void pass_back(struct inference *inference, const struct tf_node *node, u32 input,
		      struct tf_value object, const char *name)
{
	struct tf_term term = node->inputs[input];

	if (term.node == node || !tf_uses__leads_somewhere(&inference->solver->uses, term) ||
	    term.node->kind == TF_NODE_FRAME)
		return;
	constrain(inference, term, (struct tf_constraint_spec){
		.object = object,
		.name = name,
		.first = tf_graph__input_instr(inference->solver->graph, node, input),
		.source = TF_SOURCE_MERGE,
		.weak = true,
	});
}

/* The input of a sum that is its pointer, where the other is surely an index; or -1. */
static int base_of_sum(const struct tf_solver *solver, const struct tf_node *sum)
{
	bool is_number[2];

	for (int i = 0; i < 2; i++) {
		struct tf_value value = tf_solver__value(solver, sum->inputs[i]);

		is_number[i] = sum->inputs[i].node->narrow || value.base == TF_BASE_PERCPU ||
			       (value.base == TF_BASE_NUMBER && value.stride != 1);
	}
	if (sum->scale != 1)
		return sum->scale == -1 && !is_number[1] ? -1 : 0;
	return is_number[0] == is_number[1] ? -1 : is_number[0];
}

static void infer_from_sum(struct inference *inference, const struct tf_node *sum,
			   const struct tf_constraint *constraint)
{
	int base = base_of_sum(inference->solver, sum);
	struct tf_value index;

	if (base < 0)
		return;
	index = tf_solver__value(inference->solver, sum->inputs[!base]);
	if (index.base == TF_BASE_PERCPU)
		index.base = TF_BASE_NUMBER;
	index = tf_value__sum(constraint->object, tf_value__as_number(index),
			      tf_subtract(0, sum->scale));
	if (index.base == TF_BASE_OBJECT && tf_object__has_array(index))
		pass_back(inference, sum, base, index, constraint->name);
}

static void infer_from_result(struct inference *inference, const struct tf_node *node)
{
	struct tf_solver *solver = inference->solver;
	const struct tf_fact *fact = &solver->facts[node->id];
	bool merges = tf_node__merges(node);

	if (!merges && node->kind != TF_NODE_SUM)
		return;

	for (struct tf_constraint *constraint = solver->constraints.of_node[node->id].first;
	     constraint; constraint = constraint->next) {
		if (constraint->passed_back)
			continue;
		/* That the pointer leads to a member adds nothing to the object around it. */
		if (!tf_type__is_aggregate(constraint->object.type) && constraint->object.offset)
			continue;
		if (fact->cand.object.base == TF_BASE_OBJECT &&
		    constraint->object.type != fact->cand.object.type &&
		    tf_object__embeds(fact->cand.object, constraint->object))
			continue;
		if (!merges)
			infer_from_sum(inference, node, constraint);
		for (u32 i = 0; merges && i < node->nr_inputs; i++)
			pass_back(inference, node, i, constraint->object, constraint->name);
		constraint->passed_back = merges;
	}
	if (!merges || fact->cand.object.base != TF_BASE_OBJECT)
		return;
	for (u32 i = 0; i < node->nr_inputs; i++) {
		if (tf_solver__value(solver, node->inputs[i]).base == TF_BASE_UNKNOWN)
			pass_back(inference, node, i, fact->cand.object, NULL);
	}
}

static void infer_once(struct inference *inference)
{
	struct tf_solver *solver = inference->solver;
	const struct tf_access *access;

	tf_graph__for_each_access(solver->graph, access) {
		if (access->value.node &&
		    tf_constraints__are_wanted(&solver->constraints, access->value.node))
			infer_from_member(inference, access);
	}

	/* From the last node up, a finding goes all the way back in one round. */
	for (const struct tf_node *node = solver->graph->last_node; node; node = node->previous) {
		if (node->kind == TF_NODE_RESULT)
			infer_from_call(inference, node);
		else if (node->kind >= TF_NODE_SUM && is_news(inference, node))
			infer_from_result(inference, node);
	}
}

static void infer_to_fixpoint(struct inference *inference)
{
	for (int round = 0; round < MAX_ROUNDS; round++) {
		u32 clock;

		tf_solver__run(inference->solver);
		clock = inference->solver->constraints.clock;
		if (clock == inference->since)
			return;
		inference->news = false;
		infer_once(inference);
		inference->since = clock;
		if (!inference->news)
			return;
	}
	tf_solver__run(inference->solver);
}

static u32 drop_typed(struct tf_solver *solver, u32 *untyped, u32 count)
{
	struct tf_choice choice;
	u32 left = 0;

	for (u32 i = 0; i < count; i++) {
		if (!tf_solver__choose(solver, &solver->graph->accesses[untyped[i]], &choice) ||
		    choice.place.fit == TF_FIT_RAW)
			untyped[left++] = untyped[i];
	}
	return left;
}

/* Summary may settle a union's arm, or show that an access is to the next element. */
static void reconsider_loads(struct tf_solver *solver)
{
	const struct tf_node *node;

	tf_graph__for_each_node(solver->graph, node) {
		struct tf_fact *fact = &solver->facts[node->id];

		if (fact->reason == TF_REASON_UNION || fact->reason == TF_REASON_MISFIT)
			fact->evaluated = 0;
	}
}

void tf_solver__fill_gaps(struct tf_solver *solver, u32 *untyped, u32 count)
{
	struct inference inference = { .solver = solver, .since = solver->constraints.clock };

	for (int round = 0; round < MAX_ROUNDS; round++) {
		reconsider_loads(solver);
		infer_to_fixpoint(&inference);
		count = drop_typed(solver, untyped, count);
		if (!count || round == MAX_ROUNDS - 1 || !tf_solver__guess(solver, untyped, count))
			break;
	}
}

void tf_solver__infer(struct tf_solver *solver)
{
	struct inference inference = { .solver = solver };
	const struct tf_node *node;

	tf_constraints__from_locations(&solver->constraints, false);
	tf_solver__constrain_signature(solver);
	tf_graph__for_each_node(solver->graph, node) {
		if (node->kind == TF_NODE_RESULT && tf_term__is(node->inputs[0], TF_NODE_IMAGE) &&
		    node->reg == solver->code->arch->abi.results[0])
			tf_solver__constrain_arguments(solver, node);
	}
	infer_to_fixpoint(&inference);
}
