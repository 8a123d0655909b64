/* SPDX-License-Identifier: GPL-2.0 */
/* The types to advise on, with all that the sampled functions, and all others, do to them. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_SUBJECTS_H
#define __PERF_TYPE_VIEWS_ADVICE_SUBJECTS_H

#include "util/typeflow/api/reliances.h"
#include "findings.h"

/* A finding on fewer samples, or on less of the profile, is noise. */
#define ADVICE_LEAST_SAMPLES	10
#define ADVICE_LEAST_PERCENT	0.1

/* One of the types around an accessed member: it is at @depth of the path, and at offset @base. */
struct nesting {
	const struct tf_type *type;
	u64 base;
	u32 depth;
};

static inline void nesting__next(struct nesting *nesting, const struct tf_path *path)
{
	const struct tf_member *member = nesting->depth < path->depth ?
					 path->members[nesting->depth++] : NULL;

	nesting->base += member ? member->offset : 0;
	nesting->type = member ? member_aggregate(member) : NULL;
}

#define tf_answer__for_each_nesting(answer, nesting)					\
	for (struct nesting nesting = { (answer)->type, 0, 0 }; nesting.type;		\
	     nesting__next(&nesting, (answer)->path))

struct reliance {
	struct tf_reliance what;
	struct typeflow *flow;
};

/* A sampled type, or a base class or a struct within one. */
struct subject {
	const struct tf_type *type;	/* the layout */
	const struct sampled_type *sampled;	/* itself, or the busiest that holds it */
	/* those of one function through one pointer are adjacent */
	struct subject_access *accesses;
	size_t nr_accesses;
	struct reliance *reliances;	/* what the search has found */
	const char *why_fixed;		/* after that, why no byte of it may move; or NULL */
	u32 nr_reliances;
	u64 nr_samples;			/* of all events */
	double percent;			/* of the profile */
	/* a bit for each enum advice_kind of a change of layout that is worth a try */
	u32 wanted;
	bool needs_search;		/* some advice depends on what may move */
	bool may_have_threads;		/* a binary that uses it can start any */
	bool is_named;			/* by the user */
	bool is_weighed;		/* it has samples enough, or was named */
};

/* It starts zeroed but for @arena. */
struct subjects {
	struct subject **all;
	size_t count;
	struct tf_table by_identity;
	struct type_profile *profile;
	struct tf_arena *arena;
};

void subjects__init(struct subjects *subjects, const struct type_report *shown);

/* "conn.h:12", or "": of @member, or else of @type. */
const char *declaration_line(const struct tf_type *type, const struct tf_member *member,
			     struct tf_arena *arena);

/* NULL unless @type is a subject that is weighed. */
struct subject *subjects__find(const struct subjects *subjects, const struct tf_type *type);

/*
 * Gives @report the advice on the layout of each subject, in their order.
 * Return: 0, -ENOMEM, or -EINTR or -EINVAL after a message.
 */
int subjects__advise_layouts(struct subjects *subjects, struct advice_report *report,
			     const struct type_sharing *sharing);

/* What one remedy makes of one stall. */
struct change {
	const struct stall *stall;	/* given */
	const struct data_structure *structure;	/* given: whose it is */
	struct tf_arena *arena;		/* given */
	const struct tf_type *type;	/* whose declaration changes, if any does */
	const char *text;	/* the change, in a sentence that names the line to change */
	const char *source;		/* that line, or "" */
	struct typeflow *flow;		/* of the binary that has it, if it is code */
	double gain;	/* roughly, the part of the stall that goes.  It only ranks the remedies. */
};

/* Return: whether a remedy of this @kind fits.  Those that move members get only a @gain here. */
bool change__init(struct change *change, enum advice_kind kind);

/* Why a prefetch does not suit @stall, which might be expected to; or NULL. */
const char *stall__why_no_prefetch(const struct stall *stall, struct tf_arena *arena);

/* Return: whether giving each thread its own copy would end the @contention. */
bool change__init_per_thread(struct change *change, const struct sharing_finding *contention);

#endif /* __PERF_TYPE_VIEWS_ADVICE_SUBJECTS_H */
