// SPDX-License-Identifier: GPL-2.0
/* The advice as JSON. */
#include <inttypes.h>
#include <linux/err.h>

#include "util/type-profile/callers/via.h"
#include "util/type-profile/label.h"
#include "util/type-views/advice/findings.h"
#include "export.h"

static void write_subject(struct json_writer *json, const struct type_advice *advice,
			  struct tf_arena *arena)
{
	json__string(json, "type", advice->name);
	if (type_title(arena, advice->name) != advice->name)
		json__string(json, "short_type", advice->is_nested ? type_title(arena, advice->name) : advice->type->title);
	json__string(json, "identity", view_text(arena, "%016" PRIx64, advice->type->identity));
	if (advice->is_nested)
		json__string(json, "within", advice->type->name);
}

static void write_finding(struct json_writer *json, const struct advice_finding *finding, bool leads,
			  struct tf_arena *arena)
{
	char owner[TYPE_LABEL_MAX];

	json__open(json, NULL, '{');
	json__string(json, "kind", advice_kind__name(finding->kind));
	if (finding->advice)
		write_subject(json, finding->advice, arena);
	else
		json__type(json, finding->type);
	if (finding->kind == ADVICE_CONTAINER) {
		type_site__scnprintf_via(finding->site, owner, sizeof(owner));
		json__string(json, "owner", owner);
	}
	json__string(json, "evidence", finding->evidence);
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
	json__open(json, "alternatives", '[');
	while (leads && (finding = finding->alternative))
		write_finding(json, finding, /*leads=*/false, arena);
	json__close(json, ']');
	json__close(json, '}');
}

static void write_container(struct json_writer *json, const struct advice_finding *finding)
{
	const struct tf_via *via = finding->site->answer.via;

	json__open(json, NULL, '{');
	json__string(json, "owner", tf_via__name(via, &json->arena) ?:
		     view_text(&json->arena, "that %s walks", finding->steps->source));
	json__string(json, "node", finding->structure->type->name);
	json__real(json, "percent", finding->percent);
	json__bool(json, "is_list", !via || !via->through_nodes);
	json__close(json, '}');
}

static void write_lines(struct json_writer *json, const char *key, const char **lines, size_t count)
{
	json__open(json, key, '[');
	for (size_t i = 0; i < count; i++)
		json__string(json, NULL, lines[i]);
	json__close(json, ']');
}

#define for_each_remedy(report, finding)						\
	for (size_t __i = 0; __i < (report)->nr_findings; __i++)			\
		for (finding = (report)->findings[__i]; finding; finding = finding->alternative)

static void write_type_advice(struct json_writer *json, const struct advice_report *report,
			      const struct type_advice *advice, struct tf_arena *arena)
{
	const struct advice_finding *finding;

	json__open(json, NULL, '{');
	write_subject(json, advice, arena);
	json__open(json, "findings", '[');
	for (u32 i = 0; i < advice->nr_findings; i++)
		write_finding(json, &advice->findings[i], /*leads=*/false, arena);
	for_each_remedy(report, finding) {
		if (!finding->advice && !advice->is_nested && finding->type == advice->type->type)
			write_finding(json, finding, /*leads=*/false, arena);
	}
	json__close(json, ']');
	write_lines(json, "notes", advice->notes, advice->nr_notes);
	json__lines(json, "declaration", tf_arena__strdup(arena, advice->declaration));
	json__close(json, '}');
}

int json__advice(struct json_writer *json, struct type_report *types)
{
	const struct advice_report *report = type_report__advice(types);
	struct tf_arena *arena = &json->arena;
	const struct advice_finding *finding;

	if (IS_ERR(report))
		return PTR_ERR(report);

	json__open(json, "findings", '[');
	for (size_t i = 0; i < report->nr_findings; i++)
		write_finding(json, report->findings[i], /*leads=*/true, arena);
	json__close(json, ']');
	write_lines(json, "unremedied", report->unremedied.lines, report->unremedied.count);
	write_lines(json, "withheld", report->withheld.lines, report->withheld.count);

	json__open(json, "containers", '[');
	for_each_remedy(report, finding) {
		if (finding->kind == ADVICE_CONTAINER)
			write_container(json, finding);
	}
	json__close(json, ']');

	json__open(json, "advice", '[');
	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		if (advice->nr_notes && type_advice__is_shown(advice, /*named=*/true))
			write_type_advice(json, report, advice, arena);
	}
	json__close(json, ']');
	return 0;
}
