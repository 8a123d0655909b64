// SPDX-License-Identifier: GPL-2.0
/* --type-sharing: the verdict, the findings, and for named types who uses each member. */
#include "util/type-views/common/tally.h"
#include "model.h"

#define FINDINGS_SHOWN 10

static bool is_asked;

static bool concerns_report(const struct sharing_finding *finding, const struct type_report *report)
{
	for (size_t i = 0; report->name && i < report->nr_types; i++) {
		if (sharing_finding__concerns(finding, report->types[i]))
			return true;
	}
	return !report->name;
}

static void print_findings(const struct type_sharing *sharing, const struct type_report *report,
			   FILE *out, struct tf_arena *arena)
{
	size_t count = 0, shown = 0;

	for (size_t i = 0; i < sharing->nr_findings; i++) {
		const struct sharing_finding *finding = sharing->findings[i];

		if (!concerns_report(finding, report))
			continue;
		count++;
		if (verbose <= 0 &&
		    (shown == FINDINGS_SHOWN || (!report->name && finding->negligible)))
			continue;
		shown++;
		fprintf(out, "\n  %s\n      %.1f%% of the profile, in %s\n",
			sharing_finding__text(finding, arena), finding->percent,
			sharing_finding__types(finding, arena));
		for (int k = 0; k < 2; k++) {
			if (finding->sides[k].store || finding->sides[k].load)
				fprintf(out, "      %s is %s\n", finding->sides[k].name,
					sharing_side__lines(&finding->sides[k], arena));
		}
	}
	if (shown < count)
		fprintf(out, "\n  %zu lesser finding%s not shown; -v shows all.\n", count - shown,
			count - shown == 1 ? " is" : "s are");
	fputc('\n', out);
}

static int by_data(const struct type_site *a, const struct type_site *b)
{
	const struct sharing_word *left = type_site__sharing(a)->word;
	const struct sharing_word *right = type_site__sharing(b)->word;

	return compare_values(left->offset, right->offset) ?: compare_values(left->id, right->id) ?:
	       compare_values(type_site__global(a), type_site__global(b));
}

/* Who wrote and who read each member. */
static void print_users(const struct sampled_type *type, FILE *out, struct tf_arena *arena)
{
	struct site_span span = site_span__of_type(type, /*dso=*/NULL, arena);
	struct site_groups members = site_span__group(span, by_data, arena);
	const struct type_site *site;

	fprintf(out, "Sharing of '%s' in %s (%" PRIu64 " sample%s):\n", type->name,
		sampled_type__dso_names(type, arena), type->count.nr_samples,
		plural(type->count.nr_samples));
	for (size_t i = 0; i < members.count; i++) {
		struct accessor_set writers = {}, readers = {};

		site_span__for_each(members.all[i], site)
			accessor_set__merge(type_site__is_store(site) ? &writers : &readers,
					    &type_site__sharing(site)->accessors);
		fprintf(out, "  %9" PRIu64 "  %-24s  %s\n",
			site_span__count(members.all[i], /*evsel=*/NULL).nr_samples,
			type_site__data_name(*members.all[i].sites, arena),
			describe_accessors(&writers, &readers, arena));
	}
	fputc('\n', out);
}

static int print(struct type_report *report, FILE *out)
{
	const struct type_sharing *sharing = type_profile__sharing(report->profile);
	struct tf_arena *arena = &report->arena;
	const char *limits = type_sharing__limits(sharing, arena);

	for (size_t i = 0; i < (report->name ? report->nr_types : 1); i++) {
		const struct sampled_type *type = report->name ? report->types[i] : NULL;
		struct sharing_summary summary = type_sharing__summary(sharing, type, arena);

		fprintf(out, "Sharing%s: %s. %s\n",
			type ? view_text(arena, " in %s", type->name) : "",
			sharing_verdict__name(summary.verdict), summary.reason);
	}
	if (limits)
		fprintf(out, "%s\n", limits);
	print_findings(sharing, report, out, arena);

	for (size_t i = 0; (report->name || verbose > 0) && sharing->log->all.accessors.count > 1 &&
			   i < report->nr_types; i++)
		print_users(report->types[i], out, arena);
	return 0;
}

static int setup(struct type_request *request)
{
	if (is_asked || request->may_browse)
		type_analysis__want(&type_contention);
	request->prints |= is_asked;
	request->needs_stdio |= is_asked;
	return 0;
}

static int show(struct type_report *report)
{
	return is_asked ? print(report, stdout) : 0;
}

static int update_page(struct type_page *page, int key)
{
	return key ? 0 : type_page__print(page, "Sharing", page->type, print);
}

const struct type_view sharing_view = {
	.options = (const struct option[]){
		OPT_BOOLEAN(0, "type-sharing", &is_asked,
			    "Show false and true sharing of the cache lines of data types"),
		OPT_END()
	},
	.setup = setup,
	.show = show,
	.keys = (const struct type_view_key[]){
		{ 'S', "Show which threads share its cache lines", update_page, .stays = false },
		{},
	},
};
