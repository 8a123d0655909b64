// SPDX-License-Identifier: GPL-2.0
/*
 * A row's samples are a random draw, so two recordings of one program differ.  This
 * knows only of that error, and not of a machine that was busier in one of the runs.
 */
#include <linux/kernel.h>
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

/* A row without samples may have had one by chance, which is taken to weigh as the @other's. */
static struct estimate estimate(const struct hist_entry *he, const struct hist_entry *other,
				double whole)
{
	const struct he_stat *stat = he->stat.nr_events ? &he->stat : &other->stat;
	double one = stat->period / whole / (stat->nr_events ?: 1), value = he->stat.period / whole;
	double variance = one * max(value, one);

	return (struct estimate){ value, period_scale > 0 ? variance : variance * (1 - min(value, 1.0)) };
}

static int print_pair(struct perf_hpp *hpp, size_t done, struct hist_entry *he,
		      const struct hist_entry *pair)
{
	double whole = hists__total_period(he->hists) ?: 1;
	struct estimate old = estimate(he, pair, whole);
	struct estimate new = estimate(pair, he, period_scale > 0 ? whole / period_scale :
				       hists__total_period(pair->hists) ?: 1);
	double error = DEVIATIONS * sqrt(old.variance + new.variance);

	return scnprintf(hpp->buf + done, hpp->size - done, "%s+/-%.2f%% %s", done ? " " : "",
			 100 * error, fabs(new.value - old.value) > error ? "real" : "noise");
}

static int noise__entry(struct perf_hpp_fmt *fmt __maybe_unused, struct perf_hpp *hpp,
			struct hist_entry *he)
{
	const struct hist_entry *pair;
	int length = 0;

	hpp->buf[0] = '\0';
	list_for_each_entry_reverse(pair, &he->pairs.head, pairs.node)
		length += print_pair(hpp, length, he, pair);
	return length;
}

static int noise__header(struct perf_hpp_fmt *fmt, struct perf_hpp *hpp,
			 struct hists *hists __maybe_unused, int line __maybe_unused,
			 int *span __maybe_unused)
{
	return scnprintf(hpp->buf, hpp->size, "%s", fmt->name);
}

static int noise__width(struct perf_hpp_fmt *fmt __maybe_unused, struct perf_hpp *hpp __maybe_unused,
			struct hists *hists __maybe_unused)
{
	return WIDTH;
}

void type_profile__add_noise_column(double scale)
{
	static struct perf_hpp_fmt column = {
		.name = "Sampling Error",
		.header = noise__header,
		.width = noise__width,
		.entry = noise__entry,
		.list = LIST_HEAD_INIT(column.list),
		.sort_list = LIST_HEAD_INIT(column.sort_list),
	};

	period_scale = scale;
	if (type_conf.enabled)
		perf_hpp__column_register(&column);
}
