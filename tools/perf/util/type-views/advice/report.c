// SPDX-License-Identifier: GPL-2.0
/* Gathers the advice for all types, and ranks it. */
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/debug.h"
#include "util/type-profile/progress.h"
#include "util/type-views/common/match.h"
#include "advice.h"

#define COSTLY_PERCENT	2.0

struct container {
	struct costly_container costly;
	double hottest;
};

struct containers {
	struct container *all;
	size_t count;
	struct tf_table by_owner;	/* index + 1 */
	const struct subjects *subjects;
};

/* A list_head lies within the program's own struct, whose layout does matter. */
static int count_container(struct type_site *site, void *context)
{
	const struct tf_via *via = site->answer.via;
	struct containers *containers = context;
	struct tf_arena *arena = containers->subjects->arena;
	struct container *container;
	const char *owner;
	double percent;
	u64 index;

	if (!site->type || !via || !via->through_nodes || (!via->type && !via->variable) ||
	    tf_type__own_depth(site->answer.type, site->answer.path->members, site->answer.path->depth))
		return 0;

	owner = via->type ? view_text(arena, "`%s` of %s", via->path->text, tf_type__name(via->type)) :
			    view_text(arena, "`%s`", via->variable);
	index = tf_table__get(&containers->by_owner, tf_hash__string(owner));
	container = index ? &containers->all[index - 1] :
			    tf_arena__append(arena, containers->all, containers->count);
	if (!container ||
	    !tf_table__set(&containers->by_owner, tf_hash__string(owner), container - containers->all + 1))
		return -ENOMEM;

	percent = type_site__percent(site, site->count.period) / containers->subjects->nr_events;
	container->costly.owner = owner;
	container->costly.percent += percent;
	if (percent >= container->hottest) {
		container->hottest = percent;
		container->costly.node = site->type->name;
	}
	return 0;
}

static int by_costliest(const void *left, const void *right)
{
	const struct costly_container *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: strcmp(a->owner, b->owner);
}

static int find_containers(struct advice_report *report, const struct subjects *subjects)
{
	struct containers containers = { .subjects = subjects };
	int err = type_profile__visit_sites(count_container, &containers);

	for (size_t i = 0; !err && i < containers.count; i++) {
		struct costly_container *entry;

		if (containers.all[i].costly.percent < COSTLY_PERCENT)
			continue;
		entry = tf_arena__append(subjects->arena, report->containers, report->nr_containers);
		if (entry)
			*entry = containers.all[i].costly;
	}
	sort_array(report->containers, report->nr_containers, by_costliest);
	tf_table__exit(&containers.by_owner);
	return err;
}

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
	sort_array(report->findings, report->nr_findings, by_best);
	sort_array(report->types, report->nr_types, by_best_finding);
	return report->named ? 0 : find_containers(report, subjects);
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
	source_lines__exit(&adviser.lines);
	return arena->exhausted ? -ENOMEM : err;
}
