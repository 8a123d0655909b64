// SPDX-License-Identifier: GPL-2.0
/* What the JSON says of any set of sites: their sums, their instructions and their diagnosis. */
#include "export.h"

#define LINES_LISTED 10

void json__type(struct json_writer *json, const struct tf_type *type)
{
	const struct sampled_type *sampled = type_profile__find_type(json->profile, type);
	const char *name = tf_type__name(type);
	const char *title = sampled ? sampled->title : type_title(&json->arena, name);

	json__string(json, "type", name);
	json__string(json, "identity",
		     view_text(&json->arena, "%016" PRIx64, tf_type__identity(type)));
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
	if (tally.all.weight) {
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
	if (tally.nr_unsure) {
		json__number(json, "nr_samples_unsure", tally.nr_unsure);
		json__open(json, "doubts", '{');
		for (int doubt = 0; doubt < TF_NR_DOUBTS; doubt++) {
			if (tally.doubts[doubt])
				json__number(json, tf_doubts[doubt].key, tally.doubts[doubt]);
		}
		json__close(json, '}');
	}
}

void json__line(struct json_writer *json, const struct source_line *line)
{
	json__string(json, "function", line->function);
	if (*line->place) {
		json__string(json, "source", line->place);
		json__string(json, "file", line->path);
	}
	if (*line->helper)
		json__string(json, "helper", line->helper);
}

/* An instruction has a site for each chain and skid.  Those are equal that would read alike. */
static int by_instruction(const struct type_site *a, const struct type_site *b)
{
	struct tf_arena scratch = {};
	int order = compare_values(a->ip, b->ip) ?: compare_values(a->sym, b->sym) ?:
		    compare_values(type_site__sampled(a)->sym, type_site__sampled(b)->sym) ?:
		    evsel__measure(a->evsel)->core.idx - evsel__measure(b->evsel)->core.idx ?:
		    type_site__is_on_stack(a) - type_site__is_on_stack(b) ?:
		    strcmp(type_site__line(a, &scratch), type_site__line(b, &scratch));

	tf_arena__exit(&scratch);
	return order;
}

void json__sites(struct json_writer *json, struct site_span sites)
{
	struct tf_arena *arena = &json->arena;
	struct site_groups code = site_groups__rank(site_span__group(sites, by_instruction, arena));

	if (!code.count)
		return;
	json__for_each_object(json, "sites", i, code.count) {
		const struct type_site *site = code.all[i].sites[0];
		struct source_line line = source_line__of_site(site, arena);
		const struct symbol *callee = type_site__sampled(site)->sym;

		json__measure(json, site->evsel);
		json__string(json, "code", type_site__code(site, arena));
		json__line(json, &line);
		if (callee != site->sym)
			json__string(json, "callee",
				     function_title(arena, callee ? callee->name : "(no symbol)"));
		json__tally(json, code.all[i]);
	}
}

static void write_lines(struct json_writer *json, const char *key, const struct source_lines *lines)
{
	json__for_each_object(json, key, i, min_t(size_t, lines->count, LINES_LISTED)) {
		json__line(json, &lines->lines[i]);
		json__count(json, lines->lines[i].count);
	}
}

void json__diagnosis(struct json_writer *json, struct site_span sites)
{
	struct tf_arena *arena = &json->arena;
	struct diagnosis diagnosis;
	struct source_lines lines;

	diagnosis__init(&diagnosis, sites, arena);
	json__measure(json, diagnosis.sites.sites[0]->evsel);
	json__real(json, "percent", diagnosis.percent);
	json__real(json, "waiting_percent", diagnosis.waiting_percent);
	json__string(json, "diagnosis", diagnosis__text(&diagnosis, arena));
	json__string(json, "verdict", stall_verdict_names[diagnosis.verdict]);
	if (diagnosis.verdict == STALL_WAITS)
		json__string(json, "waits_at",
			     source_line__of_site(diagnosis.stalls->site, arena).place);
	if (diagnosis.pattern) {
		const struct tf_pattern *pattern = &diagnosis.pattern->own;

		json__string(json, "pattern", tf_pattern_kind__name(pattern->kind));
		json__number(json, "stride", labs(pattern->stride));
		json__number(json, "trip_count", pattern->trips);
	}
	if (diagnosis.working_set.bytes) {
		json__number(json, "working_set", diagnosis.working_set.bytes);
		json__bool(json, "working_set_at_least", diagnosis.working_set.at_least);
	}
	source_lines__init(&lines, sites, arena);
	write_lines(json, "lines", &lines);
	if (!is_worth_finding_allocations(diagnosis.percent))
		return;
	site_span__allocating_lines(sites, &lines, arena);
	write_lines(json, "allocations", &lines);
}
