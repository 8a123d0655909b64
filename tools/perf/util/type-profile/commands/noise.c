// SPDX-License-Identifier: GPL-2.0
/*
 * A row's samples are a random draw, so two recordings of one program differ.  This
 * knows only of that error, and not of a machine that was busier in one of the runs.
 */
#include <math.h>

#include "util/hist.h"
#include "util/symbol_conf.h"
#include "util/type-profile/profile.h"
#include "noise.h"

/* Standard deviations.  With two, one row in twenty would be marked by chance. */
#define DEVIATIONS	3
#define WIDTH		14

/* As a part of the baseline's whole period, or of its own. */
struct estimate {
	double value;
	double variance;
};

static double period_scale;
static u64 baseline_period;
static struct hists *(*compared)(int nth);

/* A row without samples may have had one by chance, which is taken to weigh as the @other's. */
static struct estimate estimate(const struct hist_entry *he, const struct hist_entry *other,
				double whole)
{
	const struct he_stat *stat = he->stat.nr_events ? &he->stat : &other->stat;
	double one = stat->period / whole / (stat->nr_events ?: 1), value = he->stat.period / whole;
	double variance = one * max(value, one);

	return (struct estimate){ value,
				  period_scale > 0 ? variance : variance * (1 - min(value, 1.0)) };
}

static const struct hist_entry *find_pair(const struct hist_entry *he, struct hists *hists)
{
	const struct hist_entry *pair;

	list_for_each_entry(pair, &he->pairs.head, pairs.node) {
		if (pair->hists == hists)
			return pair;
	}
	return NULL;
}

/* Return: whether @he differs by more than @error from its row in @hists, which may be gone. */
static bool is_real(const struct hist_entry *he, struct hists *hists, double *error)
{
	static const struct hist_entry gone;
	const struct hist_entry *pair = find_pair(he, hists) ?: &gone;
	double whole = baseline_period ?: 1;
	struct estimate old = estimate(he, pair, whole);
	struct estimate new = estimate(pair, he, period_scale > 0 ? whole / period_scale :
				       hists__total_period(hists) ?: 1);

	*error = DEVIATIONS * sqrt(old.variance + new.variance);
	return fabs(new.value - old.value) > *error;
}

static bool has_changed(const struct hist_entry *he)
{
	double error;

	for (int i = 0; compared(i); i++) {
		if (is_real(he, compared(i), &error))
			return true;
	}
	return false;
}

static int64_t noise__sort(struct perf_hpp_fmt *fmt __maybe_unused, struct hist_entry *left,
			   struct hist_entry *right)
{
	return has_changed(left) - has_changed(right);
}

/* Which rows are one does not depend on it. */
static int64_t noise__cmp(struct perf_hpp_fmt *fmt __maybe_unused,
			  struct hist_entry *left __maybe_unused,
			  struct hist_entry *right __maybe_unused)
{
	return 0;
}

static int print_pair(struct perf_hpp *hpp, size_t done, struct hist_entry *he,
		      struct hists *hists)
{
	double error;
	bool real = is_real(he, hists, &error);

	return scnprintf(hpp->buf + done, hpp->size - done, "%s+/-%.2f%% %s", done ? " " : "",
			 100 * error, real ? "real" : "noise");
}

static int noise__entry(struct perf_hpp_fmt *fmt __maybe_unused, struct perf_hpp *hpp,
			struct hist_entry *he)
{
	int length = 0;

	hpp->buf[0] = '\0';
	for (int i = 0; compared(i); i++)
		length += print_pair(hpp, length, he, compared(i));
	return length;
}

static int noise__header(struct perf_hpp_fmt *fmt, struct perf_hpp *hpp,
			 struct hists *hists __maybe_unused, int line __maybe_unused,
			 int *span __maybe_unused)
{
	return scnprintf(hpp->buf, hpp->size, "%s", fmt->name);
}

static int noise__width(struct perf_hpp_fmt *fmt __maybe_unused,
			struct perf_hpp *hpp __maybe_unused, struct hists *hists __maybe_unused)
{
	return WIDTH;
}

/* Sorting sums the total up anew, so it is not there when two rows are compared. */
void type_profile__set_baseline(struct hists *hists, struct hists *(*others)(int nth))
{
	compared = others;
	baseline_period = hists__total_period(hists);
}

void type_profile__add_noise_column(double scale, bool real_first)
{
	static struct perf_hpp_fmt column = {
		.name = "Sampling Error",
		.header = noise__header,
		.width = noise__width,
		.entry = noise__entry,
		.cmp = noise__cmp,
		.collapse = noise__cmp,
		.sort = noise__sort,
		.list = LIST_HEAD_INIT(column.list),
		.sort_list = LIST_HEAD_INIT(column.sort_list),
	};

	period_scale = scale;
	if (!type_conf.enabled)
		return;
	perf_hpp__column_register(&column);
	if (real_first)
		perf_hpp__prepend_sort_field(&column);
}
