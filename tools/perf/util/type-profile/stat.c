// SPDX-License-Identifier: GPL-2.0
/*
 * Says how far a data type profile can be trusted: a line for the header of each
 * view, and the tables of --type-stat.  Every sample has one outcome, so
 * nothing is counted as a success for want of being counted.
 */
#include "util/data.h"
#include "util/sort.h"
#include "analysis.h"

#define NR_WORST_FUNCTIONS 10
#define SKID_NOTE \
	"# Skid correction is on: a sample has the type of the instruction before it (see --no-type-skid)"

struct untyped_function {
	const struct symbol *sym;
	const struct dso *dso;
	u64 nr_samples;
};

/* One event's samples, sorted in the ways that the totals do not. */
struct breakdown {
	u64 reasons[TF_NR_REASONS];
	u64 evidence[TF_NR_EVIDENCE];
	u64 doubts[TF_NR_DOUBTS];
	u64 nr_unsure;
	struct untyped_function *functions;
	size_t nr_functions;
	struct tf_table numbers;	/* of @functions, from 1, by symbol */
	struct tf_arena arena;
};

static double percent(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

static u64 type_totals__unknown(const struct type_totals *totals)
{
	return totals->outcomes[TF_CLASS_UNKNOWN].nr_samples +
	       totals->outcomes[TYPE_OUTCOME_CONTRADICTED].nr_samples;
}

static void print_shortfall(struct type_profile *profile, FILE *out)
{
	const struct sampled_dso *dso;

	list_for_each_entry(dso, &profile->dsos, node) {
		const struct tf_reader *reader =
			dso->analysed ? typeflow__reader(dso->analysed->flow) : NULL;

		if (reader && reader->shortfall) {
			fprintf(out, "# %s\n", reader->shortfall);
			return;
		}
	}
}

void type_profile__fprintf_coverage(FILE *out, struct evsel *evsel)
{
	struct type_profile *profile = evsel__type_profile(evsel);
	bool compared = sort__mode == SORT_MODE__DIFF;
	struct evsel *pos;

	if (quiet)
		return;

	for_each_shown_evsel(pos, evsel) {
		const struct type_totals *totals = type_profile__totals(pos);
		u64 typed = totals->outcomes[TF_CLASS_TYPED].nr_samples;
		u64 all = totals->all.nr_samples;

		if (!all)
			continue;
		fprintf(out, "# Data types cover %.1f%% of the samples of '%s'",
			percent(typed, all), printable(evsel__name(pos)));
		if (compared)
			fprintf(out, " in %s", printable(profile->session->data->path));
		fprintf(out, " (%" PRIu64 " of %" PRIu64 "); %.1f%% are unknown",
			typed, all, percent(type_totals__unknown(totals), all));
		if (totals->stepped_back.nr_samples)
			fputs(compared ? "; skid correction is on" : "\n" SKID_NOTE, out);
		fputc('\n', out);
		for_each_type_analysis_with(analysis, describe) {
			if (!compared)
				analysis->describe(type_profile__event(profile, pos), out);
		}
	}
	if (type_profile__totals(evsel)->all.nr_samples)
		print_shortfall(profile, out);
}

int type_profile__scnprintf_coverage(char *buf, size_t size, struct evsel *evsel)
{
	u64 typed = 0, all = 0, stepped_back = 0;
	struct evsel *pos;

	/* The totals do not decay as perf top's rows do, and another thread writes them. */
	if (sort__mode == SORT_MODE__TOP)
		return 0;

	for_each_shown_evsel(pos, evsel) {
		const struct type_totals *totals = type_profile__totals(pos);

		typed += totals->outcomes[TF_CLASS_TYPED].nr_samples;
		all += totals->all.nr_samples;
		stepped_back += totals->stepped_back.nr_samples;
	}
	if (!all)
		return 0;
	return scnprintf(buf, size, ", types cover %.1f%%%s", percent(typed, all),
			 stepped_back ? ", skid corrected" : "");
}

static void breakdown__add(struct breakdown *breakdown, const struct type_site *site)
{
	u64 nr_samples = site->count.nr_samples, key = (uintptr_t)site->sym;

	if (site->outcome == TF_CLASS_TYPED)
		breakdown->evidence[site->answer.evidence] += nr_samples;
	if (site->outcome == TF_CLASS_UNKNOWN)
		breakdown->reasons[site->answer.reason] += nr_samples;
	if (site->answer.doubts)
		breakdown->nr_unsure += nr_samples;
	for (int i = 0; i < TF_NR_DOUBTS; i++)
		breakdown->doubts[i] += site->answer.doubts & 1 << i ? nr_samples : 0;
	if (!site->sym || !type_site__lacks_type(site))
		return;

	if (!tf_table__get(&breakdown->numbers, key)) {
		tf_arena__push(&breakdown->arena, breakdown->functions, breakdown->nr_functions,
			       (struct untyped_function){ site->sym, map__dso(site->map), 0 });
		tf_table__set(&breakdown->numbers, key, breakdown->nr_functions);
	}
	breakdown->functions[tf_table__get(&breakdown->numbers, key) - 1].nr_samples += nr_samples;
}

static int compare_samples(const void *left, const void *right)
{
	const struct untyped_function *a = left, *b = right;

	return (a->nr_samples < b->nr_samples) - (a->nr_samples > b->nr_samples) ?:
	       strcmp(a->sym->name, b->sym->name);
}

/* A table's title is printed with its first row, so that an empty table leaves no trace. */
struct stat_table {
	FILE *out;
	const char *title;
	u64 all;
};

static bool table__start_row(struct stat_table *table, u64 nr_samples)
{
	if (!nr_samples)
		return false;
	if (table->title)
		fprintf(table->out, "\n%s:\n", table->title);
	table->title = NULL;
	fprintf(table->out, "%10" PRIu64 " %6.2f%%  ", nr_samples, percent(nr_samples, table->all));
	return true;
}

void stat_table__add(struct stat_table *table, u64 nr_samples, const char *name)
{
	if (table__start_row(table, nr_samples))
		fprintf(table->out, "%s\n", name);
}

static void breakdown__fprintf(const struct breakdown *breakdown,
			       const struct sampled_event *event, FILE *out)
{
	const struct type_totals *totals = &event->totals;
	struct stat_table table = { .out = out, .all = totals->all.nr_samples };
	const struct type_count *outcomes = totals->outcomes;

	stat_table__add(&table, outcomes[TF_CLASS_TYPED].nr_samples, "with a type");
	stat_table__add(&table, type_totals__unknown(totals), type_outcome__name(TF_CLASS_UNKNOWN));
	for (int i = TF_CLASS_UNKNOWN + 1; i <= TYPE_OUTCOME_NO_SYMBOL; i++)
		stat_table__add(&table, outcomes[i].nr_samples, type_outcome__name(i));

	table.title = "Reasons for (unknown)";
	for (int i = 0; i < TF_NR_REASONS; i++)
		stat_table__add(&table, breakdown->reasons[i], tf_reason_names[i]);
	stat_table__add(&table, outcomes[TYPE_OUTCOME_CONTRADICTED].nr_samples,
		   "contradicted by the data address");

	table.title = "Evidence for the types";
	for (int i = 0; i < TF_NR_EVIDENCE; i++)
		stat_table__add(&table, breakdown->evidence[i], tf_evidence_names[i]);

	table.title = "From the rest of the sample";
	for_each_type_analysis_with(analysis, add_stats)
		analysis->add_stats(event, &table);

	table.title = "Uncertain";
	stat_table__add(&table, breakdown->nr_unsure, "not sure (?), for one or more of these causes");
	for (int i = 0; i < TF_NR_DOUBTS; i++)
		stat_table__add(&table, breakdown->doubts[i], tf_doubts[i].name);

	table.title = "Functions with the most untyped samples";
	for (size_t i = 0; i < min_t(size_t, breakdown->nr_functions, NR_WORST_FUNCTIONS); i++) {
		const struct untyped_function *function = &breakdown->functions[i];

		if (table__start_row(&table, function->nr_samples))
			fprintf(out, "%s in %s\n", printable(function->sym->name),
				printable(dso__short_name(function->dso)));
	}
}

void type_profile__fprintf_stat(FILE *out, struct evsel *evsel)
{
	struct evsel *pos;

	for_each_shown_evsel(pos, evsel) {
		const struct sampled_event *event = type_profile__event(evsel__type_profile(pos),
									pos);
		struct breakdown breakdown = {};

		if (!event || !event->totals.all.nr_samples)
			continue;
		for_each_type_site(event->profile, site) {
			if (site->evsel == pos)
				breakdown__add(&breakdown, site);
		}
		if (breakdown.functions)
			qsort(breakdown.functions, breakdown.nr_functions,
			      sizeof(*breakdown.functions), compare_samples);
		fprintf(out, "Data type stats by samples, %" PRIu64 " of '%s':\n",
			event->totals.all.nr_samples, printable(evsel__name(pos)));
		fputs("-----------------------------------------------------------\n", out);
		breakdown__fprintf(&breakdown, event, out);
		fputc('\n', out);
		tf_table__exit(&breakdown.numbers);
		tf_arena__exit(&breakdown.arena);
	}
}
