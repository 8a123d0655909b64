// SPDX-License-Identifier: GPL-2.0
/* Gathers every object that a pointer may point into, and how well each is known. */
#include <linux/kernel.h>

#include "image.h"
#include "nesting.h"
#include "solver.h"

/* Additions and masks between a pointer and the address that is made from it. */
#define MAX_STEPS 8

/* How far past its object a pointer is still taken to be about that object. */
#define MAX_STRAY_BYTES (1 << 16)

/* How many instructions a spill may come before the location that describes it. */
#define MAX_SPILL_LEAD 12

/* Being in scope counts like having its address used this many instructions away. */
#define SCOPE_DISTANCE 40

#define MAX_WEIGHED_RANGES 16U

struct gather {
	struct tf_solver *solver;
	struct tf_views *views;
	u32 instr;
	bool stores;
	bool counts_up;		/* an index is added, and nothing is known of where it starts */
	s64 constant;		/* what the code itself adds, without any index's first value */
};

/* Adds the variables at an address, of the frame or of the image. */
typedef void (*gather_fn)(struct gather *gather, struct tf_value address);

static void weigh_point(const struct gather *gather, u32 first, struct tf_view *view)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	u32 here = gather->instr, distance;
	enum tf_standing standing = TF_STANDING_ELSEWHERE;

	if (first >= cfg->code->nr_instrs)
		return;

	if (tf_cfg__dominates(cfg, first, here))
		standing = TF_STANDING_HOLDS;
	else if (cfg->block_of[first] == cfg->block_of[here])
		standing = TF_STANDING_SOON;
	else if (tf_cfg__dominates(cfg, here, first))
		standing = TF_STANDING_AHEAD;

	distance = tf_distance(tf_cfg__position(cfg, first), tf_cfg__position(cfg, here));
	if (standing > view->standing || (standing == view->standing && distance < view->distance)) {
		view->standing = standing;
		view->distance = distance;
	}
}

static void weigh_spans(const struct gather *gather, const struct tf_span *spans,
			struct tf_view *view)
{
	const struct tf_span *span;

	for (span = spans; span; span = span->next) {
		if (span->first <= gather->instr && gather->instr < span->end) {
			view->standing = TF_STANDING_LIVE;
			view->distance = min(view->distance, gather->instr - span->first);
			view->depth = max(view->depth, span->depth + 1);
		}
	}
	for (span = spans; span && view->standing != TF_STANDING_LIVE; span = span->next)
		weigh_point(gather, span->first, view);
}

static void weigh_scope(const struct gather *gather, const struct tf_scope *scope,
			struct tf_view *view)
{
	const struct tf_code *code = gather->solver->code;

	if (tf_scope__holds(scope, code->instrs[gather->instr].address)) {
		view->standing = TF_STANDING_LIVE;
		return;
	}
	for (u32 i = 0; i < min(scope->nr_ranges, MAX_WEIGHED_RANGES); i++)
		weigh_point(gather, tf_code__from(code, scope->ranges[i].start), view);
}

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
static void add_view(struct tf_views *views, const struct tf_view *view)
{
	struct tf_view *other, *spare = NULL;

	tf_views__for_each(views, other) {
		if (other->object.type == view->object.type &&
		    other->object.offset == view->object.offset &&
		    other->object.stride == view->object.stride) {
			merge_views(other, view);
			return;
		}
		if (!other->inside && (!spare || other->object.type->size < spare->object.type->size))
			spare = other;
	}
	if (views->count < TF_MAX_VIEWS)
		views->views[views->count++] = *view;
	else if (spare && view->inside)
		*spare = *view;
}

/* Moves @view by @step.  Return: whether it is still worth a look. */
static bool move_view(struct tf_view *view, struct tf_value step)
{
	const struct tf_type *type = view->object.type;

	view->object.offset = tf_add(view->object.offset, step.offset);
	view->object.stride = tf_gcd(view->object.stride, step.stride);
	view->inside = true;
	if ((u64)view->object.offset < type->size)
		return true;
	if (tf_distance(view->object.offset, 0) > type->size + MAX_STRAY_BYTES &&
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

static struct tf_view view_of_hint(const struct tf_hint *hint, const struct tf_node *node)
{
	return (struct tf_view){
		.object = hint->object,
		.hint = hint,
		.node = node,
		.variable = hint->source == TF_SOURCE_VARIABLE ? hint->name : NULL,
		.distance = ~0U,
		.evidence = tf_source__evidence(hint->source),
		.weak = hint->weak,
	};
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
	return tf_type__is_aggregate(object.type) ? (s64)offset > 0 || hint->source == TF_SOURCE_VARIABLE :
						    !views->count && hint->source == TF_SOURCE_VARIABLE;
}

static void gather_hints(struct gather *gather, const struct tf_node *node, struct tf_value step)
{
	/* All addresses in the image are one node, so a hint must be about this very one. */
	bool shared = node->kind < TF_NR_FIXED_NODES && node->kind != TF_NODE_TASK;
	struct tf_views *views = gather->views;

	for (const struct tf_hint *hint = gather->solver->hints.of_node[node->id].first; hint;
	     hint = hint->next) {
		struct tf_view view;

		if (!is_worth_a_look(views, hint, step, shared))
			continue;
		view = view_of_hint(hint, node);
		if (!move_view(&view, step))
			continue;
		if (!view.inside && ((hint->object.offset && hint->source != TF_SOURCE_VARIABLE) ||
				     views->count >= TF_MAX_VIEWS / 2))
			continue;
		weigh_spans(gather, hint->spans, &view);
		add_view(views, &view);
	}
}

/* A variable that moves about is in a spill slot only as long as DWARF says. */
static bool is_spill_of(const struct gather *gather, const struct tf_frame_object *object,
			const struct tf_view *view)
{
	const struct tf_span *span = object->hint.spans;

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
static void weigh_frame_object(const struct gather *gather, const struct tf_frame_object *object,
			       struct tf_view *view)
{
	bool ahead = view->standing == TF_STANDING_SOON || view->standing == TF_STANDING_AHEAD;

	if (object->scope) {
		if (view->standing == TF_STANDING_LIVE)
			view->depth = 1 + (object->scope - gather->solver->code->function->scopes);
		view->distance = view->standing == TF_STANDING_LIVE ? SCOPE_DISTANCE :
								      4 * (view->distance + SCOPE_DISTANCE);
		view->standing = view->standing == TF_STANDING_LIVE ? TF_STANDING_HOLDS :
								      TF_STANDING_SOON;
	} else if (view->standing == TF_STANDING_LIVE) {
		view->distance = 0;
	} else if (view->standing != TF_STANDING_ELSEWHERE) {
		view->standing = TF_STANDING_HOLDS;
		view->distance *= ahead == gather->stores ? 1 : 3;
	}
}

static void gather_frame_object(struct gather *gather, const struct tf_frame_object *object,
				struct tf_value address)
{
	struct tf_view view = view_of_hint(&object->hint,
					   gather->solver->graph->fixed[TF_NODE_FRAME]);
	const struct tf_type *type = view.object.type;

	view.storage = TF_STORAGE_STACK;
	if (!move_view(&view, address))
		return;

	if (object->scope)
		weigh_scope(gather, object->scope, &view);
	else
		weigh_spans(gather, object->hint.spans, &view);

	if (object->is_variable && !object->scope && (u64)tf_subtract(object->end, object->start) <= 8 &&
	    (!tf_type__is_aggregate(type) || type->size > 8)) {
		if (!is_spill_of(gather, object, &view))
			return;
		view.standing = TF_STANDING_LIVE;
	}
	weigh_frame_object(gather, object, &view);
	add_view(gather->views, &view);
}

static void gather_frame_at(struct gather *gather, struct tf_value address)
{
	const struct tf_frame_object *object, *end;

	end = tf_frame__find(&gather->solver->hints.frame, address.offset,
			     tf_add(address.offset, 1), &object);
	for (; object < end; object++) {
		if (object->end > address.offset)
			gather_frame_object(gather, object, address);
	}
}

static void gather_global_at(struct gather *gather, struct tf_value address)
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
	if (move_view(&view, address))
		add_view(gather->views, &view);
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

static bool is_in_large_symbol(const struct gather *gather, struct tf_value address)
{
	const struct tf_symbol *symbol = tf_image__symbol(gather->solver->code->image, address.offset);

	return symbol && symbol->address + symbol->size - address.offset > 2 * address.stride;
}

/* As undo_bias(), from one variable to the next. */
static void prefer_next_array(struct gather *gather, struct tf_value address, u32 before,
			      gather_fn gather_at)
{
	struct tf_views *views = gather->views;
	struct tf_view last = views->views[before];

	if (views->count != before + 1 || last.object.type->size - last.object.offset > address.stride ||
	    !tf_object__ends_array(last.object))
		return;

	views->count = before;
	gather_at(gather, tf_value__plus(address, address.stride));
	if (!has_array(views, before)) {
		views->count = before;
		add_view(views, &last);
	}
}

/*
 * With an index, the constant may lie just outside its array: a[i - 1] has it in
 * the variable before, and a loop that counts down in the one after.
 */
static void gather_variables(struct gather *gather, struct tf_value address, gather_fn gather_at)
{
	static const s8 steps[] = { 0, 1, -1, 2, 3, 4 };
	struct tf_views *views = gather->views;
	u32 before = views->count;

	address = tf_value__number(address.offset, address.stride);
	/* But an array's very start is not there by chance, wherever a loop begins. */
	if (address.stride && address.offset != gather->constant &&
	    tf_distance(address.offset, gather->constant) < MAX_STRAY_BYTES &&
	    !(tf_distance(address.offset, gather->constant) % address.stride)) {
		gather_at(gather, tf_value__number(gather->constant, address.stride));
		if (has_array(views, before) && !views->views[before].object.offset)
			return;
		views->count = before;
	}
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		gather_at(gather, tf_value__plus(address, steps[i] * address.stride));
		if (!address.stride)
			return;
		if (has_array(views, before)) {
			if (!i && gather->counts_up)
				prefer_next_array(gather, address, before, gather_at);
			return;
		}
		if (!i && views->count == before && gather_at == gather_global_at &&
		    is_in_large_symbol(gather, address))
			return;
		views->count = before;
	}
	/* An unknown number may be some CPU's offset. */
	gather_at(gather, address);
	for (u32 i = before; i < views->count; i++) {
		struct tf_view *view = &views->views[i];

		if (view->storage == TF_STORAGE_PERCPU && address.stride == 1)
			view->object.stride = 0;
		else if (view->global && view->object.type->kind != TF_KIND_ARRAY)
			views->count = before;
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

static void gather_fact(struct gather *gather, const struct tf_node *node, struct tf_value step)
{
	const struct tf_solver *solver = gather->solver;
	struct tf_view view = solver->facts[node->id].view;
	struct tf_value address = view.object.base == TF_BASE_OBJECT ? step :
				  tf_value__sum(view.object, step, 1);

	switch (view.object.base) {
	case TF_BASE_OBJECT:
		view.hint = NULL;
		view.node = node;
		view.standing = TF_STANDING_HOLDS;
		view.distance = tf_distance(tf_cfg__position(solver->graph->cfg, node->instr),
					    tf_cfg__position(solver->graph->cfg, gather->instr)) + 1;
		if (move_view(&view, step))
			add_view(gather->views, &view);
		break;
	case TF_BASE_FRAME:
		gather_variables(gather, address, gather_frame_at);
		break;
	case TF_BASE_PERCPU:
		if (tf_image__region(solver->code->image, address.offset) != TF_REGION_PERCPU ||
		    (address.stride && (u64)address.offset < 0x1000))
			break;
		fallthrough;
	case TF_BASE_IMAGE:
		gather_variables(gather, address, gather_global_at);
		break;
	case TF_BASE_UNKNOWN:
		address = tf_value__number(step.offset, 1);
		fallthrough;
	case TF_BASE_NUMBER:
		gather->counts_up |= node->kind == TF_NODE_SUM && node->scale > 1 &&
				     address.offset == gather->constant;
		if (tf_solver__is_address(solver, address.offset))
			gather_variables(gather, address, gather_global_at);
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
		add_view(views, &view);
}

static void gather_all(struct gather gather, struct tf_term term)
{
	const struct tf_solver *solver = gather.solver;
	struct tf_views *views = gather.views;
	struct tf_value step = tf_value__number(term.offset, 0);
	const struct tf_node *node = term.node;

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
	gather_all((struct gather){ solver, views, instr, false, false, term.offset }, term);
}

void tf_solver__access_views(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_views *views)
{
	gather_all((struct gather){ solver, views, access->instr, access->uop->op == TF_OP_STORE,
				    false, access->address.offset }, access->address);
}
