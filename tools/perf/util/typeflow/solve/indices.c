// SPDX-License-Identifier: GPL-2.0
/*
 * Rules for indexed addresses.  A compiler folds the constant of a[i - 1] into the
 * displacement, which then lies outside the array: in the member or the variable
 * before it, or, for a loop that counts down, in the one after.
 */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "gather.h"

static bool has_array(const struct tf_cands *cands, u32 from)
{
	for (u32 i = from; i < cands->count; i++) {
		struct tf_value object = cands->cands[i].object;

		/* A pointer may lead to an array of its type, but a variable is what it is. */
		if (cands->cands[i].constraint &&
		    cands->cands[i].constraint->source != TF_SOURCE_VARIABLE)
			continue;
		if ((object.type->kind == TF_KIND_ARRAY ||
		     (tf_type__is_aggregate(object.type) && object.stride < object.type->size)) &&
		    tf_object__has_array(object))
			return true;
	}
	return false;
}

/* Adds the variables at @address if one of them has an array there. */
static bool try_array_at(struct tf_gather *gather, struct tf_value address)
{
	u32 before = gather->cands->count;

	gather->variables_at(gather, address);
	if (has_array(gather->cands, before))
		return true;
	gather->cands->count = before;
	return false;
}

/* Code that indexes up from an array's last element means a[i - 1] of the variable after it. */
bool tf_rule__next_variable(struct tf_gather *gather, struct tf_value address)
{
	struct tf_cands *cands = gather->cands;
	u32 before = cands->count;
	struct tf_cand last;

	if (!gather->counts_up || !try_array_at(gather, address))
		return false;

	last = cands->cands[before];
	if (cands->count != before + 1 ||
	    last.object.type->size - last.object.offset > address.stride ||
	    !tf_object__ends_array(last.object))
		return true;

	cands->count = before;
	if (!try_array_at(gather, tf_value__plus(address, address.stride)))
		tf_cands__add(cands, &last);
	return true;
}

static bool is_in_large_symbol(const struct tf_gather *gather, struct tf_value address)
{
	const struct tf_symbol *symbol = NULL;

	if (address.base != TF_BASE_FRAME)
		symbol = tf_image__symbol(gather->solver->code->image, address.offset);
	return symbol && symbol->address + symbol->size - address.offset > 2 * address.stride;
}

bool tf_rule__nearby_array(struct tf_gather *gather, struct tf_value address)
{
	static const s8 steps[] = { 1, -1, 2, 3, 4 };
	struct tf_cands *cands = gather->cands;
	u32 before = cands->count;

	gather->variables_at(gather, address);
	if (has_array(cands, before))
		return true;
	if (cands->count == before && is_in_large_symbol(gather, address))
		return false;

	cands->count = before;
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		if (try_array_at(gather, tf_value__plus(address, steps[i] * address.stride)))
			return true;
	}
	return false;
}

/* p->a[i - 1], where the array is near the object's start. */
bool tf_rule__index_before_object(struct tf_cand *cand)
{
	struct tf_value next = tf_value__plus(cand->object, cand->object.stride);

	if (cand->inside || cand->object.offset >= 0 || next.offset < 0 ||
	    !tf_type__is_aggregate(next.type) || !tf_object__has_array(next))
		return false;
	cand->object = next;
	cand->inside = tf_object__is_inside(next);
	return true;
}

/* Every stride is a multiple of a tiny header's size, whatever follows the header. */
bool tf_rule__tiny_header(struct tf_cand *cand)
{
	const struct tf_type *type = cand->object.type;

	if (type->kind != TF_KIND_STRUCT || type->size > TF_TINY_STRUCT ||
	    cand->object.stride <= type->size || (u64)cand->object.offset < type->size)
		return false;
	cand->inside = tf_type__is_flexible(type);
	return true;
}

/* Code that indexes up from an array's last element means a[i - 1] of the member after it. */
bool tf_rule__next_member_array(struct tf_gather *gather)
{
	struct tf_cand *cand;
	bool moved = false;

	if (!gather->counts_up)
		return false;

	tf_cands__for_each(gather->cands, cand) {
		struct tf_value next = tf_value__plus(cand->object, cand->object.stride);

		if (tf_type__is_aggregate(next.type) && (u64)next.offset < next.type->size &&
		    tf_object__ends_array(cand->object) && tf_object__has_array(next)) {
			cand->object = next;
			moved = true;
		}
	}
	return moved;
}
