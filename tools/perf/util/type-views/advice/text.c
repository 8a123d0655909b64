// SPDX-License-Identifier: GPL-2.0
/* --type-advice: the ranked findings, and then the details of each type. */
#include <inttypes.h>

#include "util/type-profile/label.h"
#include "findings.h"

#define NAME_WIDTH 100

const char *advice_kind__name(enum advice_kind kind)
{
	static const char * const names[] = {
		[ADVICE_PAD] = "pad", [ADVICE_REORDER] = "reorder", [ADVICE_SHRINK] = "shrink",
		[ADVICE_SPLIT] = "split", [ADVICE_PREFETCH] = "prefetch",
	};

	return names[kind];
}

static void print_omitted(const struct advice_report *report, FILE *out, struct tf_arena *arena)
{
	static const char * const verdicts[] = {
		[ADVICE_NO_GAIN] = "with nothing to gain",
		[ADVICE_FEW_SAMPLES] = "with too few samples",
		[ADVICE_DOUBTFUL] = "with a doubtful gain",
		[ADVICE_FIXED] = "whose order is fixed",
	};
	size_t counts[ADVICE_NR_VERDICTS] = {};
	const char *text = "";

	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		counts[advice->verdict] += !advice->nr_findings && !advice->is_nested;
	}
	for (int i = 0; i < ADVICE_NR_VERDICTS; i++) {
		if (counts[i])
			text = view_text(arena, "%s%s%zu type%s %s", text, *text ? ", " : "", counts[i],
					 plural(counts[i]), verdicts[i]);
	}
	if (*text && !report->named)
		fprintf(out, "Not shown: %s.  For one of them: perf annotate --type-advice --data-type=NAME\n",
			text);
}

/* Prints the containers from @next on that cost more than @percent.  Return: the one after. */
static size_t print_containers(const struct advice_report *report, size_t next, double percent,
			       FILE *out)
{
	char name[NAME_WIDTH];

	for (; next < report->nr_containers && report->containers[next].percent > percent; next++) {
		const struct costly_container *container = &report->containers[next];

		scnprintf_shortened(name, sizeof(name), container->node);
		fprintf(out, "%5.1f%%  is in the nodes of the container %s (%s).  Layout will not help: try %sa flatter container, or fewer look-ups.\n",
			container->percent, container->owner, name,
			container->is_list ? "shorter lists (more buckets, in a hash table), " : "");
	}
	return next;
}

void advice_report__fprintf(const struct advice_report *report, FILE *out, struct tf_arena *arena)
{
	char name[NAME_WIDTH];
	size_t container = 0;

	if (report->nr_findings)
		fputs("# Findings, best first, with the share of the profile that each can save at most\n",
		      out);
	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct advice_finding *finding = report->findings[i];

		container = print_containers(report, container, finding->percent, out);
		scnprintf_shortened(name, sizeof(name), finding->advice->name);
		fprintf(out, "%5.1f%%  %-8s  %s  %s%s\n", finding->percent,
			advice_kind__name(finding->kind), name, finding->summary,
			finding->doubt ? " (doubtful)" : "");
	}
	if (!report->nr_findings && !report->named)
		fputs("No change of layout is known to help.\n", out);
	print_containers(report, container, 0, out);
	print_omitted(report, out, arena);
	if (report->nr_findings || !report->named)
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

void advice_report__fprintf_types(const struct advice_report *report,
				  const struct sampled_type *type, FILE *out,
				  struct tf_arena *arena)
{
	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		if ((type && advice->type != type) || !type_advice__is_shown(advice, report->named))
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
