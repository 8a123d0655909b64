// SPDX-License-Identifier: GPL-2.0
/*
 * Rules by which types flow backwards: a value has the type of the member that it is
 * stored in, and of the variable that it becomes.
 */
#include "typeflow/solve/choose.h"

static bool constrain_value(struct tf_solver *solver, const struct tf_access *access)
{
	const struct tf_node *value = access->value.node;
	const struct tf_type *target;
	struct tf_choice choice;

	if (access->uop->size != 8 || (access->uop->flags & TF_UOP_IMPLICIT) ||
	    (!tf_uses__leads_somewhere(&solver->uses, access->value) &&
	     value->kind != TF_NODE_LOAD))
		return false;
	/* The fact of a load already says it, unless the value came by way of a slot. */
	if (value->kind == TF_NODE_LOAD && &solver->graph->accesses[value->link] == access)
		return false;
	if (!tf_solver__choose(solver, access, &choice) || choice.place.fit != TF_FIT_WHOLE ||
	    choice.place.guessed)
		return false;

	tf_constraints__label(&solver->constraints, access->value, tf_choice__name(&choice),
			      choice.place.leaf);
	/* In later rounds, each would be one more object in the frame, and so news for ever. */
	if (choice.place.leaf->kind != TF_KIND_POINTER ||
	    (value->kind == TF_NODE_FRAME && solver->last_round))
		return false;

	target = tf_type__target(choice.place.leaf);
	return tf_constraints__add(&solver->constraints, access->value,
				   &(struct tf_constraint_spec){
					   .object = tf_value__object(target, 0, 0),
					   .name = tf_choice__name(&choice),
					   .first = access->instr,
					   .end = access->instr + 1,
					   .source = TF_SOURCE_MEMBER,
					   .doubts = choice.cand.doubts,
					   .weak = choice.cand.weak || tf_type__is_bytes(target),
				   });
}

static bool rule_stored_in_member(struct tf_solver *solver)
{
	const struct tf_access *access;
	bool news = false;

	tf_graph__for_each_access(solver->graph, access) {
		if (access->value.node && tf_solver__has_news(solver, access->address.node))
			news |= constrain_value(solver, access);
	}
	return news;
}

static bool pass_back(struct tf_solver *solver, const struct tf_node *node, u32 input,
		      struct tf_value object, const char *name)
{
	struct tf_term term = node->inputs[input];
	u32 instr;

	if (term.node == node || !tf_uses__leads_somewhere(&solver->uses, term) ||
	    term.node->kind == TF_NODE_FRAME)
		return false;

	instr = tf_graph__input_instr(solver->graph, node, input);
	return tf_constraints__add(&solver->constraints, term, &(struct tf_constraint_spec){
		.object = object,
		.name = name,
		.first = instr,
		.end = instr + 1,
		.source = TF_SOURCE_MERGE,
		.weak = true,
	});
}

/* That a pointer leads to a member adds nothing to the object around it. */
static bool says_more(const struct tf_constraint *said, struct tf_value known)
{
	if (!tf_type__is_aggregate(said->object.type) && said->object.offset)
		return false;
	return known.base != TF_BASE_OBJECT || said->object.type == known.type ||
	       !tf_object__embeds(known, said->object);
}

static bool constrain_inputs(struct tf_solver *solver, const struct tf_node *node)
{
	struct tf_value known = solver->facts[node->id].cand.object;
	bool news = false;

	/* Where an interpreter dispatches, a register means something else in each handler. */
	if (node->nr_inputs > TF_MANY_INPUTS)
		return false;

	tf_solver__for_each_constraint(solver, node, said) {
		if (said->passed_back || !says_more(said, known))
			continue;
		for (u32 i = 0; i < node->nr_inputs; i++)
			news |= pass_back(solver, node, i, said->object, said->name);
		said->passed_back = true;
	}
	for (u32 i = 0; known.base == TF_BASE_OBJECT && i < node->nr_inputs; i++) {
		if (tf_solver__value(solver, node->inputs[i]).base == TF_BASE_UNKNOWN)
			news |= pass_back(solver, node, i, known, NULL);
	}
	return news;
}

/* From the last node up, a finding goes all the way back in one round. */
static bool rule_merge_input(struct tf_solver *solver)
{
	bool news = false;

	for (const struct tf_node *node = solver->graph->last_node; node; node = node->previous) {
		if (tf_node__merges(node) && tf_solver__has_news(solver, node))
			news |= constrain_inputs(solver, node);
	}
	return news;
}

const struct tf_rule tf_backward_rules[] = {
	{ "stored-in-member", TF_STAGE_BACKWARD, .constrain = rule_stored_in_member },
	{ "merge-input", TF_STAGE_BACKWARD, .constrain = rule_merge_input },
	{}
};
