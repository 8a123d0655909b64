// SPDX-License-Identifier: GPL-2.0
/* The objects in a function's frame, and the words of it that hold spilled values. */
#include "typeflow/arch/arch.h"
#include "typeflow/types/nesting.h"
#include "constraints.h"

/* An array of variable length is found by an index and an offset into its first elements. */
u64 tf_type__extent(const struct tf_type *type)
{
	const struct tf_type *element = tf_type__element(type);

	return type->size ?: element && element != type ? 4 * element->size : 1;
}

struct tf_frame_object *tf_frame__add(struct tf_frame *frame, const struct tf_cfg *cfg, s64 offset,
				      const struct tf_constraint_spec *spec)
{
	struct tf_arena *arena = cfg->code->arena;
	struct tf_span *span = tf_arena__alloc(arena, sizeof(*span));
	s64 start = tf_subtract(offset, spec->object.offset);
	struct tf_frame_object *object = tf_arena__append(arena, frame->objects, frame->count);

	*span = tf_cfg__span(cfg, spec);
	*object = (struct tf_frame_object){
		.constraint = {
			.object = tf_value__plus(spec->object, tf_subtract(0, offset)),
			.name = spec->name,
			.spans = span,
			.nr_spans = 1,
			.source = spec->source,
			.weak = spec->weak,
		},
		.start = start,
		.end = tf_add(start, tf_type__extent(spec->object.type)),
	};
	frame->sorted = false;
	return object;
}

static int compare_objects(const void *left, const void *right)
{
	const struct tf_frame_object *a = left, *b = right;
	const struct tf_span *here = a->constraint.spans, *there = b->constraint.spans;

	return compare_values(a->start, b->start) ?: (b->is_variable - a->is_variable) ?:
	       compare_values(here ? here->first : 0, there ? there->first : 0);
}

const struct tf_frame_object *tf_frame__find(struct tf_frame *frame, s64 start, s64 end,
					     const struct tf_frame_object **first)
{
	u32 low = 0, high = frame->count;

	*first = frame->objects;
	if (!frame->count)
		return *first;
	if (!frame->sorted) {
		s64 reach = INT64_MIN;

		sort_array(frame->objects, frame->count, compare_objects);
		for (u32 i = 0; i < frame->count; i++)
			frame->objects[i].reach = reach = max(reach, frame->objects[i].end);
		frame->sorted = true;
	}

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (frame->objects[middle].reach <= start)
			low = middle + 1;
		else
			high = middle;
	}
	*first += low;
	while (high < frame->count && frame->objects[high].start < end &&
	       high - low < TF_MAX_MEMBER_STEPS)
		high++;
	return frame->objects + high;
}

/* Saving registers for the caller is the only use of the frame that is of no interest. */
static bool needs_slot(const struct tf_access *access)
{
	const struct tf_uop *uop = access->uop;

	if (uop->size != 8 || !access->value.node || !tf_term__is(access->address, TF_NODE_FRAME))
		return false;
	if (uop->flags & TF_UOP_IMPLICIT)
		return uop->op == TF_OP_STORE && access->value.node->kind > TF_NODE_ENTRY;
	return uop->op == TF_OP_LOAD;
}

static void expose(struct tf_slots *slots, s64 start, s64 end)
{
	u32 size = min_t(u64, tf_subtract(end, start), INT_MAX);
	u32 first, last = tf_slots__overlapping(slots, start, size, &first);

	while (first < last)
		slots->slots[first++].exposed = true;
}

/* Who has the address of one byte of a variable can change all of it. */
static void expose_around(struct tf_frame *frame, struct tf_slots *slots, s64 offset)
{
	const struct tf_frame_object *object, *end;

	expose(slots, offset, tf_add(offset, 1));
	for (end = tf_frame__find(frame, offset, tf_add(offset, 1), &object); object < end;
	     object++) {
		if (object->end > offset)
			expose(slots, object->start, object->end);
	}
}

void tf_slots__find(struct tf_slots *slots, const struct tf_graph *graph)
{
	u32 most = min_t(u64, TF_MAX_SLOTS, TF_MAX_FLOW_CELLS / 4 / graph->cfg->nr_blocks);
	const struct tf_access *access;

	slots->found_in = graph;
	tf_graph__for_each_access(graph, access) {
		u32 at, end;

		if (slots->count >= most || !needs_slot(access))
			continue;
		end = tf_slots__overlapping(slots, access->address.offset, 8, &at);
		if (at != end)
			continue;
		memmove(&slots->slots[at + 1], &slots->slots[at],
			(slots->count++ - at) * sizeof(*slots->slots));
		slots->slots[at] = (struct tf_slot){ .offset = access->address.offset };
	}
}

void tf_slots__find_exposed(struct tf_slots *slots, struct tf_frame *frame)
{
	const struct tf_arch *arch = slots->found_in->code->arch;

	for (u32 reg = 0; reg < arch->nr_regs; reg++) {
		const struct tf_timeline *timeline = &slots->found_in->registers[reg];

		for (u32 i = 0; reg != arch->stack_pointer && i < timeline->count; i++) {
			if (tf_term__is(timeline->holdings[i].term, TF_NODE_FRAME))
				expose_around(frame, slots, timeline->holdings[i].term.offset);
		}
	}
}
