// SPDX-License-Identifier: GPL-2.0
/* Gathers the advice for all types, and ranks it. */
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "advice.h"

/* As the list prints them. */
static long tenths(double percent)
{
	return percent * 10 + 0.5;
}

static int by_best(const void *left, const void *right)
{
	const struct advice_finding *const *a = left, *const *b = right;

	return compare_values(tenths((*b)->percent), tenths((*a)->percent)) ?:
	       compare_values((*b)->expected, (*a)->expected) ?:
	       strcmp((*a)->advice->name, (*b)->advice->name) ?: compare_values((*a)->kind, (*b)->kind);
}

static double best_percent(const struct type_advice *advice)
{
	double best = -1;

	for (u32 i = 0; i < advice->nr_findings; i++)
		best = max(best, advice->findings[i].doubt ? 0 : advice->findings[i].percent);
	return best;
}

static int by_best_finding(const void *left, const void *right)
{
	const struct type_advice *const *a = left, *const *b = right;

	return compare_values(best_percent(*b), best_percent(*a)) ?:
	       compare_values((*b)->nr_samples, (*a)->nr_samples) ?: strcmp((*a)->name, (*b)->name);
}

static int rank(struct advice_report *report, const struct subjects *subjects)
{
	for (size_t i = 0; i < report->nr_types; i++) {
		const struct type_advice *advice = report->types[i];

		for (u32 k = 0; k < advice->nr_findings; k++) {
			const struct advice_finding **entry;

			if (advice->findings[k].doubt && !report->named)
				continue;
			entry = tf_arena__append(subjects->arena, report->findings, report->nr_findings);
			if (entry)
				*entry = &advice->findings[k];
		}
	}
	if (report->types && !report->named && advice_report__find_containers(report, subjects))
		return -ENOMEM;
	sort_array(report->findings, report->nr_findings, by_best);
	sort_array(report->types, report->nr_types, by_best_finding);
	return 0;
}

int advice_report__init(struct advice_report *report, const struct type_ranking *ranking,
			const struct type_sharing *sharing, struct tf_arena *arena)
{
	struct subjects subjects = { .arena = arena };
	int err = subjects__init(&subjects, ranking, report->named) ?:
		  subjects__advise_layouts(&subjects, report, sharing) ?: rank(report, &subjects);

	tf_table__exit(&subjects.by_identity);
	return arena->exhausted ? -ENOMEM : err;
}
