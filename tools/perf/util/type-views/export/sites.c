// SPDX-License-Identifier: GPL-2.0
/* What the JSON says of any set of sites: their sums, their instructions and their lines. */
#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/symbol.h"
#include "export.h"

#define LINES_LISTED 10

void json__type(struct json_writer *json, const struct tf_type *type)
{
	const struct sampled_type *sampled = type_profile__find_type(json->profile, type);
	const char *name = tf_type__name(type);
	const char *title = sampled ? sampled->title : type_title(&json->arena, name);

	json__string(json, "type", name);
	json__string(json, "identity", view_text(&json->arena, "%016" PRIx64, tf_type__identity(type)));
	if (strcmp(title, name))
		json__string(json, "short_type", title);
}

void json__measure(struct json_writer *json, struct evsel *evsel)
{
	json__string(json, "measure", measure__name(evsel, &json->arena));
}

void json__count(struct json_writer *json, struct type_count count)
{
	json__number(json, "nr_samples", count.nr_samples);
	json__number(json, "period", count.raw_period);
}

static void write_doubts(struct json_writer *json, const struct access_tally *tally,
			 struct site_span sites)
{
	const struct type_site *site;

	if (!tally->nr_unsure)
		return;
	json__number(json, "nr_samples_unsure", tally->nr_unsure);
	json__open(json, "doubts", '{');
	for (int doubt = 0; doubt < TF_NR_DOUBTS; doubt++) {
		u64 nr_samples = 0;

		site_span__for_each(sites, site)
			nr_samples += site->answer.doubts >> doubt & 1 ? site->count.nr_samples : 0;
		if (nr_samples)
			json__number(json, tf_doubt__key(doubt), nr_samples);
	}
	json__close(json, '}');
}

void json__tally(struct json_writer *json, struct site_span sites)
{
	struct access_tally tally = site_span__tally(sites);
	struct type_count on_stack = {};
	const struct type_site *site;

	site_span__for_each(sites, site) {
		if (type_site__is_on_stack(site))
			type_count__add(&on_stack, &site->count);
	}

	json__number(json, "nr_samples_load", tally.loads.nr_samples);
	json__number(json, "nr_samples_store", tally.stores.nr_samples);
	json__number(json, "period_load", tally.loads.raw_period);
	json__number(json, "period_store", tally.stores.raw_period);
	if (on_stack.nr_samples) {
		json__number(json, "nr_samples_stack", on_stack.nr_samples);
		json__number(json, "period_stack", on_stack.raw_period);
	}
	if (tally.loads.weight || tally.stores.weight) {
		json__number(json, "weight_load", tally.loads.weight);
		json__number(json, "weight_store", tally.stores.weight);
		json__number(json, "nr_weighted_load", tally.loads.nr_weighted);
		json__number(json, "nr_weighted_store", tally.stores.nr_weighted);
	}
	if (tally.nr_sourced || tally.nr_hitm) {
		json__number(json, "nr_samples_sourced", tally.nr_sourced);
		json__number(json, "nr_samples_l1_miss", tally.nr_misses);
		json__number(json, "nr_samples_hitm", tally.nr_hitm);
	}
	write_doubts(json, &tally, sites);
}

void json__source_line(struct json_writer *json, const struct source_line *line)
{
	json__string(json, "function", line->function);
	if (*line->place) {
		json__string(json, "source", line->place);
		json__string(json, "file", line->path);
	}
	if (*line->helper)
		json__string(json, "helper", line->helper);
}

static int by_falling_period(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return type_count__compare(&(*a)->count, &(*b)->count) ?: compare_values((*a)->ip, (*b)->ip);
}

void json__sites(struct json_writer *json, struct site_span sites)
{
	struct tf_arena *arena = &json->arena;
	const struct type_site *site;

	if (!sites.nr_sites)
		return;
	sort_array(sites.sites, sites.nr_sites, by_falling_period);
	json__open(json, "sites", '[');
	site_span__for_each(sites, site) {
		struct source_line line = source_line__of_site(site, arena);
		const struct symbol *callee = type_site__sampled(site)->sym;

		json__open(json, NULL, '{');
		json__measure(json, site->evsel);
		json__string(json, "code", type_site__code(site, site->ip, arena));
		json__source_line(json, &line);
		if (callee != site->sym)
			json__string(json, "callee",
				     function_title(arena, callee ? callee->name : "(no symbol)"));
		json__tally(json, (struct site_span){ &site, 1 });
		json__close(json, '}');
	}
	json__close(json, ']');
}

void json__source_lines(struct json_writer *json, const char *key, struct site_span sites)
{
	struct source_lines lines;

	source_lines__init(&lines, sites, &json->arena);
	json__open(json, key, '[');
	for (size_t i = 0; i < min_t(size_t, lines.count, LINES_LISTED); i++) {
		const struct source_line *line = &lines.lines[i];

		json__open(json, NULL, '{');
		json__measure(json, line->site->evsel);
		json__source_line(json, line);
		if (line->site->type)
			json__string(json, "member", line->site->answer.path->text);
		json__count(json, line->count);
		json__close(json, '}');
	}
	json__close(json, ']');
}
