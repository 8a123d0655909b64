// SPDX-License-Identifier: GPL-2.0
/*
 * From diagnoses to findings.  Every remedy is tried on every stall.  The most promising
 * becomes a finding and claims its stalls; one that is for the same stalls goes under it.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/dso.h"
#include "util/type-views/common/owners.h"
#include "advice.h"
#include "remedies.h"

/* A data structure with this share gets a line, with or without a remedy. */
#define NOTABLE_PERCENT	10
#define LEAST_PERCENT	0.5
/* A stall with less is not worth a step of its own. */
#define LEAST_STALL_PERCENT 0.05
#define MOST_STEPS	4

/* One remedy for one structure; or for all, if it is the same change. */
struct candidate {
	struct advice_finding *finding;
	struct change *changes;
	u32 nr_changes;
};

struct ranker {
	struct advice_report *report;
	struct subjects subjects;
	struct data_structures structures;
	struct candidate *candidates;
	size_t nr_candidates;
	struct tf_table claims;		/* the finding for each stall, structure and type */
	struct tf_arena *arena;
};

static bool moves_members(enum advice_kind kind)
{
	return kind == ADVICE_REORDER || kind == ADVICE_SHRINK || kind == ADVICE_SPLIT;
}

static void claim(struct ranker *ranker, const void *what, const struct advice_finding *finding)
{
	ranker->arena->exhausted |= !tf_table__set(&ranker->claims, (uintptr_t)what, (uintptr_t)finding);
}

static struct advice_finding *claimant(const struct ranker *ranker, const void *what)
{
	return tf_table__pointer(&ranker->claims, (uintptr_t)what);
}

static void add_line(struct ranker *ranker, struct advice_lines *list, const char *text)
{
	if (tf_arena__append(ranker->arena, list->lines, list->count))
		list->lines[list->count - 1] = text;
}

static struct candidate *add_candidate(struct ranker *ranker, struct advice_finding finding)
{
	struct advice_finding *kept = tf_arena__dup(ranker->arena, &finding, sizeof(finding));
	struct candidate *candidate = kept ?
		tf_arena__append(ranker->arena, ranker->candidates, ranker->nr_candidates) : NULL;

	if (candidate)
		candidate->finding = kept;
	return candidate;
}

static void add_change(struct ranker *ranker, enum advice_kind kind, const struct change *change)
{
	const struct tf_type *type = change->type ?: change->structure->type->type;
	struct candidate *candidate = ranker->candidates;

	while (candidate != ranker->candidates + ranker->nr_candidates &&
	       (candidate->finding->kind != kind ||
		(kind != ADVICE_HUGE_PAGES &&
		 (candidate->changes->structure != change->structure || candidate->finding->type != type))))
		candidate++;
	if (candidate == ranker->candidates + ranker->nr_candidates)
		candidate = add_candidate(ranker, (struct advice_finding){ .kind = kind, .type = type });
	if (!candidate || !tf_arena__append(ranker->arena, candidate->changes, candidate->nr_changes))
		return;
	candidate->changes[candidate->nr_changes - 1] = *change;
	candidate->finding->percent += change->stall->percent;
	candidate->finding->expected += change->stall->percent * change->gain;
	candidate->finding->nr_samples += change->stall->pattern->count.nr_samples;
}

static bool is_worth_saying(const struct advice_finding *finding)
{
	return finding->percent >= LEAST_PERCENT && finding->nr_samples >= ADVICE_LEAST_SAMPLES;
}

/* Its user cannot well change it, and an allocator's structs are not what they seem. */
static bool is_in_system_library(const struct type_site *site)
{
	const char *path = dso__long_name(site->dso->dso);

	return (strstarts(path, "/usr/lib") || strstarts(path, "/lib")) && strstr(path, ".so");
}

static void try_remedies(struct ranker *ranker, const struct data_structure *structure)
{
	const struct diagnosis *diagnosis = &structure->diagnosis;

	for (const struct stall *stall = diagnosis->stalls;
	     stall != diagnosis->stalls + diagnosis->nr_stalls && stall->percent >= LEAST_STALL_PERCENT; stall++) {
		for (enum advice_kind kind = 0; kind < ADVICE_NR_KINDS; kind++) {
			struct change change = { .stall = stall, .structure = structure, .arena = ranker->arena };

			if (change__init(&change, kind))
				add_change(ranker, kind, &change);
		}
	}
}

/* Has the layouts tried that the stalls ask for, and the code searched for what fixes a type. */
static void ask_for_layouts(struct ranker *ranker, const struct candidate *candidate)
{
	const struct advice_finding *finding = candidate->finding;
	struct subject *subject = subjects__find(&ranker->subjects, finding->type);

	if (!is_worth_saying(finding) || is_in_system_library(candidate->changes->stall->site))
		return;
	if (subject && candidate->changes->type)
		subject->needs_search = true;
	for (u32 i = 0; moves_members(finding->kind) && i < candidate->nr_changes; i++) {
		tf_answer__for_each_nesting(&candidate->changes[i].stall->site->answer, nesting) {
			subject = subjects__find(&ranker->subjects, nesting.type);
			if (subject)
				subject->wanted |= 1U << finding->kind;
		}
	}
}

static bool is_within(const struct stall *stall, const struct tf_type *type)
{
	tf_answer__for_each_nesting(&stall->site->answer, nesting) {
		if (nesting.type == type)
			return true;
	}
	return false;
}

/* A move of members takes the place of the candidate that asked for it, and saves no more than the wait. */
static void add_layout_finding(struct ranker *ranker, struct advice_finding *finding)
{
	struct candidate *candidate = ranker->candidates, *end = candidate + ranker->nr_candidates;

	while (candidate != end && (candidate->finding->kind != finding->kind || candidate->finding->advice ||
				    !is_worth_saying(candidate->finding) ||
				    !is_within(candidate->changes->stall, finding->type)))
		candidate++;
	if (candidate != end) {
		finding->percent = min(finding->percent, candidate->finding->percent);
		finding->expected = min(finding->expected ?: 100, finding->percent * candidate->changes->gain);
		candidate->finding = finding;
		return;
	}
	if (moves_members(finding->kind))
		finding->doubt = finding->doubt ?: "no stall was seen that it would end";
	else
		finding->expected = finding->percent;
	if (!finding->doubt || ranker->report->named)
		add_candidate(ranker, *finding);
}

static void add_contention(struct ranker *ranker, const struct sharing_finding *contention)
{
	struct change change = { .arena = ranker->arena };
	const struct sampled_type *type = contention->sides[0].site->type;
	struct advice_finding finding = {
		.kind = ADVICE_PER_THREAD, .type = type->type, .percent = contention->percent,
		.nr_samples = contention->sides[0].nr_samples,
	};

	if (!subjects__find(&ranker->subjects, type->type) || !is_worth_saying(&finding) ||
	    !change__init_per_thread(&change, contention))
		return;
	finding.expected = finding.percent * change.gain;
	finding.summary = change.text;
	finding.evidence = sharing_finding__text(contention, ranker->arena);
	finding.steps = tf_arena__dup(ranker->arena, &(struct advice_step){ change.text, change.source, finding.percent },
				      sizeof(*finding.steps));
	finding.nr_steps = !!finding.steps;
	add_candidate(ranker, finding);
}

static int by_falling_percent(const void *left, const void *right)
{
	const struct advice_step *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: strcmp(a->text, b->text);
}

/* Changes with the same words are one step.  Stalls that another finding has count only @under it. */
static void add_steps(struct ranker *ranker, const struct candidate *candidate, bool under)
{
	struct advice_finding *finding = candidate->finding;

	finding->percent = 0;
	for (u32 i = 0; i < candidate->nr_changes; i++) {
		const struct change *change = &candidate->changes[i];
		struct advice_step *step = finding->steps;

		if (!under && claimant(ranker, change->stall))
			continue;
		while (step != finding->steps + finding->nr_steps && strcmp(step->text, change->text))
			step++;
		if (step == finding->steps + finding->nr_steps)
			step = tf_arena__append(ranker->arena, finding->steps, finding->nr_steps);
		if (step)
			*step = (struct advice_step){ change->text, change->source,
						      step->percent + change->stall->percent };
	}
	sort_array(finding->steps, finding->nr_steps, by_falling_percent);
	/* Huge pages for the whole heap are one change, however many structures gain. */
	for (u32 i = 0; i < finding->nr_steps && (i < MOST_STEPS || finding->kind == ADVICE_HUGE_PAGES); i++)
		finding->percent += finding->steps[i].percent;
	finding->nr_steps = min_t(u32, finding->nr_steps, MOST_STEPS);
	finding->summary = finding->nr_steps ? finding->steps->text : "";
}

/* The finding that has most of the stalls of @candidate, or NULL; @first is one that it lacks. */
static struct advice_finding *find_leader(const struct ranker *ranker, const struct candidate *candidate,
					  const struct change **first)
{
	struct advice_finding *leader = NULL;
	double claimed = 0, rest = 0;

	*first = NULL;
	for (u32 i = 0; i < candidate->nr_changes; i++) {
		struct advice_finding *owner = claimant(ranker, candidate->changes[i].stall);

		leader = leader ?: owner;
		*first = *first ?: owner ? NULL : &candidate->changes[i];
		*(owner ? &claimed : &rest) += candidate->changes[i].stall->percent;
	}
	/* What is left of huge pages, which are for many structures, may be a cost of its own. */
	if (rest >= min_t(double, claimed, NOTABLE_PERCENT))
		return NULL;
	*first = candidate->changes;
	return leader;
}

static const char *why_withheld(struct ranker *ranker, const struct change *change)
{
	const struct subject *subject = change->type ? subjects__find(&ranker->subjects, change->type) : NULL;

	if (is_in_system_library(change->stall->site))
		return "the code is in a library of the system";
	return subject ? subject->why_fixed : NULL;
}

static void place_candidate(struct ranker *ranker, const struct candidate *candidate)
{
	struct advice_finding *finding = candidate->finding, *leader = NULL, **link;
	struct advice_report *report = ranker->report;
	const struct change *first = NULL;

	if (candidate->nr_changes) {
		if (!finding->advice && (moves_members(finding->kind) || !is_worth_saying(finding)))
			return;
		leader = find_leader(ranker, candidate, &first);
		finding->structure = first->structure;
		finding->site = first->stall->site;
		finding->evidence = diagnosis__text(&first->structure->diagnosis, ranker->arena);
	}
	if (candidate->nr_changes && !finding->advice) {
		finding->type = first->type ?: first->structure->type->type;
		finding->doubt = why_withheld(ranker, first);
		add_steps(ranker, candidate, /*under=*/leader);
		if (finding->doubt && !report->named) {
			if (!leader)
				add_line(ranker, &report->withheld,
					 view_text(ranker->arena, "%s for %s (%.1f%%), because %s",
						   advice_kind__name(finding->kind), tf_type__name(finding->type),
						   finding->percent, finding->doubt));
			return;
		}
	}

	for (u32 i = 0; i < candidate->nr_changes; i++) {
		claim(ranker, candidate->changes[i].structure, finding);
		if (!leader && !claimant(ranker, candidate->changes[i].stall))
			claim(ranker, candidate->changes[i].stall, finding);
	}
	if (!candidate->nr_changes)
		claim(ranker, finding->type, finding);
	for (link = leader ? &leader->alternative : NULL; link && *link;)
		link = &(*link)->alternative;
	if (link)
		*link = finding;
	else if (tf_arena__append(ranker->arena, report->findings, report->nr_findings))
		report->findings[report->nr_findings - 1] = finding;
}

static void add_unremedied(struct ranker *ranker, const char *name, const struct diagnosis *diagnosis,
			   const char *remark)
{
	if (!remark && diagnosis->verdict == STALL_WAITS)
		remark = stall__why_no_prefetch(diagnosis->stalls, ranker->arena);
	add_line(ranker, &ranker->report->unremedied,
		 view_text(ranker->arena, "%s (%.1f%%): %s%s%s", name, diagnosis->percent,
			   diagnosis__text(diagnosis, ranker->arena), remark ? "; " : "", remark ?: ""));
}

static void find_unremedied(struct ranker *ranker, struct type_profile *profile,
			    const struct type_sharing *sharing)
{
	struct owner_list owners = {};
	const struct type_site *site;

	for (size_t i = 0; i < ranker->structures.count; i++) {
		const struct data_structure *structure = &ranker->structures.all[i];
		bool has_line = claimant(ranker, structure) || claimant(ranker, structure->type->type);
		const char *contention = NULL;

		for (size_t k = 0; !contention && k < sharing->nr_findings; k++) {
			if (sharing->findings[k]->certain && sharing_finding__concerns(sharing->findings[k], structure->type))
				contention = sharing_finding__text(sharing->findings[k], ranker->arena);
		}
		if (!has_line && (ranker->report->named || structure->diagnosis.percent >= NOTABLE_PERCENT))
			add_unremedied(ranker, data_structure__name(structure, ranker->arena),
				       &structure->diagnosis, contention);
		else if (!has_line)
			continue;
		site_span__for_each(structure->diagnosis.sites, site)
			claim(ranker, site, (void *)structure);
	}

	/* An owner's cost may be spread over several types, or lie in data that has none. */
	if (!ranker->report->named)
		owner_list__init_all(&owners, profile, ranker->arena);
	for (size_t i = 0; i < owners.count; i++) {
		struct diagnosis diagnosis;
		double told = 0, all = site_span__percent(owners.owners[i]);

		site_span__for_each(owners.owners[i], site)
			told += claimant(ranker, site) ? type_site__percent(site, site->count.period) : 0;
		if (all < NOTABLE_PERCENT || 2 * told > all)
			continue;
		diagnosis__init(&diagnosis, owners.owners[i], ranker->arena);
		add_unremedied(ranker, view_text(ranker->arena, "what is behind %s",
						 tf_via__name(owners.owners[i].sites[0]->answer.via, ranker->arena)),
			       &diagnosis, NULL);
	}
}

static int compare_findings(const struct advice_finding *a, const struct advice_finding *b)
{
	return compare_values(b->expected, a->expected) ?:
	       strcmp(tf_type__name(a->type), tf_type__name(b->type)) ?: compare_values(a->kind, b->kind);
}

static int by_most_promising(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return compare_values(!!a->finding->doubt, !!b->finding->doubt) ?: compare_findings(a->finding, b->finding);
}

/* By the bound, as the list prints it. */
static int by_bound(const void *left, const void *right)
{
	const struct advice_finding *const *a = left, *const *b = right;

	return compare_values((long)((*b)->percent * 10 + 0.5), (long)((*a)->percent * 10 + 0.5)) ?:
	       compare_findings(*a, *b);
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

static int rank(struct ranker *ranker, struct type_report *shown, const struct type_sharing *sharing)
{
	struct advice_report *report = ranker->report;
	int err;

	data_structures__init(&ranker->structures, &shown->ranking, report->named ? 0 : ADVICE_LEAST_PERCENT,
			      ranker->arena);
	for (size_t i = 0; i < ranker->structures.count; i++)
		try_remedies(ranker, &ranker->structures.all[i]);
	for (size_t i = 0; i < ranker->nr_candidates && !ranker->arena->exhausted; i++)
		ask_for_layouts(ranker, &ranker->candidates[i]);
	err = ranker->arena->exhausted ? -ENOMEM : subjects__advise_layouts(&ranker->subjects, report, sharing);
	if (err)
		return err;

	for (size_t i = 0; i < report->nr_types; i++) {
		struct type_advice *advice = report->types[i];

		for (u32 k = 0; k < advice->nr_findings; k++)
			add_layout_finding(ranker, &advice->findings[k]);
		if (advice->withheld)
			add_line(ranker, &report->withheld,
				 view_text(ranker->arena, "a change to the layout of %s, because %s", advice->name,
					   advice->withheld));
	}
	for (size_t i = 0; i < sharing->nr_findings; i++)
		add_contention(ranker, sharing->findings[i]);

	sort_array(ranker->candidates, ranker->nr_candidates, by_most_promising);
	for (size_t i = 0; i < ranker->nr_candidates && !ranker->arena->exhausted; i++)
		place_candidate(ranker, &ranker->candidates[i]);
	find_unremedied(ranker, shown->profile, sharing);
	sort_array(report->findings, report->nr_findings, by_bound);
	sort_array(report->types, report->nr_types, by_best_finding);
	return 0;
}

int advice_report__init(struct advice_report *report, struct type_report *shown,
			const struct type_sharing *sharing)
{
	struct ranker ranker = { .report = report, .subjects.arena = &shown->arena, .arena = &shown->arena };
	int err = subjects__init(&ranker.subjects, &shown->ranking, report->named) ?: rank(&ranker, shown, sharing);

	for (size_t i = 0; i < shown->ranking.nr_types; i++)
		report->covered_percent += site_span__percent(site_span__of_type(shown->ranking.types[i], NULL, ranker.arena));
	tf_table__exit(&ranker.claims);
	tf_table__exit(&ranker.subjects.by_identity);
	return shown->arena.exhausted ? -ENOMEM : err;
}
