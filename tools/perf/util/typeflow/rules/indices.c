// SPDX-License-Identifier: GPL-2.0
/*
 * Rules for indexed addresses.  A compiler folds the constant of a[i - 1] into the
 * displacement, which then lies outside the array: in the member or the variable
 * before it, or, for a loop that counts down, in the one after.
 */
#include "typeflow/solve/choose.h"

static bool is_variable(const struct tf_cand *cand)
{
	return cand->node->kind == TF_NODE_FRAME ||
	       (cand->node->kind == TF_NODE_IMAGE && cand->global);
}

static bool has_array(const struct tf_cands *cands)
{
	const struct tf_cand *cand;

	tf_cands__for_each(cands, cand) {
		struct tf_value object = cand->object;

		/* A pointer may lead to an array of its type, but a variable is what it is. */
		if (!is_variable(cand) ||
		    (cand->constraint && cand->constraint->source != TF_SOURCE_VARIABLE))
			continue;
		if ((object.type->kind == TF_KIND_ARRAY ||
		     (tf_type__is_aggregate(object.type) && object.stride < object.type->size)) &&
		    tf_object__has_array(object))
			return true;
	}
	return false;
}

/* Fills @found with the variables @steps strides from the address, if one has an array there. */
static bool find_array(struct tf_gather gather, int steps, struct tf_cands *found)
{
	found->region = gather.cands->region;
	gather.cands = found;
	found->count = 0;
	tf_gather__variables(&gather,
			     tf_value__plus(gather.address, steps * gather.address.stride));
	return has_array(found);
}

/* Whether the code adds an index that is not known to start anywhere but at 0 or 1. */
static bool counts_up(const struct tf_gather *gather)
{
	const struct tf_node *node = gather->access ? gather->access->address.node : NULL;

	return node && node->kind == TF_NODE_SUM && node->scale > 0 &&
	       !gather->solver->facts[node->id].step.offset;
}

/* No code indexes up from an array's last element: it means a[i - 1] of the array after that. */
static bool rule_next_array(struct tf_gather *gather)
{
	struct tf_cands found;
	struct tf_cand *cand;
	bool moved = false;

	if (!counts_up(gather))
		return false;

	tf_cands__for_each(gather->cands, cand) {
		struct tf_value next = tf_value__plus(cand->object, cand->object.stride);

		if (!tf_object__ends_array(cand->object))
			continue;
		if ((u64)next.offset < next.type->size) {
			if (!tf_type__is_aggregate(next.type) || !tf_object__has_array(next))
				continue;
			cand->object = next;
			moved = true;
		} else if (is_variable(cand) && find_array(*gather, 1, &found)) {
			*cand = found.cands[0];
			moved = true;
		}
	}
	return moved;
}

/* A global that is no array is not what an index is added to, even if no array is near. */
static bool rule_nearby_array(struct tf_gather *gather)
{
	static const s8 steps[] = { 1, -1, 2, 3, 4 };
	struct tf_cands *cands = gather->cands, found;
	struct tf_value at = gather->address;
	const struct tf_symbol *symbol = NULL;
	const struct tf_cand *cand;
	bool moved = false;
	u32 kept = 0;

	if (!gather->address.stride || has_array(cands))
		return false;

	if (at.base != TF_BASE_FRAME && !(cands->count && is_variable(cands->cands)))
		symbol = tf_image__symbol(gather->solver->code->image, at.offset);
	if (!symbol || symbol->address + symbol->size - at.offset <= 2 * at.stride) {
		for (size_t i = 0; i < ARRAY_SIZE(steps) && !moved; i++)
			moved = find_array(*gather, steps[i], &found);
	}
	tf_cands__for_each(cands, cand) {
		if (!is_variable(cand) ||
		    (!moved && (!cand->global || cand->object.type->kind == TF_KIND_ARRAY)))
			cands->cands[kept++] = *cand;
	}
	cands->count = kept;
	for (u32 i = 0; moved && i < found.count; i++)
		tf_cands__add(cands, &found.cands[i]);
	return true;
}

static bool is_explained(const struct tf_gather *gather, const struct tf_cand *cand)
{
	struct tf_probe probe;
	struct tf_place place;

	if (!gather->access)
		return true;
	probe = tf_solver__probe(gather->solver, gather->access);
	return tf_place__find(&place, cand->object, &probe) && !place.loose;
}

/* p->a[i - 1] lies in the member before the array, or even before the object. */
static bool rule_nearby_member(struct tf_gather *gather)
{
	static const s8 steps[] = { 1, -1, 2 };
	struct tf_cand *cand = gather->cand;
	u64 stride = cand->object.stride;
	size_t nr_steps = cand->inside ? ARRAY_SIZE(steps) : cand->object.offset < 0;

	if (!stride || tf_object__steps_over(cand->object) ||
	    !tf_cand__has_members(cand) || (cand->inside && is_explained(gather, cand)))
		return false;

	for (size_t i = 0; i < nr_steps; i++) {
		struct tf_value moved = tf_value__plus(cand->object, steps[i] * stride);

		if (tf_object__is_inside(moved) && tf_object__has_array(moved)) {
			cand->object = moved;
			cand->inside = true;
			return true;
		}
	}
	return false;
}

const struct tf_rule tf_index_rules[] = {
	{ "nearby-member", TF_STAGE_CANDIDATE, .gather = rule_nearby_member },
	{ "nearby-array", TF_STAGE_GATHER, .gather = rule_nearby_array },
	{ "next-array", TF_STAGE_GATHER, .gather = rule_next_array },
	{}
};
