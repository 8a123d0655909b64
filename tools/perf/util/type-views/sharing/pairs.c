// SPDX-License-Identifier: GPL-2.0
/*
 * Sorts the samples by line and time.  Each write is paired with the nearest sample of
 * another accessor: at its own time, and some sampling periods earlier and later.
 * This is done twice, for the lines of memory and for the lines of each type.
 */
#include <linux/bitops.h>
#include <linux/time64.h>

#include "util/type-views/common/tally.h"
#include "model.h"

/* Taking a sample holds a CPU up for about this long, so smaller gaps say no more. */
#define LEAST_GAP_NS	(16 * NSEC_PER_USEC)
#define CROWDED		1.3
#define CROWDED_TICKS	512
#define NONE		(~0U)

/* A sample, or a store that runs with it, in its place. */
struct access {
	const struct logged_sample *sample;
	const struct type_site *site;
	struct sharing_word *word;
	u64 line;	/* a hash */
	u64 position;	/* in memory, or in the type */
	u32 shuffled;	/* orders the samples of one time, so that each meets all kinds of others */
	u32 before;	/* the nearest earlier access of the line by another accessor, or NONE */
	u32 after;
};

/* @lag is a whole number of sampling periods. */
struct pass {
	struct sharing_log *log;
	u32 line_size;
	bool by_type;
	bool is_mixed;			/* this line changes hands about as often as by chance */
	bool is_crowded;		/* it has more of the timer's samples than one CPU gives */
	u64 period;
	u64 lag;
	struct access *accesses;
	size_t count;
	struct tf_table pairs;
	struct tf_arena arena;
};

static u64 time_of(const struct access *access)
{
	return access->sample->time;
}

static u64 start_of_word(const struct access *access)
{
	return access->position - (access->site->answer.offset - access->word->offset);
}

static bool can_place(const struct pass *pass, const struct logged_sample *sample)
{
	const struct site_sharing *site = type_site__sharing(sample->site);
	u8 storage = sample->site->answer.storage;

	if (evsel__is_redundant(sample->site->evsel))
		return false;
	if (!pass->by_type)
		return sample->address;
	/* That two threads use some long through some pointers says nothing. */
	return !site->is_own && (storage == TF_STORAGE_POINTER || storage == TF_STORAGE_GLOBAL) &&
	       (tf_type__is_aggregate(site->word->type->type) || site->word->variable ||
		sample->address);
}

static void place(struct pass *pass, const struct logged_sample *sample,
		  const struct type_site *site, struct sharing_word *word)
{
	const struct type_lineage *lineage = sampled_type__lineage(word->family);
	u64 position = sample->address + site->answer.distance - sample->site->answer.distance;
	u64 space = sample->space;

	if (pass->by_type) {
		position = lineage->start + site->answer.offset;
		space = tf_hash__mix((uintptr_t)word->family ^ word->variable,
				     lineage->in_shared_map ? 0 : sample->process);
	}
	tf_arena__push(&pass->arena, pass->accesses, pass->count, (struct access){
		.sample = sample,
		.site = site,
		.word = word,
		.line = tf_hash__mix(space, position / pass->line_size),
		.position = position,
		.shuffled = tf_hash__mix(0, sample - pass->log->samples),
	});
}

/* How two objects lie, if the second starts @apart bytes after the first. */
static enum pair_relation relate_types(const struct tf_type *a, const struct tf_type *b, s64 apart)
{
	if (apart >= (s64)a->size || -apart >= (s64)b->size)
		return PAIR_OF_NEIGHBOURS;
	if (!tf_type__is_aggregate(a) || !tf_type__is_aggregate(b))
		return PAIR_IN_ONE_OBJECT;
	return (apart >= 0 && tf_type__holds(a, apart, b)) ||
	       (apart <= 0 && tf_type__holds(b, -apart, a)) ? PAIR_IN_ONE_OBJECT : PAIR_OF_NO_TIME;
}

static enum pair_relation relate_objects(const struct pass *pass, const struct access *a,
					 const struct access *b)
{
	const struct tf_answer *first = &a->site->answer, *second = &b->site->answer;
	s64 apart = b->position - a->position;

	if (pass->by_type)
		return relate_types(a->word->type->type, b->word->type->type, 0);
	if (first->distance != TF_UNKNOWN_DISTANCE && second->distance != TF_UNKNOWN_DISTANCE)
		return relate_types(first->type, second->type,
				    apart - second->distance + first->distance);
	return a->word->family == b->word->family && (u64)apart == second->offset - first->offset ?
	       PAIR_IN_ONE_OBJECT : PAIR_OF_NEIGHBOURS;
}

static enum pair_relation relate(const struct pass *pass, const struct access *a,
				 const struct access *b)
{
	enum pair_relation objects = relate_objects(pass, a, b);
	u64 apart = start_of_word(b) - start_of_word(a), line_size = pass->line_size;
	u64 one = type_site__global(a->site), other = type_site__global(b->site);

	if (objects == PAIR_OF_NO_TIME || (pass->by_type && one && other && one != other))
		return PAIR_OF_NO_TIME;
	/* By type, element 0 stands for all; and threads mostly write elements of their own. */
	if (pass->by_type && a->word == b->word)
		apart = type_site__array_size(a->site) && a->site->answer.stride < line_size;
	if (a->word == b->word)
		return apart ? PAIR_OF_NEIGHBOURS : PAIR_OVERLAPS;
	if (pass->by_type && max(path_array_size(a->site->answer.path),
				 path_array_size(b->site->answer.path)) > line_size)
		return PAIR_OF_NO_TIME;
	return apart < a->word->size || -apart < b->word->size ? PAIR_OVERLAPS : objects;
}

static struct word_pair *findnew_pair(struct pass *pass, const struct access *sides[2], u8 relation)
{
	struct sharing_log *log = pass->log;
	u64 ids = (u64)sides[0]->word->id << 32 | sides[1]->word->id;
	u64 key = tf_hash__mix(ids, pass->by_type << 8 | relation);
	struct word_pair *pair = tf_table__pointer(&pass->pairs, key);

	if (pair)
		return pair;
	pair = tf_arena__alloc(&log->model.profile->arena, sizeof(*pair));
	tf_arena__push(&log->model.profile->arena, log->pairs, log->nr_pairs, pair);
	tf_table__set(&pass->pairs, key, (uintptr_t)pair);
	if (pass->by_type)
		tf_table__set(&pass->pairs, ids, (uintptr_t)pair);
	*pair = (struct word_pair){
		.words = { sides[0]->word, sides[1]->word },
		.by_type = tf_table__pointer(&pass->pairs, ids),
		.finding.located = !pass->by_type,
		.relation = relation,
	};
	return pair;
}

static const struct type_site *busier(const struct type_site *a, const struct type_site *b)
{
	return a && a->count.nr_samples >= b->count.nr_samples ? a : b;
}

/* A global's name says more than a pointer's, and the type that declares a member says it best. */
static int rank_as_name(const struct type_site *site, const struct sharing_word *word)
{
	return site ? 1 + (site->type == word->type) + 2 * !!type_site__global(site) : 0;
}

static void note_side(struct word_pair *pair, int index, const struct access *access)
{
	struct sharing_side *side = &pair->finding.sides[index];
	int order = rank_as_name(access->site, access->word) -
		    rank_as_name(side->site, access->word);

	if (order >= 0)
		side->site = order ? access->site : busier(side->site, access->site);
	if (type_site__is_store(access->site)) {
		side->store = busier(side->store, access->site);
		accessor_set__add(&side->writers, access->sample->accessor);
		pair->is_atomic |= !!(access->site->answer.flags & TF_ANSWER_ATOMIC);
	} else {
		side->load = busier(side->load, access->site);
		accessor_set__add(&side->readers, access->sample->accessor);
	}
}

static bool comes_first(const struct access *a, const struct access *b)
{
	return (compare_values(a->word->order, b->word->order) ?:
		compare_values(a->word->id, b->word->id) ?:
		compare_values(a->position, b->position) ?:
		compare_values(a->sample->accessor, b->sample->accessor)) < 0;
}

/* The pair of words of a @write and the access of another accessor, or NULL if they are none. */
static struct word_pair *pair_up(struct pass *pass, const struct access *write,
				 const struct access *other)
{
	bool swapped = comes_first(other, write);
	const struct access *sides[] = { swapped ? other : write, swapped ? write : other };
	enum pair_relation relation = relate(pass, sides[0], sides[1]);
	struct word_pair *pair;

	if (relation == PAIR_OF_NO_TIME ||
	    (write->sample->cpu >= 0 && write->sample->cpu == other->sample->cpu))
		return NULL;
	pair = findnew_pair(pass, sides, relation);
	pair->finding.nr_lines += pair->last_line != write->line;
	pair->last_line = write->line;
	for (int i = 0; i < 2; i++)
		note_side(pair, i, sides[i]);
	return pair;
}

/* Two writes find each other, and so each counts half. */
static u32 weight_of(const struct access *other)
{
	return type_site__is_store(other->site) ? 1 : 2;
}

/* However long before or after the @write the @other came. */
static void count_neighbour(struct pass *pass, const struct access *write,
			    const struct access *other)
{
	struct word_pair *pair = pair_up(pass, write, other);
	bool in_order = comes_first(other, write) == (other < write);

	if (pair && pass->is_mixed)
		*(in_order ? &pair->nr_before : &pair->nr_after) += weight_of(other);
}

/* Of the accesses around @at that are not by the accessor of @own, the nearest to @time. */
static const struct access *find_nearest(const struct access *line, u32 count, u32 at,
					 const struct access *own, s64 time)
{
	u32 before = at ? at - 1 : NONE, after = at < count ? at : NONE;

	if (before != NONE && line[before].sample->accessor == own->sample->accessor)
		before = line[before].before;
	if (after != NONE && line[after].sample->accessor == own->sample->accessor)
		after = line[after].after;
	if (before == NONE || after == NONE)
		return &line[min(before, after)];
	return &line[time - time_of(&line[before]) < time_of(&line[after]) - time ? before : after];
}

/* @cursors has for each lag the first access that is not earlier; they only move on. */
static void count_lags(struct pass *pass, const struct access *line, u32 count,
		       const struct access *write, u32 cursors[PAIR_NR_LAGS])
{
	s64 first = time_of(write) - PAIR_MOST_LAG * pass->lag;

	for (int i = 0; i < PAIR_NR_LAGS; i++) {
		s64 time = first + i * pass->lag;
		const struct access *other;
		struct word_pair *pair;
		u64 gap;

		while (cursors[i] < count && (s64)time_of(&line[cursors[i]]) < time)
			cursors[i]++;
		other = find_nearest(line, count, cursors[i], write, time);
		gap = llabs((s64)time_of(other) - time);
		pair = gap <= pass->lag / 2 ? pair_up(pass, write, other) : NULL;
		if (!pair)
			continue;
		pair->hits[comes_first(other, write) ? PAIR_NR_LAGS - 1 - i : i]
			  [min(fls64(gap / LEAST_GAP_NS), PAIR_NR_GAPS - 1)] += weight_of(other);
		if (i == PAIR_MOST_LAG && pass->is_crowded)
			pair->nr_crowded += weight_of(other);
	}
}

/* Over a short while, turns that beat with the timer can make a line look crowded. */
static bool is_crowded(const struct pass *pass, const struct access *line, u32 count)
{
	u64 start = time_of(line);
	u32 nr_ticks = 0;

	for (u32 i = 0; i < count; i++) {
		nr_ticks += line[i].site->evsel == pass->log->timer &&
			    (!i || line[i - 1].sample != line[i].sample);
		if (nr_ticks < CROWDED_TICKS && (i + 1 < count || start != time_of(line)))
			continue;
		if (nr_ticks * pass->period > CROWDED * (time_of(&line[i]) - start + pass->period))
			return true;
		start = time_of(&line[i]);
		nr_ticks = 0;
	}
	return false;
}

static void survey_line(struct pass *pass, struct access *line, u32 count)
{
	u32 nr_changes = 0, nr_samples = 0, nr_first = 0;
	bool has_atomics = false;

	for (u32 i = 0; i < count; i++) {
		bool changes = i && line[i - 1].sample->accessor != line[i].sample->accessor;

		line[i].before = changes ? i - 1 : i ? line[i - 1].before : NONE;
		nr_changes += changes;
		has_atomics |= !!(line[i].site->answer.flags & TF_ANSWER_ATOMIC);
		if (i && line[i - 1].sample == line[i].sample)
			continue;
		nr_samples++;
		nr_first += line[i].sample->accessor == line->sample->accessor;
	}
	for (u32 i = count; i--;)
		line[i].after = i + 1 == count ? NONE :
				line[i + 1].before == i ? i + 1 : line[i + 1].after;

	/* Samples can come in bursts, so less will do for atomics, which expect company. */
	pass->is_mixed = 4 * nr_changes >= min(nr_first, nr_samples - nr_first) ||
			 (has_atomics && nr_changes >= 2 * SHARING_LEAST_PAIRS);
}

static void examine_line(struct pass *pass, struct access *line, u32 count)
{
	u32 cursors[PAIR_NR_LAGS] = {};

	survey_line(pass, line, count);
	if (line->after == NONE)
		return;
	pass->is_crowded = is_crowded(pass, line, count);
	for (const struct access *access = line; access < line + count; access++) {
		const struct type_site *site = access->site;
		struct word_weight *shared = &access->word->shared;

		if (!pass->by_type && site == access->sample->site) {
			shared->nr_samples++;
			shared->percent += type_site__percent(site, site->count.period) /
					   type_site__sharing(site)->nr_logged;
		}
		if (!type_site__is_store(site))
			continue;
		count_lags(pass, line, count, access, cursors);
		if (access->before != NONE)
			count_neighbour(pass, access, &line[access->before]);
		if (access->after != NONE)
			count_neighbour(pass, access, &line[access->after]);
	}
}

static int by_line_and_time(const void *left, const void *right)
{
	const struct access *a = left, *b = right;

	return compare_values(a->line, b->line) ?: compare_values(time_of(a), time_of(b)) ?:
	       compare_values(a->shuffled, b->shuffled) ?: compare_values(a->position, b->position);
}

static void run_pass(struct pass *pass, bool by_type)
{
	pass->by_type = by_type;
	pass->count = 0;
	tf_arena__reset(&pass->arena);
	for (u32 i = 0; i < pass->log->count; i++) {
		const struct logged_sample *sample = &pass->log->samples[i];
		const struct site_sharing *site = type_site__sharing(sample->site);

		if (!can_place(pass, sample))
			continue;
		place(pass, sample, sample->site, site->word);
		for (u32 k = 0; k < site->nr_stores; k++)
			place(pass, sample, &site->stores[k].site, site->stores[k].word);
	}
	sort_array(pass->accesses, pass->count, by_line_and_time);
	for (size_t first = 0, end; first < pass->count; first = end) {
		for (end = first;
		     end < pass->count && pass->accesses[end].line == pass->accesses[first].line;)
			end++;
		examine_line(pass, &pass->accesses[first], end - first);
	}
}

void sharing_log__find_pairs(struct sharing_log *log)
{
	const struct activity *all = &log->all;
	u64 mean_gap = (all->last_time - all->first_time) / all->nr_samples * all->accessors.count;
	u64 period = clamp(log->timer_period ?: mean_gap, (u64)1, (u64)NSEC_PER_SEC);
	struct pass pass = {
		.log = log,
		.line_size = log->model.profile->cacheline_size,
		.period = period,
		.lag = roundup(2 * LEAST_GAP_NS, period),
	};

	run_pass(&pass, /*by_type=*/true);
	run_pass(&pass, /*by_type=*/false);
	tf_table__exit(&pass.pairs);
	tf_arena__exit(&pass.arena);
}
