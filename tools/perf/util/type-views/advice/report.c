// SPDX-License-Identifier: GPL-2.0
/* Gathers the advice for all types, and ranks it. */
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/debug.h"
#include "util/type-profile/progress.h"
#include "util/type-views/common/match.h"
#include "advice.h"

static bool has_member(const struct subjects *subjects, const char *name)
{
	for (size_t i = 0; i < subjects->count; i++) {
		const struct tf_type *type = subjects->all[i]->type;
		u32 count;
		const struct tf_member *members = tf_type__members(type, &count);

		while (tf_type__is_aggregate(type) && count--) {
			if (member_has_name(type, &members[count], name))
				return true;
		}
	}
	return false;
}

/* A pin with a typing error would silently protect nothing. */
static int check_pins(const struct subjects *subjects, const char *names)
{
	char name[TYPE_LABEL_MAX];

	while (names) {
		names = take_name(names, name);
		if (!has_member(subjects, name)) {
			ui__error("--type-pin: no type that gets advice has a member '%s'.\n", name);
			return -EINVAL;
		}
	}
	return 0;
}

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

static int advise_all(struct advice_report *report, struct adviser *adviser)
{
	struct subjects *subjects = &adviser->subjects;

	report->types = tf_arena__array(subjects->arena, subjects->count, sizeof(*report->types));
	for (size_t i = 0; report->types && i < subjects->count; i++) {
		struct type_advice *advice = adviser__advise(adviser, subjects->all[i]);

		if (!advice)
			return -ENOMEM;
		report->types[report->nr_types++] = advice;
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
	struct adviser adviser = { .report = report, .sharing = sharing, .subjects.arena = arena };
	struct subjects *subjects = &adviser.subjects;
	int err = subjects__init(subjects, ranking, report->named) ?: check_pins(subjects, report->pins);

	report->is_made = !err && (!report->most_functions ||
		subjects__count_functions(subjects, report->most_functions) <= report->most_functions);
	if (report->is_made)
		err = subjects__find_accesses(subjects) ?: subjects__search(subjects) ?:
		      advise_all(report, &adviser);
	type_progress__hide();
	if (err == -EINTR)
		ui__error("Interrupted before all code was searched: no advice is given.\n");

	tf_table__exit(&subjects->by_identity);
	return arena->exhausted ? -ENOMEM : err;
}
