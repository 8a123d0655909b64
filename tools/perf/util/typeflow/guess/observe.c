// SPDX-License-Identifier: GPL-2.0
/* Keeps usage summaries, and fills a function's own from its solved graph. */
#include <linux/hash.h>

#include "typeflow/ir/abi.h"
#include "guess.h"

#define bucket_of(summary, decl) ((summary)->buckets[hash_64((uintptr_t)(decl), TF_SUMMARY_BITS)])

void tf_summary__add(struct tf_summary *summary, struct tf_arena *arena,
		     const struct tf_observation *observation)
{
	struct tf_observation **link = &bucket_of(summary, observation->decl), *known;

	for (; (known = *link); link = &known->next) {
		if (known->decl == observation->decl && known->kind == observation->kind &&
		    known->size == observation->size && known->use == observation->use &&
		    tf_value__equal(known->object, observation->object)) {
			known->count += observation->count;
			return;
		}
	}
	*link = tf_arena__dup(arena, observation, sizeof(*observation));
	(*link)->next = NULL;
}

void tf_summary__add_all(struct tf_summary *summary, struct tf_arena *arena,
			 const struct tf_summary *from)
{
	for (u32 i = 0; i < 1 << TF_SUMMARY_BITS; i++) {
		for (const struct tf_observation *observation = from->buckets[i]; observation;
		     observation = observation->next)
			tf_summary__add(summary, arena, observation);
	}
}

const struct tf_observation *tf_summary__next(const struct tf_summary *summary,
					      enum tf_observation_kind kind, const void *decl,
					      const struct tf_observation *after)
{
	const struct tf_observation *observation;

	if (!summary)
		return NULL;

	observation = after ? after->next : bucket_of(summary, decl);
	while (observation && (observation->decl != decl || observation->kind != kind))
		observation = observation->next;
	return observation;
}

static void observe(struct tf_solver *solver, enum tf_observation_kind kind, const void *decl,
		    struct tf_value object)
{
	struct tf_observation observation = {
		.decl = decl, .object = object, .count = 1, .kind = kind,
	};

	tf_summary__add(&solver->guesses->own, solver->code->arena, &observation);
}

static void observe_step(struct tf_solver *solver, const struct tf_type *type, u64 step)
{
	if (step && tf_type__is_aggregate(type) && type->size &&
	    (type->size > TF_TINY_STRUCT ? !(step % type->size) : step == type->size))
		observe(solver, TF_OBSERVED_ARRAY, type, (struct tf_value){});
}

static bool is_firm(const struct tf_constraint *constraint)
{
	return !constraint->weak && constraint->source < TF_SOURCE_MERGE &&
	       tf_type__is_aggregate(constraint->object.type);
}

static const void *holder_of(const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;

	if (place->fit != TF_FIT_WHOLE || place->guessed)
		return NULL;
	return place->depth ? (const void *)place->members[place->depth - 1] : choice->cand.global;
}

const void *tf_solver__holder(struct tf_solver *solver, const struct tf_node *node,
			      const char **name)
{
	const struct tf_access *load = tf_solver__deciding_load(solver, node);
	struct tf_choice choice;

	if (!load || !tf_solver__choose(solver, load, &choice))
		return NULL;
	*name = tf_choice__name(&choice);
	return holder_of(&choice);
}

void tf_solver__observe_pointee(struct tf_solver *solver, const struct tf_node *node,
				struct tf_value object)
{
	const char *name;
	const void *holder = tf_solver__holder(solver, node, &name);

	if (holder)
		observe(solver, TF_OBSERVED_PAYLOAD, holder, object);
}

/*
 * Whether something shows that @node points to @object itself.  What follows a header
 * steps by its own size, which may be the header's too.
 */
static bool is_element(const struct tf_solver *solver, const struct tf_node *node,
		       struct tf_value object)
{
	bool shown = false;

	tf_solver__for_each_constraint(solver, node, said) {
		if (is_firm(said) && !tf_object__extends(object, said->object) &&
		    !tf_object__extends(said->object, object))
			return false;
		shown |= said->object.type == object.type;
	}
	tf_uses__for_each_access(&solver->uses, node, index)
		shown |= tf_add(object.offset, solver->graph->accesses[index].address.offset) <
			 (s64)object.type->size;
	return shown;
}

static void observe_node(struct tf_solver *solver, const struct tf_node *node)
{
	const struct tf_cand *own = &solver->facts[node->id].cand;
	const struct tf_constraint *constraint, *first = tf_solver__known(solver, node)->first;
	const struct tf_type *declared = NULL;

	if (own->object.base == TF_BASE_OBJECT && !own->weak) {
		if (own->object.stride && is_element(solver, node, own->object))
			observe_step(solver, own->object.type, own->object.stride);
		if (!own->object.offset && tf_type__is_aggregate(own->object.type))
			declared = own->object.type;
	}
	for (constraint = first; constraint && !declared; constraint = constraint->next) {
		if (!is_firm(constraint) || constraint->object.offset)
			continue;
		declared = constraint->object.type;
		if (node->kind == TF_NODE_SUM)
			tf_solver__observe_pointee(solver, node, constraint->object);
	}
	for (constraint = first; constraint && declared; constraint = constraint->next) {
		if (is_firm(constraint) && constraint->object.type == declared)
			observe_step(solver, declared, tf_distance(constraint->object.offset, 0));
	}
}

static bool says_no_pointee(const struct tf_type *type)
{
	if (type->kind != TF_KIND_POINTER)
		return type->size == 8;
	type = tf_type__target(type);
	return !type || type->kind == TF_KIND_OPAQUE;
}

void tf_solver__observe_access(struct tf_solver *solver, const struct tf_access *access,
			       const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;
	const void *holder = holder_of(choice);
	struct tf_value value;
	struct tf_cand cand;

	for (u32 i = 0; holder && !choice->cand.weak && i < place->depth; i++) {
		if (place->members[i]->owner->kind == TF_KIND_UNION)
			observe(solver, TF_OBSERVED_ARM, place->members[i], (struct tf_value){});
	}
	if (access->uop->size != 8 || !access->value.node)
		return;

	/* A member that points to its owner's own type may just chain the free ones. */
	if (holder && says_no_pointee(place->leaf) &&
	    tf_solver__best_cand(solver, access->value, access->instr, &cand) && !cand.weak &&
	    cand.inside && cand.evidence < TF_EVIDENCE_SCOPE &&
	    tf_type__is_aggregate(cand.object.type) && cand.object.type != place->type)
		observe(solver, TF_OBSERVED_PAYLOAD, holder,
			tf_value__object(cand.object.type, cand.object.offset, 0));
	/* top++ and the like */
	if (access->uop->op == TF_OP_STORE && access->value.offset &&
	    place->leaf->kind == TF_KIND_POINTER) {
		value = tf_solver__value(solver, access->value);
		if (value.type && value.type == tf_type__target(place->leaf))
			observe_step(solver, value.type, tf_distance(value.offset, 0));
	}
}

/* Notes that @term goes to the function at @target in @reg, if its signature does not say what. */
static void observe_argument(struct tf_solver *solver, u64 target, u8 reg, struct tf_term term,
			     u32 instr)
{
	const struct tf_code *code = solver->code;
	const struct tf_signature *callee;
	const struct tf_type *type;
	struct tf_passed passed;
	struct tf_cand cand;

	if (!tf_term__may_be_pointer(term) ||
	    tf_image__region(code->image, target) != TF_REGION_CODE)
		return;
	callee = code->info->ops->callee(code->info, code->function, target);
	if (!callee)
		return;
	tf_abi__assign(code->arch, callee, &passed);
	if (tf_passed__pointee(&passed, reg) || !tf_solver__best_cand(solver, term, instr, &cand) ||
	    cand.weak || cand.evidence >= TF_EVIDENCE_SCOPE || !tf_cand__has_members(&cand))
		return;
	type = tf_type__element(cand.object.type);
	observe(solver, TF_OBSERVED_ARGUMENT, tf_parameter_decl(target, reg),
		tf_value__object(type, tf_fold(cand.object.offset, type->size ?: 1), 0));
}

/* A function that is passed just before a pointer, as to pthread_create(), is called with it. */
static void observe_call(struct tf_solver *solver, const struct tf_node *call)
{
	const struct tf_abi *abi = &solver->code->arch->abi;
	struct tf_value before = {};

	for (u32 i = 0; i < abi->nr_args; i++) {
		struct tf_term term = tf_graph__register(solver->graph, abi->args[i], call->instr);

		if (tf_term__is(call->inputs[0], TF_NODE_IMAGE))
			observe_argument(solver, call->inputs[0].offset, abi->args[i], term,
					 call->instr);
		if (before.base == TF_BASE_IMAGE)
			observe_argument(solver, before.offset, abi->args[0], term, call->instr);
		before = tf_solver__value(solver, term);
	}
}

void tf_solver__observe_nodes(struct tf_solver *solver)
{
	const struct tf_node *node;

	tf_graph__for_each_node(solver->graph, node) {
		if (node->kind >= TF_NODE_TASK)
			observe_node(solver, node);
		if (tf_graph__is_call(solver->graph, node))
			observe_call(solver, node);
	}
}
