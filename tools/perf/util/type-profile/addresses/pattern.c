// SPDX-License-Identifier: GPL-2.0
/* The engine gives each site's pattern, callers complete it, and registers add the trip count. */
#include <errno.h>
#include <linux/kernel.h>
#include <stdlib.h>

#include "util/evsel.h"
#include "util/sample.h"
#include "util/type-profile/callers/callers.h"
#include "util/type-profile/callers/steps.h"
#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
#include "address.h"
#include "pattern.h"

/* A trip count rests on this many samples at least, and on this many at most. */
#define LEAST_TRIP_SAMPLES	5
#define MOST_TRIP_SAMPLES	64

/* Without chains, so many of the busiest sites are searched for a call, so many callers up. */
#define MOST_BUSY_SITES		256
#define MOST_BUSY_CALLERS	3

/* The first steps of a sampled site: for its address, and for the start of its stream. */
struct first_steps {
	struct tf_pattern_trace *of[2];
};

/* A pattern with the last steps that it came from, which are its key. */
struct site_pattern {
	struct type_pattern pattern;
	const struct tf_pattern_trace *steps[2];
};

struct site_patterns {
	struct type_pattern *list;
	struct tf_trip_expr trip;
	bool knows_trip;
};

/* Every @interval'th of the trip counts that samples gave. */
struct trip_samples {
	u32 values[MOST_TRIP_SAMPLES];
	u32 count;
	u32 interval;
	u32 nr_seen;
};

struct pattern_tables {
	struct tf_table patterns;	/* by site and steps */
	struct tf_table trips;		/* by loop, and whether they count from its start */
};

static bool is_open(const void *step)
{
	return ((const struct tf_pattern_trace *)step)->open && type_callers_option.on;
}

static int ask(void *step, const struct chain_caller *caller)
{
	struct tf_pattern_trace *trace = step;

	trace->open = caller->flow;
	return caller->flow ?
	       typeflow__follow_pattern(caller->flow, caller->address, caller->unwinding, trace) : 0;
}

static const struct chain_question question = { sizeof(struct tf_pattern_trace), is_open, ask, false };

/* Code without debug info has a pattern too. */
static bool accesses_data(const struct type_site *site)
{
	return site->flow && (site->type || type_site__lacks_type(site));
}

static u64 sampled_address(const struct type_site *site)
{
	return site->answer.instruction + site->sampled_ip - site->ip;
}

static const struct tf_pattern_trace *last_step(struct type_sample *sample, bool of_start)
{
	struct type_site *site = sample->sampled;
	struct first_steps *first = type_data(site, &type_patterns);
	struct tf_query query = { sampled_address(site), site->stepped_back };

	if (!first->of[of_start]) {
		first->of[of_start] = tf_arena__alloc(&sample->profile->arena, question.size);
		if (!first->of[of_start] ||
		    typeflow__pattern(site->flow, query, &site->answer, of_start, first->of[of_start]))
			return NULL;
	}
	return type_sample__ask_callers(sample, &question, first->of[of_start]);
}

static int find_pattern(struct type_sample *sample)
{
	const struct tf_pattern_trace *trace;

	type_sample__value(sample, &type_patterns) = TF_PATTERN_UNKNOWN;
	if (!accesses_data(sample->sampled))
		return 0;
	trace = last_step(sample, /*of_start=*/false);
	if (!trace)
		return -ENOMEM;
	type_sample__value(sample, &type_patterns) = trace->pattern.kind;
	return 0;
}

static const char *name_of(const struct type_cell *cell)
{
	return cell->value == TF_PATTERN_UNKNOWN && !cell->site->type ? cell->site->name :
									tf_pattern_kind__name(cell->value);
}

static size_t spell(const struct type_cell *cell, char *buf, size_t size)
{
	return scnprintf_shortened(buf, size, name_of(cell));
}

static int order(const struct type_cell *a, const struct type_cell *b, bool by_name __maybe_unused)
{
	return strcmp(name_of(a), name_of(b));
}

TYPE_KEY(typepattern, "Access Pattern", .max_width = 40, .has_value = true, .scnprintf = spell,
	 .cmp = order);

const struct type_analysis type_patterns = {
	.keys = TYPE_KEYS(&typepattern),
	.data_size[PER_SITE] = sizeof(struct first_steps),
	.refine = find_pattern,
};

size_t tf_pattern__scnprintf(const struct tf_pattern *pattern, char *buf, size_t size)
{
	size_t length = scnprintf(buf, size, "%s", tf_pattern_kind__name(pattern->kind));

	if (pattern->stride)
		length += scnprintf(buf + length, size - length, " (stride %d", pattern->stride);
	if (pattern->trips)
		length += scnprintf(buf + length, size - length, "%sabout %u round%s",
				    pattern->stride ? ", " : " (", pattern->trips,
				    pattern->trips == 1 ? "" : "s");
	if (pattern->stride || pattern->trips)
		length += scnprintf(buf + length, size - length, ")");
	return length;
}

const struct type_pattern *type_site__patterns(const struct type_site *site)
{
	return ((const struct site_patterns *)type_data(site, &type_site_patterns))->list;
}

static u64 trips_key(const struct typeflow *flow, u64 loop, bool from_start)
{
	return tf_hash__mix(tf_hash__mix(from_start, (uintptr_t)flow), loop);
}

static void add_trips(struct trip_samples *trips, u32 value)
{
	if (trips->nr_seen++ % trips->interval)
		return;
	trips->values[trips->count++] = value;
	if (trips->count < MOST_TRIP_SAMPLES)
		return;

	trips->count /= 2;
	trips->interval *= 2;
	for (u32 i = 0; i < trips->count; i++)
		trips->values[i] = trips->values[2 * i];
}

static int count_trips(struct type_sample *sample, struct pattern_tables *tables)
{
	struct type_site *site = sample->sampled;
	struct site_patterns *own = type_data(site, &type_site_patterns);
	const struct tf_trip_expr *expr = &own->trip;
	struct trip_samples *trips;
	u64 distance, key;
	s64 rounds;

	if (!own->knows_trip && typeflow__trip_expr(site->flow, sampled_address(site), &own->trip))
		return -ENOMEM;
	own->knows_trip = true;
	if (!expr->loop || !type_sample__evaluate(sample, &expr->distance, &distance) ||
	    (s64)distance == INT64_MIN)
		return 0;
	rounds = (expr->narrow ? (s32)distance : (s64)distance) / expr->step;
	if (rounds <= 0 || rounds > UINT32_MAX)
		return 0;

	key = trips_key(site->flow, expr->loop, expr->from_start);
	trips = tf_table__pointer(&tables->trips, key);
	if (!trips) {
		trips = tf_arena__alloc(&sample->profile->arena, sizeof(*trips));
		if (!trips || !tf_table__set(&tables->trips, key, (uintptr_t)trips))
			return -ENOMEM;
		trips->interval = 1;
	}
	add_trips(trips, rounds);
	return 0;
}

static int count_pattern(struct type_sample *sample)
{
	struct pattern_tables *tables = type_data(sample->profile, &type_site_patterns);
	struct site_patterns *patterns = type_data(sample->site, &type_site_patterns);
	const struct tf_pattern_trace *own, *start;
	struct site_pattern *entry;
	u64 key;

	if (sample->sampled->flow && sample->sampled->outcome != TYPE_OUTCOME_NO_SYMBOL &&
	    evsel__gives_addresses(sample->event->evsel) && count_trips(sample, tables))
		return -ENOMEM;
	if (!accesses_data(sample->sampled))
		return 0;

	own = last_step(sample, /*of_start=*/false);
	start = own && own->pattern.kind == TF_PATTERN_STREAM ? last_step(sample, /*of_start=*/true) : own;
	if (!start)
		return -ENOMEM;

	key = tf_hash__mix(tf_hash__mix((uintptr_t)sample->site, (uintptr_t)own), (uintptr_t)start);
	entry = tf_table__pointer(&tables->patterns, key);
	if (!entry) {
		entry = tf_arena__alloc(&sample->profile->arena, sizeof(*entry));
		if (!entry || !tf_table__set(&tables->patterns, key, (uintptr_t)entry))
			return -ENOMEM;
		*entry = (struct site_pattern){ .pattern.next = patterns->list, .steps = { own, start } };
		patterns->list = &entry->pattern;
	}
	type_count__add(&entry->pattern.count, &sample->count);
	return 0;
}

static int compare_trips(const void *left, const void *right)
{
	const u32 *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

/*
 * The median of whole trip counts.  Of the rounds that are left, a sample sees all if the
 * first one waits, and else half on average: the upper quartile is near the truth for both.
 */
static u32 usual_trips(struct pattern_tables *tables, const struct tf_pattern *pattern)
{
	for (int from_start = 1; from_start >= 0; from_start--) {
		struct trip_samples *trips = tf_table__pointer(
			&tables->trips, trips_key(pattern->flow, pattern->loop, from_start));

		if (!trips || trips->count < LEAST_TRIP_SAMPLES)
			continue;
		qsort(trips->values, trips->count, sizeof(*trips->values), compare_trips);
		return trips->values[from_start ? trips->count / 2 : trips->count * 3 / 4];
	}
	return 0;
}

/* The sites with the most samples, those first. */
struct busy_sites {
	const struct type_site *all[MOST_BUSY_SITES + 1];
	u32 count;
};

static int add_busy_site(struct type_site *site, void *context)
{
	struct busy_sites *busy = context;
	u32 at = busy->count;

	if (!site->flow || evsel__has_callchain(site->evsel))
		return 0;
	for (; at && busy->all[at - 1]->count.nr_samples < site->count.nr_samples; at--)
		busy->all[at] = busy->all[at - 1];
	busy->all[at] = site;
	busy->count += busy->count < MOST_BUSY_SITES;
	return 0;
}

/* Return: how many callers were asked, or -ENOMEM. */
static int ask_busiest_callers(struct tf_pattern_trace *trace, const struct busy_sites *busy)
{
	int asked = 0;

	for (u32 i = 0; i < busy->count && asked < MOST_BUSY_CALLERS && is_open(trace); i++) {
		const struct type_site *site = busy->all[i];
		u64 call = typeflow__find_call(site->flow, site->answer.instruction, trace);

		if (!call)
			continue;
		if (typeflow__follow_pattern(site->flow, call, TF_BY_UNWIND_TABLES, trace))
			return -ENOMEM;
		asked++;
		i = -1;
	}
	return asked;
}

static bool is_alike(const struct tf_pattern *a, const struct tf_pattern *b)
{
	return a->kind == b->kind && a->flow == b->flow && a->instruction == b->instruction &&
	       a->stride == b->stride;
}

/* Puts @pattern into a sorted @list, or adds it to its like there. */
static void insert(struct type_pattern **list, struct type_pattern *pattern)
{
	for (struct type_pattern **link = list; *link; link = &(*link)->next) {
		if (is_alike(&(*link)->own, &pattern->own) && is_alike(&(*link)->start, &pattern->start)) {
			type_count__add(&pattern->count, &(*link)->count);
			*link = (*link)->next;
			break;
		}
	}
	while (*list && type_count__compare(&(*list)->count, &pattern->count) < 0)
		list = &(*list)->next;
	pattern->next = *list;
	*list = pattern;
}

static int finish_site(struct type_site *site, void *context)
{
	struct pattern_tables *tables = type_data(site->dso->profile, &type_site_patterns);
	struct site_patterns *patterns = type_data(site, &type_site_patterns);
	struct type_pattern *pattern = patterns->list, *next;
	const struct busy_sites *busy = context;
	bool is_busy = busy->count && !evsel__has_callchain(site->evsel) &&
		       site->count.nr_samples >= busy->all[busy->count - 1]->count.nr_samples;

	for (patterns->list = NULL; pattern; pattern = next) {
		const struct site_pattern *entry = container_of(pattern, struct site_pattern, pattern);
		struct tf_pattern *results[] = { &pattern->own, &pattern->start };

		for (int i = 0; i < 1 + (entry->steps[0] != entry->steps[1]); i++) {
			struct tf_pattern_trace trace = *entry->steps[i];
			int asked = is_busy ? ask_busiest_callers(&trace, busy) : 0;

			if (asked < 0)
				return asked;
			pattern->by_busiest_caller |= asked && !i;
			pattern->first_touch = trace.first_touch;
			*results[i] = trace.pattern;
			results[i]->trips = trace.pattern.trips ?: usual_trips(tables, &trace.pattern);
		}
		if (entry->steps[0] == entry->steps[1])
			pattern->start.kind = TF_PATTERN_UNKNOWN;
		next = pattern->next;
		insert(&patterns->list, pattern);
	}
	return 0;
}

static int finish(struct type_profile *profile)
{
	struct busy_sites busy = {};

	return type_profile__for_each_site(profile, add_busy_site, &busy) ?:
	       type_profile__for_each_site(profile, finish_site, &busy);
}

static void free_tables(struct type_profile *profile)
{
	struct pattern_tables *tables = type_data(profile, &type_site_patterns);

	tf_table__exit(&tables->patterns);
	tf_table__exit(&tables->trips);
}

const struct type_analysis type_site_patterns = {
	.needs = { &type_patterns },
	.data_size = {
		[PER_PROFILE] = sizeof(struct pattern_tables),
		[PER_SITE] = sizeof(struct site_patterns),
	},
	.count = count_pattern,
	.finish = finish,
	.exit = free_tables,
};
