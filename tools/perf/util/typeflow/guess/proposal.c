// SPDX-License-Identifier: GPL-2.0
/*
 * Rules that guess a pointer's type.  Each proposes a few, and one counts only if
 * it alone fits all the accesses.  The function is solved again after each round.
 */
#include "typeflow/api/containers.h"
#include "guess.h"

#define TF_MAX_PROPOSALS 16

/* Scopes and variables looked at, in one round over a function. */
#define TF_MAX_GUESS_STEPS (1 << 22)

struct tf_proposal {
	struct tf_value object;
	const char *name;
	int fit_score;
};

/* A guess at one pointer. */
struct tf_guess {
	struct tf_solver *solver;	/* the function's */
	const struct tf_access *access;	/* which has no type */
	const struct tf_node *node;	/* the pointer that it goes through */
	struct tf_value known;	/* an object that is too small for the access, or no object */
	bool forced;			/* no other type is possible, so this is no guess */
	struct tf_proposal proposals[TF_MAX_PROPOSALS];	/* those of the rule at hand */
	u32 nr_proposals;		/* how many */
	u32 nr_misfits;			/* how many more did not fit */
	/* The proposals after these cannot win, but can tie; 0 stands for all. */
	u32 nr_eligible;
	u32 steps;			/* counts up to TF_MAX_GUESS_STEPS */
};

static bool scope_holds(struct tf_guess *guess, const struct tf_scope *scope, u32 instr)
{
	u64 address = guess->solver->code->instrs[instr].address;

	guess->steps++;
	return scope->entry == address || tf_scope__holds(scope, address);
}

static void propose(struct tf_guess *guess, struct tf_value object, const char *name)
{
	struct tf_fitting fitting = { .solver = guess->solver, .known = guess->known };
	int fit_score;

	for (u32 i = 0; i < guess->nr_proposals; i++) {
		if (tf_value__equal(guess->proposals[i].object, object))
			return;
	}
	guess->steps += 64;
	fit_score = tf_fitting__score(fitting, guess->node, object);
	guess->nr_misfits += fit_score == TF_POINTS_MISFIT;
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

static void propose_pointer(struct tf_guess *guess, const struct tf_type *pointer, const char *name)
{
	if (tf_type__is(pointer, TF_KIND_POINTER))
		propose_type(guess, tf_type__target(pointer), name);
}

/* Of related proposals the smallest says least, and so is the safest. */
static bool accept(struct tf_guess *guess, enum tf_source source, int min_score)
{
	const struct tf_proposal *end = guess->proposals + guess->nr_proposals, *rivals = end;
	const struct tf_proposal *proposal, *best = NULL;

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
					   .doubts = !guess->forced << TF_DOUBT_GUESS,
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
			propose_pointer(guess, tf_scope__result(scope), NULL);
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
	propose_rivals(guess);
	return accept(guess, TF_SOURCE_SCOPE,
		      guess->known.type ? TF_POINTS_FOR_ENCLOSING : TF_POINTS_FOR_WHOLE);
}

/*
 * An offset into bytes is read as a word, and so was cast.  With one type in scope to
 * cast to, that is no guess; unless a member holds the offset, of which the unit may know.
 */
static bool rule_compressed_pointer(struct tf_guess *guess)
{
	const struct tf_fact *fact = &guess->solver->facts[guess->node->id];

	if (guess->node->kind != TF_NODE_SUM || guess->access->uop->size == 1 ||
	    !tf_type__is_bytes(fact->cand.object.type))
		return false;
	guess->forced = !tf_solver__offset_load(guess->solver, guess->node);
	if (!guess->forced && !guess->solver->guesses->unit)
		return false;

	guess->nr_misfits = 0;
	propose_variables(guess, false);
	return accept(guess, TF_SOURCE_SCOPE,
		      guess->nr_proposals == 1 && !guess->nr_misfits ? 0 : INT_MAX);
}

/* What the same void pointer member points to elsewhere. */
static bool rule_unit_payload(struct tf_guess *guess)
{
	const struct tf_summary *summary = guess->solver->guesses->unit;
	u32 nr_observations = 0;
	const char *name;
	const void *holder = summary ? tf_solver__holder(guess->solver, guess->node, &name) : NULL;

	if (!holder)
		return false;

	tf_summary__for_each(summary, TF_OBSERVED_PAYLOAD, holder, observation) {
		propose(guess, observation->object, name);
		nr_observations++;
	}
	return accept(guess, TF_SOURCE_UNIT, nr_observations > TF_MAX_PROPOSALS ? INT_MAX :
		      nr_observations > guess->nr_proposals ? TF_POINTS_FOR_WHOLE : 0);
}

static bool derives_from(const struct tf_type *class, const struct tf_type *base, int *steps)
{
	if (class == base || !tf_type__is_aggregate(class))
		return class == base;
	tf_type__for_each_member(class, member) {
		if (--*steps <= 0)
			break;
		if ((member->flags & TF_MEMBER_BASE) &&
		    derives_from(tf_member__type(member), base, steps))
			return true;
	}
	return false;
}

static bool rule_payload_shape(struct tf_guess *guess)
{
	struct tf_solver *solver = guess->solver;
	const char *name;
	const void *holder = solver->guesses->unit ?
			     tf_solver__holder(solver, guess->node, &name) : NULL;

	if (holder)
		propose_type(guess, tf_solver__match_shape(solver, holder), name);
	return accept(guess, TF_SOURCE_UNIT, 0);
}

/* A function that is given several types is a generic one, and knows none of them. */
static bool rule_unit_argument(struct tf_guess *guess)
{
	const struct tf_summary *unit = guess->solver->guesses->unit;
	u64 entry = guess->solver->code->function->entry;
	const void *decl = tf_parameter_decl(entry, guess->node->reg);
	const struct tf_observation *only;

	only = tf_summary__next(unit, TF_OBSERVED_ARGUMENT, decl, NULL);
	if (guess->node->kind != TF_NODE_ENTRY || !only ||
	    tf_summary__next(unit, TF_OBSERVED_ARGUMENT, decl, only))
		return false;
	propose(guess, only->object, NULL);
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
	struct tf_fitting fitting = { .solver = guess->solver, .known = guess->known };
	const struct tf_code *code = guess->solver->code;
	int min_score = TF_POINTS_FOR_ENCLOSING;
	const struct tf_type **types;
	size_t count;

	if (!known || !guess->solver->guesses->unit ||
	    !tf_solver__may_name_outer(guess->solver, known))
		return false;

	count = code->info->ops->containers(code->info, code->function, known, /*first=*/false,
					    code->arena, &types);
	for (size_t i = 0; i < count && count <= TF_MAX_CONTAINERS; i++) {
		int steps = TF_MAX_TYPE_DEPTH;

		/* A macro may cast to any struct that holds it; C++ only to a derived class. */
		if (!(known->flags & TF_TYPE_CXX) || derives_from(types[i], known, &steps))
			propose_type(guess, types[i], tf_type__name(known));
	}
	propose_rivals(guess);
	/* It may be p[-1] or p[2] instead; what follows a list's links is seldom more links. */
	if (known->size > TF_TINY_STRUCT && known->size <= TF_SMALL_STRUCT &&
	    (offset < 0 ? tf_distance(offset, 0) <= known->size : !tf_type__is_generic(known))) {
		struct tf_value element = tf_value__object(known, guess->known.offset, known->size);
		int as_array = tf_fitting__score(fitting, guess->node, element);

		min_score = max(min_score, as_array + (offset < 0));
	}
	return accept(guess, TF_SOURCE_UNIT,
		      guess->nr_proposals == TF_MAX_PROPOSALS ? INT_MAX : min_score);
}

static bool guess_at(struct tf_guess *guess, const struct tf_access *access, u64 rules)
{
	struct tf_term pointer = { access->address.node, 0 };
	struct tf_cand cand;

	guess->access = access;
	guess->node = pointer.node;
	guess->known = (struct tf_value){};
	guess->forced = false;
	if (tf_solver__best_cand(guess->solver, pointer, access->instr, &cand) && !cand.weak &&
	    tf_type__is_aggregate(cand.object.type) && !guess->solver->facts[pointer.node->id].cast)
		guess->known = cand.object;
	return tf_rules__first_of(guess->solver->rules, rules, guess, guess);
}

/* Return: whether there are new constraints. */
static bool run_rules(struct tf_guess *guess, const u32 *accesses, u32 count, u64 rules)
{
	struct tf_solver *solver = guess->solver;
	bool *tried = tf_arena__array(solver->code->arena, solver->graph->nr_nodes, sizeof(*tried));
	bool news = false;

	for (u32 i = 0; i < count; i++) {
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

void tf_solver__guess(struct tf_solver *solver, u32 *untyped, u32 count)
{
	u64 rules = solver->rules->of_stage[TF_STAGE_GUESS], first = rules & -rules;
	const struct tf_node *node;

	solver->last_round = solver->constraints.clock;
	for (int round = 1;; round++) {
		struct tf_guess guess = { .solver = solver };

		/* A summary may settle a union's arm, or show that a type is kept in arrays. */
		tf_graph__for_each_node(solver->graph, node) {
			struct tf_fact *fact = &solver->facts[node->id];

			if (fact->reason == TF_REASON_UNION || fact->reason == TF_REASON_MISFIT)
				fact->evaluated = 0;
		}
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

const struct tf_rule tf_proposal_rules[] = {
	{ "inlined-result", TF_STAGE_GUESS, .guess = rule_inlined_result },
	{ "unlocated-variable", TF_STAGE_GUESS, .guess = rule_unlocated_variable },
	{ "unit-payload", TF_STAGE_GUESS, .guess = rule_unit_payload },
	{ "payload-shape", TF_STAGE_GUESS, .guess = rule_payload_shape },
	{ "unit-argument", TF_STAGE_GUESS, .guess = rule_unit_argument },
	{ "defined-container", TF_STAGE_GUESS, .guess = rule_defined_container },
	{ "compressed-pointer", TF_STAGE_GUESS, .guess = rule_compressed_pointer },
	{ .guesser = &tf_three_passes }
};
