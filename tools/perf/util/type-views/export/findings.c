// SPDX-License-Identifier: GPL-2.0
/* The advice as JSON. */
#include <inttypes.h>
#include <linux/err.h>

#include "util/type-views/advice/findings.h"
#include "export.h"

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

int json__advice(struct json_writer *json, struct type_report *types)
{
	const struct advice_report *report = type_report__advice(types);
	struct tf_arena *arena = &json->arena;

	if (IS_ERR(report))
		return PTR_ERR(report);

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
	return 0;
}
