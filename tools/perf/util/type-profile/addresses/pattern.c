// SPDX-License-Identifier: GPL-2.0
/* The engine gives each site's pattern, callers complete it, and registers add the trip count. */
#include "util/type-profile/callers/callers.h"
#include "util/type-profile/callers/steps.h"
#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
#include "address.h"
#include "pattern.h"

/* A trip count rests on this many samples at least, and on this many at most. */
#define LEAST_TRIP_SAMPLES	5
#define MOST_TRIP_SAMPLES	48

/* Without chains, these are followed: few sites, or those with this part of the samples. */
#define FEW_SITES		512
#define BUSY_PART		1000
#define MOST_BUSY_CALLERS	3

/* A pattern, the last steps that gave it, and a fair choice of its samples' trip counts. */
struct site_pattern {
	struct type_pattern pattern;
	const struct tf_pattern_trace *steps[2];
	struct tf_trip_expr trip;
	u32 *trips;
	u32 nr_trips;
};

static void start(void *step, const struct type_sample *sample, int of_start)
{
	const struct type_site *site = sample->sampled;
	struct tf_pattern_trace *trace = step;

	typeflow__pattern(site->flow, type_site__query(site), &site->answer, of_start, trace);
	trace->frame.open &= type_callers_option.on;
}

/* Code without debug info has a pattern too. */
static bool accesses_data(const struct type_site *site)
{
	return site->flow && (site->type || type_site__lacks_type(site));
}

static const struct tf_pattern_trace *last_step(struct type_sample *sample, bool of_start)
{
	static const struct chain_question question = {
		.size = sizeof(struct tf_pattern_trace), .start = start,
	};

	return type_sample__ask_callers(sample, &question, of_start);
}

static void find_pattern(struct type_sample *sample)
{
	type_sample__value(sample, &type_patterns) = accesses_data(sample->sampled) ?
		last_step(sample, /*of_start=*/false)->pattern.kind : TF_PATTERN_UNKNOWN;
}

static const char *name_of(const struct type_cell *cell)
{
	return cell->value == TF_PATTERN_UNKNOWN && !cell->site->type ?
		       cell->site->name :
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
	return *(struct type_pattern **)type_data(site, &type_site_patterns);
}

static void add_trips(struct site_pattern *entry, struct type_sample *sample)
{
	const struct tf_trip_expr *expr = &entry->trip;
	u64 distance, place = entry->nr_trips;
	s64 rounds;

	if (!expr->loop || expr->loop != entry->steps[0]->pattern.loop ||
	    !type_sample__evaluate(sample, &expr->distance, &distance) ||
	    (s64)distance == INT64_MIN)
		return;
	rounds = (expr->narrow ? (s32)distance : (s64)distance) / expr->step;
	if (rounds <= 0 || rounds > UINT32_MAX)
		return;

	entry->trips = entry->trips ?:
				      tf_arena__array(&sample->profile->arena, MOST_TRIP_SAMPLES,
						      sizeof(u32));
	if (entry->nr_trips++ >= MOST_TRIP_SAMPLES)
		place = tf_hash__mix(0, place) % entry->nr_trips;
	if (place < MOST_TRIP_SAMPLES)
		entry->trips[place] = rounds;
}

static bool is_alike(const struct tf_pattern_trace *a, const struct tf_pattern_trace *b)
{
	return a->pattern.kind == b->pattern.kind && a->pattern.stride == b->pattern.stride &&
	       a->pattern.instruction == b->pattern.instruction &&
	       a->pattern.flow == b->pattern.flow;
}

static void count_pattern(struct type_sample *sample)
{
	struct type_pattern **list = type_data(sample->site, &type_site_patterns), **link;
	const struct tf_pattern_trace *own, *outer;
	struct site_pattern *entry = NULL;

	if (!accesses_data(sample->sampled))
		return;
	own = last_step(sample, /*of_start=*/false);
	outer = own->pattern.kind == TF_PATTERN_STREAM ? last_step(sample, /*of_start=*/true) : own;
	for (link = list; *link; link = &(*link)->next) {
		entry = container_of(*link, struct site_pattern, pattern);
		if (is_alike(entry->steps[0], own) && is_alike(entry->steps[1], outer))
			break;
	}
	if (!*link) {
		entry = tf_arena__alloc(&sample->profile->arena, sizeof(*entry));
		entry->trip = typeflow__trip_expr(sample->sampled->flow,
						  type_site__query(sample->sampled).address);
		entry->steps[0] = own;
		entry->steps[1] = outer;
		*link = &entry->pattern;
	}
	type_count__add(&entry->pattern.count, &sample->count);
	if (entry->pattern.count.period > (*list)->count.period) {
		*link = entry->pattern.next;
		entry->pattern.next = *list;
		*list = &entry->pattern;
	}
	add_trips(entry, sample);
	type_sample__value(sample, &type_site_patterns) = (uintptr_t)&entry->pattern;
}

static int compare_trips(const void *left, const void *right)
{
	return compare_values(*(const u32 *)left, *(const u32 *)right);
}

/*
 * The median of whole trip counts.  Of the rounds that are left, a sample sees all if the
 * first one waits, and else half on average: the upper quartile is near the truth for both.
 */
static u32 usual_trips(struct site_pattern *entry)
{
	u32 count = min_t(u32, entry->nr_trips, MOST_TRIP_SAMPLES);

	if (count < LEAST_TRIP_SAMPLES)
		return 0;
	qsort(entry->trips, count, sizeof(*entry->trips), compare_trips);
	return entry->trips[entry->trip.from_start ? count / 2 : count * 3 / 4];
}

static bool is_busy(const struct type_site *site)
{
	return site->flow && !evsel__has_callchain(site->evsel) &&
	       (site->dso->sites.count <= FEW_SITES ||
		site->count.nr_samples * BUSY_PART >= site->dso->count.nr_samples);
}

static struct tf_pattern ask_busiest_callers(const struct type_site *site,
					     struct tf_pattern_trace trace)
{
	for (int i = 0; i < MOST_BUSY_CALLERS && is_busy(site) && trace.frame.open; i++) {
		u64 most = 0, call = 0;

		for_each_type_site(site->dso->profile, other) {
			u64 found = 0;

			if (other->flow == site->flow && other->count.nr_samples > most &&
			    is_busy(other))
				found = typeflow__find_call(other->flow, other->answer.instruction,
							    &trace.frame);
			most = found ? other->count.nr_samples : most;
			call = found ?: call;
		}
		if (!call)
			break;
		typeflow__follow(site->flow, call, TF_BY_UNWIND_TABLES, &trace.frame);
	}
	return trace.pattern;
}

static void finish(struct type_profile *profile)
{
	for_each_type_site(profile, site) {
		struct type_pattern *pattern =
			*(struct type_pattern **)type_data(site, &type_site_patterns);

		for (; pattern; pattern = pattern->next) {
			struct site_pattern *entry = container_of(pattern, struct site_pattern,
								  pattern);

			pattern->own = ask_busiest_callers(site, *entry->steps[0]);
			pattern->own.trips = usual_trips(entry);
			pattern->first_touch = entry->steps[0]->first_touch;
			pattern->start.kind = TF_PATTERN_UNKNOWN;
			if (entry->steps[0] != entry->steps[1])
				pattern->start = ask_busiest_callers(site, *entry->steps[1]);
		}
	}
}

const struct type_analysis type_site_patterns = {
	.needs = { &type_patterns },
	.data_size[PER_SITE] = sizeof(struct type_pattern *),
	.count = count_pattern,
	.finish = finish,
};
