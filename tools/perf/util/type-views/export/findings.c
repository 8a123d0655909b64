// SPDX-License-Identifier: GPL-2.0
/* The advice, and what is known of a type's owners and instances, as JSON. */
#include <inttypes.h>
#include <linux/kernel.h>

#include "util/evsel.h"
#include "util/type-profile/callers/via.h"
#include "util/type-profile/label.h"
#include "util/type-views/common/population.h"
#include "export.h"

struct owner {
	const struct type_site *site;
	struct type_count count;
};

static void write_subject(struct json_writer *json, const struct type_advice *advice,
			  struct tf_arena *arena)
{
	json__string(json, "type", advice->name);
	json__string(json, "identity", view_text(arena, "%016" PRIx64, advice->type->identity));
	if (advice->is_nested)
		json__string(json, "within", advice->type->name);
}

static void write_finding(struct json_writer *json, const struct advice_finding *finding,
			  struct tf_arena *arena)
{
	json__open(json, NULL, '{');
	json__string(json, "kind", advice_kind__name(finding->kind));
	write_subject(json, finding->advice, arena);
	json__real(json, "percent", finding->percent);
	json__number(json, "nr_samples", finding->nr_samples);
	json__string(json, "summary", finding->summary);
	json__string(json, "doubt", finding->doubt);
	json__open(json, "steps", '[');
	for (u32 i = 0; i < finding->nr_steps; i++) {
		json__open(json, NULL, '{');
		json__string(json, "text", finding->steps[i].text);
		json__string(json, "source", finding->steps[i].source);
		json__real(json, "percent", finding->steps[i].percent);
		json__close(json, '}');
	}
	json__close(json, ']');
	json__close(json, '}');
}

static void write_type_advice(struct json_writer *json, const struct type_advice *advice,
			      struct tf_arena *arena)
{
	json__open(json, NULL, '{');
	write_subject(json, advice, arena);
	json__open(json, "findings", '[');
	for (u32 i = 0; i < advice->nr_findings; i++)
		write_finding(json, &advice->findings[i], arena);
	json__close(json, ']');
	json__open(json, "notes", '[');
	for (u32 i = 0; i < advice->nr_notes; i++)
		json__string(json, NULL, advice->notes[i]);
	json__close(json, ']');
	json__lines(json, "declaration", tf_arena__strdup(arena, advice->declaration));
	json__close(json, '}');
}

void json__advice(struct json_writer *json, const struct advice_report *report,
		  struct tf_arena *arena)
{
	if (!report->is_made) {
		json__string(json, "findings", NULL);
		return;
	}

	json__open(json, "findings", '[');
	for (size_t i = 0; i < report->nr_findings; i++)
		write_finding(json, report->findings[i], arena);
	json__close(json, ']');

	json__open(json, "containers", '[');
	for (size_t i = 0; i < report->nr_containers; i++) {
		json__open(json, NULL, '{');
		json__string(json, "owner", report->containers[i].owner);
		json__string(json, "node", report->containers[i].node);
		json__real(json, "percent", report->containers[i].percent);
		json__bool(json, "is_list", report->containers[i].is_list);
		json__close(json, '}');
	}
	json__close(json, ']');

	json__open(json, "advice", '[');
	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		if (advice->nr_notes && type_advice__is_shown(advice, /*named=*/true))
			write_type_advice(json, advice, arena);
	}
	json__close(json, ']');
	json->out_of_memory |= arena->exhausted;
}

static int by_owner(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return compare_values((*a)->evsel->core.idx, (*b)->evsel->core.idx) ?:
	       type_site__cmp_vias(*a, *b);
}

static int by_falling_period(const void *left, const void *right)
{
	const struct owner *a = left, *b = right;

	return type_count__compare(&a->count, &b->count) ?: by_owner(&a->site, &b->site);
}

void json__owners(struct json_writer *json, struct site_span span, struct tf_arena *arena)
{
	struct owner *owners = NULL, *owner = NULL;
	char label[TYPE_LABEL_MAX];
	size_t count = 0;

	sort_array(span.sites, span.nr_sites, by_owner);
	for (size_t i = 0; i < span.nr_sites; i++) {
		if (!owner || by_owner(&owner->site, &span.sites[i]))
			owner = tf_arena__append(arena, owners, count);
		if (!owner)
			break;
		owner->site = span.sites[i];
		type_count__add(&owner->count, &span.sites[i]->count);
	}
	sort_array(owners, count, by_falling_period);

	json__open(json, "reached_through", '[');
	for (size_t i = 0; i < count; i++) {
		type_site__scnprintf_via(owners[i].site, label, sizeof(label));
		json__open(json, NULL, '{');
		json__string(json, "via", label);
		json__string(json, "event", evsel__name(owners[i].site->evsel));
		json__number(json, "nr_samples", owners[i].count.nr_samples);
		json__number(json, "period", owners[i].count.raw_period);
		json__close(json, '}');
	}
	json__close(json, ']');
}

void json__instances(struct json_writer *json, const struct sampled_type *type,
		     struct tf_arena *arena)
{
	struct population population;

	arena->exhausted |= population__init(&population, type);
	if (!population.nr_lines)
		return;

	json__open(json, "instances", '{');
	json__number(json, "nr_instances", population.nr_instances);
	json__number(json, "nr_lines", population.nr_lines);
	json__bool(json, "at_least", type_lines__are_partial());
	json__real(json, "hottest_percent", population.hottest_percent);
	json__number(json, "start", population.start);
	json__real(json, "start_percent", population.start_percent);
	json__close(json, '}');
}
