// SPDX-License-Identifier: GPL-2.0
/* Keeps each node's constraints, with equal ones merged. */
#include "typeflow/types/nesting.h"
#include "constraints.h"

/* Beyond these, a value is so well known that more would only cost time. */
#define TF_MAX_CONSTRAINTS	1024
#define MAX_SPANS		96
/* What is passed back round a loop may come again and again, each time at another offset. */
#define TF_MAX_PASSED_BACK	32

static bool add_span(const struct tf_cfg *cfg, struct tf_constraint *constraint,
		     const struct tf_constraint_spec *spec)
{
	struct tf_span *spans = constraint->spans;
	u32 count = constraint->nr_spans;

	for (struct tf_span *span = spans ? spans + count : NULL; span != spans;) {
		span--;
		if (spec->first < span->first || spec->first > span->end)
			continue;
		if (spec->end <= span->end && spec->depth <= span->depth)
			return false;
		/* Depth settles ties, so an inlined variable must not lose its own. */
		if (spec->depth == span->depth) {
			span->end = spec->end;
			return true;
		}
	}
	if (count == MAX_SPANS)
		return false;

	/* Most have one span, so the array starts with no room to spare. */
	if (!(count & (count - 1))) {
		spans = tf_arena__take_array(cfg->code->arena, 2 * count ?: 1, sizeof(*spans));
		if (count)
			memcpy(spans, constraint->spans, count * sizeof(*spans));
		constraint->spans = spans;
	}
	spans[constraint->nr_spans++] = tf_cfg__span(cfg, spec);
	return true;
}

static struct tf_constraint *find_constraint(struct tf_node_constraints *known,
					     struct tf_arena *arena,
					     const struct tf_constraint_spec *spec,
					     struct tf_value object)
{
	struct tf_constraint **link, *constraint;

	for (link = &known->first; *link; link = &constraint->next) {
		constraint = *link;
		if (constraint->object.type == object.type &&
		    constraint->object.offset == object.offset &&
		    constraint->object.stride == object.stride && constraint->weak <= spec->weak)
			return constraint;
	}
	if (known->count >=
	    (spec->source == TF_SOURCE_MERGE ? TF_MAX_PASSED_BACK : TF_MAX_CONSTRAINTS))
		return NULL;

	constraint = tf_arena__alloc(arena, sizeof(*constraint));
	constraint->object = object;
	constraint->source = spec->source;
	constraint->name = spec->name;
	constraint->doubts = spec->doubts;
	constraint->weak = spec->weak;
	*link = constraint;
	known->count++;
	return constraint;
}

bool tf_constraints__add(struct tf_constraints *constraints, struct tf_term term,
			 const struct tf_constraint_spec *spec)
{
	struct tf_arena *arena = constraints->graph->code->arena;
	const struct tf_type *type = spec->object.type;
	struct tf_node_constraints *known;
	struct tf_constraint *constraint;

	if (!term.node || !type || type->kind == TF_KIND_OPAQUE || term.node->narrow ||
	    term.node->kind == TF_NODE_ZERO)
		return false;

	/* Strings and functions, which a program has many of, gain nothing by it. */
	if (term.node->kind == TF_NODE_IMAGE && (type->kind == TF_KIND_FUNCTION || type->size == 1))
		return false;

	known = &constraints->of_node[term.node->id];
	if (term.node->kind == TF_NODE_FRAME) {
		tf_frame__add(&constraints->frame, constraints->graph->cfg, term.offset, spec);
	} else {
		constraint = find_constraint(known, arena, spec,
					     tf_value__plus(spec->object,
							    tf_subtract(0, term.offset)));
		constraints->cut_short |= !constraint && spec->source != TF_SOURCE_MERGE;
		if (!constraint || constraint->weak < spec->weak)
			return false;
		constraint->doubts = spec->doubts ? constraint->doubts : 0;
		if (!add_span(constraints->graph->cfg, constraint, spec))
			return false;
	}
	known->changed = ++constraints->clock;
	return true;
}

void tf_constraints__label(struct tf_constraints *constraints, struct tf_term term,
			   const char *name, const struct tf_type *type)
{
	struct tf_label label = { .name = name, .type = type };
	struct tf_node_constraints *known;

	if (!term.node || term.offset || term.node->kind < TF_NR_FIXED_NODES || !label.type)
		return;

	known = &constraints->of_node[term.node->id];
	label.next = known->labels;
	if (!label.next || label.next->name != label.name || label.next->type != label.type)
		known->labels = tf_arena__dup(constraints->graph->code->arena, &label,
					      sizeof(label));
}
