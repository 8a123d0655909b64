// SPDX-License-Identifier: GPL-2.0
/* Decides which pairs of words are findings, how sure each is, and what it costs. */
#include "util/type-views/common/tally.h"
#include "model.h"

static bool lacks_addresses(const struct sharing_word *word)
{
	return 2 * word->nr_located < word->nr_logged;
}

/*
 * Is there a reason to think that the object is the same?  CPUs that all run the same code
 * mostly do so on objects of their own, or under a lock, unless the code takes atomics.
 */
static bool suggests_one_object(const struct word_pair *pair)
{
	const struct sharing_side *sides = pair->finding.sides;
	const struct sharing_word *word = pair->words[0];

	if (sharing_word__is_private(word) ||
	    (!tf_type__is_aggregate(word->type->type) && !word->variable))
		return false;
	return pair->is_atomic || type_site__global(sides[0].site) ||
	       type_site__global(sides[1].site) ||
	       (word->process != SHARING_KERNEL &&
		!sampled_type__lineage(word->family)->is_on_stack);
}

static struct word_weight weight_of(const struct word_pair *pair, int side)
{
	return pair->finding.located ? pair->words[side]->shared : pair->words[side]->all;
}

/* The hardware itself has seen the line move, in more than a stray sample. */
static bool has_hitm(const struct word_pair *pair)
{
	for (int i = 0; i < 2; i++) {
		if (pair->words[i]->nr_hitm >= SHARING_LEAST_PAIRS &&
		    10 * pair->words[i]->nr_hitm >= pair->words[i]->nr_logged)
			return true;
	}
	return false;
}

static enum pair_timing timing_of(const struct sharing_log *log, const struct word_pair *pair)
{
	/* Without times, nothing can be ruled out. */
	enum pair_timing timing = log->all.last_time ? word_pair__timing(pair, log) : TIMING_CLOSE;

	if (!pair->finding.located || timing == TIMING_BY_TURNS)
		return timing;
	if (timing > TIMING_UNKNOWN && has_hitm(pair))
		return TIMING_AT_ONCE;
	if (timing >= TIMING_CLOSE)
		return timing;

	/* Over very many lines no samples are close.  But the two jobs must be done at once. */
	return pair->by_type ? min(timing, word_pair__timing(pair->by_type, log)) : TIMING_UNKNOWN;
}

static void judge_pair(const struct sharing_log *log, struct word_pair *pair)
{
	struct sharing_finding *finding = &pair->finding;
	enum pair_timing timing = timing_of(log, pair);

	if (timing == TIMING_UNKNOWN && finding->located &&
	    min(weight_of(pair, 0).percent, weight_of(pair, 1).percent) >= SHARING_LEAST_PERCENT)
		pair->words[0]->undecided = pair->words[1]->undecided = true;
	if (timing <= TIMING_UNKNOWN)
		return;
	/* Where there are addresses, they would have shown it. */
	if (!finding->located &&
	    (pair->is_superseded || !suggests_one_object(pair) ||
	     !(lacks_addresses(pair->words[0]) || lacks_addresses(pair->words[1]))))
		return;

	finding->is_false = pair->relation != PAIR_OVERLAPS;
	finding->in_one_object = pair->relation != PAIR_OF_NEIGHBOURS;
	finding->certain = finding->located && timing == TIMING_AT_ONCE;
	if (!finding->certain)
		finding->doubt = sharing_log__doubt(log, finding->located,
						    pair->words[0]->process == SHARING_KERNEL);
	if (!finding->is_false && pair->words[0] == pair->words[1])
		pair->words[0]->itself = finding;
	pair->is_finding = true;
	if (pair->by_type)
		pair->by_type->is_superseded = true;
}

/* What is truly shared goes on waiting when its neighbour is moved away. */
static bool would_gain(const struct word_pair *pair, int side)
{
	const struct sharing_finding *itself = pair->words[side]->itself;

	return !pair->finding.is_false || !itself || itself->certain < pair->finding.certain ||
	       itself->nr_lines * 4 < pair->finding.nr_lines;
}

static void add_finding(struct type_sharing *sharing, struct word_pair *pair)
{
	struct sharing_finding *finding = &pair->finding;
	struct sharing_side *sides = finding->sides;
	struct tf_arena *arena = &sharing->profile->arena;
	int nr_words = pair->words[0] == pair->words[1] ? 1 : 2;

	if (!pair->is_finding || !(weight_of(pair, 0).nr_samples + weight_of(pair, 1).nr_samples) ||
	    (!would_gain(pair, 0) && !would_gain(pair, 1)))
		return;
	tf_arena__push(arena, sharing->findings, sharing->nr_findings, finding);

	for (int i = 0; i < 2; i++)
		sides[i].name = type_site__data_name(sides[i].site, arena);
	if (nr_words == 1 && (!finding->is_false || !strcmp(sides[0].name, sides[1].name))) {
		accessor_set__merge(&sides[0].writers, &sides[1].writers);
		accessor_set__merge(&sides[0].readers, &sides[1].readers);
		sides[0].store = sides[0].store ?: sides[1].store;
		sides[0].load = sides[0].load ?: sides[1].load;
		sides[1] = (struct sharing_side){ .site = sides[1].site, .name = sides[1].name };
	}
	for (int i = 0; i < nr_words; i++) {
		sides[i].nr_samples = weight_of(pair, i).nr_samples;
		finding->percent += would_gain(pair, i) ? weight_of(pair, i).percent : 0;
		finding->nr_hitm += pair->words[i]->nr_hitm;
	}
	finding->negligible = weight_of(pair, 0).percent +
			      (nr_words - 1) * weight_of(pair, 1).percent < SHARING_LEAST_PERCENT;
}

static int by_falling_cost(const void *left, const void *right)
{
	const struct sharing_finding *const *a = left, *const *b = right;

	return compare_values((*a)->negligible, (*b)->negligible) ?:
	       compare_values((*b)->certain, (*a)->certain) ?:
	       compare_values((*b)->percent, (*a)->percent) ?:
	       strcmp((*a)->sides[0].name, (*b)->sides[0].name) ?:
	       strcmp((*a)->sides[1].name, (*b)->sides[1].name) ?:
	       compare_values((*a)->is_false, (*b)->is_false);
}

const struct type_sharing *type_profile__sharing(struct type_profile *profile)
{
	struct sharing_log *log = type_data(profile, &type_contention);

	if (log->model.log)
		return &log->model;

	log->model = (struct type_sharing){ .log = log, .profile = profile };
	sharing_log__find_words(log, profile);
	if (sharing_log__is_parallel(log))
		sharing_log__find_pairs(log);
	for (size_t i = log->nr_pairs; i--;)
		judge_pair(log, log->pairs[i]);
	for (size_t i = 0; i < log->nr_pairs; i++)
		add_finding(&log->model, log->pairs[i]);
	sort_array(log->model.findings, log->model.nr_findings, by_falling_cost);
	return &log->model;
}

bool sharing_finding__concerns(const struct sharing_finding *finding,
			       const struct sampled_type *type)
{
	for (int i = 0; i < 2; i++) {
		const struct type_site *site = finding->sides[i].site;

		/* One of the two types may start with the other. */
		if (site->type == type || tf_type__holds(type->type, 0, site->type->type) ||
		    (site->answer.offset < type->type->size &&
		     tf_type__holds(site->type->type, 0, type->type)))
			return true;
	}
	return false;
}
