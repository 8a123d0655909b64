// SPDX-License-Identifier: GPL-2.0
/* Runs the guessing rules on each access that has no type, and solves again after them. */
#include "typeflow/solve/fixpoint.h"
#include "typeflow/solve/gather.h"
#include "proposal.h"

static bool guess_at(struct tf_guess *guess, const struct tf_access *access, u64 rules)
{
	struct tf_term pointer = { access->address.node, 0 };
	struct tf_cand cand;

	guess->access = access;
	guess->node = pointer.node;
	guess->known = (struct tf_value){};
	guess->in_bytes = false;
	if (tf_solver__best_cand(guess->solver, pointer, access->instr, &cand) && !cand.weak) {
		if (tf_type__is_aggregate(cand.object.type) &&
		    !guess->solver->facts[pointer.node->id].cast)
			guess->known = cand.object;
		guess->in_bytes = tf_type__is_bytes(cand.object.type) &&
				  pointer.node->kind == TF_NODE_SUM && access->uop->size > 1;
	}
	for (; rules; rules &= rules - 1) {
		if (guess->solver->rules->table[__builtin_ctzll(rules)]->guess(guess))
			return true;
	}
	return false;
}

/* Return: whether there are new constraints. */
static bool run_rules(struct tf_guess *guess, const u32 *accesses, u32 count, u64 rules)
{
	struct tf_solver *solver = guess->solver;
	bool *tried = tf_arena__array(solver->code->arena, solver->graph->nr_nodes, sizeof(*tried));
	bool news = false;

	for (u32 i = 0; tried && i < count; i++) {
		const struct tf_access *access = &solver->graph->accesses[accesses[i]];
		const struct tf_node *node = access->address.node;

		/* What is loaded through a pointer that was just typed will follow from that. */
		if (node->kind == TF_NODE_LOAD &&
		    tf_solver__known(solver, node->inputs[0].node)->changed >
		    solver->facts[node->id].evaluated) {
			tf_solver__known(solver, node)->changed = ++solver->constraints.clock;
		} else if (node->kind >= TF_NR_FIXED_NODES && !tried[node->id] &&
			   guess->steps < TF_MAX_GUESS_STEPS) {
			tried[node->id] = true;
			news |= guess_at(guess, access, rules);
		}
	}
	return news;
}

bool tf_solver__wants_guess(const struct tf_solver *solver, const struct tf_access *access,
			    const struct tf_choice *choice)
{
	return choice->place.fit == TF_FIT_RAW ||
	       (solver->facts[access->address.node->id].cast &&
		choice->cand.node != access->address.node);
}

static u32 drop_typed(struct tf_solver *solver, u32 *untyped, u32 count)
{
	struct tf_choice choice;
	u32 left = 0;

	for (u32 i = 0; i < count; i++) {
		const struct tf_access *access = &solver->graph->accesses[untyped[i]];

		if (!tf_solver__choose(solver, access, &choice) ||
		    tf_solver__wants_guess(solver, access, &choice))
			untyped[left++] = untyped[i];
	}
	return left;
}

/* A summary may settle a union's arm, or show that an access is to the next element. */
static void reconsider_loads(struct tf_solver *solver)
{
	const struct tf_node *node;

	tf_graph__for_each_node(solver->graph, node) {
		struct tf_fact *fact = &solver->facts[node->id];

		if (fact->reason == TF_REASON_UNION || fact->reason == TF_REASON_MISFIT)
			fact->evaluated = 0;
	}
}

void tf_solver__guess(struct tf_solver *solver, u32 *untyped, u32 count)
{
	u64 rules = solver->rules->of_stage[TF_STAGE_GUESS], first = rules & -rules;

	solver->last_round = solver->constraints.clock;
	for (int round = 1;; round++) {
		struct tf_guess guess = { .solver = solver };

		reconsider_loads(solver);
		tf_solver__resume(solver);
		count = drop_typed(solver, untyped, count);
		if (!count || round == TF_MAX_ROUNDS)
			return;
		/* The first rule is the surest, and the others draw on what it shows. */
		if (!run_rules(&guess, untyped, count, first) &&
		    !run_rules(&guess, untyped, count, rules - first))
			return;
	}
}
