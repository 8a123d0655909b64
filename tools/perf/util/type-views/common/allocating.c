// SPDX-License-Identifier: GPL-2.0
/* Takes the calls that samples fell under, and those that the code near the accesses shows. */
#include "allocating.h"

/* So many of the hottest sites that lie far apart are searched around. */
#define MOST_CENTRES 4

struct allocating_line {
	struct source_line line;
	bool stores_in_owner;
};

struct search {
	const struct type_site *hottest;
	struct typeflow *flow;
	struct type_count count;
	struct allocating_line *lines;
	size_t nr_lines;
	struct tf_arena *arena;
};

static void add_line(const struct tf_allocation *allocation, bool sized, void *context)
{
	struct search *search = context;
	const struct tf_via *via = search->hottest->answer.via;
	bool stores = via && via->type && allocation->owner &&
		      via->offset == allocation->owner_offset &&
		      tf_type__identity(via->type) == tf_type__identity(allocation->owner);
	struct allocating_line *line = search->lines;
	const struct tf_symbol *symbol;
	struct source_line found;

	/* An array of int has nothing in common with other such arrays. */
	if (tf_type__identity(allocation->type) != search->hottest->type->identity ||
	    (!stores && !(sized && tf_type__is_aggregate(allocation->type))))
		return;

	symbol = tf_image__symbol(typeflow__image(search->flow), allocation->call);
	found = source_line__at(search->flow, allocation->call, symbol ? symbol->name : NULL,
				search->arena);
	while (line < search->lines + search->nr_lines && strcmp(line->line.place, found.place))
		line++;
	if (line == search->lines + search->nr_lines) {
		line = tf_arena__append(search->arena, search->lines, search->nr_lines);
		/* The helper is the same wrapper of malloc() every time. */
		found.text = *found.place ? found.place : found.text;
		line->line = found;
	}
	line->stores_in_owner |= stores;
	type_count__add(&line->line.count, &search->count);
}

static int by_falling_period(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return type_count__compare(&(*a)->count, &(*b)->count);
}

static bool are_near(const struct type_site *a, const struct type_site *b)
{
	return a->flow == b->flow &&
	       a->answer.instruction - b->answer.instruction + TF_NEAR_BYTES / 2 < TF_NEAR_BYTES;
}

static int by_likelihood(const void *left, const void *right)
{
	const struct allocating_line *a = left, *b = right;

	return b->stores_in_owner - a->stores_in_owner ?:
	       type_count__compare(&a->line.count, &b->line.count) ?:
	       strverscmp(a->line.text, b->line.text);
}

void site_span__allocating_lines(struct site_span span, struct source_lines *lines,
				 struct tf_arena *arena)
{
	struct search search = { .arena = arena };
	const struct sampled_allocation *sampled;
	struct site_span centres = {};
	const struct type_site *site;

	*lines = (struct source_lines){};
	site_span__for_each(span, site) {
		if (site->type && site->answer.storage == TF_STORAGE_POINTER)
			site_span__add(&centres, site, arena);
	}
	if (!centres.nr_sites)
		return;

	sort_array(centres.sites, centres.nr_sites, by_falling_period);
	search.hottest = centres.sites[0];
	for (size_t i = 0, count = 0, near; i < centres.nr_sites && count < MOST_CENTRES; i++) {
		site = centres.sites[i];
		for (near = 0; near < count && !are_near(site, centres.sites[near]);)
			near++;
		if (near < count)
			continue;
		centres.sites[count++] = site;
		search.flow = site->flow;
		typeflow__allocations_near(site->flow, site->answer.instruction,
					   search.hottest->type->type->size, add_line, &search);
	}
	for (sampled = type_profile__allocations(search.hottest->dso->profile); sampled;
	     sampled = sampled->next) {
		search.flow = sampled->flow;
		search.count = sampled->count;
		if (sampled->kind == ALLOCATION_MAKES && sampled->call.type)
			add_line(&sampled->call, /*sized=*/true, &search);
	}

	sort_array(search.lines, search.nr_lines, by_likelihood);
	for (size_t i = 0; i < search.nr_lines; i++)
		tf_arena__push(arena, lines->lines, lines->count, search.lines[i].line);
}

static int by_falling_bytes(const void *left, const void *right)
{
	const struct type_memory *a = left, *b = right;

	return compare_values(b->bytes, a->bytes) ?: strcmp(a->most->name, b->most->name);
}

size_t measure__memory(struct evsel *measure, struct type_memory **rows, struct tf_arena *arena)
{
	const struct sampled_allocation *sampled =
		type_profile__allocations(evsel__type_profile(measure));
	u64 unit = evsel__bytes_per_period(measure);
	u64 total = measure__total(measure).raw_period * unit;
	struct type_memory *row;
	size_t count = 0;

	for (*rows = NULL; unit && sampled; sampled = sampled->next) {
		if (evsel__measure(sampled->evsel) != measure || !sampled->count.nr_samples)
			continue;
		for (row = *rows; row != *rows + count && strcmp(row->most->name, sampled->name);)
			row++;
		row = row != *rows + count ? row : tf_arena__append(arena, *rows, count);
		if (!row->most || row->most->count.raw_period < sampled->count.raw_period)
			row->most = sampled;
		row->bytes += sampled->count.raw_period * unit;
		row->percent = percent_of(row->bytes, total);
	}
	sort_array(*rows, count, by_falling_bytes);
	return count;
}
