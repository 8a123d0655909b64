// SPDX-License-Identifier: GPL-2.0
/* Finds the variables that an address in the frame or in the image belongs to. */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "typeflow/types/nesting.h"
#include "gather.h"

/* How many instructions a spill may come before the location that describes it. */
#define MAX_SPILL_LEAD 12

/* Being in scope counts like having its address used this many instructions away. */
#define SCOPE_DISTANCE 40

/* Adds the variables at an address, of the frame or of the image. */
typedef void (*gather_fn)(struct tf_gather *gather, struct tf_value address);

/* A variable that moves about is in a spill slot only as long as DWARF says. */
static bool is_spill_of(const struct tf_gather *gather, const struct tf_frame_object *object,
			const struct tf_cand *cand)
{
	const struct tf_span *span = object->constraint.spans;

	if (!gather->stores)
		return cand->dominance == TF_DOM_LIVE;
	if (cand->dominance == TF_DOM_LATER_IN_BLOCK)
		return cand->distance <= MAX_SPILL_LEAD;
	return span->first <= gather->instr + 1 && gather->instr + 1 < span->end;
}

/*
 * Objects share the frame, and a scope is longer than its variables' lives.  What
 * tells best is the nearest use of an object's address: after a store, or
 * before a load.
 */
static void weigh_frame_object(const struct tf_gather *gather, const struct tf_frame_object *object,
			       struct tf_cand *cand)
{
	bool ahead = cand->dominance == TF_DOM_LATER_IN_BLOCK ||
		     cand->dominance == TF_DOM_DOMINATED;

	if (object->scope && cand->dominance == TF_DOM_LIVE) {
		cand->depth = 1 + (object->scope - gather->solver->code->function->scopes);
		cand->distance = SCOPE_DISTANCE;
		cand->dominance = TF_DOM_DOMINATES;
	} else if (object->scope) {
		cand->distance = 4 * (cand->distance + SCOPE_DISTANCE);
		cand->dominance = TF_DOM_LATER_IN_BLOCK;
	} else if (cand->dominance == TF_DOM_LIVE) {
		cand->distance = 0;
	} else if (cand->dominance != TF_DOM_NONE) {
		cand->dominance = TF_DOM_DOMINATES;
		cand->distance *= ahead == gather->stores ? 1 : 3;
	}
}

static bool is_spill_slot(const struct tf_frame_object *object)
{
	const struct tf_type *type = object->constraint.object.type;

	return object->is_variable && !object->scope &&
	       (u64)tf_subtract(object->end, object->start) <= 8 &&
	       (!tf_type__is_aggregate(type) || type->size > 8);
}

/* A slot has many spills, and this is quick to rule most out. */
static bool is_near(const struct tf_gather *gather, const struct tf_span *span)
{
	u32 lead = gather->stores ? MAX_SPILL_LEAD : 0;

	return span->first <= gather->instr + lead &&
	       (gather->instr < span->end || (gather->stores && gather->instr < span->first));
}

static void gather_frame_object(struct tf_gather *gather, const struct tf_frame_object *object,
				struct tf_value address)
{
	struct tf_cand cand = tf_constraint__cand(&object->constraint,
						  gather->solver->graph->fixed[TF_NODE_FRAME]);

	cand.storage = TF_STORAGE_STACK;
	if (!tf_cand__move(&cand, address))
		return;

	if (object->scope)
		tf_gather__weigh_scope(gather, object->scope, &cand);
	else
		tf_gather__weigh_spans(gather, object->constraint.spans, &cand);

	if (is_spill_slot(object)) {
		if (!is_spill_of(gather, object, &cand))
			return;
		cand.dominance = TF_DOM_LIVE;
	}
	weigh_frame_object(gather, object, &cand);
	tf_cands__add(gather->cands, &cand);
}

static void gather_frame_at(struct tf_gather *gather, struct tf_value address)
{
	const struct tf_frame_object *object, *end;

	end = tf_frame__find(&gather->solver->constraints.frame, address.offset,
			     tf_add(address.offset, 1), &object);
	for (; object < end; object++) {
		if (object->end > address.offset &&
		    (!is_spill_slot(object) || is_near(gather, object->constraint.spans)))
			gather_frame_object(gather, object, address);
	}
}

static void gather_global_at(struct tf_gather *gather, struct tf_value address)
{
	const struct tf_code *code = gather->solver->code;
	enum tf_region region = tf_image__region(code->image, address.offset);
	const struct tf_global *global = NULL;
	struct tf_cand cand;

	gather->cands->region = gather->cands->region ?: region;
	if (region != TF_REGION_NONE && region != TF_REGION_GOT)
		global = code->info->ops->global(code->info, code->function, address.offset);
	if (!global || !global->type || global->type->kind == TF_KIND_OPAQUE)
		return;

	cand = (struct tf_cand){
		.object = tf_value__object(global->type, global->piece_offset - global->address, 0),
		.node = gather->solver->graph->fixed[TF_NODE_IMAGE],
		.global = global,
		.variable = global->name,
		.dominance = TF_DOM_LIVE,
		.evidence = TF_EVIDENCE_GLOBAL,
		.storage = region == TF_REGION_PERCPU ? TF_STORAGE_PERCPU :
			   region == TF_REGION_TLS ? TF_STORAGE_TLS : TF_STORAGE_GLOBAL,
	};
	if (tf_cand__move(&cand, address))
		tf_cands__add(gather->cands, &cand);
}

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

static bool is_in_large_symbol(const struct tf_gather *gather, struct tf_value address)
{
	const struct tf_symbol *symbol = NULL;

	if (address.base != TF_BASE_FRAME)
		symbol = tf_image__symbol(gather->solver->code->image, address.offset);
	return symbol && symbol->address + symbol->size - address.offset > 2 * address.stride;
}

/* Code that indexes up from an array's last element means a[i - 1] of the variable after it. */
static void prefer_next_array(struct tf_gather *gather, struct tf_value address, u32 before,
			      gather_fn gather_at)
{
	struct tf_cands *cands = gather->cands;
	struct tf_cand last = cands->cands[before];

	if (cands->count != before + 1 ||
	    last.object.type->size - last.object.offset > address.stride ||
	    !tf_object__ends_array(last.object))
		return;

	cands->count = before;
	gather_at(gather, tf_value__plus(address, address.stride));
	if (!has_array(cands, before)) {
		cands->count = before;
		tf_cands__add(cands, &last);
	}
}

/* An array's very start is not in the code by chance, wherever a loop begins. */
static bool gather_at_constant(struct tf_gather *gather, struct tf_value address,
			       gather_fn gather_at)
{
	u64 apart = tf_distance(address.offset, gather->constant);
	struct tf_cands *cands = gather->cands;
	u32 before = cands->count;

	if (!apart || apart >= TF_MAX_STRAY_BYTES || apart % address.stride)
		return false;

	gather_at(gather, tf_value__number(gather->constant, address.stride));
	if (has_array(cands, before) && !cands->cands[before].object.offset)
		return true;
	cands->count = before;
	return false;
}

/*
 * With an index, the constant may lie just outside its array: a[i - 1] has it in
 * the variable before, and a loop that counts down in the one after.
 */
static bool gather_array(struct tf_gather *gather, struct tf_value address, gather_fn gather_at)
{
	static const s8 steps[] = { 0, 1, -1, 2, 3, 4 };
	struct tf_cands *cands = gather->cands;
	u32 before = cands->count;

	if (gather_at_constant(gather, address, gather_at))
		return true;

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		gather_at(gather, tf_value__plus(address, steps[i] * address.stride));
		if (has_array(cands, before)) {
			if (!i && gather->counts_up)
				prefer_next_array(gather, address, before, gather_at);
			return true;
		}
		if (!i && cands->count == before && is_in_large_symbol(gather, address))
			break;
		cands->count = before;
	}
	return false;
}

void tf_gather__frame(struct tf_gather *gather, struct tf_value address)
{
	if (!address.stride || !gather_array(gather, address, gather_frame_at))
		gather_frame_at(gather, address);
}

void tf_gather__globals(struct tf_gather *gather, struct tf_value address)
{
	struct tf_cands *cands = gather->cands;
	struct tf_cand *found = &cands->cands[cands->count];

	if (address.stride && gather_array(gather, address, gather_global_at))
		return;

	gather_global_at(gather, address);
	if (!address.stride || found == &cands->cands[cands->count])
		return;
	/* What is added to a variable that is no array can only be some CPU's offset. */
	if (found->storage == TF_STORAGE_PERCPU && address.stride == 1)
		found->object.stride = 0;
	else if (found->object.type->kind != TF_KIND_ARRAY)
		cands->count--;
}
