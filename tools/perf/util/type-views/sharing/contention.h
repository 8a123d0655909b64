/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one model of contention: which data one CPU writes while another uses the same
 * cache line.  The sharing view, the advice and the exports all read it.
 */
#ifndef __PERF_TYPE_VIEWS_SHARING_CONTENTION_H
#define __PERF_TYPE_VIEWS_SHARING_CONTENTION_H

#include "util/type-profile/analysis.h"

struct sharing_log;

/* An accessor is a thread; or in the kernel, where any thread does any job, a CPU. */
#define ACCESSOR_IS_CPU		(1U << 31)
#define ACCESSOR_SET_CAPACITY	16

/* A sorted set that keeps only its lowest few accessors. */
struct accessor_set {
	u32 accessors[ACCESSOR_SET_CAPACITY];
	u32 count;
	bool overflowed;
};

enum sharing_verdict {
	SHARING_ABSENT,
	SHARING_UNKNOWN,
	SHARING_FOUND,
};

/* One of the two members of a finding. */
struct sharing_side {
	const struct type_site *site;	/* any that accesses it, for its type and its path */
	/* The busiest site that writes it, or NULL.  That store may have no samples. */
	const struct type_site *store;
	const struct type_site *load;	/* likewise, that only reads it */
	const char *name;		/* "rx", "shared.rx" for a global, or "slots[]" */
	/* Who was seen to write it while the line was in use elsewhere. */
	struct accessor_set writers;
	struct accessor_set readers;	/* likewise, to read it */
	u64 nr_samples;			/* in the lines that several use */
};

/* Two members that contend, pooled over all instances. */
struct sharing_finding {
	/* For one member, the second has only its @site and its @name. */
	struct sharing_side sides[2];
	const char *doubt;		/* unless @certain, what is missing and what to record */
	u64 nr_lines;			/* in how many lines the two were seen together */
	double percent;			/* the part of the profile that would stop waiting */
	u64 nr_hitm;			/* samples whose line came from another CPU's cache */
	bool is_false;			/* the members do not overlap */
	bool in_one_object;		/* they are not in neighbouring objects or array elements */
	bool located;			/* addresses show that the line is the same */
	bool certain;			/* and times show that different CPUs used it at once */
	bool negligible;		/* it rests on a negligible part of the profile */
};

/* Of the whole profile, as one line can hold several types.  The certain and costly come first. */
struct type_sharing {
	struct sharing_finding **findings;
	size_t nr_findings;
	const struct sharing_log *log;
	struct type_profile *profile;
};

/* @reason is a sentence; for SHARING_UNKNOWN it also says what to record. */
struct sharing_summary {
	enum sharing_verdict verdict;
	const char *reason;
};

/* Whoever will ask for the model must want this before the first sample. */
extern const struct type_analysis type_contention;

/* It is worked out once, and lasts as long as @profile. */
const struct type_sharing *type_profile__sharing(struct type_profile *profile);

/* The verdict on @type, or on the whole profile if that is NULL. */
struct sharing_summary type_sharing__summary(const struct type_sharing *sharing,
					     const struct sampled_type *type,
					     struct tf_arena *arena);

/* "not there", "cannot tell" or "found". */
const char *sharing_verdict__name(enum sharing_verdict verdict);

/*
 * Whether the functions @writer and @user run at the same time, on different CPUs, on one
 * instance of @type.  NULL is a function without samples.  Members that they write and use
 * may be put in one line only on SHARING_ABSENT.
 */
enum sharing_verdict type_sharing__could_meet(const struct type_sharing *sharing,
					      const struct sampled_type *type,
					      const struct symbol *writer,
					      const struct symbol *user);

bool sharing_finding__concerns(const struct sharing_finding *finding,
			       const struct sampled_type *type);

/* The finding as one line, without a newline. */
const char *sharing_finding__text(const struct sharing_finding *finding, struct tf_arena *arena);

/* "struct conn", or "struct conn and struct slot". */
const char *sharing_finding__types(const struct sharing_finding *finding, struct tf_arena *arena);

/* "written at conn.c:12 in receive(); read at ...", for one of its sides; or "". */
const char *sharing_side__lines(const struct sharing_side *side, struct tf_arena *arena);

/* What was left out because the recording is too large, or NULL. */
const char *type_sharing__limits(const struct type_sharing *sharing, struct tf_arena *arena);

/* The size of the array whose unknown element @site accesses, or 0. */
u64 type_site__array_size(const struct type_site *site);

/* "rx", "shared.rx" for a global, or "slots[]". */
const char *type_site__data_name(const struct type_site *site, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_SHARING_CONTENTION_H */
