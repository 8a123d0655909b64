// SPDX-License-Identifier: GPL-2.0
/* Memory grows with the distinct lines, up to a limit, and not with the samples. */
#include <errno.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "util/dso.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/type-profile/addresses/address.h"
#include "lines.h"

/* A line with more uses than these gets no further ones, which keeps a sample cheap. */
#define MOST_USES_OF_LINE 512

struct line_table {
	struct tf_arena arena;
	struct tf_table by_address;
	struct sampled_line *first;
	u32 nr_uses;
	bool partial;
};

static struct line_table *table_of(const struct type_profile *profile)
{
	return type_data(profile, &type_lines);
}

static void free_lines(struct type_profile *profile)
{
	tf_table__exit(&table_of(profile)->by_address);
	tf_arena__exit(&table_of(profile)->arena);
}

static u64 key_of(const struct sampled_line *line)
{
	return tf_hash__mix(line->address, line->space);
}

/* Adds a copy of @model, and of its uses. */
static struct sampled_line *add_line(struct line_table *to, const struct sampled_line *model)
{
	struct sampled_line *line = tf_arena__dup(&to->arena, model, sizeof(*model));

	if (!line || !tf_table__set(&to->by_address, key_of(line), (uintptr_t)line))
		return NULL;
	for (struct line_use **use = &line->uses; *use; use = &(*use)->next, to->nr_uses++) {
		*use = tf_arena__dup(&to->arena, *use, sizeof(**use));
		if (!*use)
			return NULL;
	}
	line->next = to->first;
	return to->first = line;
}

static u32 heat_of(const struct sampled_line *line)
{
	return fls(line->nr_samples);
}

static int drop_colder_half(struct type_profile *profile)
{
	struct line_table *table = table_of(profile);
	u32 nr_lines[33] = {}, nr_uses[33] = {}, least = ARRAY_SIZE(nr_lines), lines = 0, uses = 0;
	const struct sampled_line *line;
	struct line_table kept = { .partial = true };
	const struct line_use *use;
	int err = 0;

	type_lines__for_each_use(line, use) {
		nr_lines[heat_of(line)] += use == line->uses;
		nr_uses[heat_of(line)]++;
	}
	while (least && (lines += nr_lines[least - 1]) <= TYPE_MAX_LINES / 2 &&
	       (uses += nr_uses[least - 1]) <= TYPE_MAX_LINE_USES / 2)
		least--;

	for (line = table->first; line && !err; line = line->next) {
		bool has_room = kept.by_address.count < TYPE_MAX_LINES / 4 &&
				kept.nr_uses < TYPE_MAX_LINE_USES / 4;

		if ((heat_of(line) >= least || (heat_of(line) + 1 == least && has_room)) &&
		    !add_line(&kept, line))
			err = -ENOMEM;
	}
	free_lines(profile);
	*table = kept;
	return err;
}

/* Moves the use to the front of its line.  Return: NULL if there is no room or no memory. */
static struct line_use *findnew_use(struct line_table *table, struct sampled_line *line,
				    const struct line_use *key)
{
	struct line_use **link = &line->uses, *use;
	int passed = 0;

	for (; (use = *link); link = &use->next, passed++) {
		if (use->site == key->site && use->offset == key->offset)
			break;
	}
	if (use)
		*link = use->next;
	else if (passed < MOST_USES_OF_LINE && ++table->nr_uses)
		use = tf_arena__dup(&table->arena, key, sizeof(*key));
	if (use) {
		use->next = line->uses;
		line->uses = use;
	}
	return use;
}

static void count_placement(const struct type_site *site, u64 address, bool fresh)
{
	struct type_placement *placement = &site->type->placement;
	u32 size = site->dso->profile->cacheline_size;

	placement->nr_located++;
	placement->nr_fresh += fresh;
	if (site->answer.distance != TF_UNKNOWN_DISTANCE)
		placement->starts[(address - site->answer.distance) % size * TYPE_START_PLACES / size]++;
}

static int add_use(struct type_sample *taken)
{
	struct line_table *table = table_of(taken->profile);
	const struct perf_sample *sample = taken->perf;
	const struct type_site *site = taken->site;
	u64 address = type_sample__address(taken);
	u64 recorded = site->evsel->core.attr.sample_type;
	struct line_use *use, key = { .site = site, .offset = address % taken->profile->cacheline_size };
	struct sampled_line *line, place = {
		.address = address - key.offset,
		.space = dso__kernel(site->dso->dso) ? TYPE_SPACE_KERNEL : (s32)sample->pid,
	};

	if (!site->type || !address)
		return 0;
	if ((recorded & PERF_SAMPLE_PHYS_ADDR) && sample->phys_addr) {
		place.address += sample->phys_addr - sample->addr;
		place.space = TYPE_SPACE_PHYSICAL;
	}
	if ((table->by_address.count >= TYPE_MAX_LINES || table->nr_uses >= TYPE_MAX_LINE_USES) &&
	    drop_colder_half(taken->profile))
		return -ENOMEM;

	line = tf_table__pointer(&table->by_address, key_of(&place));
	count_placement(site, address, !line);
	line = line ?: add_line(table, &place);
	if (!line)
		return -ENOMEM;

	use = findnew_use(table, line, &key);
	if (!use)
		return table->arena.exhausted ? -ENOMEM : 0;

	line->nr_samples++;
	use->nr_samples++;
	return 0;
}

const struct sampled_line *type_lines__first(void)
{
	return table_of(&type_profile)->first;
}

bool type_lines__are_partial(void)
{
	return table_of(&type_profile)->partial;
}

const struct type_analysis type_lines = {
	.needs = { &type_addresses },
	.data_size[PER_PROFILE] = sizeof(struct line_table),
	.count = add_use,
	.exit = free_lines,
};
