// SPDX-License-Identifier: GPL-2.0
/*
 * Tests a type against all that the code does with a pointer:
 * where it reads and how much, and what it then does with what it read.
 */
#include "choose.h"

#define MAX_ACCESSES	24
#define MAX_DEPTH	2
#define MAX_MERGES	3

struct tf_subtypes {
	struct tf_subtypes *next;
	const struct tf_type *type;
	u32 count;
};

u32 tf_solver__count_subtypes(struct tf_solver *solver, const struct tf_type *type)
{
	struct tf_subtypes found = { .next = solver->subtypes, .type = type };
	const struct tf_code *code = solver->code;
	const struct tf_type **types;
	size_t count;

	for (const struct tf_subtypes *known = solver->subtypes; known; known = known->next) {
		if (known->type == type)
			return known->count;
	}

	count = code->info->ops->containers(code->info, code->function, type, /*first=*/true,
					    code->arena, &types);
	while (count--) {
		struct tf_embedded places;

		tf_type__find_embedded(types[count], type, &places);
		found.count += places.count == 1 && !places.offsets[0] &&
			       types[count]->size > type->size;
	}
	solver->subtypes = tf_arena__dup(code->arena, &found, sizeof(found));
	return found.count;
}

struct tf_probe tf_solver__probe(const struct tf_solver *solver, const struct tf_access *access)
{
	const struct tf_uop *uop = access->uop;
	struct tf_probe probe = {
		.size = uop->size, .flags = uop->flags, .stores = uop->op == TF_OP_STORE,
	};

	if (!probe.stores && probe.size == 8 && access->value.node &&
	    access->value.node->kind >= TF_NR_FIXED_NODES) {
		const struct tf_use *use = &solver->uses.of_node[access->value.node->id];

		probe.use = use->is_called ? TF_WORD_CALLED :
			    tf_use__is_followed(use) ? TF_WORD_FOLLOWED : TF_WORD_PLAIN;
	}
	return probe;
}

bool tf_place__is_impossible(const struct tf_place *place, const struct tf_probe *probe)
{
	/* Only a pointer's tag is written by itself, and only its low bits are read so. */
	if (place->fit == TF_FIT_PART && place->leaf->kind == TF_KIND_POINTER)
		return place->offset % 8 > 1 || (probe->size > 1 && probe->stores);
	/* Nor is one pieced together from smaller members. */
	return !place->fit || (place->fit == TF_FIT_RUN && place->depth && probe->use);
}

/* A declared type may be accessed so, but that speaks against one that is merely proposed. */
static bool is_unusual(const struct tf_place *place, const struct tf_probe *probe)
{
	if (place->fit <= TF_FIT_RAGGED)
		return probe->size < 16;
	return place->leaf->kind == TF_KIND_POINTER &&
	       ((place->fit == TF_FIT_PART && (probe->size > 1 || place->offset % 8)) ||
		((probe->flags & TF_UOP_FLOAT) && probe->size <= 8));
}

int tf_most_points(u32 size, enum tf_word_use use)
{
	static const u8 for_word[] = {
		[TF_WORD_PLAIN]		= TF_POINTS_WORD,
		[TF_WORD_FOLLOWED]	= TF_POINTS_WORD + TF_POINTS_FOLLOWED,
		[TF_WORD_CALLED]	= TF_POINTS_WORD + TF_POINTS_CALLED,
	};

	return size == 8 ? for_word[use] : TF_POINTS_OTHER_SIZE;
}

bool tf_solver__fits(struct tf_solver *solver, struct tf_value object, struct tf_probe probe,
		     struct tf_place *place, int *points)
{
	if (!tf_solver__place(solver, place, object, probe) ||
	    tf_place__is_impossible(place, &probe) || is_unusual(place, &probe))
		return false;

	/* A flexible array has room for anything, but code seldom names its later elements. */
	if (place->offset != place->top_offset && object.offset >= (s64)object.type->size)
		*points = 0;
	else if (place->fit != TF_FIT_WHOLE)
		*points = probe.use ? TF_POINTS_NUMBER_AS_POINTER : 0;
	else if (place->had_choice)
		*points = tf_most_points(probe.size, TF_WORD_PLAIN);
	else if (probe.use && place->leaf->kind != TF_KIND_POINTER)
		*points = TF_POINTS_WORD + TF_POINTS_NUMBER_AS_POINTER;
	else if (probe.use == TF_WORD_CALLED &&
		 !tf_type__is(tf_type__target(place->leaf), TF_KIND_FUNCTION))
		*points = TF_POINTS_WORD + TF_POINTS_DATA_CALLED;
	else
		*points = tf_most_points(probe.size, probe.use);
	return true;
}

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

/* How well the member at @place fits what else is known of its @value. */
static int score_value(struct tf_fitting fitting, struct tf_term value,
		       const struct tf_probe *probe, const struct tf_place *place)
{
	struct tf_solver *solver = fitting.solver;
	const struct tf_node_constraints *constraints = tf_solver__known(solver, value.node);
	int score = score_labels(constraints->labels, place), below;
	const struct tf_type *target;

	if (place->leaf->kind != TF_KIND_POINTER || place->fit != TF_FIT_WHOLE)
		return score + (!probe->use && constraints->first && !constraints->first->weak ?
				TF_POINTS_NUMBER_AS_POINTER : 0);
	if (probe->use == TF_WORD_CALLED)
		return score;
	if (!probe->stores && solver->uses.of_node[value.node->id].is_number)
		score += TF_POINTS_POINTER_AS_NUMBER;
	target = tf_type__target(place->leaf);
	if (!target || target->kind == TF_KIND_OPAQUE)
		return score;

	score += score_constraints(constraints->first, target, value.offset);
	if (!probe->use || fitting.depth++ == MAX_DEPTH)
		return score;
	fitting.known = (struct tf_value){};
	below = tf_fitting__score(fitting, value.node, tf_value__object(target, 0, 0));
	score -= TF_POINTS_FOLLOWED;
	if (below < 0)
		return score - TF_POINTS_TARGET_FITS;
	return score + TF_POINTS_TARGET_FITS + min_t(int, below / 2, TF_POINTS_MAX_FROM_TARGET);
}

int tf_fitting__score(struct tf_fitting fitting, const struct tf_node *node,
		      struct tf_value object)
{
	struct tf_solver *solver = fitting.solver;
	struct tf_value known = fitting.known;
	int score = 0, seen = 0, looked_at = 0;
	struct tf_place place;

	for (int i = 0; i < MAX_MERGES; i++) {
		const struct tf_use *use = &solver->uses.of_node[node->id];

		if (use->first_access == TF_NOWHERE && use->becomes)
			node = use->becomes;
	}
	tf_uses__for_each_access(&solver->uses, node, index) {
		const struct tf_access *access = &solver->graph->accesses[index];
		struct tf_probe probe = tf_solver__probe(solver, access);
		struct tf_value at = tf_value__plus(object, access->address.offset);
		int points;

		if (++looked_at > 8 * MAX_ACCESSES)
			break;
		if (known.type &&
		    tf_place__find(&place, tf_value__plus(known, access->address.offset), &probe) >=
		    TF_FIT_PART && !place.in_bytes && !tf_place__overruns(&place))
			continue;
		if (++seen > MAX_ACCESSES >> fitting.depth)
			break;
		if (fitting.may_cast && at.offset >= (s64)object.type->size &&
		    tf_solver__count_subtypes(solver, object.type))
			continue;
		if (!tf_solver__fits(solver, at, probe, &place, &points))
			return TF_POINTS_MISFIT;

		score += points;
		if (points && probe.size == 8 && !place.had_choice && access->value.node &&
		    access->value.node->kind >= TF_NR_FIXED_NODES)
			score += score_value(fitting, access->value, &probe, &place);
	}
	return max_t(int, score, TF_POINTS_MISFIT);
}
