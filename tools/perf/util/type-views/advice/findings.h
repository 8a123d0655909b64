/* SPDX-License-Identifier: GPL-2.0 */
/* What to change, and what it can buy: all that the other views need of the advice. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_FINDINGS_H
#define __PERF_TYPE_VIEWS_ADVICE_FINDINGS_H

#include "util/type-views/common/tally.h"
#include "util/type-views/diagnosis/diagnosis.h"
#include "util/type-views/sharing/contention.h"

struct struct_model;

enum advice_kind {
	ADVICE_PAD,
	ADVICE_REORDER,
	ADVICE_SHRINK,
	ADVICE_SPLIT,
	ADVICE_PREFETCH,
	ADVICE_POOL,
	ADVICE_EMBED,
	ADVICE_CACHE_KEY,
	ADVICE_HUGE_PAGES,
	ADVICE_PER_THREAD,
	ADVICE_NARROW,
	ADVICE_CONTAINER,
	ADVICE_NR_KINDS
};

/* One edit, "move `b` after `a`", at "conn.h:12" or at "".  Steps are made in their order. */
struct advice_step {
	const char *text;
	const char *source;
	double percent;
};

/* One change to one type. */
struct advice_finding {
	const struct tf_type *type;	/* that type */
	/* Of that type, for a change of layout; else NULL. */
	const struct type_advice *advice;
	const struct data_structure *structure;	/* whose stalls it would end; NULL for contention */
	const struct type_site *site;	/* of the costliest of those stalls */
	struct advice_finding *alternative;	/* the next remedy for the same cost */
	const char *evidence;		/* one line, or NULL */
	enum advice_kind kind;		/* of the change */
	double percent;	/* the share of the whole profile that it can save at most */
	/* A guess at what it does save, which chooses among the remedies for one cost. */
	double expected;
	u64 nr_samples;			/* that @percent rests on */
	const char *summary;		/* one line, without the type's name */
	/* NULL; or why it is ranked only for a type that the user has named. */
	const char *doubt;
	struct advice_step *steps;	/* the edits */
	u32 nr_steps;			/* how many */
};

/* All that is said of the layout of one type. */
struct type_advice {
	/* The sampled type; for a base class or a nested struct, the busiest that holds it. */
	const struct sampled_type *type;
	const char *name;		/* of the type that the advice is for */
	u64 nr_samples;			/* in it */
	/* In the order in which they are to be applied. */
	struct advice_finding findings[ADVICE_SPLIT + 1];
	u32 nr_findings;		/* how many */
	const char **notes;	/* lines of figures, of what stays in place, and of warnings */
	u32 nr_notes;			/* how many */
	/* Source code with all the moves and alignments, then any split; or "". */
	const char *declaration;
	const struct struct_model *model;	/* the same as data */
	/* Why a change of layout that would gain is not advised, after "because"; or NULL. */
	const char *withheld;
	bool is_nested;			/* it has no samples but within other types */
};

struct advice_lines {
	const char **lines;
	size_t count;
};

/* The advice for a profile.  All its text is printable. */
struct advice_report {
	bool named;	/* given: the user has named the types, so nothing is left out */
	const char *pins;		/* given: the argument of --type-pin, or NULL */
	const char *unpins;		/* given: likewise, of --type-unpin */
	const struct advice_finding **findings;	/* best first */
	size_t nr_findings;		/* how many */
	/* The diagnosis of each costly data structure that has no finding. */
	struct advice_lines unremedied;
	struct advice_lines withheld;	/* the findings that are not given, each with the reason */
	double covered_percent;		/* the share of the profile that the types have */
	struct type_advice **types;	/* those with findings first, in the order of their best */
	size_t nr_types;		/* how many */
};

/*
 * This may search whole binaries, which takes seconds for a kernel.
 * Return: 0, -ENOMEM, or -EINTR or -EINVAL after a message.
 */
int advice_report__init(struct advice_report *report, struct type_report *shown);

/* The same, once for each @report.  Return: it, or an ERR_PTR. */
const struct advice_report *type_report__advice(struct type_report *report);

/* "reorder" and so on. */
const char *advice_kind__name(enum advice_kind kind);

/* "12.3%  pool      struct node  ...", without a newline. */
const char *advice_finding__headline(const struct advice_finding *finding, struct tf_arena *arena);

/* Whether it has details to show. */
static inline bool type_advice__is_shown(const struct type_advice *advice, bool named)
{
	return advice->nr_findings || (named && !advice->is_nested);
}

#endif /* __PERF_TYPE_VIEWS_ADVICE_FINDINGS_H */
