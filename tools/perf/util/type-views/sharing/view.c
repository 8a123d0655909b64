// SPDX-License-Identifier: GPL-2.0
/* --type-sharing: the verdict, the findings, and for named types who uses each member. */
#include "util/type-views/common/report.h"
#include "util/type-views/common/tally.h"
#include "model.h"

#define FINDINGS_SHOWN 10

static bool is_asked;

static void print_verdict(const struct type_sharing *sharing, const struct sampled_type *type,
			  FILE *out, struct tf_arena *arena)
{
	struct sharing_summary summary = type_sharing__summary(sharing, type, arena);

	fprintf(out, "%s: %s. %s\n",
		type ? view_text(arena, "Sharing in %s", type->name) : "Sharing",
		sharing_verdict__name(summary.verdict), summary.reason);
}

static void print_finding(const struct sharing_finding *finding, FILE *out, struct tf_arena *arena)
{
	fprintf(out, "\n  %s\n      %.1f%% of the profile, in %s\n",
		sharing_finding__text(finding, arena), finding->percent,
		sharing_finding__types(finding, arena));
	for (const struct sharing_side *side = finding->sides; side < finding->sides + 2; side++) {
		if (side->store || side->load)
			fprintf(out, "      %s is %s\n", side->name,
				sharing_side__lines(side, arena));
	}
}

static bool concerns_report(const struct sharing_finding *finding, const struct type_report *report)
{
	for (size_t i = 0; report->name && i < report->ranking.nr_types; i++) {
		if (sharing_finding__concerns(finding, report->ranking.types[i]))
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
		if (verbose > 0 ||
		    (shown < FINDINGS_SHOWN && (report->name || !finding->negligible))) {
			print_finding(finding, out, arena);
			shown++;
		}
	}
	if (shown < count)
		fprintf(out, "\n  %zu lesser finding%s not shown; -v shows all.\n", count - shown,
			count - shown == 1 ? " is" : "s are");
	fputc('\n', out);
}

static u64 offset_of(const struct type_site *site)
{
	return type_site__sharing(site)->word->offset;
}

static int by_data(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return compare_values(offset_of(*a), offset_of(*b)) ?:
	       compare_values(type_site__sharing(*a)->word->id, type_site__sharing(*b)->word->id) ?:
	       compare_values(type_site__global(*a), type_site__global(*b));
}

static void print_member(const struct type_site **sites, size_t count, FILE *out,
			 struct tf_arena *arena)
{
	struct accessor_set writers = {}, readers = {};
	u64 nr_samples = 0;

	for (size_t i = 0; i < count; i++) {
		accessor_set__merge(type_site__is_store(sites[i]) ? &writers : &readers,
				    &type_site__sharing(sites[i])->accessors);
		nr_samples += sites[i]->count.nr_samples;
	}
	fprintf(out, "  %9" PRIu64 "  %-24s  %s\n", nr_samples, type_site__data_name(*sites, arena),
		describe_accessors(&writers, &readers, arena));
}

/* Who wrote and who read each member. */
static void print_users(const struct sampled_type *type, FILE *out, struct tf_arena *arena)
{
	struct site_span span = site_span__of_type(type, /*dso=*/NULL, arena);

	sort_array(span.sites, span.nr_sites, by_data);
	fprintf(out, "%s\n", sampled_type__title(type, "Sharing of", arena));
	for (size_t first = 0, end; first < span.nr_sites; first = end) {
		end = first + 1;
		while (end < span.nr_sites && !by_data(&span.sites[first], &span.sites[end]))
			end++;
		print_member(&span.sites[first], end - first, out, arena);
	}
	fputc('\n', out);
}

static int print(struct type_report *report, FILE *out)
{
	const struct type_sharing *sharing = type_profile__sharing(report->profile);
	const struct type_ranking *ranking = &report->ranking;
	struct tf_arena *arena = &report->arena;
	const char *limits;

	for (size_t i = 0; i < (report->name ? ranking->nr_types : 1); i++)
		print_verdict(sharing, report->name ? ranking->types[i] : NULL, out, arena);
	limits = type_sharing__limits(sharing, arena);
	if (limits)
		fprintf(out, "%s\n", limits);
	print_findings(sharing, report, out, arena);

	for (size_t i = 0; (report->name || verbose > 0) && sharing->log->all.accessors.count > 1 &&
			   i < ranking->nr_types; i++)
		print_users(ranking->types[i], out, arena);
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
