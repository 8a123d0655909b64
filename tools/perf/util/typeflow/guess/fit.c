// SPDX-License-Identifier: GPL-2.0
/*
 * Tests a guess at a pointer's type against all that the code does with the
 * pointer: where it reads and how much, and what it then does with what it read.
 */
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/types/weights.h"
#include "guess.h"

#define MAX_ACCESSES	24
#define MAX_DEPTH	2
#define MAX_MERGES	3

/* @known and @may_cast say which accesses do not count; @depth counts the pointers followed. */
struct fitting {
	struct tf_solver *solver;
	struct tf_value known;
	bool may_cast;
	int depth;
};

static int fit_score(struct fitting fitting, const struct tf_node *node, struct tf_value object);

static int score_labels(const struct tf_label *label, const struct tf_place *place)
{
	const char *name = place->depth ? place->members[place->depth - 1]->name : NULL;

	for (int i = 0; label && name && i < TF_MAX_EVIDENCE; i++, label = label->next) {
		if (label->name && !strcmp(label->name, name))
			return TF_POINTS_SAME_NAME;
	}
	return 0;
}

static int score_constraints(const struct tf_constraint *constraint, const struct tf_type *target,
			     s64 offset)
{
	struct tf_value start = tf_value__object(target, 0, 0);
	int score = 0;

	for (; constraint; constraint = constraint->next) {
		struct tf_value said = tf_value__plus(constraint->object, offset);

		if (constraint->source >= TF_SOURCE_MERGE)
			continue;
		if (tf_object__extends(said, start) || tf_object__extends(start, said))
			return tf_type__is_bytes(target) ? TF_POINTS_SAME_BYTES :
							   TF_POINTS_SAME_POINTEE;
		if (!constraint->weak && !said.offset && tf_type__is_aggregate(said.type))
			score = TF_POINTS_OTHER_POINTEE;
	}
	return score;
}

/* How well the member at @place fits what is done with its @value. */
static int score_value(struct fitting fitting, struct tf_term value, bool loaded,
		       const struct tf_place *place)
{
	struct tf_solver *solver = fitting.solver;
	const struct tf_node_constraints *constraints = tf_solver__known(solver, value.node);
	const struct tf_use *use = &solver->uses.of_node[value.node->id];
	bool followed = loaded && (tf_use__is_followed(use) || use->is_called);
	int score = score_labels(constraints->labels, place), below;
	const struct tf_type *target;

	tf_solver__depend_on(solver, value.node);
	if (place->leaf->kind != TF_KIND_POINTER || place->fit != TF_FIT_WHOLE)
		return score + (followed || (constraints->first && !constraints->first->weak) ?
				TF_POINTS_NUMBER_AS_POINTER : 0);

	target = tf_type__target(place->leaf);
	if (loaded && use->is_called)
		return score + (tf_type__is(target, TF_KIND_FUNCTION) ? TF_POINTS_CALLED :
									TF_POINTS_DATA_CALLED);
	if (loaded && use->is_number)
		score += TF_POINTS_POINTER_AS_NUMBER;
	if (!target || target->kind == TF_KIND_OPAQUE)
		return score + followed * TF_POINTS_FOLLOWED;

	score += score_constraints(constraints->first, target, value.offset);
	if (!followed || fitting.depth++ == MAX_DEPTH)
		return score + followed * TF_POINTS_FOLLOWED;
	fitting.known = (struct tf_value){};
	below = fit_score(fitting, value.node, tf_value__object(target, 0, 0));
	if (below < 0)
		return score - TF_POINTS_TARGET_FITS;
	return score + TF_POINTS_TARGET_FITS + min_t(int, below / 2, TF_POINTS_MAX_FROM_TARGET);
}

static int fit_score(struct fitting fitting, const struct tf_node *node, struct tf_value object)
{
	struct tf_solver *solver = fitting.solver;
	struct tf_value known = fitting.known;
	int score = 0, seen = 0, looked_at = 0;
	struct tf_place place;
	u32 index;

	for (int i = 0; i < MAX_MERGES; i++) {
		const struct tf_use *use = &solver->uses.of_node[node->id];

		if (use->first_access == TF_NOWHERE && use->becomes)
			node = use->becomes;
	}
	tf_uses__for_each_access(&solver->uses, node, index) {
		const struct tf_access *access = &solver->graph->accesses[index];
		struct tf_probe probe = { .size = access->uop->size, .flags = access->uop->flags };
		s64 offset = tf_add(object.offset, access->address.offset);

		if (++looked_at > 8 * MAX_ACCESSES)
			break;
		if (known.type &&
		    tf_place__find(&place, tf_value__plus(known, access->address.offset), &probe) >=
		    TF_FIT_PART && !place.in_bytes)
			continue;
		if (++seen > MAX_ACCESSES >> fitting.depth)
			break;
		if (fitting.may_cast && offset >= (s64)object.type->size &&
		    tf_solver__count_subtypes(solver, object.type))
			continue;
		tf_place__find(&place, tf_value__plus(object, access->address.offset), &probe);
		tf_rules__first(solver->rules, TF_STAGE_PLACE, place, &place, &probe);
		if (place.fit == TF_FIT_NONE || (place.fit <= TF_FIT_RAGGED && probe.size < 16))
			return TF_POINTS_MISFIT;
		/* Of a pointer, only the byte with its tag is read by itself. */
		if (place.fit == TF_FIT_PART && place.leaf->kind == TF_KIND_POINTER &&
		    (probe.size > 1 || place.offset % 8))
			return TF_POINTS_MISFIT;
		if ((probe.flags & TF_UOP_FLOAT) && probe.size <= 8 &&
		    place.leaf->kind == TF_KIND_POINTER)
			return TF_POINTS_MISFIT;

		/* A flexible array has room for anything, but code seldom names its later elements. */
		if (place.offset != place.top_offset && offset >= (s64)object.type->size)
			continue;
		if (place.fit == TF_FIT_WHOLE)
			score += probe.size == 8 ? TF_POINTS_WORD : TF_POINTS_OTHER_SIZE;
		if (probe.size == 8 && (!place.had_choice || place.fit != TF_FIT_WHOLE) &&
		    access->value.node && access->value.node->kind >= TF_NR_FIXED_NODES)
			score += score_value(fitting, access->value, access->uop->op == TF_OP_LOAD,
					     &place);
	}
	return max_t(int, score, TF_POINTS_MISFIT);
}

int tf_solver__fit_score(struct tf_solver *solver, const struct tf_node *node,
			 struct tf_value object, struct tf_value known)
{
	return fit_score((struct fitting){ .solver = solver, .known = known }, node, object);
}

int tf_solver__pointee_score(struct tf_solver *solver, const struct tf_node *node,
			     struct tf_value object)
{
	return fit_score((struct fitting){ .solver = solver, .may_cast = true }, node, object);
}
