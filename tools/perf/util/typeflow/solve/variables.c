// SPDX-License-Identifier: GPL-2.0
/* Finds the variables that an address in the frame or in the image belongs to. */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "typeflow/types/weights.h"
#include "gather.h"

static bool stores(const struct tf_gather *gather)
{
	return gather->access && gather->access->uop->op == TF_OP_STORE;
}

/* A variable that moves about is in a spill slot only as long as its location says. */
static bool is_spill_of(const struct tf_gather *gather, const struct tf_frame_object *object,
			const struct tf_cand *cand)
{
	const struct tf_span *span = object->constraint.spans;

	if (!stores(gather))
		return cand->dominance == TF_DOM_LIVE;
	if (cand->dominance == TF_DOM_LATER_IN_BLOCK)
		return cand->distance <= TF_DISTANCE_MAX_SPILL_LEAD;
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
		cand->distance = TF_DISTANCE_IN_SCOPE;
		cand->dominance = TF_DOM_DOMINATES;
	} else if (object->scope) {
		cand->distance = TF_DISTANCE_OUT_OF_SCOPE * (cand->distance + TF_DISTANCE_IN_SCOPE);
		cand->dominance = TF_DOM_LATER_IN_BLOCK;
	} else if (cand->dominance == TF_DOM_LIVE) {
		cand->distance = 0;
	} else if (cand->dominance == TF_DOM_NONE && cand->distance <= TF_DISTANCE_AT_JOIN) {
		cand->dominance = TF_DOM_DOMINATES;
		cand->distance *= TF_DISTANCE_WRONG_SIDE;
	} else if (cand->dominance != TF_DOM_NONE) {
		cand->dominance = TF_DOM_DOMINATES;
		cand->distance *= ahead == stores(gather) ? 1 : TF_DISTANCE_WRONG_SIDE;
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
	u32 lead = stores(gather) ? TF_DISTANCE_MAX_SPILL_LEAD : 0;

	return span->first <= gather->instr + lead &&
	       (gather->instr < span->end || (stores(gather) && gather->instr < span->first));
}

static void gather_frame_object(struct tf_gather *gather, const struct tf_frame_object *object,
				struct tf_value address)
{
	struct tf_cand cand = tf_constraint__cand(&object->constraint,
						  gather->solver->graph->fixed[TF_NODE_FRAME]);

	cand.storage = TF_STORAGE_STACK;
	if (!tf_gather__move(gather, &cand, address))
		return;

	if (object->scope)
		tf_gather__weigh_scope(gather, object->scope, &cand);
	else
		tf_gather__weigh_spans(gather, &object->constraint, &cand);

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
	if (tf_gather__move(gather, &cand, address))
		tf_cands__add(gather->cands, &cand);
}

static bool gather_array(struct tf_gather *gather, struct tf_value address)
{
	return address.stride &&
	       tf_rules__first(gather->solver->rules, TF_STAGE_ARRAY, array, gather, address);
}

void tf_gather__frame(struct tf_gather *gather, struct tf_value address)
{
	gather->variables_at = gather_frame_at;
	if (!gather_array(gather, address))
		gather_frame_at(gather, address);
}

void tf_gather__globals(struct tf_gather *gather, struct tf_value address)
{
	struct tf_cands *cands = gather->cands;
	struct tf_cand *found = &cands->cands[cands->count];

	gather->variables_at = gather_global_at;
	if (gather_array(gather, address))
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
