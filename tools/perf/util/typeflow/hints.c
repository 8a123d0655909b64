// SPDX-License-Identifier: GPL-2.0
/* Keeps each node's hints, with equal ones merged. */
#include <errno.h>
#include <linux/kernel.h>

#include "arena.h"
#include "hints.h"
#include "nesting.h"

/* Beyond these, a value is so well known that more would only cost time. */
#define MAX_HINTS	192
#define MAX_SPANS	96

int tf_hints__init(struct tf_hints *hints, struct tf_graph *graph, const bool *wanted)
{
	*hints = (struct tf_hints){
		.graph = graph,
		.wanted = wanted,
		.of_node = tf_arena__array(graph->code->arena, graph->nr_nodes,
					   sizeof(*hints->of_node)),
		.clock = 1,
	};
	return hints->of_node ? 0 : -ENOMEM;
}

static bool add_span(struct tf_arena *arena, struct tf_hint *hint, const struct tf_claim *claim)
{
	struct tf_hint_span *span;

	for (span = hint->spans; span; span = span->next) {
		if (span->first <= claim->first && claim->first <= span->end) {
			bool longer = claim->end > span->end;

			span->end = max(span->end, claim->end);
			span->depth = min(span->depth, claim->depth);
			return longer;
		}
	}
	span = hint->nr_spans < MAX_SPANS ? tf_arena__alloc(arena, sizeof(*span)) : NULL;
	if (!span)
		return false;

	*span = (struct tf_hint_span){ hint->spans, claim->first, claim->end, claim->depth };
	hint->spans = span;
	hint->nr_spans++;
	return true;
}

static struct tf_hint *find_hint(struct tf_node_hints *known, struct tf_arena *arena,
				 const struct tf_claim *claim, struct tf_value object)
{
	struct tf_hint **link, *hint;

	for (link = &known->first; *link; link = &hint->next) {
		hint = *link;
		if (hint->object.type == object.type && hint->object.offset == object.offset &&
		    hint->object.stride == object.stride && hint->weak <= claim->weak)
			return hint;
	}
	hint = known->count < MAX_HINTS ? tf_arena__alloc(arena, sizeof(*hint)) : NULL;
	if (hint) {
		hint->object = object;
		hint->source = claim->source;
		hint->name = claim->name;
		hint->weak = claim->weak;
		*link = hint;
		known->count++;
	}
	return hint;
}

bool tf_hints__add(struct tf_hints *hints, struct tf_term term, const struct tf_claim *claim)
{
	struct tf_arena *arena = hints->graph->code->arena;
	const struct tf_type *type = claim->object.type;
	struct tf_node_hints *known;
	struct tf_hint *hint;

	if (!term.node || !type || type->kind == TF_KIND_OPAQUE || term.node->narrow ||
	    term.node->kind == TF_NODE_ZERO || !tf_hints__are_wanted(hints, term.node))
		return false;

	/* Strings and functions, which a program has many of, gain nothing by it. */
	if (term.node->kind == TF_NODE_IMAGE && (type->kind == TF_KIND_FUNCTION || type->size == 1))
		return false;

	known = &hints->of_node[term.node->id];
	if (term.node->kind == TF_NODE_FRAME) {
		if (!tf_frame__add(&hints->frame, arena, term.offset, claim))
			return false;
	} else {
		hint = find_hint(known, arena, claim,
				 tf_value__plus(claim->object, tf_subtract(0, term.offset)));
		if (!hint || hint->weak < claim->weak || !add_span(arena, hint, claim))
			return false;
	}
	known->changed = ++hints->clock;
	return true;
}

void tf_hints__label(struct tf_hints *hints, struct tf_term term, struct tf_label label)
{
	struct tf_node_hints *known;

	if (!term.node || term.offset || term.node->kind < TF_NR_FIXED_NODES || !label.type ||
	    !tf_hints__are_wanted(hints, term.node))
		return;

	known = &hints->of_node[term.node->id];
	label.next = known->labels;
	if (!label.next || label.next->name != label.name || label.next->scope != label.scope)
		known->labels = tf_arena__dup(hints->graph->code->arena, &label, sizeof(label));
}
