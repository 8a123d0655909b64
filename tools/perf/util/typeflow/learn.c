// SPDX-License-Identifier: GPL-2.0
/* Draws lessons from a solved function: see lore.h. */
#include <linux/kernel.h>

#include "nesting.h"
#include "solver.h"

static void learn(struct tf_solver *solver, enum tf_lesson_kind kind, const void *subject,
		  struct tf_value object)
{
	struct tf_lesson lesson = { .subject = subject, .object = object, .count = 1, .kind = kind };

	tf_lore__add(&solver->lore, solver->code->arena, &lesson);
}

static void learn_step(struct tf_solver *solver, const struct tf_type *type, u64 step)
{
	if (step && tf_type__is_aggregate(type) && type->size &&
	    (type->size > TF_TINY_STRUCT ? !(step % type->size) : step == type->size))
		learn(solver, TF_LESSON_STEPPED, type, (struct tf_value){});
}

static bool is_firm(const struct tf_hint *hint)
{
	return !hint->weak && hint->source < TF_SOURCE_MERGE &&
	       tf_type__is_aggregate(hint->object.type);
}

/* The node's value is at the start of an @inner, and is also @other. */
static void learn_from_pair(struct tf_solver *solver, const struct tf_type *inner,
			    struct tf_value other)
{
	if (other.type == inner)
		learn_step(solver, inner, tf_distance(other.offset, 0));
	else if (other.type->size > inner->size && !other.stride &&
		 tf_object__extends(other, tf_value__object(inner, 0, 0)))
		learn(solver, TF_LESSON_CONTAINER, inner, other);
}

static void learn_from_node(struct tf_solver *solver, const struct tf_node *node)
{
	const struct tf_view *own = &solver->facts[node->id].view;
	const struct tf_hint *hint, *first = solver->hints.of_node[node->id].first;
	const struct tf_type *declared = NULL;

	if (own->object.base == TF_BASE_OBJECT && !own->weak) {
		learn_step(solver, own->object.type, own->object.stride);
		if (!own->object.offset && tf_type__is_aggregate(own->object.type))
			declared = own->object.type;
	}
	for (hint = first; hint && !declared; hint = hint->next) {
		if (is_firm(hint) && !hint->object.offset)
			declared = hint->object.type;
	}
	for (hint = first; hint && declared; hint = hint->next) {
		if (is_firm(hint))
			learn_from_pair(solver, declared, hint->object);
	}
}

const void *tf_choice__untyped_holder(const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;
	const struct tf_type *target;

	if (place->fit != TF_FIT_WHOLE || place->guessed || place->leaf->size != 8)
		return NULL;
	if (place->leaf->kind == TF_KIND_POINTER) {
		target = tf_type__target(place->leaf);
		if (target && target->kind != TF_KIND_OPAQUE)
			return NULL;
	}
	return place->depth ? (const void *)place->members[place->depth - 1] : choice->view.global;
}

static void learn_payload(struct tf_solver *solver, const struct tf_access *access,
			  const void *holder)
{
	struct tf_view view;

	if (tf_solver__best_view(solver, access->value, access->instr, &view) && !view.weak &&
	    view.inside && view.evidence < TF_EVIDENCE_SHAPE && tf_type__is_aggregate(view.object.type))
		learn(solver, TF_LESSON_PAYLOAD, holder,
		      tf_value__object(view.object.type, view.object.offset, 0));
}

static void learn_arms(struct tf_solver *solver, const struct tf_place *place)
{
	const struct tf_type *owner = place->type;

	for (u32 i = 0; i < place->depth; i++) {
		if (owner->kind == TF_KIND_UNION)
			learn(solver, TF_LESSON_ARM, place->members[i], (struct tf_value){});
		owner = tf_type__element(tf_member__type(place->members[i]));
	}
}

void tf_solver__learn_from_access(struct tf_solver *solver, const struct tf_access *access,
				  const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;
	const void *holder = tf_choice__untyped_holder(choice);
	struct tf_value value;

	if (!place->guessed && !choice->view.weak && place->fit == TF_FIT_WHOLE)
		learn_arms(solver, place);
	if (access->uop->size != 8 || !access->value.node)
		return;

	if (holder)
		learn_payload(solver, access, holder);
	/* top++ and the like */
	if (access->uop->op == TF_OP_STORE && access->value.offset &&
	    place->leaf->kind == TF_KIND_POINTER) {
		value = tf_solver__value(solver, access->value);
		if (value.type && value.type == tf_type__target(place->leaf))
			learn_step(solver, value.type, tf_distance(value.offset, 0));
	}
}

void tf_solver__learn_from_nodes(struct tf_solver *solver)
{
	const struct tf_node *node;

	tf_graph__for_each_node(solver->graph, node) {
		if (node->kind >= TF_NODE_TASK)
			learn_from_node(solver, node);
	}
}
