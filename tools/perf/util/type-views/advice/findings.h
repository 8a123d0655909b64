/* SPDX-License-Identifier: GPL-2.0 */
/* What to change, and what it can buy: all that the other views need of the advice. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_FINDINGS_H
#define __PERF_TYPE_VIEWS_ADVICE_FINDINGS_H

#include <stdio.h>

#include "util/type-views/common/tally.h"
#include "util/type-views/sharing/contention.h"

struct redesign;

enum advice_kind {
	ADVICE_PAD,
	ADVICE_REORDER,
	ADVICE_SHRINK,
	ADVICE_SPLIT,
	ADVICE_PREFETCH,
	ADVICE_NR_KINDS
};

/* One edit, "move `b` after `a`", at "conn.h:12" or at "".  Steps are made in their order. */
struct advice_step {
	const char *text;
	const char *source;
	double percent;
};

/**
 * struct advice_finding - one change to one type
 * @advice: of that type
 * @kind: of the change
 * @percent: the share of the whole profile that it can save at most
 * @expected: a guess at what it does save, which only breaks ties
 * @nr_samples: that @percent rests on
 * @summary: one line, without the type's name
 * @doubt: NULL; or why it is ranked only for a type that the user has named
 * @steps: the edits
 * @nr_steps: how many
 */
struct advice_finding {
	const struct type_advice *advice;
	enum advice_kind kind;
	double percent;
	double expected;
	u64 nr_samples;
	const char *summary;
	const char *doubt;
	struct advice_step *steps;
	u32 nr_steps;
};

/* Why a type has no finding. */
enum advice_verdict {
	ADVICE_NO_GAIN,
	ADVICE_FEW_SAMPLES,
	ADVICE_DOUBTFUL,
	ADVICE_FIXED,
	ADVICE_NR_VERDICTS
};

/**
 * struct type_advice - all that is said of one type
 * @type: the sampled type; for a base class or a nested struct, the busiest that holds it
 * @name: of the type that the advice is for
 * @nr_samples: in it
 * @findings: in the order in which they are to be applied
 * @nr_findings: how many
 * @notes: lines of figures, of what stays in place, and of warnings
 * @nr_notes: how many
 * @declaration: source code with all the moves and alignments, then any split; or ""
 * @redesign: the same as data
 * @withheld: why a change of layout that would gain is not advised, after "because"; or NULL
 * @verdict: if there are no @findings
 * @is_nested: it has no samples but within other types
 */
struct type_advice {
	const struct sampled_type *type;
	const char *name;
	u64 nr_samples;
	struct advice_finding findings[ADVICE_NR_KINDS];
	u32 nr_findings;
	const char **notes;
	u32 nr_notes;
	const char *declaration;
	const struct redesign *redesign;
	const char *withheld;
	enum advice_verdict verdict;
	bool is_nested;
};

/*
 * @owner holds a container, whose nodes, most of them a @node, have @percent of the profile.
 * @is_list: the program links them itself.
 */
struct costly_container {
	const char *owner;
	const char *node;
	double percent;
	bool is_list;
};

/**
 * struct advice_report - the advice for a profile.  All its text is printable.
 * @named: given: the user has named the types, so nothing is left out
 * @pins: given: the argument of --type-pin, or NULL
 * @unpins: given: likewise, of --type-unpin
 * @findings: best first
 * @nr_findings: how many
 * @containers: the costliest first
 * @nr_containers: how many
 * @types: those with findings first, in the order of their best
 * @nr_types: how many
 */
struct advice_report {
	bool named;
	const char *pins;
	const char *unpins;
	const struct advice_finding **findings;
	size_t nr_findings;
	struct costly_container *containers;
	size_t nr_containers;
	struct type_advice **types;
	size_t nr_types;
};

/*
 * This may search whole binaries, which takes seconds for a kernel.
 * Return: 0, -ENOMEM, or -EINTR or -EINVAL after a message.
 */
int advice_report__init(struct advice_report *report, const struct type_ranking *ranking,
			const struct type_sharing *sharing, struct tf_arena *arena);

/* The same, once for each @report.  Return: it, or an ERR_PTR. */
const struct advice_report *type_report__advice(struct type_report *report);

/* "reorder" and so on. */
const char *advice_kind__name(enum advice_kind kind);

/* The ranked list, and one line on what it leaves out. */
void advice_report__fprintf(const struct advice_report *report, FILE *out, struct tf_arena *arena);

/* The details for @type and the structs in it, or for all types if that is NULL. */
void advice_report__fprintf_types(const struct advice_report *report,
				  const struct sampled_type *type, FILE *out,
				  struct tf_arena *arena);

/* Whether it has details to show. */
static inline bool type_advice__is_shown(const struct type_advice *advice, bool named)
{
	return advice->nr_findings || (named && !advice->is_nested);
}

#endif /* __PERF_TYPE_VIEWS_ADVICE_FINDINGS_H */
