// SPDX-License-Identifier: GPL-2.0
/* Contention and the advice as JSON. */
#include "util/type-profile/callers/via.h"
#include "util/type-views/advice/findings.h"
#include "export.h"

static void write_side(struct json_writer *json, const struct sharing_side *side)
{
	json__type(json, side->site->type->type);
	json__string(json, "member", side->site->answer.path->text);
	json__string(json, "name", side->name);
	json__number(json, "nr_samples", side->nr_samples);
	json__string(json, "lines", sharing_side__lines(side, &json->arena));
}

static void write_contention(struct json_writer *json, const struct sharing_finding *finding)
{
	json__open(json, NULL, '{');
	json__string(json, "kind", finding->is_false ? "false" : "true");
	json__bool(json, "certain", finding->certain);
	json__string(json, "doubt", finding->doubt);
	json__number(json, "nr_lines", finding->nr_lines);
	json__real(json, "percent", finding->percent);
	json__string(json, "text", sharing_finding__text(finding, &json->arena));
	json__for_each_object(json, "sides", i, 2)
		write_side(json, &finding->sides[i]);
	json__close(json, '}');
}

void json__sharing(struct json_writer *json, struct type_report *report)
{
	const struct type_sharing *sharing = type_profile__sharing(report->profile);
	struct sharing_summary summary =
		type_sharing__summary(sharing, /*type=*/NULL, &report->arena);

	json__open(json, "sharing", '{');
	json__string(json, "verdict", sharing_verdict__name(summary.verdict));
	json__string(json, "reason", summary.reason);
	json__string(json, "limits", type_sharing__limits(sharing, &report->arena));
	json__open(json, "findings", '[');
	for (size_t i = 0; i < sharing->nr_findings; i++) {
		if (!sharing->findings[i]->negligible)
			write_contention(json, sharing->findings[i]);
	}
	json__close(json, ']');
	json__close(json, '}');
}

static void write_subject(struct json_writer *json, const struct type_advice *advice)
{
	struct tf_arena *arena = &json->arena;

	json__string(json, "type", advice->name);
	if (type_title(arena, advice->name) != advice->name)
		json__string(json, "short_type", advice->is_nested ?
			     type_title(arena, advice->name) : advice->type->title);
	json__string(json, "identity", view_text(arena, "%016" PRIx64, advice->type->identity));
	if (advice->is_nested)
		json__string(json, "within", advice->type->name);
}

static void write_finding(struct json_writer *json, const struct advice_finding *finding,
			  bool leads)
{
	char owner[TYPE_LABEL_MAX];

	json__open(json, NULL, '{');
	json__string(json, "kind", advice_kind__name(finding->kind));
	if (finding->advice)
		write_subject(json, finding->advice);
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
	json__for_each_object(json, "steps", i, finding->nr_steps) {
		json__string(json, "text", finding->steps[i].text);
		json__string(json, "source", finding->steps[i].source);
		json__real(json, "percent", finding->steps[i].percent);
	}
	json__open(json, "alternatives", '[');
	while (leads && (finding = finding->alternative))
		write_finding(json, finding, /*leads=*/false);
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

static void write_type_advice(struct json_writer *json, const struct type_advice *advice)
{
	json__open(json, NULL, '{');
	write_subject(json, advice);
	json__open(json, "findings", '[');
	for (u32 i = 0; i < advice->nr_findings; i++)
		write_finding(json, &advice->findings[i], /*leads=*/false);
	json__close(json, ']');
	json__strings(json, "notes", advice->notes, advice->nr_notes);
	json__lines(json, "declaration", advice->declaration);
	json__close(json, '}');
}

void json__advice(struct json_writer *json, struct type_report *types)
{
	const struct advice_report *report = type_report__advice(types);
	const struct advice_finding *finding;

	json__open(json, "findings", '[');
	for (size_t i = 0; i < report->nr_findings; i++)
		write_finding(json, report->findings[i], /*leads=*/true);
	json__close(json, ']');
	json__strings(json, "unremedied", report->unremedied.lines, report->unremedied.count);
	json__strings(json, "withheld", report->withheld.lines, report->withheld.count);

	json__open(json, "containers", '[');
	for (size_t i = 0; i < report->nr_findings; i++) {
		for (finding = report->findings[i]; finding; finding = finding->alternative) {
			if (finding->kind == ADVICE_CONTAINER)
				write_container(json, finding);
		}
	}
	json__close(json, ']');

	json__open(json, "advice", '[');
	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		if (advice->nr_notes && type_advice__is_shown(advice, /*named=*/true))
			write_type_advice(json, advice);
	}
	json__close(json, ']');
}
