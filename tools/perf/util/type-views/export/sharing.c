// SPDX-License-Identifier: GPL-2.0
/* Contention as JSON. */
#include <errno.h>

#include "util/type-views/sharing/contention.h"
#include "export.h"

static void write_side(struct json_writer *json, const struct sharing_side *side)
{
	json__open(json, NULL, '{');
	json__type(json, side->site->type->type);
	json__string(json, "member", side->site->answer.path->text);
	json__string(json, "name", side->name);
	json__number(json, "nr_samples", side->nr_samples);
	json__string(json, "lines", sharing_side__lines(side, &json->arena));
	json__close(json, '}');
}

static void write_finding(struct json_writer *json, const struct sharing_finding *finding)
{
	json__open(json, NULL, '{');
	json__string(json, "kind", finding->is_false ? "false" : "true");
	json__bool(json, "certain", finding->certain);
	json__string(json, "doubt", finding->doubt);
	json__number(json, "nr_lines", finding->nr_lines);
	json__real(json, "percent", finding->percent);
	json__string(json, "text", sharing_finding__text(finding, &json->arena));
	json__open(json, "sides", '[');
	write_side(json, &finding->sides[0]);
	write_side(json, &finding->sides[1]);
	json__close(json, ']');
	json__close(json, '}');
}

int json__sharing(struct json_writer *json, struct type_report *report)
{
	const struct type_sharing *sharing = type_profile__sharing(report->profile);
	struct sharing_summary summary;

	if (!sharing)
		return -ENOMEM;
	summary = type_sharing__summary(sharing, /*type=*/NULL, &report->arena);

	json__open(json, "sharing", '{');
	json__string(json, "verdict", sharing_verdict__name(summary.verdict));
	json__string(json, "reason", summary.reason);
	json__string(json, "limits", type_sharing__limits(sharing, &report->arena));
	json__open(json, "findings", '[');
	for (size_t i = 0; i < sharing->nr_findings; i++) {
		if (!sharing->findings[i]->negligible)
			write_finding(json, sharing->findings[i]);
	}
	json__close(json, ']');
	json__close(json, '}');
	return 0;
}
