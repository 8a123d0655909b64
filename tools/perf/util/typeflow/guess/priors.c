// SPDX-License-Identifier: GPL-2.0
/* Rules by which usage summaries and fit scores bear on the choice of a member. */
#include <linux/kernel.h>

#include "typeflow/types/generic.h"
#include "typeflow/types/weights.h"
#include "guess.h"

#define MAX_NEIGHBOURS 8

u32 tf_solver__count_subtypes(const struct tf_solver *solver, const struct tf_type *type)
{
	struct tf_observation seen = { .subject = type, .count = 1, .kind = TF_OBSERVED_HEADER };
	u32 known = tf_summary__count(&solver->summaries->searches, seen.kind, type);
	const struct tf_code *code = solver->code;
	const struct tf_type **types;
	size_t count;

	if (known)
		return known - 1;

	count = code->info->ops->containers(code->info, code->function, type, /*first=*/true,
					    code->arena, &types);
	while (count--) {
		struct tf_embedded places;

		tf_type__find_embedded(types[count], type, &places);
		seen.count += places.count == 1 && !places.offsets[0] &&
			      types[count]->size > type->size;
	}
	tf_summary__add(&solver->summaries->searches, code->arena, &seen);
	return seen.count - 1;
}

bool tf_solver__may_name_container(const struct tf_solver *solver, const struct tf_type *type)
{
	return solver->code->info->has_all_types ||
	       tf_solver__count_subtypes(solver, type) <= TF_FEW_SUBTYPES;
}

/* Whether the function itself shows that @type is kept in arrays. */
static bool sees_arrays(const struct tf_solver *solver, const struct tf_type *type)
{
	struct tf_summaries *summaries = solver->summaries;

	if (!solver->slice)
		return tf_summary__count(&summaries->own, TF_OBSERVED_ARRAY, type);
	summaries->asked_arrays = true;
	return summaries->assumes_arrays;
}

static bool is_in_arrays(const struct tf_solver *solver, const struct tf_type *type)
{
	return sees_arrays(solver, type) ||
	       tf_summary__count(solver->summaries->unit, TF_OBSERVED_ARRAY, type);
}

/* A last member of one element may be a flexible array of the old kind, or just a short bitmap. */
static bool surely_runs_on(const struct tf_type *type)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);

	return tf_type__is_flexible(type) &&
	       !(count && members[count - 1].size &&
		 tf_type__is(tf_member__type(&members[count - 1]), TF_KIND_ARRAY));
}

/*
 * An access outside the object is to the next element of an array, or else to
 * some larger object that this one is a member or the header of.
 */
bool tf_rule__outside_object(const struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	if (cand->inside)
		return false;
	if (!type->size || cand->weak || cand->storage != TF_STORAGE_POINTER ||
	    (type->flags & TF_TYPE_VTABLE) || surely_runs_on(type) ||
	    (cand->constraint && cand->constraint->object.offset &&
	     !is_in_arrays(trial->solver, type)))
		return true;
	/* Allocators and string libraries keep a header before the bytes that they hand out. */
	if (!tf_cand__has_members(cand))
		return tf_type__is_bytes(type) && cand->object.offset < 0 && !cand->object.stride;
	/* A list's links are seen in arrays, as a hash table's, but are far more often members. */
	if (!cand->object.stride && !(type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) &&
	    tf_type__is_generic(type))
		return true;
	return !is_in_arrays(trial->solver, type);
}

/* What lies past a header is the rest of some larger struct, however the code steps there. */
bool tf_rule__past_header(const struct tf_trial *trial)
{
	const struct tf_cand *cand = trial->cand;
	const struct tf_type *type = cand->object.type;

	return cand->storage == TF_STORAGE_POINTER && type->kind == TF_KIND_STRUCT &&
	       cand->object.offset >= (s64)type->size && !surely_runs_on(type) &&
	       tf_solver__count_subtypes(trial->solver, type) >
	       (cand->inside && !tf_type__is_flexible(type) ? TF_FEW_SUBTYPES : 0);
}

/* Whether the index is an offset that the object itself holds. */
static bool is_self_relative(const struct tf_trial *trial)
{
	const struct tf_access *load = tf_solver__offset_load(trial->solver,
							      trial->access->address.node);

	return load && load->address.node == trial->cand->node;
}

/*
 * An index that no array explains may count bytes along an array of such objects,
 * or may lead to something else altogether.
 */
bool tf_rule__unexplained_index(const struct tf_trial *trial)
{
	const struct tf_place *place = trial->place;
	const struct tf_cand *cand = trial->cand;

	if (!place->loose)
		return false;
	if (place->fit != TF_FIT_WHOLE || cand->weak)
		return true;
	if (cand->object.type->kind == TF_KIND_ARRAY)
		return false;
	return cand->storage != TF_STORAGE_POINTER ||
	       (place->depth && cand->object.stride <= 1 &&
		(is_self_relative(trial) || !sees_arrays(trial->solver, cand->object.type)));
}

static int score_target(const struct tf_member_evidence *evidence, const struct tf_type *target)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	struct tf_term value = trial->access->value;

	return tf_solver__pointee_score(trial->solver, value.node,
					tf_value__object(target, tf_subtract(0, value.offset), 0));
}

/* Among arms that are pointers, the one whose target fits the accesses through the value. */
bool tf_rule__arm_by_fit(struct tf_trial *trial)
{
	trial->evidence.fit_score = score_target;
	return true;
}

static int score_neighbours(const struct tf_member_evidence *evidence, struct tf_value arm)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	const struct tf_solver *solver = trial->solver;
	struct tf_term address = trial->access->address;
	int looked_at = 0;
	struct tf_place place;
	u64 fitting = 0;
	u32 index;

	if (!tf_type__is(arm.type, TF_KIND_STRUCT) || address.node->kind < TF_NR_FIXED_NODES)
		return 0;

	tf_uses__for_each_access(&solver->uses, address.node, index) {
		const struct tf_access *other = &solver->graph->accesses[index];
		struct tf_probe probe = { .size = other->uop->size, .flags = other->uop->flags };
		struct tf_value at = tf_value__plus(arm, other->address.offset - address.offset);

		if (at.offset == arm.offset || (u64)at.offset >= arm.type->size)
			continue;
		if (!tf_cfg__dominates(solver->graph->cfg, other->instr, trial->access->instr) &&
		    !tf_cfg__dominates(solver->graph->cfg, trial->access->instr, other->instr))
			continue;
		if (++looked_at > MAX_NEIGHBOURS)
			break;
		if (tf_place__find(&place, at, &probe) == TF_FIT_WHOLE)
			fitting |= 1ULL << at.offset % 64;
	}
	return min_t(int, TF_SCORE_PER_NEIGHBOUR * __builtin_popcountll(fitting),
		     TF_SCORE_MAX_NEIGHBOURS);
}

/* Code that uses one member of a struct in a union mostly uses others of it too. */
bool tf_rule__arm_by_neighbours(struct tf_trial *trial)
{
	trial->evidence.neighbours = score_neighbours;
	return true;
}

/*
 * Arms that hold pointers are the easiest to recognise, so a count of uses
 * settles a choice only among those.  Otherwise it just names the likeliest.
 */
static int prior(const struct tf_member_evidence *evidence, const struct tf_member *arm)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	const struct tf_summaries *summaries = trial->solver->summaries;
	u32 own = tf_summary__count(&summaries->own, TF_OBSERVED_ARM, arm);
	u32 uses = own + tf_summary__count(summaries->unit, TF_OBSERVED_ARM, arm);

	if (!uses)
		return 0;
	return min_t(int, TF_SCORE_MAX_PRIOR_USES, 1 + (31 - __builtin_clz(uses)) / 2) +
	       (own ? TF_SCORE_PRIOR_IN_FUNCTION : 0) +
	       (evidence->is_followed ? TF_SCORE_PRIOR_FOLLOWED : 0);
}

bool tf_rule__arm_by_prior(struct tf_trial *trial)
{
	trial->evidence.prior = prior;
	trial->evidence.max_prior = TF_SCORE_MAX_PRIOR_USES + TF_SCORE_PRIOR_IN_FUNCTION +
				    (trial->evidence.is_followed ? TF_SCORE_PRIOR_FOLLOWED : 0);
	return true;
}
