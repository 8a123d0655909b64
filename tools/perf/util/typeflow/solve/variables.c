// SPDX-License-Identifier: GPL-2.0
/* Finds the variables that an address in the frame or in the image belongs to. */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "typeflow/types/weights.h"
#include "gather.h"

/* A variable that moves about is in a spill slot only as long as its location says. */
static bool is_spill_of(const struct tf_gather *gather, const struct tf_frame_object *object,
			const struct tf_cand *cand)
{
	const struct tf_span *span = object->constraint.spans;

	if (!tf_gather__stores(gather))
		return cand->dominance == TF_DOM_LIVE;
	if (cand->dominance == TF_DOM_LATER_IN_BLOCK)
		return cand->distance <= TF_DISTANCE_MAX_SPILL;
	return span->first <= gather->instr + 1 && gather->instr + 1 < span->end;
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
	u32 reach = tf_gather__stores(gather) ? TF_DISTANCE_MAX_SPILL : 0;

	return span->first <= gather->instr + reach &&
	       (gather->instr < span->end ||
		(tf_gather__stores(gather) && gather->instr < span->first));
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
		tf_gather__weigh_spans(gather, &object->constraint, &cand);

	if (is_spill_slot(object)) {
		if (!is_spill_of(gather, object, &cand))
			return;
		cand.dominance = TF_DOM_LIVE;
	}
	tf_gather__add(gather, &cand);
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
		tf_gather__add(gather, &cand);
}

void tf_gather__variables(struct tf_gather *gather, struct tf_value address)
{
	if (address.base == TF_BASE_FRAME)
		gather_frame_at(gather, address);
	else
		gather_global_at(gather, address);
}
