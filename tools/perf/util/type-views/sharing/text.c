// SPDX-License-Identifier: GPL-2.0
/* Puts a finding into words. */
#include "util/type-views/common/source-lines.h"
#include "model.h"

static const char *describe_side(const struct sharing_finding *finding, int index,
				 struct tf_arena *arena)
{
	const struct sharing_side *side = &finding->sides[index];
	const struct sampled_type *type = side->site->type;
	const char *owner = "";

	if (type != finding->sides[!index].site->type && tf_type__is_aggregate(type->type))
		owner = view_text(arena, " of %s", type->name);
	return view_text(arena, "%s%s (%s)", side->name, owner,
			 describe_accessors(&side->writers, &side->readers, arena));
}

const char *sharing_finding__text(const struct sharing_finding *finding, struct tf_arena *arena)
{
	const struct sharing_side *second = &finding->sides[1];
	u64 nr_samples = finding->sides[0].nr_samples + second->nr_samples;
	const char *members = describe_side(finding, 0, arena), *hitm = "";

	if (second->writers.count || second->readers.count)
		members = view_text(arena, "%s and %s", members, describe_side(finding, 1, arena));
	else if (finding->is_false)
		members = view_text(arena, "neighbouring instances of %s", members);
	if (finding->nr_hitm)
		hitm = view_text(arena, ", %" PRIu64 " HITM", finding->nr_hitm);

	return view_text(arena, "%s%s: %s in %" PRIu64 " cache line%s, %" PRIu64 " sample%s%s",
			 finding->certain ? "" : "possible ",
			 finding->is_false ? "false sharing" : "true sharing", members,
			 finding->nr_lines, plural(finding->nr_lines), nr_samples,
			 plural(nr_samples), hitm);
}

const char *sharing_finding__types(const struct sharing_finding *finding, struct tf_arena *arena)
{
	const struct sampled_type *a = finding->sides[0].site->type,
				  *b = finding->sides[1].site->type;

	return view_text(arena, "%s%s%s", a->name, a == b ? "" : " and ", a == b ? "" : b->name);
}

static const char *describe_code(const char *verb, const struct type_site *site,
				 struct tf_arena *arena)
{
	const char *line = site ? type_site__line(site, arena) : "";

	if (!site)
		return "";
	return view_text(arena, "%s%s%s in %s", verb, *line ? " at " : "", line,
			 function_title(arena, site->sym ? site->sym->name : "?"));
}

const char *sharing_side__lines(const struct sharing_side *side, struct tf_arena *arena)
{
	return view_text(arena, "%s%s%s", describe_code("written", side->store, arena),
			 side->store && side->load ? "; " : "",
			 describe_code("read", side->load, arena));
}

const char *type_sharing__limits(const struct type_sharing *sharing, struct tf_arena *arena)
{
	const struct sharing_log *log = sharing->log;

	if (!log->thinning)
		return NULL;
	return view_text(arena, "Only %u of %" PRIu64 " samples were compared, in stretches from all over the recording. That keeps the hottest lines; --time picks a part.",
			 log->count, log->nr_offered);
}
