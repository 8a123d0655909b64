// SPDX-License-Identifier: GPL-2.0
/* Rules for C++'s vtables, virtual bases and containers, and for Rust's containers. */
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

/* A class finds a virtual base by an offset that it loads from its vtable. */
static bool rule_virtual_base(struct tf_forward *forward)
{
	if (forward->node->kind != TF_NODE_SUM || forward->node->scale != 1)
		return false;

	tf_node__for_each_input(forward->node, input) {
		const struct tf_term *slot = input->node->inputs;
		const struct tf_type *base;

		if (input->node->kind != TF_NODE_LOAD || slot->offset >= 0)
			continue;
		base = tf_type__virtual_base(forward->solver->facts[slot->node->id].vptr_of,
					     slot->offset);
		if (base) {
			forward->fact->cand = (struct tf_cand){};
			forward->fact->through = NULL;
			tf_fact__point_to(forward->fact, base, TF_REASON_COMPUTED);
			return true;
		}
	}
	return false;
}

/* A variable is of no derived class, so the compiler finds its one virtual base at its end. */
static bool rule_virtual_base_at_end(struct tf_gather *gather)
{
	const struct tf_type *class, *base;
	struct tf_cand cand;

	if (!gather->cands->count || gather->cands->cands[0].storage == TF_STORAGE_POINTER)
		return false;
	cand = gather->cands->cands[0];
	class = cand.object.type;
	/* The offsets of the bases lie below the two words that come before a vptr's target. */
	base = tf_type__virtual_base(class, -24);
	if (!base || tf_type__virtual_base(class, -32) || (u64)cand.object.offset >= class->size ||
	    base->size >= class->size || base->size % tf_type__alignment(class))
		return false;

	cand.object.type = base;
	cand.object.offset -= class->size - base->size;
	cand.weak = true;
	if (cand.object.offset >= 0)
		tf_cands__add(gather->cands, &cand);
	return cand.object.offset >= 0;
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

/* A coroutine's frame starts with two function pointers, and its promise comes next. */
static bool rule_coroutine_promise(struct tf_forward *forward)
{
	const struct tf_place *place = forward->from ? &forward->from->place : NULL;
	struct tf_fact *fact = forward->fact;
	const struct tf_type *handle, *promise;

	if (!place || !(place->type->flags & TF_TYPE_CXX) || !place->depth ||
	    place->leaf->kind != TF_KIND_POINTER || tf_type__target(place->leaf))
		return false;

	handle = place->members[place->depth - 1]->owner;
	promise = tf_type__parameter(handle);
	if (!tf_type__is_aggregate(promise) || !strstr(tf_type__name(handle), "::coroutine_handle<"))
		return false;
	tf_fact__point_to(fact, promise, TF_REASON_UNTYPED_MEMBER);
	fact->cand.object.offset = -max(tf_type__alignment(promise), 2 * place->leaf->size);
	return true;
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
	{ "virtual-base", TF_STAGE_FORWARD, .forward = rule_virtual_base },
	{ "vtable", TF_STAGE_FORWARD, .forward = rule_vtable },
	{ "coroutine-promise", TF_STAGE_FORWARD, .forward = rule_coroutine_promise },
	{ "erased-element", TF_STAGE_FORWARD, .forward = rule_erased_element },
	{ "virtual-base-at-end", TF_STAGE_GATHER, .gather = rule_virtual_base_at_end },
	{ "template-storage", TF_STAGE_PLACE, .trial = rule_template_storage },
	{ "vptr-store", TF_STAGE_FILTER, .trial = rule_vptr_store },
	{}
};
