// SPDX-License-Identifier: GPL-2.0
/* Rules by which the rest of a function, or of its unit, bears on the choice of a member. */
#include "guess.h"

/* How often the function or its unit shows that.  Until the first answers there is no summary. */
static u32 count_seen(const struct tf_solver *solver, enum tf_observation_kind kind,
		      const void *decl)
{
	const struct tf_guesses *guesses = solver->guesses;

	return guesses ? tf_summary__count(guesses->unit ?: &guesses->own, kind, decl) : 0;
}

/* Where other code steps from one object of a type to the next, this access may too. */
static bool rule_seen_in_arrays(struct tf_gather *gather)
{
	struct tf_cand *cand = gather->cand;

	if (cand->in_array || (cand->inside && !cand->object.stride))
		return false;
	cand->in_array = count_seen(gather->solver, TF_OBSERVED_ARRAY, cand->object.type);
	return cand->in_array;
}

/*
 * Arms that hold pointers are the easiest to recognise, so a count of uses
 * settles a choice only among those.  Otherwise it just names the likeliest.
 */
static int prior(const struct tf_member_evidence *evidence, const struct tf_member *arm)
{
	const struct tf_trial *trial = container_of(evidence, struct tf_trial, evidence);
	const struct tf_guesses *guesses = trial->solver->guesses;
	u32 count = count_seen(trial->solver, TF_OBSERVED_ARM, arm);
	bool in_function = count && tf_summary__count(&guesses->own, TF_OBSERVED_ARM, arm);

	if (!count)
		return 0;
	return min_t(int, TF_SCORE_MAX_PRIOR, 1 + (31 - __builtin_clz(count)) / 2) +
	       (in_function ? TF_SCORE_PRIOR_IN_FUNCTION : 0) +
	       (evidence->is_followed ? TF_SCORE_PRIOR_FOLLOWED : 0);
}

static bool rule_arm_by_prior(struct tf_trial *trial)
{
	trial->evidence.prior = prior;
	return true;
}

static bool is_before_bytes(const struct tf_cand *cand)
{
	return tf_type__is_bytes(cand->object.type) && !cand->inside && !cand->weak &&
	       cand->storage == TF_STORAGE_POINTER && cand->dominance >= TF_DOM_DOMINATES &&
	       cand->object.offset < 0 && !cand->object.stride;
}

/* Parsers look back at single bytes, so only a wider access shows that there is a header. */
static bool has_wide_access(const struct tf_solver *solver, struct tf_term text)
{
	int looked_at = 0;

	tf_uses__for_each_access(&solver->uses, text.node, index) {
		const struct tf_access *access = &solver->graph->accesses[index];

		if (++looked_at > TF_MAX_MEMBER_STEPS)
			break;
		if (access->uop->size > 1 &&
		    tf_add(access->address.offset, access->uop->size) <= text.offset)
			return true;
	}
	return false;
}

/* The place @back bytes from @header's flexible array, if a member of just @size lies there. */
static struct tf_value place_in_header(const struct tf_type *header, s64 back, u32 size)
{
	u32 count;
	const struct tf_member *members = tf_type__members(header, &count);

	for (u32 i = 0; i + 1 < count; i++) {
		if (members[i].offset == members[count - 1].offset + back &&
		    members[i].size == size && !members[i].bit_size)
			return tf_value__object(header, members[i].offset, 0);
	}
	return (struct tf_value){};
}

/*
 * A string library hands out a pointer to the text, and keeps a header just before it.
 * Only macros cast to that, and there may be one for each length of string.
 */
static bool rule_header_before_bytes(struct tf_gather *gather)
{
	const struct tf_code *code = gather->solver->code;
	const struct tf_access *access = gather->access;
	struct tf_cand *text, header = { .evidence = TF_EVIDENCE_SCOPE, .inside = true };
	const struct tf_type **types;
	size_t count;

	tf_cands__for_each(gather->cands, text) {
		if (is_before_bytes(text))
			break;
	}
	if (!access || text == gather->cands->cands + gather->cands->count ||
	    !has_wide_access(gather->solver, tf_term__plus(access->address, -text->object.offset)))
		return false;

	count = code->info->ops->containers(code->info, code->function, text->object.type,
					    /*first=*/false, code->arena, &types);
	for (size_t i = 0; i < count && count <= TF_MAX_CONTAINERS; i++) {
		struct tf_value object = place_in_header(types[i], text->object.offset,
							 access->uop->size);

		if (object.type && header.object.type)
			return false;
		if (object.type)
			header.object = object;
	}
	if (!header.object.type)
		return false;

	header.node = text->node;
	header.variable = text->variable;
	header.dominance = text->dominance;
	header.distance = text->distance;
	tf_cands__add(gather->cands, &header);
	return true;
}

const struct tf_rule tf_summary_rules[] = {
	{ "seen-in-arrays", TF_STAGE_CANDIDATE, .gather = rule_seen_in_arrays },
	{ "header-before-bytes", TF_STAGE_GATHER, .gather = rule_header_before_bytes },
	{ "arm-by-prior", TF_STAGE_EVIDENCE, .trial = rule_arm_by_prior },
	{}
};
