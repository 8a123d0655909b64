// SPDX-License-Identifier: GPL-2.0
/*
 * All instructions of a basic block run equally often, so what an access draws beyond its
 * neighbours is waiting.  A hit in the cache can look like that too, if all else depends
 * on it; so the data must not fit the cache.  Latencies and data sources tell directly.
 */
#include <linux/perf_event.h>

#include "util/type-profile/callers/via.h"
#include "util/type-views/common/source-lines.h"
#include "diagnosis.h"

#define LEAST_SAMPLES		10
#define LEAST_STALL_SAMPLES	3
/* An access waits if it draws this many times what a neighbour does. */
#define STALL_FACTOR		4
/* The neighbours are those within this many bytes. */
#define NEIGHBOURHOOD		256
/* The latency of a hit in the second level. */
#define HIT_CYCLES		16

const char * const stall_verdict_names[] = {
	[STALL_UNKNOWN] = "cannot tell", [STALL_CACHED] = "cached", [STALL_BUSY] = "busy",
	[STALL_WAITS] = "waits",
};

void diagnosis__want(void)
{
	type_analysis__want(&type_data_sources);
	type_analysis__want(&type_vias);
	type_analysis__want(&type_footprints);
	type_analysis__want(&type_site_patterns);
}

static const struct tf_operation *operation_of(const struct type_site *site)
{
	return type_site__footprint(site)->operation;
}

static int by_operation(const struct type_site *a, const struct type_site *b)
{
	return compare_values((uintptr_t)type_site__footprint(a)->operation,
			      (uintptr_t)type_site__footprint(b)->operation);
}

/* The mean period of those instructions in the block of @site that access no memory. */
static double neighbours_period(const struct type_site *site, const struct tf_operation *operation)
{
	u64 before = min_t(u64, operation->address - operation->block_start, NEIGHBOURHOOD);
	u64 after = min_t(u64, operation->block_last - operation->address, NEIGHBOURHOOD);
	double period = 0;

	/* A late sample lands on the instruction after its own. */
	for (u64 ip = site->ip - before; ip <= site->ip + after + MAX_INSTRUCTION_BYTES; ip++) {
		for (const struct type_site *other = tf_table__pointer(&site->dso->sites, ip);
		     other; other = other->same_ip) {
			if (other->outcome == TF_CLASS_NO_ACCESS &&
			    other->ip - (site->ip - before) <= before + after &&
			    evsel__measure(other->evsel) == evsel__measure(site->evsel))
				period += other->count.period;
		}
	}
	return period / max(operation->nr_others, 1U) *
	       (operation->block_last - operation->block_start + 1) / (before + after + 1);
}

/* The part of an instruction's samples that the hardware saw waiting; negative if it cannot say. */
static double measured_waiting(struct site_span sites, const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	struct access_tally tally = site_span__tally(sites);
	struct type_count count = tally.all;

	if (count.nr_weighted >= LEAST_STALL_SAMPLES)
		return count.weight < 2 * HIT_CYCLES * count.nr_weighted ? 0 :
		       1 - (double)HIT_CYCLES * count.nr_weighted / count.weight;
	if (tally.nr_sourced >= LEAST_STALL_SAMPLES)
		return (double)tally.nr_misses / tally.nr_sourced;
	if (attr->type == PERF_TYPE_HW_CACHE)
		return (attr->config >> 16 & 0xff) == PERF_COUNT_HW_CACHE_RESULT_MISS ? 1 : -1;
	return attr->type == PERF_TYPE_HARDWARE &&
	       (u32)attr->config == PERF_COUNT_HW_CACHE_MISSES ? 1 : -1;
}

static bool may_fit(const struct working_set *set, u64 bytes)
{
	return set->bytes && (set->line_bytes ?: set->bytes) <= bytes;
}

/*
 * Whether the data of @stall lets it wait.  It shares the cache with all else in the @whole
 * diagnosis.  Without addresses, only some kinds of data are known to be small.
 */
static enum stall_verdict judge_data(const struct stall *stall, const struct working_set *whole)
{
	const struct working_set *set = &stall->working_set;
	const struct tf_answer *answer = &stall->site->answer;

	if (stall->pattern->own.kind == TF_PATTERN_FIXED && (!set->bytes || set->at_least))
		return STALL_CACHED;
	if (type_site__is_on_stack(stall->site) ||
	    (answer->global_size && answer->global_size <= set->own_cache_bytes))
		return STALL_CACHED;
	if (!may_fit(set, set->own_cache_bytes / (may_fit(whole, set->own_cache_bytes) ? 1 : 4)))
		return STALL_WAITS;
	if (!set->at_least)
		return STALL_CACHED;
	return !set->is_thinned && 4 * set->nr_addresses < stall->site->count.nr_samples ?
	       STALL_WAITS : STALL_UNKNOWN;
}

/*
 * For the sites of one instruction, of any event: another may have the latencies.  @blocks has
 * the period of the diagnosed sites in each basic block; @periods gets it by verdict.
 */
static void add_stalls(struct diagnosis *diagnosis, struct site_span all,
		       const struct tf_table *blocks, u64 *periods, struct tf_arena *arena)
{
	struct evsel *measure = evsel__measure(diagnosis->sites.sites[0]->evsel);
	struct site_span sites = site_span__of_measure(all, measure, arena);
	struct stall stall = { .operation = operation_of(*all.sites) };
	struct type_count count = site_span__tally(sites).all;
	double part = measured_waiting(all, measure), usual = 0;
	bool is_measured = part >= 0;
	bool is_blind = !is_measured && !diagnosis->working_set.bytes &&
			diagnosis->percent < BLIND_PERCENT;

	if (!stall.operation || count.nr_samples < LEAST_STALL_SAMPLES ||
	    (!is_measured && !evsel__measures_time(measure)))
		return;
	if (!is_measured) {
		usual = neighbours_period(type_site__sampled(*sites.sites), stall.operation);
		part = count.period < STALL_FACTOR * usual ? 0 : 1 - usual / count.period;
	}
	stall.working_set = site_span__working_set(all);
	if (!stall.working_set.bytes ||
	    (stall.working_set.at_least && stall.working_set.bytes < diagnosis->working_set.bytes))
		stall.working_set = diagnosis->working_set;

	site_span__for_each(sites, stall.site) {
		for (stall.pattern = type_site__patterns(stall.site); stall.pattern;
		     stall.pattern = stall.pattern->next) {
			enum stall_verdict verdict = is_measured ? STALL_WAITS :
						     judge_data(&stall, &diagnosis->working_set);
			/* A stream is fetched ahead, so it waits only if little else is done. */
			bool is_hidden = stall.pattern->own.kind == TF_PATTERN_STREAM &&
					 tf_table__get(blocks, stall.operation->block_start) <
					 usual * stall.operation->nr_others;

			if (verdict != STALL_CACHED && (!part || is_hidden))
				verdict = STALL_BUSY;
			periods[verdict == STALL_WAITS && is_blind ? STALL_UNKNOWN : verdict] +=
				stall.pattern->count.period;
			if (verdict != STALL_WAITS)
				continue;
			stall.percent = part * evsel__percent(measure, stall.pattern->count.period);
			tf_arena__push(arena, diagnosis->stalls, diagnosis->nr_stalls, stall);
			diagnosis->waiting_percent += stall.percent;
		}
	}
}

static int by_costliest_stall(const void *left, const void *right)
{
	const struct stall *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: compare_values(a->site->ip, b->site->ip) ?:
	       compare_values(a->pattern->own.instruction, b->pattern->own.instruction);
}

static void find_stalls(struct diagnosis *diagnosis, struct site_groups instructions,
			struct tf_arena *arena)
{
	u64 periods[STALL_WAITS + 1] = {};
	struct tf_table blocks = {};
	const struct type_site *site;

	site_span__for_each(diagnosis->sites, site) {
		u64 block = operation_of(site) ? operation_of(site)->block_start : 0;

		tf_table__set(&blocks, block,
			      tf_table__get(&blocks, block) + (site->count.period ?: 1));
	}
	for (size_t i = 0; i < instructions.count; i++)
		add_stalls(diagnosis, instructions.all[i], &blocks, periods, arena);
	tf_table__exit(&blocks);
	sort_array(diagnosis->stalls, diagnosis->nr_stalls, by_costliest_stall);

	if (diagnosis->count.nr_samples < LEAST_SAMPLES)
		return;
	if (4 * periods[STALL_WAITS] >= diagnosis->count.period)
		diagnosis->verdict = STALL_WAITS;
	else if (2 * (periods[STALL_CACHED] + periods[STALL_BUSY]) >= diagnosis->count.period)
		diagnosis->verdict =
			periods[STALL_CACHED] > periods[STALL_BUSY] ? STALL_CACHED : STALL_BUSY;
}

static void find_pattern(struct diagnosis *diagnosis)
{
	const struct type_pattern *hottest[TF_PATTERN_UNKNOWN + 1] = {}, *pattern;
	u64 periods[ARRAY_SIZE(hottest)] = {};
	const struct type_site *site;
	u8 best = TF_PATTERN_UNKNOWN;

	site_span__for_each(diagnosis->sites, site) {
		for (pattern = type_site__patterns(site); pattern; pattern = pattern->next) {
			u8 kind = pattern->own.kind;

			periods[kind] += pattern->count.period;
			if (!hottest[kind] || pattern->count.period > hottest[kind]->count.period)
				hottest[kind] = pattern;
			best = periods[kind] > periods[best] ? kind : best;
		}
	}
	diagnosis->pattern = best == TF_PATTERN_UNKNOWN ? NULL : hottest[best];
	diagnosis->pattern_part = percent_of(periods[best], diagnosis->count.period) / 100;
}

void diagnosis__init(struct diagnosis *diagnosis, struct site_span sites, struct tf_arena *arena)
{
	struct evsel *measure = site_span__measure(sites);

	*diagnosis = (struct diagnosis){};
	if (!measure)
		return;
	diagnosis->sites = site_span__of_measure(sites, measure, arena);
	diagnosis->count = site_span__tally(diagnosis->sites).all;
	diagnosis->percent = evsel__percent(measure, diagnosis->count.period);
	diagnosis->working_set = site_span__working_set(diagnosis->sites);
	if (!diagnosis->working_set.bytes)
		diagnosis->working_set = site_span__working_set(sites);
	find_pattern(diagnosis);

	/* Grouping sorts them, and the caller's order may matter. */
	sites.sites = tf_arena__dup(arena, sites.sites, sites.nr_sites * sizeof(*sites.sites));
	find_stalls(diagnosis, site_span__group(sites, by_operation, arena), arena);
}

static const char *waiting_text(const struct diagnosis *diagnosis, struct tf_arena *arena)
{
	const struct stall *stall = diagnosis->stalls;

	if (diagnosis->verdict == STALL_UNKNOWN)
		return "cannot tell whether it waits";
	if (diagnosis->verdict == STALL_CACHED)
		return "busy, not waiting for memory (unless threads contend): stays in the cache";
	if (diagnosis->verdict == STALL_BUSY)
		return "busy, not waiting for memory";
	/* The first member that is touched pays for the whole object, and is not hot for that. */
	return view_text(arena, "waits for %.0f%% of its time, %sat %s",
			 100 * diagnosis->waiting_percent / diagnosis->percent,
			 stall->pattern->first_touch && !type_pattern__scans(stall->pattern, 1) ?
			 "on first touch " : "", type_site__line(stall->site, arena));
}

const char *diagnosis__text(const struct diagnosis *diagnosis, struct tf_arena *arena)
{
	char pattern[80] = "";

	if (diagnosis->pattern)
		tf_pattern__scnprintf(&diagnosis->pattern->own, pattern, sizeof(pattern));
	return view_text(arena, "%s%s%s%s; %s",
			 *pattern && diagnosis->pattern_part < 0.8 ? "most often " : "", pattern,
			 *pattern ? "; " : "", working_set__text(&diagnosis->working_set, arena),
			 waiting_text(diagnosis, arena));
}

const char *tf_via__name(const struct tf_via *via, struct tf_arena *arena)
{
	if (via && via->type)
		return view_text(arena, "`%s` of %s", via->path->text,
				 type_title(arena, tf_type__name(via->type)));
	return via && via->variable ? view_text(arena, "`%s`", via->variable) : NULL;
}

static int by_costliest(const void *left, const void *right)
{
	const struct data_structure *a = left, *b = right;

	return compare_values(b->diagnosis.percent, a->diagnosis.percent) ?:
	       strcmp(a->type->name, b->type->name) ?: strcmp(a->owner ?: "", b->owner ?: "");
}

struct data_structures type_report__data_structures(struct type_report *report, double min_percent)
{
	struct tf_arena *arena = &report->arena;
	struct data_structures list = {};

	for (size_t i = 0; i < report->nr_types; i++) {
		const struct sampled_type *type = report->types[i];
		struct site_span sites = site_span__of_type(type, NULL, arena);
		struct site_groups parts = { &sites, 1 };
		bool is_scalar = !tf_type__is_aggregate(type->type);

		if (is_scalar)
			parts = site_span__group(sites, type_site__cmp_owners, arena);
		for (size_t k = 0; k < parts.count; k++) {
			double percent = site_span__percent(parts.all[k]);
			struct data_structure *structure;

			if (!percent || percent < min_percent)
				continue;
			structure = tf_arena__append(arena, list.all, list.count);
			structure->type = type;
			structure->owner = !is_scalar ? NULL :
					   tf_via__name(parts.all[k].sites[0]->answer.via, arena);
			diagnosis__init(&structure->diagnosis, parts.all[k], arena);
		}
	}
	sort_array(list.all, list.count, by_costliest);
	return list;
}

const char *data_structure__name(const struct data_structure *structure, struct tf_arena *arena)
{
	return !structure->owner ? structure->type->title :
	       view_text(arena, "%s behind %s", structure->type->title, structure->owner);
}
