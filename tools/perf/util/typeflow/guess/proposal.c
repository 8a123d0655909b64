// SPDX-License-Identifier: GPL-2.0
/*
 * Rules that guess a pointer's type.  Each proposes a few, and one counts only if
 * it alone fits all the accesses.
 */
#include <limits.h>
#include <linux/kernel.h>

#include "typeflow/base/arena.h"
#include "typeflow/types/generic.h"
#include "typeflow/types/weights.h"
#include "proposal.h"

static bool scope_holds(struct tf_guess *guess, const struct tf_scope *scope, u32 instr)
{
	u64 address = guess->solver->code->instrs[instr].address;

	guess->steps++;
	return scope->entry == address || tf_scope__holds(scope, address);
}

static void propose(struct tf_guess *guess, struct tf_value object, const char *name)
{
	int fit_score;

	for (u32 i = 0; i < guess->nr_proposals; i++) {
		if (tf_value__equal(guess->proposals[i].object, object))
			return;
	}
	guess->steps += 64;
	fit_score = tf_solver__fit_score(guess->solver, guess->node, object, guess->known);
	if (fit_score != TF_POINTS_MISFIT && guess->nr_proposals < TF_MAX_PROPOSALS)
		guess->proposals[guess->nr_proposals++] =
			(struct tf_proposal){ object, name, fit_score };
}

/* Proposes that the pointer is to a @type, or to what it is known to be within a @type. */
static void propose_type(struct tf_guess *guess, const struct tf_type *type, const char *name)
{
	struct tf_value known = guess->known;
	struct tf_embedded places = { .count = 1 };

	if (!tf_type__is_aggregate(type))
		return;
	if (known.type && !tf_type__starts_like(type, known.type))
		tf_type__find_embedded(type, known.type, &places);
	for (u32 i = 0; i < places.count; i++)
		propose(guess, tf_value__object(type, places.offsets[i] + known.offset, 0), name);
}

static void propose_pointer(struct tf_guess *guess, const struct tf_type *pointer,
			    const char *name)
{
	if (tf_type__is(pointer, TF_KIND_POINTER))
		propose_type(guess, tf_type__target(pointer), name);
}

/* Of related proposals the smallest says least, and so is the safest. */
static bool accept(struct tf_guess *guess, enum tf_source source, int min_score)
{
	const struct tf_proposal *end = guess->proposals + guess->nr_proposals, *rivals = end;
	const struct tf_proposal *proposal, *best = NULL;
	/* The bytes were surely cast, and just one variable can have taken them. */
	bool forced = guess->in_bytes && source == TF_SOURCE_SCOPE && guess->nr_proposals == 1;

	if (guess->nr_eligible)
		rivals = guess->proposals + guess->nr_eligible;
	guess->nr_proposals = guess->nr_eligible = 0;
	for (proposal = guess->proposals; proposal < rivals; proposal++) {
		if (!best || proposal->fit_score > best->fit_score ||
		    (proposal->fit_score == best->fit_score &&
		     proposal->object.type->size < best->object.type->size))
			best = proposal;
	}
	if (!best || best->fit_score < min_score)
		return false;

	for (proposal = guess->proposals; proposal < end; proposal++) {
		if (proposal != best &&
		    proposal->fit_score + TF_POINTS_CLEAR_MARGIN > best->fit_score &&
		    !tf_object__embeds(proposal->object, best->object) &&
		    !tf_object__embeds(best->object, proposal->object))
			return false;
	}
	if (source == TF_SOURCE_INLINE)
		tf_solver__observe_pointee(guess->solver, guess->node, best->object);
	return tf_constraints__add(&guess->solver->constraints,
				   (struct tf_term){ (struct tf_node *)guess->node, 0 },
				   &(struct tf_constraint_spec){
					   .object = best->object,
					   .name = best->name,
					   .first = guess->node->instr,
					   .end = guess->node->instr + 1,
					   .source = source,
					   .doubts = !forced << TF_DOUBT_GUESS,
				   });
}

/* A value that inlined code computes, and that is used outside it, is its result. */
static bool rule_inlined_result(struct tf_guess *guess)
{
	const struct tf_function *function;

	if (guess->node->kind == TF_NODE_ENTRY)
		return false;

	function = tf_solver__source(guess->solver);
	for (u32 i = 1; i < function->nr_scopes && guess->steps < TF_MAX_GUESS_STEPS; i++) {
		const struct tf_scope *scope = &function->scopes[i];

		if (scope_holds(guess, scope, guess->node->instr) &&
		    !scope_holds(guess, scope, guess->access->instr)) {
			propose_pointer(guess, tf_scope__result(scope), tf_scope__inlined(scope));
			/* Of nested calls, the outermost gives the value its last type. */
			if (guess->nr_proposals)
				break;
		}
	}
	return accept(guess, TF_SOURCE_INLINE, TF_POINTS_FOR_RESULT);
}

static void propose_variables(struct tf_guess *guess, bool located)
{
	const struct tf_function *function = tf_solver__source(guess->solver);
	u32 scope = TF_NOWHERE;
	bool in_scope = false;

	for (u32 i = 0; i < function->nr_variables && ++guess->steps < TF_MAX_GUESS_STEPS; i++) {
		const struct tf_variable *variable = &function->variables[i];

		if (variable->located != located)
			continue;
		if (variable->scope != scope) {
			scope = variable->scope;
			in_scope = scope_holds(guess, &function->scopes[scope],
					       guess->access->instr);
		}
		if (in_scope)
			propose_pointer(guess, tf_variable__type(variable),
					tf_variable__name(variable));
	}
}

/* The other types in scope cannot win, but can show that the accesses fit more than one. */
static void propose_rivals(struct tf_guess *guess)
{
	guess->nr_eligible = guess->nr_proposals;
	if (!guess->nr_proposals)
		return;
	propose_variables(guess, false);
	propose_variables(guess, true);
}

/* The variables that are in the pointer's register at some time or other. */
static void propose_untracked(struct tf_guess *guess)
{
	const struct tf_code *code = guess->solver->code;
	const struct tf_function *function = code->function;
	u32 instr = guess->access->instr;

	for (u32 i = 0; i < function->nr_locations && ++guess->steps < TF_MAX_GUESS_STEPS; i++) {
		const struct tf_location *location = &function->locations[i];
		const struct tf_variable *variable = &function->variables[location->variable];
		struct tf_term held;

		if (location->root != TF_ROOT_REGISTER || !location->is_value ||
		    location->reg >= code->arch->nr_regs)
			continue;
		held = tf_graph__register(guess->solver->graph, location->reg, instr);
		if (held.node == guess->node && !held.offset &&
		    scope_holds(guess, &function->scopes[variable->scope], instr))
			propose_pointer(guess, tf_variable__type(variable),
					tf_variable__name(variable));
	}
}

/* The variable that holds it may be there, but without a location. */
static bool rule_unlocated_variable(struct tf_guess *guess)
{
	if (guess->solver->facts[guess->node->id].reason == TF_REASON_UNION)
		return false;

	if (guess->solver->code->untracked)
		propose_untracked(guess);
	propose_variables(guess, false);
	/* Bytes that are read as a word were surely cast, and not to what other variables hold. */
	if (guess->in_bytes)
		return accept(guess, TF_SOURCE_SCOPE, TF_POINTS_WORD);
	propose_rivals(guess);
	return accept(guess, TF_SOURCE_SCOPE,
		      guess->known.type ? TF_POINTS_FOR_ENCLOSING : TF_POINTS_FOR_WHOLE);
}

static bool guess_from_payloads(struct tf_guess *guess, const struct tf_summary *summary,
				enum tf_source source)
{
	const struct tf_observation *observation;
	u32 nr_observations = 0;
	const char *name;
	const void *holder = tf_solver__holder(guess->solver, guess->node, &name);

	if (!holder)
		return false;

	tf_summary__for_each(summary, TF_OBSERVED_PAYLOAD, holder, observation) {
		propose(guess, observation->object, name);
		nr_observations++;
	}
	if (nr_observations > TF_MAX_PROPOSALS)
		return accept(guess, source, INT_MAX);
	return accept(guess, source,
		      nr_observations > guess->nr_proposals ? TF_POINTS_FOR_WHOLE : 0);
}

/* How well it fits that the known object is one of an array. */
static int score_as_array(struct tf_guess *guess)
{
	struct tf_value element = guess->known;

	element.stride = element.type->size;
	if (element.type->size <= TF_TINY_STRUCT)
		return TF_POINTS_MISFIT;
	return tf_solver__fit_score(guess->solver, guess->node, element, guess->known);
}

static bool derives_from(const struct tf_type *class, const struct tf_type *base, int *steps)
{
	const struct tf_member *member;
	u32 count = 0;

	if (class == base)
		return true;
	member = tf_type__is_aggregate(class) ? tf_type__members(class, &count) : NULL;
	for (; count-- && --*steps > 0; member++) {
		if ((member->flags & TF_MEMBER_BASE) &&
		    derives_from(tf_member__type(member), base, steps))
			return true;
	}
	return false;
}

/* A macro may cast to any struct that holds the known one; C++ only to a derived class. */
static void propose_outer_types(struct tf_guess *guess)
{
	const struct tf_code *code = guess->solver->code;
	const struct tf_type **types, *known = guess->known.type;
	size_t count = code->info->ops->containers(code->info, code->function, known,
						   /*first=*/false, code->arena, &types);

	for (size_t i = 0; i < count && count <= TF_MAX_CONTAINERS; i++) {
		int steps = TF_MAX_TYPE_DEPTH;

		if ((known->flags & TF_TYPE_CXX) && !derives_from(types[i], known, &steps))
			continue;
		propose_type(guess, types[i], tf_type__name(known));
	}
}

static bool rule_function_payload(struct tf_guess *guess)
{
	return guess_from_payloads(guess, &tf_solver__guesses(guess->solver)->own,
				   TF_SOURCE_FUNCTION);
}

static bool rule_unit_payload(struct tf_guess *guess)
{
	const struct tf_summary *unit = tf_solver__guesses(guess->solver)->unit;

	return unit && guess_from_payloads(guess, unit, TF_SOURCE_UNIT);
}

static bool rule_payload_shape(struct tf_guess *guess)
{
	struct tf_solver *solver = guess->solver;
	const char *name;
	const void *holder = tf_solver__guesses(solver)->unit ?
			     tf_solver__holder(solver, guess->node, &name) : NULL;

	if (holder)
		propose_type(guess, tf_solver__match_shape(solver, holder), name);
	return accept(guess, TF_SOURCE_UNIT, 0);
}

bool tf_solver__may_name_outer(struct tf_solver *solver, const struct tf_type *type)
{
	return solver->code->info->has_all_types ||
	       tf_solver__count_subtypes(solver, type) <= TF_FEW_SUBTYPES;
}

/* An access outside an object may be to the only struct of the unit that holds it and fits. */
static bool rule_defined_container(struct tf_guess *guess)
{
	s64 offset = tf_add(guess->known.offset, guess->access->address.offset);
	const struct tf_type *known = guess->known.type;
	int min_score = TF_POINTS_FOR_ENCLOSING;

	if (!known || !tf_solver__guesses(guess->solver)->unit ||
	    !tf_solver__may_name_outer(guess->solver, known))
		return false;

	propose_outer_types(guess);
	propose_rivals(guess);
	/* It may be p[-1] or p[2] instead; what follows a list's links is seldom more links. */
	if (known->size <= TF_SMALL_STRUCT &&
	    (offset < 0 ? tf_distance(offset, 0) <= known->size : !tf_type__is_generic(known)))
		min_score = max(min_score, score_as_array(guess) + (offset < 0));
	return accept(guess, TF_SOURCE_UNIT,
		      guess->nr_proposals == TF_MAX_PROPOSALS ? INT_MAX : min_score);
}

static const struct tf_rule rules[] = {
	{ "inlined-result", TF_STAGE_GUESS, .guess = rule_inlined_result },
	{ "function-payload", TF_STAGE_GUESS, .guess = rule_function_payload },
	{ "unlocated-variable", TF_STAGE_GUESS, .guess = rule_unlocated_variable },
	{ "unit-payload", TF_STAGE_GUESS, .guess = rule_unit_payload },
	{ "payload-shape", TF_STAGE_GUESS, .guess = rule_payload_shape },
	{ "defined-container", TF_STAGE_GUESS, .guess = rule_defined_container },
	{}
};

const struct tf_family tf_proposal_rules = { .rules = rules, .guesser = &tf_three_passes };
