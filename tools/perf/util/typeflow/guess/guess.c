// SPDX-License-Identifier: GPL-2.0
/*
 * Finds types for the pointers that nothing in DWARF is said of.  Each source
 * proposes a few, and one counts only if it alone suits all the accesses.
 */
#include <limits.h>
#include <linux/kernel.h>

#include "typeflow/base/arena.h"
#include "typeflow/solve/solver.h"
#include "typeflow/types/nesting.h"

/* By how much a proposal must suit better than an unrelated one. */
#define CLEAR_LEAD 5

#define MAX_PROPOSALS 16

/* A larger struct is seldom reached as p[-1]. */
#define SMALL_ELEMENT 128

/* Scopes and variables looked at, in one function. */
#define MAX_STEPS (1 << 22)

struct proposal {
	struct tf_value object;
	const char *name;
	int fit_score;
};

struct guesser {
	struct tf_solver *solver;
	u8 *tries;			/* for each node */
	u32 steps;

	/* The pointer at worker. */
	const struct tf_access *access;
	const struct tf_node *node;
	struct tf_value known;		/* an object too small for the access, or no object */
	struct proposal proposals[MAX_PROPOSALS];
	u32 nr_proposals;
	u32 nr_eligible;		/* the rest are rivals; 0 if there are none */
};

static const struct tf_function *source_of(struct guesser *guesser)
{
	struct tf_solver *solver = guesser->solver;

	if (!solver->has_source)
		tf_function__read_source(solver->code->function, solver->code->arena,
					 &solver->source);
	solver->has_source = true;
	return &solver->source;
}

static bool scope_holds(struct guesser *guesser, const struct tf_scope *scope, u32 instr)
{
	u64 address = guesser->solver->code->instrs[instr].address;

	guesser->steps++;
	return scope->entry == address || tf_scope__holds(scope, address);
}

static void propose(struct guesser *guesser, struct tf_value object, const char *name)
{
	int fit_score;

	for (u32 i = 0; i < guesser->nr_proposals; i++) {
		if (tf_value__equal(guesser->proposals[i].object, object))
			return;
	}
	guesser->steps += 64;
	fit_score = tf_solver__fit_score(guesser->solver, guesser->node, object, guesser->known);
	if (fit_score != TF_MISFIT && guesser->nr_proposals < MAX_PROPOSALS)
		guesser->proposals[guesser->nr_proposals++] =
			(struct proposal){ object, name, fit_score };
}

/* Proposes that the pointer is to a @type, or to what it is known to be within a @type. */
static void propose_type(struct guesser *guesser, const struct tf_type *type, const char *name)
{
	struct tf_value known = guesser->known;
	struct tf_embedded places = { .count = 1 };

	if (!tf_type__is_aggregate(type))
		return;
	if (known.type && !tf_type__starts_like(type, known.type))
		tf_type__find_embedded(type, known.type, &places);
	for (u32 i = 0; i < places.count; i++)
		propose(guesser, tf_value__object(type, places.offsets[i] + known.offset, 0), name);
}

static void propose_pointer(struct guesser *guesser, const struct tf_type *pointer,
			    const char *name)
{
	if (tf_type__is(pointer, TF_KIND_POINTER))
		propose_type(guesser, tf_type__target(pointer), name);
}

static void propose_result(struct guesser *guesser, const struct tf_scope *scope)
{
	propose_pointer(guesser, tf_scope__result(scope), tf_scope__inlined(scope));
}

/* Of related proposals the smallest says least, and so is the safest. */
static bool accept(struct guesser *guesser, enum tf_source source, int min_score)
{
	const struct proposal *end = guesser->proposals + guesser->nr_proposals, *rivals = end;
	const struct proposal *proposal, *best = NULL;

	if (guesser->nr_eligible)
		rivals = guesser->proposals + guesser->nr_eligible;
	guesser->nr_proposals = guesser->nr_eligible = 0;
	for (proposal = guesser->proposals; proposal < rivals; proposal++) {
		if (!best || proposal->fit_score > best->fit_score ||
		    (proposal->fit_score == best->fit_score &&
		     proposal->object.type->size < best->object.type->size))
			best = proposal;
	}
	if (!best || best->fit_score < min_score)
		return false;

	for (proposal = guesser->proposals; proposal < end; proposal++) {
		if (proposal != best && proposal->fit_score + CLEAR_LEAD > best->fit_score &&
		    !tf_object__embeds(proposal->object, best->object) &&
		    !tf_object__embeds(best->object, proposal->object))
			return false;
	}
	if (source == TF_SOURCE_INLINE)
		tf_solver__observe_pointee(guesser->solver, guesser->node, guesser->known,
					   best->object);
	return tf_constraints__add(&guesser->solver->constraints,
				   (struct tf_term){ (struct tf_node *)guesser->node, 0 },
				   &(struct tf_constraint_spec){
				.object = best->object,
				.name = best->name,
				.first = guesser->node->instr,
				.end = guesser->node->instr + 1,
				.source = source,
			     });
}

/* A value that inlined code computes, and that is used outside it, is its result. */
static bool guess_from_inlined(struct guesser *guesser)
{
	const struct tf_function *function;

	if (guesser->node->kind == TF_NODE_ENTRY)
		return false;

	function = source_of(guesser);
	for (u32 i = 1; i < function->nr_scopes && guesser->steps < MAX_STEPS; i++) {
		const struct tf_scope *scope = &function->scopes[i];

		if (scope_holds(guesser, scope, guesser->node->instr) &&
		    !scope_holds(guesser, scope, guesser->access->instr)) {
			propose_result(guesser, scope);
			/* Of nested calls, the outermost gives the value its last type. */
			if (guesser->nr_proposals)
				break;
		}
	}
	return accept(guesser, TF_SOURCE_INLINE, 0);
}

/* A cast in an inlined function leaves no code, only a scope around its parameter. */
static bool guess_from_casts(struct guesser *guesser)
{
	const struct tf_function *function = guesser->solver->code->function;
	const struct tf_label *label =
		guesser->solver->constraints.of_node[guesser->node->id].labels;

	for (; label && ++guesser->steps < MAX_STEPS; label = label->next) {
		const struct tf_scope *scope = label->scope;

		if (scope && scope != function->scopes && guesser->known.type)
			propose_result(guesser, scope);
	}
	return accept(guesser, TF_SOURCE_INLINE, 0);
}

static void propose_variables(struct guesser *guesser, bool located)
{
	const struct tf_function *function = source_of(guesser);
	u32 scope = TF_NOWHERE;
	bool in_scope = false;

	for (u32 i = 0; i < function->nr_variables && ++guesser->steps < MAX_STEPS; i++) {
		const struct tf_variable *variable = &function->variables[i];

		if (variable->located != located)
			continue;
		if (variable->scope != scope) {
			scope = variable->scope;
			in_scope = scope_holds(guesser, &function->scopes[scope],
					       guesser->access->instr);
		}
		if (in_scope)
			propose_pointer(guesser, tf_variable__type(variable),
					tf_variable__name(variable));
	}
}

/* The other types in scope cannot win, but can show that the accesses suit more than one. */
static void propose_rivals(struct guesser *guesser)
{
	guesser->nr_eligible = guesser->nr_proposals;
	if (!guesser->nr_proposals)
		return;
	propose_variables(guesser, false);
	propose_variables(guesser, true);
}

/* The variable that holds it may be there, but without a location. */
static bool guess_from_variables(struct guesser *guesser)
{
	if (guesser->solver->facts[guesser->node->id].reason == TF_REASON_UNION)
		return false;

	propose_variables(guesser, false);
	propose_rivals(guesser);
	return accept(guesser, TF_SOURCE_SCOPE, guesser->known.type ? 2 : 4);
}

static bool guess_from_payloads(struct guesser *guesser, const struct tf_summary *summary,
				enum tf_source source)
{
	const struct tf_observation *observation;
	u32 nr_observations = 0;
	const char *name;
	const void *holder = tf_solver__holder(guesser->solver, guesser->node, &name);

	if (!holder)
		return false;

	tf_summary__for_each(summary, TF_OBSERVED_PAYLOAD, holder, observation) {
		propose(guesser, observation->object, name);
		nr_observations++;
	}
	return accept(guesser, source, nr_observations > MAX_PROPOSALS ? INT_MAX :
				       nr_observations > guesser->nr_proposals ? 4 : 0);
}

static bool guess_from_containers(struct guesser *guesser, const struct tf_summary *summary,
				  enum tf_source source)
{
	const struct tf_observation *observation;
	u32 nr_observations = 0;

	tf_summary__for_each(summary, TF_OBSERVED_CONTAINER, guesser->known.type, observation) {
		propose(guesser, tf_value__plus(observation->object, guesser->known.offset),
			tf_type__name(guesser->known.type));
		nr_observations++;
	}
	if (!nr_observations)
		return false;

	propose_rivals(guesser);
	/* A link is in too many types for a few of them to rule out the rest. */
	return accept(guesser, source,
		      nr_observations > MAX_PROPOSALS			     ? INT_MAX :
		      guesser->known.type->size <= 24 && nr_observations > 1 ? 8 :
									       2);
}

/* How well it suits that the known object is one of an array. */
static int score_as_array(struct guesser *guesser)
{
	struct tf_value element = guesser->known;

	element.stride = element.type->size;
	if (element.type->size <= TF_TINY_STRUCT)
		return TF_MISFIT;
	return tf_solver__fit_score(guesser->solver, guesser->node, element, guesser->known);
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

/* A node of a list or a tree, which is in too many structs to name them. */
static bool is_link(const struct tf_type *type)
{
	for (u64 offset = 0; type->size <= 32 && offset < type->size; offset += 8) {
		const struct tf_type *pointer = tf_type__pointer_at(type, offset);

		if (pointer && tf_type__target(pointer) == type)
			return true;
	}
	return false;
}

/* A macro may cast to any struct that holds the known one; C++ only to a derived class. */
static u32 propose_containers(struct guesser *guesser)
{
	const struct tf_code *code = guesser->solver->code;
	const struct tf_type **types, *known = guesser->known.type;
	size_t count =
		code->info->ops->containers(code->info, code->function, known, code->arena, &types);
	u32 nr_possible = 0;

	for (size_t i = 0; i < count; i++) {
		int steps = TF_MAX_TYPE_DEPTH;

		if ((known->flags & TF_TYPE_CXX) && !derives_from(types[i], known, &steps))
			continue;
		propose_type(guesser, types[i], tf_type__name(known));
		nr_possible++;
	}
	return nr_possible;
}

/*
 * An access outside an object is to its container, to its payload, or to another
 * element of its array.  Nothing but the unit's types is left to tell which.
 */
static bool guess_from_definitions(struct guesser *guesser)
{
	const struct tf_type *known = guesser->known.type;
	struct tf_observation stepped = { .subject = known, .count = 1, .kind = TF_OBSERVED_ARRAY };
	s64 offset = tf_add(guesser->known.offset, guesser->access->address.offset);
	struct tf_solver *solver = guesser->solver;
	int as_array, min_score = 2;
	bool is_contained;

	if (!known || !solver->unit_summary)
		return false;

	as_array = score_as_array(guesser);
	is_contained = propose_containers(guesser) || is_link(known) ||
		       tf_summary__next(solver->unit_summary, TF_OBSERVED_CONTAINER, known, NULL);
	propose_rivals(guesser);
	if (offset < 0 && tf_distance(offset, 0) <= known->size && known->size <= SMALL_ELEMENT)
		min_score = max(min_score, as_array + 1);
	if (accept(guesser, TF_SOURCE_UNIT,
		   guesser->nr_proposals == MAX_PROPOSALS ? INT_MAX : min_score))
		return true;

	if (as_array < 2 || (is_contained && (offset < 0 || (u64)offset / 2 < known->size)) ||
	    tf_summary__next(&solver->summary, TF_OBSERVED_CONTAINER, known, NULL))
		return false;
	/* In C, what comes right after an object is as often a payload. */
	if (offset >= 0 && (u64)offset / 2 < known->size && !(known->flags & TF_TYPE_CXX))
		return false;
	return tf_summary__add(&solver->summary, solver->code->arena, &stepped);
}

static bool guess_from_summary(struct guesser *guesser, const struct tf_summary *summary,
			       enum tf_source source)
{
	return summary && (guess_from_payloads(guesser, summary, source) ||
			   guess_from_containers(guesser, summary, source));
}

static bool guess(struct guesser *guesser, const struct tf_access *access, bool sure)
{
	struct tf_solver *solver = guesser->solver;
	struct tf_node *node = access->address.node;
	struct tf_cand cand;

	if (node->kind < TF_NR_FIXED_NODES || guesser->tries[node->id] > !sure ||
	    guesser->steps >= MAX_STEPS)
		return false;

	guesser->tries[node->id] = 1 + !sure;
	guesser->access = access;
	guesser->node = node;
	guesser->known = (struct tf_value){};
	if (tf_solver__best_cand(solver, (struct tf_term){ node, 0 }, access->instr, &cand) &&
	    tf_type__is_aggregate(cand.object.type) && !cand.weak)
		guesser->known = cand.object;

	if (sure)
		return guess_from_inlined(guesser) || guess_from_casts(guesser);
	return guess_from_summary(guesser, &solver->summary, TF_SOURCE_FUNCTION) ||
	       guess_from_variables(guesser) ||
	       guess_from_summary(guesser, solver->unit_summary, TF_SOURCE_UNIT) ||
	       guess_from_definitions(guesser);
}

static bool guess_all(struct guesser *guesser, const u32 *accesses, u32 count, bool sure)
{
	struct tf_solver *solver = guesser->solver;
	bool news = false;

	for (u32 i = 0; i < count; i++) {
		const struct tf_access *access = &solver->graph->accesses[accesses[i]];
		const struct tf_node *node = access->address.node;

		/* What is loaded through a pointer that was just typed will follow from that. */
		if (node->kind == TF_NODE_LOAD &&
		    solver->constraints.of_node[node->inputs[0].node->id].changed >
		    solver->facts[node->id].evaluated)
			solver->constraints.of_node[node->id].changed = ++solver->constraints.clock;
		else
			news |= guess(guesser, access, sure);
	}
	return news;
}

bool tf_solver__guess(struct tf_solver *solver, const u32 *accesses, u32 count)
{
	struct guesser guesser = {
		.solver = solver,
		.tries = tf_arena__array(solver->code->arena, solver->graph->nr_nodes, sizeof(u8)),
	};

	if (!guesser.tries)
		return false;

	/* Inlined functions are the surest source, and what they show is summary for the rest. */
	return guess_all(&guesser, accesses, count, true) ||
	       guess_all(&guesser, accesses, count, false);
}
