// SPDX-License-Identifier: GPL-2.0
/*
 * From diagnoses to findings.  Every remedy is tried on every stall of a data structure.  The
 * most promising becomes a finding, and those that are for the same stall go under it.
 */
#include <linux/bits.h>

#include "subjects.h"

/* A data structure with this share gets a line, with or without a remedy. */
#define NOTABLE_PERCENT	10
#define LEAST_PERCENT	0.5
#define MOST_STALLS	64

/* One remedy for one structure.  @stalls has a bit for each that it would end. */
struct candidate {
	struct advice_finding *finding;
	struct change first;
	u64 stalls;
};

struct ranker {
	struct advice_report *report;
	struct subjects subjects;
	struct data_structures structures;
	struct candidate *candidates;
	size_t nr_candidates;
	struct tf_table told;		/* what has a finding, given or withheld */
	struct tf_arena *arena;
};

#define add_line(ranker, list, ...)                                                                \
	tf_arena__push((ranker)->arena, (list).lines, (list).count,                                \
		       view_text((ranker)->arena, __VA_ARGS__))

static bool moves_members(enum advice_kind kind)
{
	return kind == ADVICE_REORDER || kind == ADVICE_SHRINK || kind == ADVICE_SPLIT;
}

/* A finding is one change, of one line or in one wording.  Return: false if this is another. */
static bool add_change(struct advice_finding *finding, const struct change *change, double percent)
{
	struct advice_step step = { change->text, change->source, 0 };

	if (!finding->nr_steps)
		tf_arena__push(change->arena, finding->steps, finding->nr_steps, step);
	else if (strcmp(finding->summary, step.text) &&
		 (!*step.source || strcmp(finding->steps->source, step.source)))
		return false;
	finding->summary = finding->steps->text;
	finding->steps->percent = finding->percent += percent;
	return true;
}

/* Its user cannot well change it, and an allocator's structs are not what they seem. */
static bool is_system_library(struct typeflow *flow)
{
	const char *path = flow ? typeflow__file_name(flow) : "";

	return (strstarts(path, "/usr/lib") || strstarts(path, "/lib")) && strstr(path, ".so");
}

/* Has the layouts tried that the stall asks for, and the code searched for what fixes a type. */
static void ask_for_layouts(struct ranker *ranker, const struct change *change,
			    enum advice_kind kind)
{
	struct subject *subject =
		change->type ? subjects__find(&ranker->subjects, change->type) : NULL;

	if (subject && kind != ADVICE_CONTAINER)
		subject->needs_search = true;
	tf_answer__for_each_nesting(&change->stall->site->answer, nesting) {
		subject = subjects__find(&ranker->subjects, nesting.type);
		if (subject && moves_members(kind))
			subject->wanted |= 1U << kind;
	}
}

static const char *describe(const struct data_structure *structure, struct tf_arena *arena)
{
	return view_text(arena, "%s (%.1f%%): %s", data_structure__name(structure, arena),
			 structure->diagnosis.percent,
			 diagnosis__text(&structure->diagnosis, arena));
}

static void try_remedy(struct ranker *ranker, const struct data_structure *structure,
		       enum advice_kind kind)
{
	const struct diagnosis *diagnosis = &structure->diagnosis;
	struct advice_finding finding = { .kind = kind, .structure = structure };
	struct candidate candidate = {};

	for (size_t i = 0; i < min_t(size_t, diagnosis->nr_stalls, MOST_STALLS); i++) {
		const struct stall *stall = &diagnosis->stalls[i];
		struct change change = { stall, structure, .arena = ranker->arena };

		if (!change__init(&change, kind) ||
		    (candidate.stalls && change.type != candidate.first.type) ||
		    !add_change(&finding, &change, stall->percent))
			continue;
		if (!candidate.stalls)
			candidate.first = change;
		candidate.stalls |= BIT_ULL(i);
		finding.expected += stall->percent * change.gain;
		finding.nr_samples += stall->pattern->count.nr_samples;
	}
	if (finding.expected < LEAST_PERCENT / 2 || finding.nr_samples < ADVICE_LEAST_SAMPLES)
		return;

	finding.type = candidate.first.type ?: structure->type->type;
	finding.site = candidate.first.stall->site;
	finding.evidence = describe(structure, ranker->arena);
	if (is_system_library(finding.site->flow) || is_system_library(candidate.first.flow))
		finding.doubt = "the code is in a library of the system";
	else if (!diagnosis->working_set.bytes && !diagnosis->count.nr_weighted &&
		 finding.percent < BLIND_PERCENT)
		finding.doubt = "it may stay in the cache; record with --user-regs or -I to tell";
	else
		ask_for_layouts(ranker, &candidate.first, kind);
	candidate.finding = tf_arena__dup(ranker->arena, &finding, sizeof(finding));
	tf_arena__push(ranker->arena, ranker->candidates, ranker->nr_candidates, candidate);
}

static void add_finding(struct ranker *ranker, const struct advice_finding *finding)
{
	tf_table__set(&ranker->told, (uintptr_t)finding->structure ?: (uintptr_t)finding->type,
		      true);
	tf_arena__push(ranker->arena, ranker->report->findings, ranker->report->nr_findings,
		       finding);
}

/* A move of members takes the place of the candidate that asked for it, and is bounded by that. */
static void add_layout_finding(struct ranker *ranker, struct advice_finding *finding)
{
	for (size_t i = 0; i < ranker->nr_candidates; i++) {
		const struct advice_finding *asked = ranker->candidates[i].finding;

		tf_answer__for_each_nesting(&asked->site->answer, nesting) {
			if (nesting.type != finding->type || asked->kind != finding->kind ||
			    asked->advice)
				continue;
			/* With fewer lines in use, first touches may miss less too. */
			finding->percent = min(finding->percent, asked->percent *
					       (finding->kind == ADVICE_REORDER ? 2 : 1));
			finding->expected = min(finding->expected ?: 100, asked->expected);
			finding->structure = asked->structure;
			finding->site = asked->site;
			finding->evidence = asked->evidence;
			ranker->candidates[i].finding = finding;
			return;
		}
	}
	if (moves_members(finding->kind))
		finding->doubt = finding->doubt ?: "no stall was seen that it would end";
	if (!finding->doubt || ranker->report->named)
		add_finding(ranker, finding);
}

static void add_contention(struct ranker *ranker, const struct sharing_finding *contention)
{
	struct change change = { .arena = ranker->arena };
	struct advice_finding finding = {
		.kind = ADVICE_PER_THREAD,
		.type = contention->sides[0].site->type->type,
		.nr_samples = contention->sides[0].nr_samples,
	};

	if (contention->percent < LEAST_PERCENT ||
	    !subjects__find(&ranker->subjects, finding.type) ||
	    !change__init_per_thread(&change, contention))
		return;
	finding.evidence = sharing_finding__text(contention, ranker->arena);
	add_change(&finding, &change, contention->percent);
	add_finding(ranker, tf_arena__dup(ranker->arena, &finding, sizeof(finding)));
}

static void withhold(struct ranker *ranker, const struct sampled_type *type, const char *what,
		     const char *name, const char *why)
{
	tf_table__set(&ranker->told, (uintptr_t)type, true);
	add_line(ranker, ranker->report->withheld, "%s %s, because %s", what,
		 type_title(ranker->arena, name), why);
}

/* Huge pages, or another container, can be one change for several structures. */
static bool is_same_change(const struct advice_finding *a, const struct advice_finding *b)
{
	return a->kind == b->kind && !a->advice && !strcmp(a->summary, b->summary);
}

/* Those before @candidate are placed, and have no stalls any more unless they lead. */
static void place(struct ranker *ranker, struct candidate *candidate)
{
	struct advice_finding *finding = candidate->finding, *leader = NULL, *same = NULL;
	const struct subject *subject = subjects__find(&ranker->subjects, finding->type);
	u64 stalls = candidate->stalls;

	candidate->stalls = 0;
	if (moves_members(finding->kind) && !finding->advice)
		return;
	for (const struct candidate *other = ranker->candidates; !leader && other < candidate;
	     other++) {
		if (other->first.structure == finding->structure &&
		    (other->stalls & stalls & -stalls))
			leader = other->finding;
		if (other->stalls && is_same_change(other->finding, finding))
			same = other->finding;
	}
	if (candidate->first.type && subject && subject->needs_search)
		finding->doubt = finding->doubt ?: subject->why_fixed;

	if (finding->doubt && !ranker->report->named) {
		if (!leader)
			withhold(ranker, finding->structure->type,
				 view_text(ranker->arena, "%s (%.1f%%) for",
					   advice_kind__name(finding->kind), finding->percent),
				 tf_type__name(finding->type), finding->doubt);
	} else if (leader) {
		while (leader->alternative && !is_same_change(leader->alternative, finding))
			leader = leader->alternative;
		leader->alternative = leader->alternative ?: finding;
	} else if (same) {
		tf_table__set(&ranker->told, (uintptr_t)finding->structure, true);
		candidate->finding = same;
		candidate->stalls = stalls;
		same->percent += finding->percent;
		same->evidence = view_text(ranker->arena, "%s; likewise %s (%.1f%%)",
			same->evidence, data_structure__name(finding->structure, ranker->arena),
			finding->percent);
	} else {
		candidate->stalls = stalls;
		add_finding(ranker, finding);
	}
}

static void add_unremedied(struct ranker *ranker, const struct data_structure *structure,
			   const struct type_sharing *sharing)
{
	const struct diagnosis *diagnosis = &structure->diagnosis;
	const char *remark = diagnosis->verdict != STALL_WAITS ? NULL :
			     stall__why_no_prefetch(diagnosis->stalls, ranker->arena);

	if (tf_table__get(&ranker->told, (uintptr_t)structure) ||
	    tf_table__get(&ranker->told, (uintptr_t)structure->type->type) ||
	    (!ranker->report->named && diagnosis->percent < NOTABLE_PERCENT))
		return;
	for (size_t i = sharing->nr_findings; i--;) {
		if (sharing->findings[i]->certain &&
		    sharing_finding__concerns(sharing->findings[i], structure->type))
			remark = sharing_finding__text(sharing->findings[i], ranker->arena);
	}
	add_line(ranker, ranker->report->unremedied, "%s%s%s; %s",
		 describe(structure, ranker->arena), remark ? "; " : "", remark ?: "",
		 tf_table__get(&ranker->told, (uintptr_t)structure->type) ? "see what is withheld" :
									    "no remedy is known");
}

static int compare_findings(const struct advice_finding *a, const struct advice_finding *b)
{
	return compare_values(b->expected, a->expected) ?: compare_values(b->kind, a->kind) ?:
	       strcmp(tf_type__name(a->type), tf_type__name(b->type));
}

static int by_most_promising(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return compare_findings(a->finding, b->finding);
}

/* By the bound, as the list prints it. */
static int by_bound(const void *left, const void *right)
{
	const struct advice_finding *const *a = left, *const *b = right;

	return compare_values((long)((*b)->percent * 10 + 0.5), (long)((*a)->percent * 10 + 0.5)) ?:
	       compare_findings(*a, *b);
}

static void rank(struct ranker *ranker, const struct type_sharing *sharing)
{
	struct advice_report *report = ranker->report;

	for (size_t i = 0; i < report->nr_types; i++) {
		struct type_advice *advice = report->types[i];

		for (u32 k = 0; k < advice->nr_findings; k++)
			add_layout_finding(ranker, &advice->findings[k]);
		if (advice->withheld)
			withhold(ranker, advice->type, "a change to the layout of", advice->name,
				 advice->withheld);
	}
	for (size_t i = 0; i < sharing->nr_findings; i++)
		add_contention(ranker, sharing->findings[i]);
	sort_array(ranker->candidates, ranker->nr_candidates, by_most_promising);
	for (size_t i = 0; i < ranker->nr_candidates; i++)
		place(ranker, &ranker->candidates[i]);
	sort_array(report->findings, report->nr_findings, by_bound);

	for (size_t i = 0; i < ranker->structures.count; i++)
		add_unremedied(ranker, &ranker->structures.all[i], sharing);
}

int advice_report__init(struct advice_report *report, struct type_report *shown)
{
	const struct type_sharing *sharing = type_profile__sharing(shown->profile);
	struct tf_arena *arena = &shown->arena;
	struct ranker ranker = { .report = report, .subjects.arena = arena, .arena = arena };
	int err;

	subjects__init(&ranker.subjects, shown);
	for (size_t i = 0; i < shown->nr_types; i++)
		report->covered_percent += site_span__percent(
			site_span__of_type(shown->types[i], NULL, arena));
	ranker.structures = type_report__data_structures(shown, report->named ? 0 : LEAST_PERCENT);
	for (size_t i = 0; i < ranker.structures.count; i++) {
		for (enum advice_kind kind = 0; kind < ADVICE_NR_KINDS; kind++)
			try_remedy(&ranker, &ranker.structures.all[i], kind);
	}
	err = subjects__advise_layouts(&ranker.subjects, report, sharing);
	if (!err)
		rank(&ranker, sharing);
	tf_table__exit(&ranker.told);
	tf_table__exit(&ranker.subjects.by_identity);
	return err;
}
