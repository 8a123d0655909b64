// SPDX-License-Identifier: GPL-2.0
/* --type-advice, also as pages of the TUI: the ranked findings, then the details of each type. */
#include <linux/err.h>

#include "findings.h"

static bool is_asked;
static const char *pins, *unpins;

const struct advice_report *type_report__advice(struct type_report *report)
{
	struct advice_report advice = { .named = report->name, .pins = pins, .unpins = unpins };
	int err = report->advice ? 0 : advice_report__init(&advice, report);

	if (!err && !report->advice)
		report->advice = tf_arena__dup(&report->arena, &advice, sizeof(advice));
	return err ? ERR_PTR(err) : report->advice;
}

const char *advice_kind__name(enum advice_kind kind)
{
	static const char * const names[] = {
		[ADVICE_PAD] = "pad", [ADVICE_REORDER] = "reorder", [ADVICE_SHRINK] = "shrink",
		[ADVICE_SPLIT] = "split", [ADVICE_PREFETCH] = "prefetch", [ADVICE_POOL] = "pool",
		[ADVICE_EMBED] = "embed", [ADVICE_CACHE_KEY] = "cache-key",
		[ADVICE_HUGE_PAGES] = "huge-pages", [ADVICE_PER_THREAD] = "per-thread",
		[ADVICE_NARROW] = "narrow", [ADVICE_CONTAINER] = "container",
	};

	return names[kind];
}

const char *advice_finding__headline(const struct advice_finding *finding, struct tf_arena *arena)
{
	return view_text(arena, "%5.1f%%  %-8s  %s  %s%s", finding->percent,
			 advice_kind__name(finding->kind),
			 type_title(arena, tf_type__name(finding->type)), finding->summary,
			 finding->doubt ? " (doubtful)" : "");
}

/* The steps of a change of layout come with its declaration, further down. */
static void print_ranked(const struct advice_finding *finding, FILE *out, struct tf_arena *arena)
{
	fprintf(out, "%s\n", advice_finding__headline(finding, arena));
	if (finding->evidence)
		fprintf(out, "        evidence: %s\n", finding->evidence);
	if (finding->doubt && !finding->advice)
		fprintf(out, "        doubt: %s\n", finding->doubt);
	while ((finding = finding->alternative))
		fprintf(out, "        or %s %s (%.1f%%): %s\n", advice_kind__name(finding->kind),
			type_title(arena, tf_type__name(finding->type)), finding->percent,
			finding->summary);
}

static void print_ranking(const struct advice_report *report, FILE *out, struct tf_arena *arena)
{
	if (report->nr_findings)
		fputs("# Findings, best first, with the share of the profile that each can save at most\n",
		      out);
	for (size_t i = 0; i < report->nr_findings; i++)
		print_ranked(report->findings[i], out, arena);
	if (!report->nr_findings && !report->named)
		fprintf(out, "No finding in the %.0f%% of the profile that has a data type.\n",
			report->covered_percent);

	for (size_t i = 0; i < report->unremedied.count; i++)
		fprintf(out, "%s.\n", report->unremedied.lines[i]);
	for (size_t i = 0; i < report->withheld.count; i++)
		fprintf(out, "Withheld: %s.\n", report->withheld.lines[i]);
	if (!report->named)
		fputs("For any one type: perf annotate --type-advice --data-type=NAME\n", out);
	fputc('\n', out);
}

static void print_finding(const struct advice_finding *finding, FILE *out)
{
	fprintf(out, "  To %s, which can save at most %.1f%% of the profile:\n",
		advice_kind__name(finding->kind), finding->percent);
	for (u32 i = 0; i < finding->nr_steps; i++) {
		const struct advice_step *step = &finding->steps[i];

		fprintf(out, "    %u. %s (%s%s%.1f%%)\n", i + 1, step->text, step->source,
			*step->source ? ", " : "", step->percent);
	}
	if (finding->doubt)
		fprintf(out, "    This is doubtful: %s.\n", finding->doubt);
}

static void print_types(const struct advice_report *report, FILE *out, struct tf_arena *arena)
{
	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		if (!type_advice__is_shown(advice, report->named))
			continue;

		fprintf(out, "Advice for '%s' in %s (%" PRIu64 " sample%s):\n", advice->name,
			sampled_type__dso_names(advice->type, arena), advice->nr_samples,
			plural(advice->nr_samples));
		if (advice->is_nested)
			fprintf(out, "  Its samples are within %s.\n", advice->type->name);
		for (u32 k = 0; k < advice->nr_findings; k++)
			print_finding(&advice->findings[k], out);
		for (u32 k = 0; k < advice->nr_notes; k++)
			fprintf(out, "  %s\n", advice->notes[k]);
		fprintf(out, "\n%s%s", advice->declaration, *advice->declaration ? "\n" : "");
	}
}

static int print(struct type_report *report, FILE *out)
{
	const struct advice_report *advice = type_report__advice(report);

	if (IS_ERR(advice))
		return PTR_ERR(advice);
	if (report->nr_types)
		print_ranking(advice, out, &report->arena);
	print_types(advice, out, &report->arena);
	return 0;
}

static int setup(struct type_request *request)
{
	/* An export has the advice too. */
	is_asked |= (pins || unpins) && !request->writes;
	if (is_asked || request->may_browse) {
		diagnosis__want();
		type_analysis__want(&type_contention);
	}
	request->prints |= is_asked;
	request->needs_stdio |= is_asked;
	return 0;
}

static int show(struct type_report *report)
{
	return is_asked ? print(report, stdout) : 0;
}

static int update_advice(struct type_page *page, int key)
{
	return key ? 0 : type_page__print(page, "Advice", page->type, print);
}

static int update_findings(struct type_page *page, int key)
{
	return key ? 0 : type_page__print(page, "Findings", NULL, print);
}

const struct type_view advice_view = {
	.options = (const struct option[]){
		OPT_BOOLEAN(0, "type-advice", &is_asked,
			    "Rank the changes to data types that would save most"),
		OPT_STRING(0, "type-pin", &pins, "member[,member...]",
			   "Have the advice keep these members where they are"),
		OPT_STRING(0, "type-unpin", &unpins, "name[,name...]",
			   "Let the advice move these members, or any of these types'"),
		OPT_END()
	},
	.setup = setup,
	.show = show,
	.keys = (const struct type_view_key[]){
		{ 'A', "Show the advice for this type", update_advice, .stays = false },
		{ 'F', "Show the findings for all types, best first", update_findings,
		  .stays = false },
		{},
	},
};
