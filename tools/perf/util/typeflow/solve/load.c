// SPDX-License-Identifier: GPL-2.0
/* Works out what a load gives, from the member that it reads. */
#include <linux/kernel.h>
#include <string.h>

#include "solver.h"

/* The kernel keeps each CPU's offset in these. */
static bool holds_cpu_offset(const struct tf_global *global)
{
	return global && global->name &&
	       (!strcmp(global->name, "__per_cpu_offset") || !strcmp(global->name, "this_cpu_off"));
}

/* The most derived class that is known to have the vptr at @place as its first word. */
static const struct tf_type *class_of_vptr(const struct tf_place *place)
{
	u32 depth = place->depth - 1;

	while (depth && !place->members[depth]->offset &&
	       (place->members[depth - 1]->flags & TF_MEMBER_BASE))
		depth--;
	if (place->members[depth]->offset)
		depth++;
	return depth ? tf_type__element(tf_member__type(place->members[depth - 1])) : place->type;
}

/*
 * Rust's Vec<T> and its kin erase T from their pointer, and keep it in a
 * PhantomData<T> beside.
 */
static const struct tf_type *erased_element(const struct tf_place *place)
{
	for (u32 depth = place->depth; depth--;) {
		const struct tf_type *owner = depth ? tf_member__type(place->members[depth - 1]) :
						      place->type;
		const struct tf_type *element = tf_type__parameter(owner);
		const struct tf_member *member;
		u32 count;

		if (!tf_type__is(owner, TF_KIND_STRUCT) || !element || !element->size ||
		    tf_type__is_bytes(element))
			continue;
		for (member = tf_type__members(owner, &count); count--; member++) {
			if (!member->size && tf_type__parameter(tf_member__type(member)) == element)
				return element;
		}
		break;
	}
	return NULL;
}

void tf_solver__load(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	const struct tf_place *place;
	const struct tf_type *target;
	struct tf_choice choice;

	fact->cand.object = tf_value__number(0, 1);
	fact->reason = TF_REASON_UNTYPED_MEMBER;
	if (node->narrow)
		return;

	if (!tf_solver__choose(solver, &solver->graph->accesses[node->link], &choice))
		return tf_fact__point_to(fact, NULL, choice.reason);

	place = &choice.place;
	if (holds_cpu_offset(choice.cand.global)) {
		fact->cand.object = (struct tf_value){ .base = TF_BASE_PERCPU };
		return;
	}
	if (place->fit == TF_FIT_WHOLE && !place->guessed) {
		fact->holder.name = tf_choice__name(&choice);
		fact->holder.type = place->leaf;
	}
	if (place->rivals_differ)
		return tf_fact__point_to(fact, NULL, TF_REASON_UNION);
	if (place->fit != TF_FIT_WHOLE || place->leaf->kind != TF_KIND_POINTER)
		return;

	target = tf_type__target(place->leaf);
	if (place->depth && (place->members[place->depth - 1]->flags & TF_MEMBER_VPTR)) {
		fact->vptr_of = class_of_vptr(place);
		target = tf_type__vtable(fact->vptr_of) ?: target;
	} else if ((place->type->flags & TF_TYPE_RUST) && tf_type__is_bytes(target)) {
		target = erased_element(place) ?: target;
	}
	fact->cand.evidence = choice.cand.evidence;
	tf_fact__point_to(fact, target, TF_REASON_UNTYPED_MEMBER);
}
