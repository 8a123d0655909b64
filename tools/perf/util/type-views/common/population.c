// SPDX-License-Identifier: GPL-2.0
/* Counts a type's instances and lines, and finds where in a line the instances start. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>

#include "population.h"

#define NEARLY_ALL_PERCENT 90

static void find_start(struct population *population, const struct sampled_type *type)
{
	const u32 *starts = type->placement.starts;
	u64 all = 0;
	u32 best = 0;

	for (u32 i = 0; i < TYPE_START_PLACES; i++) {
		all += starts[i];
		best = starts[i] > starts[best] ? i : best;
	}
	population->start = best * type_profile__cacheline_size() / TYPE_START_PLACES;
	population->start_percent = percent_of(starts[best], all);
}

u32 sampled_type__start(const struct sampled_type *type)
{
	struct population population;

	find_start(&population, type);
	return population.start_percent >= NEARLY_ALL_PERCENT ? population.start : 0;
}

int population__init(struct population *population, const struct sampled_type *type)
{
	const struct sampled_line *line, *counted = NULL;
	struct tf_table instances = {};
	const struct line_use *use;
	u64 hottest = 0;
	bool ok = true;

	*population = (struct population){};
	if (!type->placement.nr_located)
		return 0;

	type_lines__for_each_use(line, use) {
		u64 key, nr_samples;

		if (use->site->type != type)
			continue;
		population->nr_lines += line != counted;
		counted = line;
		if (use->site->answer.distance == TF_UNKNOWN_DISTANCE)
			continue;

		key = tf_hash__mix(line->address + use->offset - use->site->answer.distance,
				   line->space);
		nr_samples = tf_table__get(&instances, key) + use->nr_samples;
		hottest = max(hottest, nr_samples);
		ok &= tf_table__set(&instances, key, nr_samples);
	}
	population->nr_instances = instances.count;
	population->hottest_percent = percent_of(hottest, type->placement.nr_located);
	find_start(population, type);
	tf_table__exit(&instances);
	return ok ? 0 : -ENOMEM;
}

const char *sampled_type__population(const struct sampled_type *type, struct tf_arena *arena)
{
	const char *least = type_lines__are_partial() ? "at least " : "", *lines, *start;
	struct population seen;

	arena->exhausted |= population__init(&seen, type);
	if (!seen.nr_lines)
		return NULL;

	lines = view_text(arena, "%" PRIu64 " cache line%s", seen.nr_lines, plural(seen.nr_lines));
	if (!seen.nr_instances)
		return view_text(arena, "seen in %s%s", least, lines);

	if (seen.start_percent >= NEARLY_ALL_PERCENT)
		start = view_text(arena, "start%s at byte %u of a line", seen.nr_instances == 1 ? "s" : "",
				  seen.start);
	else
		start = view_text(arena, "start anywhere in a line, %.0f%% at byte %u",
				  seen.start_percent, seen.start);
	return view_text(arena, "seen: %s%" PRIu64 " instance%s in %s, the hottest with %.1f%%; %s %s",
			 least, seen.nr_instances, plural(seen.nr_instances), lines,
			 seen.hottest_percent, seen.nr_instances == 1 ? "it" : "they", start);
}
