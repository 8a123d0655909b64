// SPDX-License-Identifier: GPL-2.0
/* Rules for pointers that code casts: to strip a tag, or to reach a larger struct or another one. */
#include <linux/kernel.h>

#include "typeflow/solve/choose.h"
#include "typeflow/solve/fit.h"
#include "typeflow/solve/gather.h"
#include "typeflow/types/generic.h"
#include "typeflow/types/weights.h"

/* Setting or clearing a tag in its low bits leaves a pointer what it was. */
static bool rule_tagged_pointer(struct tf_forward *forward)
{
	const struct tf_node *node = forward->node;
	struct tf_solver *solver = forward->solver;
	struct tf_fact *fact = forward->fact;
	struct tf_value mask;
	struct tf_cand cand;

	if (node->kind < TF_NODE_AND || node->kind > TF_NODE_XOR || node->narrow ||
	    node->inputs[0].offset)
		return false;

	mask = tf_solver__value(solver, node->inputs[1]);
	if (mask.base != TF_BASE_NUMBER || mask.stride ||
	    (u64)(node->kind == TF_NODE_AND ? ~mask.offset : mask.offset) > TF_MAX_TAG ||
	    tf_solver__value(solver, node->inputs[0]).base == TF_BASE_UNREACHED)
		return false;

	cand = tf_solver__operand(solver, node->inputs[0], node->instr);
	if (cand.object.base != TF_BASE_OBJECT)
		return false;
	fact->cand = cand;
	fact->through = node->inputs[0].node;
	fact->step = tf_value__number(0, 0);
	return true;
}

/* A pointer that is cast to several structs on other paths may be to yet another on this one. */
static bool rule_cast_elsewhere(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand, *other;

	if (cand->dominance != TF_DOM_NONE || cand->storage != TF_STORAGE_POINTER ||
	    !tf_cand__has_members(cand))
		return false;
	tf_cands__for_each(trial->cands, other) {
		if (other->weak || other->object.stride || !tf_cand__has_members(other) ||
		    other->object.offset != cand->object.offset ||
		    other->object.type == cand->object.type)
			continue;
		/* What is known here is a header, and others may start with it too. */
		if (!other->inside && other->dominance >= TF_DOM_DOMINATES)
			return true;
		if (!tf_object__extends(cand->object, other->object) &&
		    !tf_object__extends(other->object, cand->object))
			return true;
	}
	return false;
}

/* A last member of one element may be a flexible array of the old kind, or just a short bitmap. */
static bool surely_runs_on(const struct tf_type *type)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);

	return tf_type__is_flexible(type) &&
	       !(count && members[count - 1].size &&
		 tf_type__is(tf_member__type(&members[count - 1]), TF_KIND_ARRAY));
}

/*
 * An access outside the object is to the next element of an array, or else to
 * some larger object that this one is a member or the header of.
 */
static bool rule_outside_object(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	if (cand->inside)
		return false;
	if (!type->size || cand->weak || cand->storage != TF_STORAGE_POINTER ||
	    (type->flags & TF_TYPE_VTABLE) || surely_runs_on(type) ||
	    (cand->constraint && cand->constraint->object.offset && !cand->in_array))
		return true;
	/* Allocators and string libraries keep a header before the bytes that they hand out. */
	if (!tf_cand__has_members(cand))
		return tf_type__is_bytes(type) && cand->object.offset < 0 && !cand->object.stride;
	/* A list's links are seen in arrays, as a hash table's, but are far more often members. */
	if (!cand->object.stride && !(type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) &&
	    tf_type__is_generic(type))
		return true;
	return !cand->in_array;
}

/* What lies past a header is the rest of some larger struct, however the code steps there. */
static bool rule_past_header(struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	return cand->storage == TF_STORAGE_POINTER && type->kind == TF_KIND_STRUCT &&
	       cand->object.offset >= (s64)type->size && !surely_runs_on(type) &&
	       tf_solver__count_subtypes(trial->solver, type) >
	       (cand->inside && !tf_type__is_flexible(type) ? TF_FEW_SUBTYPES : 0);
}

/* Bytes that are read as a word have some other type, unless a variable points right at them. */
static bool rule_struct_in_bytes(struct tf_trial *trial)
{
	const struct tf_access *access = trial->access;
	const struct tf_place *place = trial->place;
	const struct tf_cand *cand = trial->cand;

	if (!place->in_bytes || place->depth || (place->fit != TF_FIT_RAW && !cand->inside) ||
	    cand->storage != TF_STORAGE_POINTER || access->uop->size > 8)
		return false;
	if (cand->weak || (!cand->inside && cand->dominance != TF_DOM_LIVE))
		return true;
	return cand->dominance != TF_DOM_LIVE && cand->object.offset &&
	       (!cand->inside || tf_solver__deciding_load(trial->solver, access->address.node));
}

static const struct tf_rule rules[] = {
	{ "tagged-pointer", TF_STAGE_FORWARD, .forward = rule_tagged_pointer },
	{ "cast-elsewhere", TF_STAGE_FILTER, .trial = rule_cast_elsewhere },
	{ "outside-object", TF_STAGE_FILTER, .trial = rule_outside_object },
	{ "past-header", TF_STAGE_FILTER, .trial = rule_past_header },
	{ "struct-in-bytes", TF_STAGE_FILTER, .trial = rule_struct_in_bytes },
	{}
};

const struct tf_family tf_cast_rules = { .rules = rules };
