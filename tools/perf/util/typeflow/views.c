// SPDX-License-Identifier: GPL-2.0
/* Gathers every object that a pointer may point into, and how well each is known. */
#include <linux/kernel.h>

#include "gather.h"
#include "image.h"
#include "nesting.h"

/* Additions and masks between a pointer and the address that is made from it. */
#define MAX_STEPS 8

static bool says_more(const struct tf_view *a, const struct tf_view *b)
{
	if (a->weak != b->weak)
		return b->weak;
	return a->standing != b->standing ? a->standing > b->standing : a->distance < b->distance;
}

static void merge_views(struct tf_view *kept, const struct tf_view *view)
{
	if (says_more(view, kept)) {
		kept->standing = view->standing;
		kept->distance = view->distance;
	}
	if (view->evidence < kept->evidence) {
		kept->evidence = view->evidence;
		kept->hint = view->hint;
		kept->node = view->node;
	}
	kept->weak &= view->weak;
	kept->depth = max(kept->depth, view->depth);
	if (view->storage != TF_STORAGE_POINTER && kept->storage == TF_STORAGE_POINTER) {
		kept->storage = view->storage;
		kept->global = view->global;
		kept->variable = view->variable ?: kept->variable;
	}
	kept->variable = kept->variable ?: view->variable;
}

/* When the list is full, an object that the pointer is not in makes room. */
void tf_views__add(struct tf_views *views, const struct tf_view *view)
{
	struct tf_view *other, *spare = NULL;

	tf_views__for_each(views, other) {
		if (other->object.type == view->object.type &&
		    other->object.offset == view->object.offset &&
		    other->object.stride == view->object.stride) {
			merge_views(other, view);
			return;
		}
		if (!other->inside &&
		    (!spare || other->object.type->size < spare->object.type->size))
			spare = other;
	}
	if (views->count < TF_MAX_VIEWS)
		views->views[views->count++] = *view;
	else if (spare && view->inside)
		*spare = *view;
}

bool tf_view__move(struct tf_view *view, struct tf_value step)
{
	const struct tf_type *type = view->object.type;

	view->object.offset = tf_add(view->object.offset, step.offset);
	view->object.stride = tf_gcd(view->object.stride, step.stride);
	view->inside = true;
	if ((u64)view->object.offset < type->size)
		return true;
	if (tf_distance(view->object.offset, 0) > type->size + TF_MAX_STRAY_BYTES &&
	    (view->hint || !tf_object__is_inside(view->object)))
		return false;

	/* a[i - 1], where the array is near the object's start */
	if (view->object.offset < 0 && tf_type__is_aggregate(type) &&
	    tf_distance(view->object.offset, 0) <= view->object.stride &&
	    !tf_object__is_inside(view->object) &&
	    tf_object__has_array(tf_value__plus(view->object, view->object.stride)))
		view->object.offset += view->object.stride;

	view->inside = tf_object__is_inside(view->object) || type->kind == TF_KIND_FUNCTION;
	/* Every stride is a multiple of a tiny header's size, whatever follows the header. */
	if (tf_type__is(type, TF_KIND_STRUCT) && type->size <= TF_TINY_STRUCT &&
	    view->object.stride > type->size && (u64)view->object.offset >= type->size)
		view->inside = tf_type__is_flexible(type);
	return true;
}

/* Most hints are about other members, so this is quick to say no. */
static bool is_worth_a_look(const struct tf_views *views, const struct tf_hint *hint,
			    struct tf_value step, bool shared)
{
	struct tf_value object = hint->object;
	u64 offset = tf_add(object.offset, step.offset);

	if (offset < object.type->size)
		return true;
	if (shared)
		return false;
	if (object.stride || step.stride || !object.offset)
		return true;
	/* A pointer to a member says nothing about the members beside it. */
	if (tf_type__is_aggregate(object.type))
		return hint->source == TF_SOURCE_VARIABLE || (s64)offset > 0;
	return hint->source == TF_SOURCE_VARIABLE && !views->count;
}

static void gather_hints(struct tf_gather *gather, const struct tf_node *node, struct tf_value step)
{
	/* All addresses in the image are one node, so a hint must be about this very one. */
	bool shared = node->kind < TF_NR_FIXED_NODES && node->kind != TF_NODE_TASK;
	struct tf_views *views = gather->views;

	for (const struct tf_hint *hint = gather->solver->hints.of_node[node->id].first; hint;
	     hint = hint->next) {
		struct tf_view view;

		if (!is_worth_a_look(views, hint, step, shared))
			continue;
		view = tf_hint__view(hint, node);
		if (!tf_view__move(&view, step))
			continue;
		if (!view.inside && ((hint->object.offset && hint->source != TF_SOURCE_VARIABLE) ||
				     views->count >= TF_MAX_VIEWS / 2))
			continue;
		tf_gather__weigh_spans(gather, hint->spans, &view);
		tf_views__add(views, &view);
	}
}

bool tf_solver__is_address(const struct tf_solver *solver, u64 constant)
{
	const struct tf_image *image = solver->code->image;

	/* A kernel's per-CPU data may start at 0, but small constants are just numbers. */
	if (tf_distance(constant, 0) < 0x10000 || (tf_image__is_kernel(image) && (s64)constant > 0))
		return false;
	return tf_image__has_absolute_addresses(image) &&
	       tf_image__region(image, constant) != TF_REGION_NONE;
}

static void gather_fact(struct tf_gather *gather, const struct tf_node *node, struct tf_value step)
{
	const struct tf_solver *solver = gather->solver;
	struct tf_view view = solver->facts[node->id].view;
	struct tf_value address = view.object.base == TF_BASE_OBJECT ? step :
				  tf_value__sum(view.object, step, 1);

	switch (view.object.base) {
	case TF_BASE_OBJECT:
		view.hint = NULL;
		view.depth = 0;
		view.node = node;
		view.standing = TF_STANDING_HOLDS;
		view.distance = tf_distance(tf_cfg__position(solver->graph->cfg, node->instr),
					    tf_cfg__position(solver->graph->cfg, gather->instr)) +
				1;
		if (tf_view__move(&view, step))
			tf_views__add(gather->views, &view);
		break;
	case TF_BASE_FRAME:
		tf_gather__frame(gather, address);
		break;
	case TF_BASE_PERCPU:
		if (tf_image__region(solver->code->image, address.offset) != TF_REGION_PERCPU ||
		    (address.stride && (u64)address.offset < 0x1000))
			break;
		fallthrough;
	case TF_BASE_IMAGE:
		tf_gather__globals(gather, address);
		break;
	case TF_BASE_UNKNOWN:
		address = tf_value__number(step.offset, 1);
		fallthrough;
	case TF_BASE_NUMBER:
		gather->counts_up |= node->kind == TF_NODE_SUM && node->scale > 1 &&
				     address.offset == gather->constant;
		if (tf_solver__is_address(solver, address.offset))
			tf_gather__globals(gather, address);
		break;
	default:
		break;
	}
}

/* Code that indexes up from an array's last element means a[i - 1] of the array after it. */
static void undo_bias(struct tf_views *views)
{
	struct tf_view *view;

	tf_views__for_each(views, view) {
		struct tf_value next = tf_value__plus(view->object, view->object.stride);

		if (tf_type__is_aggregate(next.type) && (u64)next.offset < next.type->size &&
		    tf_object__ends_array(view->object) && tf_object__has_array(next))
			view->object = next;
	}
}

/* Where the compiler knows a whole object's class, it finds a virtual base at its end. */
static void add_virtual_base(struct tf_views *views, const struct tf_view *whole)
{
	const struct tf_type *class = whole->object.type;
	const struct tf_virtual_base *base;
	struct tf_view view = *whole;
	u32 count;

	if (!(class->flags & TF_TYPE_CXX) || class->kind != TF_KIND_STRUCT ||
	    (u64)whole->object.offset >= class->size)
		return;
	base = tf_type__virtual_bases(class, &count);
	if (count != 1 || !base->type || base->type->size >= class->size ||
	    base->type->size % (tf_type__alignment(class) ?: 1))
		return;

	view.object.type = base->type;
	view.object.offset -= class->size - base->type->size;
	view.weak = true;
	if (view.object.offset >= 0)
		tf_views__add(views, &view);
}

static void gather_all(struct tf_gather gather, struct tf_term term)
{
	const struct tf_solver *solver = gather.solver;
	struct tf_views *views = gather.views;
	struct tf_value step = tf_value__number(term.offset, 0);
	const struct tf_node *node = term.node;

	gather.constant = term.offset;
	views->count = 0;
	views->region = TF_REGION_NONE;
	for (int steps = 0; node; steps++) {
		const struct tf_fact *fact = &solver->facts[node->id];

		if (!fact->through || steps == MAX_STEPS)
			gather_fact(&gather, node, step);
		gather_hints(&gather, node, step);
		if (!fact->through || steps == MAX_STEPS)
			break;
		step = tf_value__sum(step, fact->step, 1);
		gather.counts_up = node->kind == TF_NODE_SUM && node->scale > 0 && step.stride &&
				   step.offset == term.offset;
		node = fact->through;
	}
	if (gather.counts_up)
		undo_bias(views);
	if (views->count)
		add_virtual_base(views, views->views);
}

void tf_solver__views(struct tf_solver *solver, struct tf_term term, u32 instr,
		      struct tf_views *views)
{
	gather_all((struct tf_gather){ .solver = solver, .views = views, .instr = instr }, term);
}

void tf_solver__access_views(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_views *views)
{
	struct tf_gather gather = { .solver = solver, .views = views, .instr = access->instr };

	gather.stores = access->uop->op == TF_OP_STORE;
	gather_all(gather, access->address);
}
