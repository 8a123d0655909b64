// SPDX-License-Identifier: GPL-2.0
/* Rules for C++'s vtables and containers, and for Rust's containers. */
#include "typeflow/solve/choose.h"

static bool is_vptr(const struct tf_place *place)
{
	return place->depth && (place->members[place->depth - 1]->flags & TF_MEMBER_VPTR);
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

static bool rule_vtable(struct tf_forward *forward)
{
	const struct tf_choice *from = forward->from;
	struct tf_fact *fact = forward->fact;
	const struct tf_type *vtable;

	if (!from || !is_vptr(&from->place) || from->place.leaf->kind != TF_KIND_POINTER)
		return false;

	fact->vptr_of = class_of_vptr(&from->place);
	vtable = tf_type__vtable(fact->vptr_of);
	if (vtable)
		tf_fact__point_to(fact, vtable, TF_REASON_UNTYPED_MEMBER);
	return true;
}

/* Such a store starts the life of some object, and so shows what is no longer in its place. */
static bool rule_vptr_store(struct tf_trial *trial)
{
	struct tf_term value = trial->access->value;
	const struct tf_symbol *symbol;

	if (trial->cand->storage != TF_STORAGE_STACK || trial->access->uop->op != TF_OP_STORE ||
	    is_vptr(trial->place))
		return false;
	/* A class with virtual bases takes its vptrs from a table. */
	if (tf_term__is(value, TF_NODE_LOAD))
		value = value.node->inputs[0];
	if (!tf_term__is(value, TF_NODE_IMAGE))
		return false;
	symbol = tf_image__symbol(trial->solver->code->image, value.offset);
	return symbol && (strstarts(symbol->name, "_ZTV") || strstarts(symbol->name, "_ZTC") ||
			  strstarts(symbol->name, "_ZTT"));
}

/* C++ containers keep an element in bytes, within a template whose parameter is its type. */
static bool rule_template_storage(struct tf_trial *trial)
{
	struct tf_place *place = trial->place, within;
	struct tf_value object = tf_value__object(NULL, place->top_offset, 0);

	if (!place->in_bytes || !(place->type->flags & TF_TYPE_CXX))
		return false;

	for (u32 i = 0; i < place->depth; i++) {
		const struct tf_type *storage = tf_member__type(place->members[i]);

		if (!tf_type__is_aggregate(storage))
			break;
		object.offset -= place->members[i]->offset;
		object.type = tf_type__parameter(storage);
		if (tf_type__is_aggregate(object.type) && object.type->size == storage->size &&
		    tf_place__find(&within, object, &trial->probe) >= TF_FIT_PART) {
			*place = within;
			return true;
		}
	}
	return false;
}

/* Rust's Vec<T> and its kin erase T from their pointer, and keep it in a PhantomData<T> beside. */
static bool rule_erased_element(struct tf_forward *forward)
{
	const struct tf_place *place = forward->from ? &forward->from->place : NULL;

	if (!place || !(place->type->flags & TF_TYPE_RUST) ||
	    place->leaf->kind != TF_KIND_POINTER || !tf_type__is_bytes(place->leaf->target))
		return false;

	for (u32 depth = place->depth; depth--;) {
		const struct tf_type *owner = depth ? tf_member__type(place->members[depth - 1]) :
						      place->type;
		const struct tf_type *element = tf_type__parameter(owner);

		if (!tf_type__is(owner, TF_KIND_STRUCT) || !element || !element->size ||
		    tf_type__is_bytes(element))
			continue;
		tf_type__for_each_member(owner, member) {
			if (member->size || tf_type__parameter(tf_member__type(member)) != element)
				continue;
			tf_fact__point_to(forward->fact, element, TF_REASON_UNTYPED_MEMBER);
			return true;
		}
		break;
	}
	return false;
}

const struct tf_rule tf_cxx_rules[] = {
	{ "vtable", TF_STAGE_FORWARD, .forward = rule_vtable },
	{ "erased-element", TF_STAGE_FORWARD, .forward = rule_erased_element },
	{ "template-storage", TF_STAGE_PLACE, .trial = rule_template_storage },
	{ "vptr-store", TF_STAGE_FILTER, .trial = rule_vptr_store },
	{}
};
