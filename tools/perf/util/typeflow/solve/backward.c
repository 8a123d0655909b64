// SPDX-License-Identifier: GPL-2.0
/*
 * Rules by which types flow backwards: a value has the type of the member that it is
 * stored in, and of the variable that it becomes.
 */
#include <linux/kernel.h>

#include "choose.h"
#include "gather.h"

#define MAX_MERGED_INPUTS 32

bool tf_rule__stored_in_member(struct tf_solver *solver, const struct tf_access *access)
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

	tf_constraints__label(&solver->constraints, access->value, (struct tf_label){
		.name = tf_choice__name(&choice),
		.type = choice.place.leaf,
	});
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
					   .weak = choice.cand.weak || tf_type__is_bytes(target),
				   });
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

bool tf_rule__merge_input(struct tf_solver *solver, const struct tf_node *node)
{
	struct tf_value known = solver->facts[node->id].cand.object;
	struct tf_constraint *said;
	bool news = false;

	/* Where an interpreter dispatches, a register means something else in each handler. */
	if (!tf_node__merges(node) || node->nr_inputs > MAX_MERGED_INPUTS)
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

/* If p + i is an element, then p is in its array. */
bool tf_rule__sum_base(struct tf_solver *solver, const struct tf_node *sum)
{
	const struct tf_constraint *said;
	struct tf_value index;
	struct tf_cand known;
	bool news = false;
	int base;

	if (sum->kind != TF_NODE_SUM || !tf_solver__known(solver, sum)->first)
		return false;
	base = base_of_sum(solver, sum);
	if (base < 0)
		return false;
	/* A buffer of bytes holds more than that array. */
	if (tf_solver__best_cand(solver, sum->inputs[base], sum->instr, &known) &&
	    tf_type__is_bytes(known.object.type))
		return false;

	index = tf_solver__value(solver, sum->inputs[!base]);
	if (index.base == TF_BASE_PERCPU)
		index.base = TF_BASE_NUMBER;
	tf_solver__for_each_constraint(solver, sum, said) {
		struct tf_value array = tf_value__sum(said->object, tf_value__as_number(index),
						      tf_subtract(0, sum->scale));

		if (says_more(said, solver->facts[sum->id].cand.object) &&
		    array.base == TF_BASE_OBJECT && tf_object__has_array(array))
			news |= pass_back(solver, sum, base, array, said->name);
	}
	return news;
}
