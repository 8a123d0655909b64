// SPDX-License-Identifier: GPL-2.0
/*
 * Samples see few of a large structure's pages.  But if the accesses spread evenly over
 * N pages, one pair of samples in N falls on the same page; so count the pairs that do.
 */
#include <linux/bitops.h>
#include <math.h>

#include "util/env.h"
#include "diagnosis.h"

#define WORKING_SET_PAGE_SHIFT	12
/* With this many repeats, an estimate's standard error is about a third. */
#define LEAST_REPEATS		8
#define LARGER_PAGE_STEP	4
#define LARGEST_PAGE_SHIFT	24
#define DEFAULT_PRIVATE_CACHE	(1 << 20)
#define START_PLACES		32

/* A sampled address, with its process as in struct footprint. */
struct place_count {
	u64 place;
	u64 count;
};

/* Of the @pairs of samples that are in one process, @repeats are in one page. */
struct pairs {
	double pairs;
	double repeats;
	u64 nr_samples;
	u64 nr_pages;
};

static int by_place(const void *left, const void *right)
{
	const struct place_count *a = left, *b = right;

	return compare_values(a->place, b->place);
}

/* In their order, and each once.  With @of_objects, where the objects start. */
static struct place_count *places_of(struct site_span span, bool of_objects, size_t *count,
				     struct tf_arena *arena)
{
	const struct type_site *site;
	struct place_count *all;
	size_t total = 0;

	site_span__for_each(span, site)
		total += type_site__footprint(site)->places.count;
	all = tf_arena__take_array(arena, total, sizeof(*all));
	*count = total = 0;

	site_span__for_each(span, site) {
		const struct tf_table *places = &type_site__footprint(site)->places;
		u32 distance = of_objects ? site->answer.distance : 0;

		if (distance == TF_UNKNOWN_DISTANCE)
			continue;
		for (const struct tf_table_slot *slot = places->slots;
		     slot != places->slots + places->capacity; slot++) {
			if (slot->value)
				all[total++] =
					(struct place_count){ slot->key - distance, slot->value };
		}
	}
	sort_array(all, total, by_place);
	for (size_t i = 0; i < total; i++) {
		if (*count && all[*count - 1].place == all[i].place)
			all[*count - 1].count += all[i].count;
		else
			all[(*count)++] = all[i];
	}
	return all;
}

/* Over the pages of 1 << @shift bytes that have fewer than @limit samples. */
static struct pairs count_pairs(const struct place_count *places, size_t count, int shift,
				u64 limit)
{
	u64 in_page = 0, in_process = 0;
	struct pairs sum = {};

	for (size_t i = 0; i < count; i++) {
		u64 changed = i + 1 < count ? places[i].place ^ places[i + 1].place : ~0ULL;

		in_page += places[i].count;
		if (!(changed >> shift))
			continue;
		if (in_page < limit) {
			sum.pairs += in_page * (in_process + (in_page - 1) / 2.0);
			sum.repeats += in_page * (in_page - 1.0) / 2;
			sum.nr_samples += in_page;
			sum.nr_pages++;
			in_process += in_page;
		}
		in_page = 0;
		if (changed >> PLACE_ADDRESS_BITS)
			in_process = 0;
	}
	return sum;
}

/* Return: bytes, in pages of 1 << @shift; a lower bound unless @is_sound. */
static double estimate(const struct place_count *places, size_t count, int shift, bool *is_sound)
{
	struct pairs all = count_pairs(places, count, shift, UINT64_MAX);
	struct pairs rest;
	double seen = 0, pages = 0;
	u64 limit = 1;

	/*
	 * A few hot pages make nearly all repeats, and would hide a large rest.  So take the
	 * coldest pages that have an eighth of the samples: all that are not far colder count.
	 */
	do {
		limit *= 2;
		rest = count_pairs(places, count, shift, limit);
	} while (8 * rest.nr_samples < all.nr_samples);
	if (all.pairs)
		seen = (all.nr_pages - count_pairs(places, count, shift, limit / 8).nr_pages) *
		       all.pairs / (all.nr_samples * (all.nr_samples - 1.0) / 2);

	/* The pages that were seen once and twice then tell how many were not (Chao, 1984). */
	if (all.pairs && limit == 2) {
		pages = seen;
		all.pairs = rest.pairs;
		all.repeats = count_pairs(places, count, shift, 3).repeats;
	}
	*is_sound = all.repeats >= LEAST_REPEATS;
	/* This many would be expected if it is by a 1 in 20 chance that there are so few. */
	if (!*is_sound)
		all.repeats += 3 + 2 * sqrt(all.repeats);
	return ldexp(max(ceil(fmax(pages + all.pairs / all.repeats, seen)), 1.0), shift);
}

static void estimate_pages(struct working_set *set, const struct place_count *places, size_t count)
{
	bool is_sound;
	double bytes = estimate(places, count, WORKING_SET_PAGE_SHIFT, &is_sound);

	/*
	 * A single pass never comes back to a page, however few there are, and so seems to
	 * have more.  It cannot have more than the larger pages around them hold.
	 */
	set->at_least = !is_sound;
	for (int shift = WORKING_SET_PAGE_SHIFT + LARGER_PAGE_STEP; shift <= LARGEST_PAGE_SHIFT;
	     shift += LARGER_PAGE_STEP) {
		double larger =
			max(estimate(places, count, shift, &is_sound),
			    ldexp(count_pairs(places, count, shift, UINT64_MAX).nr_pages, shift));

		if (is_sound && larger < bytes) {
			bytes = larger;
			set->at_least = false;
		}
	}
	set->bytes = bytes;
}

static void compare_with_caches(struct working_set *set, const struct perf_env *env)
{
	u64 bytes = set->line_bytes ?: set->bytes;

	for (int i = 0; i < env->caches_cnt; i++) {
		const struct cpu_cache_level *cache = &env->caches[i];
		u64 size = cache->size ? strtoull(cache->size, NULL, 10) << 10 : 0;

		if (!size || !cache->type || !strcmp(cache->type, "Instruction"))
			continue;
		if (cache->level == 2)
			set->own_cache_bytes = size;
		if (bytes > size && size > set->exceeded_bytes) {
			set->exceeded_level = cache->level;
			set->exceeded_bytes = size;
		}
	}
}

struct working_set site_span__working_set(struct site_span span)
{
	struct working_set set = { .own_cache_bytes = DEFAULT_PRIVATE_CACHE };
	const struct type_site *site, *hottest = *span.sites;
	const struct type_profile *profile = hottest->dso->profile;
	struct tf_arena scratch = {};
	size_t count;
	const struct place_count *places = places_of(span, /*of_objects=*/false, &count, &scratch);
	bool is_sound;
	double lines = estimate(places, count, fls(profile->cacheline_size) - 1, &is_sound);

	site_span__for_each(span, site)
		hottest = site->count.period > hottest->count.period ? site : hottest;
	set.nr_addresses = count_pairs(places, count, 0, UINT64_MAX).nr_samples;
	set.is_thinned = type_profile__thinning(profile) > 1;
	if (count)
		estimate_pages(&set, places, count);

	/* A long stream waits most where a page begins, and a page fault shows only one line. */
	if (type_pattern__scans(type_site__patterns(hottest), 1))
		set.line_bytes = set.bytes * profile->cacheline_size /
				 max_t(u32, abs(type_site__patterns(hottest)->own.stride),
				       profile->cacheline_size);
	else if (is_sound && (hottest->evsel->core.attr.type != PERF_TYPE_SOFTWARE ||
			      evsel__measures_time(hottest->evsel)))
		set.line_bytes = min_t(double, lines, set.bytes);
	compare_with_caches(&set, perf_session__env(profile->session));
	tf_arena__exit(&scratch);
	return set;
}

struct population sampled_type__population(const struct sampled_type *type, struct tf_arena *arena)
{
	u32 line_size = type->profile->cacheline_size, best = 0;
	struct population seen = {};
	struct site_span span = site_span__of_type(type, NULL, arena);
	u64 hottest = 0, in_objects = 0, starts[START_PLACES] = {};
	size_t count;
	const struct place_count *places = places_of(span, /*of_objects=*/true, &count, arena);
	struct pairs lines;

	seen.nr_instances = count;
	for (size_t i = 0; i < count; i++) {
		u32 start = places[i].place % line_size * START_PLACES / line_size;

		starts[start] += places[i].count;
		best = starts[start] > starts[best] ? start : best;
		hottest = max(hottest, places[i].count);
		in_objects += places[i].count;
	}
	places = places_of(span, /*of_objects=*/false, &count, arena);
	lines = count_pairs(places, count, fls(line_size) - 1, UINT64_MAX);
	seen.nr_lines = lines.nr_pages;
	seen.hottest_percent = percent_of(hottest, lines.nr_samples);
	seen.start = best * line_size / START_PLACES;
	seen.start_percent = percent_of(starts[best], in_objects);
	return seen;
}

/* From 100 of a unit on, it is rounded to a multiple of @step. */
static const char *size_text(double size, int step, struct tf_arena *arena)
{
	const char *unit = "KMGTPE";

	for (size /= 1024; size >= 995 && unit[1]; unit++)
		size /= 1024;
	return view_text(arena, "%.*f %ciB", size < 9.95,
			 size < 100 ? size : step * round(size / step), *unit);
}

/* To two digits, which is more than an estimate knows. */
const char *working_set__size(const struct working_set *set, struct tf_arena *arena)
{
	return view_text(arena, "%s%s", set->at_least ? "at least " : "",
			 size_text(set->bytes, 10, arena));
}

const char *working_set__text(const struct working_set *set, struct tf_arena *arena)
{
	const char *text = view_text(arena, "%s of pages", working_set__size(set, arena));

	if (!set->bytes)
		return "working set not known (no data addresses)";
	if (set->line_bytes)
		text = view_text(arena, "%s, %.0f%% of their lines in use", text,
				 max(percent_of(set->line_bytes, set->bytes), 1.0));
	if (set->exceeded_level)
		text = view_text(arena, "%s, beyond L%u (%s)", text, set->exceeded_level,
				 size_text(set->exceeded_bytes, 1, arena));
	return set->is_thinned ? view_text(arena, "%s, from a part of the samples", text) : text;
}
