// SPDX-License-Identifier: GPL-2.0
/* Finds the variables that an address in the frame or in the image belongs to. */
#include <linux/kernel.h>

#include "gather.h"
#include "image.h"
#include "nesting.h"

/* How many instructions a spill may come before the location that describes it. */
#define MAX_SPILL_LEAD 12

/* Being in scope counts like having its address used this many instructions away. */
#define SCOPE_DISTANCE 40

/* Adds the variables at an address, of the frame or of the image. */
typedef void (*gather_fn)(struct tf_gather *gather, struct tf_value address);

/* A variable that moves about is in a spill slot only as long as DWARF says. */
static bool is_spill_of(const struct tf_gather *gather, const struct tf_frame_object *object,
			const struct tf_view *view)
{
	const struct tf_hint_span *span = object->hint.spans;

	if (!gather->stores)
		return view->standing == TF_STANDING_LIVE;
	if (view->standing == TF_STANDING_SOON)
		return view->distance <= MAX_SPILL_LEAD;
	return span->first <= gather->instr + 1 && gather->instr + 1 < span->end;
}

/*
 * Objects share the frame, and a scope is longer than its variables' lives.  What
 * tells best is the nearest use of an object's address: after a store, or
 * before a load.
 */
static void weigh_frame_object(const struct tf_gather *gather, const struct tf_frame_object *object,
			       struct tf_view *view)
{
	bool ahead = view->standing == TF_STANDING_SOON || view->standing == TF_STANDING_AHEAD;

	if (object->scope && view->standing == TF_STANDING_LIVE) {
		view->depth = 1 + (object->scope - gather->solver->code->function->scopes);
		view->distance = SCOPE_DISTANCE;
		view->standing = TF_STANDING_HOLDS;
	} else if (object->scope) {
		view->distance = 4 * (view->distance + SCOPE_DISTANCE);
		view->standing = TF_STANDING_SOON;
	} else if (view->standing == TF_STANDING_LIVE) {
		view->distance = 0;
	} else if (view->standing != TF_STANDING_ELSEWHERE) {
		view->standing = TF_STANDING_HOLDS;
		view->distance *= ahead == gather->stores ? 1 : 3;
	}
}

static bool is_spill_slot(const struct tf_frame_object *object)
{
	const struct tf_type *type = object->hint.object.type;

	return object->is_variable && !object->scope &&
	       (u64)tf_subtract(object->end, object->start) <= 8 &&
	       (!tf_type__is_aggregate(type) || type->size > 8);
}

/* A slot has many spills, and this is quick to rule most out. */
static bool is_near(const struct tf_gather *gather, const struct tf_hint_span *span)
{
	u32 lead = gather->stores ? MAX_SPILL_LEAD : 0;

	return span->first <= gather->instr + lead &&
	       (gather->instr < span->end || (gather->stores && gather->instr < span->first));
}

static void gather_frame_object(struct tf_gather *gather, const struct tf_frame_object *object,
				struct tf_value address)
{
	struct tf_view view = tf_hint__view(&object->hint,
					   gather->solver->graph->fixed[TF_NODE_FRAME]);

	view.storage = TF_STORAGE_STACK;
	if (!tf_view__move(&view, address))
		return;

	if (object->scope)
		tf_gather__weigh_scope(gather, object->scope, &view);
	else
		tf_gather__weigh_spans(gather, object->hint.spans, &view);

	if (is_spill_slot(object)) {
		if (!is_spill_of(gather, object, &view))
			return;
		view.standing = TF_STANDING_LIVE;
	}
	weigh_frame_object(gather, object, &view);
	tf_views__add(gather->views, &view);
}

static void gather_frame_at(struct tf_gather *gather, struct tf_value address)
{
	const struct tf_frame_object *object, *end;

	end = tf_frame__find(&gather->solver->hints.frame, address.offset,
			     tf_add(address.offset, 1), &object);
	for (; object < end; object++) {
		if (object->end > address.offset &&
		    (!is_spill_slot(object) || is_near(gather, object->hint.spans)))
			gather_frame_object(gather, object, address);
	}
}

static void gather_global_at(struct tf_gather *gather, struct tf_value address)
{
	const struct tf_code *code = gather->solver->code;
	enum tf_region region = tf_image__region(code->image, address.offset);
	const struct tf_global *global = NULL;
	struct tf_view view;

	gather->views->region = gather->views->region ?: region;
	if (region != TF_REGION_NONE && region != TF_REGION_GOT)
		global = tf_dwarf__global(code->dwarf, code->function, address.offset);
	if (!global || !global->type || global->type->kind == TF_KIND_OPAQUE)
		return;

	view = (struct tf_view){
		.object = tf_value__object(global->type, global->piece_offset - global->address, 0),
		.node = gather->solver->graph->fixed[TF_NODE_IMAGE],
		.global = global,
		.variable = global->name,
		.standing = TF_STANDING_LIVE,
		.evidence = TF_EVIDENCE_GLOBAL,
		.storage = region == TF_REGION_PERCPU ? TF_STORAGE_PERCPU :
			   region == TF_REGION_TLS ? TF_STORAGE_TLS : TF_STORAGE_GLOBAL,
	};
	if (tf_view__move(&view, address))
		tf_views__add(gather->views, &view);
}

static bool has_array(const struct tf_views *views, u32 from)
{
	for (u32 i = from; i < views->count; i++) {
		struct tf_value object = views->views[i].object;

		/* A pointer may lead to an array of its type, but a variable is what it is. */
		if (views->views[i].hint && views->views[i].hint->source != TF_SOURCE_VARIABLE)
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
	struct tf_views *views = gather->views;
	struct tf_view last = views->views[before];

	if (views->count != before + 1 ||
	    last.object.type->size - last.object.offset > address.stride ||
	    !tf_object__ends_array(last.object))
		return;

	views->count = before;
	gather_at(gather, tf_value__plus(address, address.stride));
	if (!has_array(views, before)) {
		views->count = before;
		tf_views__add(views, &last);
	}
}

/* An array's very start is not in the code by chance, wherever a loop begins. */
static bool gather_at_constant(struct tf_gather *gather, struct tf_value address,
			       gather_fn gather_at)
{
	u64 apart = tf_distance(address.offset, gather->constant);
	struct tf_views *views = gather->views;
	u32 before = views->count;

	if (!apart || apart >= TF_MAX_STRAY_BYTES || apart % address.stride)
		return false;

	gather_at(gather, tf_value__number(gather->constant, address.stride));
	if (has_array(views, before) && !views->views[before].object.offset)
		return true;
	views->count = before;
	return false;
}

/*
 * With an index, the constant may lie just outside its array: a[i - 1] has it in
 * the variable before, and a loop that counts down in the one after.
 */
static bool gather_array(struct tf_gather *gather, struct tf_value address, gather_fn gather_at)
{
	static const s8 steps[] = { 0, 1, -1, 2, 3, 4 };
	struct tf_views *views = gather->views;
	u32 before = views->count;

	if (gather_at_constant(gather, address, gather_at))
		return true;

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		gather_at(gather, tf_value__plus(address, steps[i] * address.stride));
		if (has_array(views, before)) {
			if (!i && gather->counts_up)
				prefer_next_array(gather, address, before, gather_at);
			return true;
		}
		if (!i && views->count == before && is_in_large_symbol(gather, address))
			break;
		views->count = before;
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
	struct tf_views *views = gather->views;
	struct tf_view *found = &views->views[views->count];

	if (address.stride && gather_array(gather, address, gather_global_at))
		return;

	gather_global_at(gather, address);
	if (!address.stride || found == &views->views[views->count])
		return;
	/* What is added to a variable that is no array can only be some CPU's offset. */
	if (found->storage == TF_STORAGE_PERCPU && address.stride == 1)
		found->object.stride = 0;
	else if (found->object.type->kind != TF_KIND_ARRAY)
		views->count--;
}
