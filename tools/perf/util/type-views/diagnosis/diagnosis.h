/* SPDX-License-Identifier: GPL-2.0 */
/* Why some data is slow: how its address is found, over how much memory, and whether it waits. */
#ifndef __PERF_TYPE_VIEWS_DIAGNOSIS_DIAGNOSIS_H
#define __PERF_TYPE_VIEWS_DIAGNOSIS_DIAGNOSIS_H

#include "util/type-profile/addresses/footprint.h"
#include "util/type-views/common/view.h"
#include "working-set.h"

/**
 * struct stall - an instruction that waits for memory, as it does under one pattern of callers
 * @site: of the instruction
 * @pattern: one of that site's
 * @operation: what the instruction does
 * @working_set: of the instruction; if its samples have no addresses, that of the diagnosis
 * @percent: the part of the profile that is this waiting
 */
struct stall {
	const struct type_site *site;
	const struct type_pattern *pattern;
	const struct tf_operation *operation;
	struct working_set working_set;
	double percent;
};

enum stall_verdict {
	STALL_UNKNOWN,		/* too few samples, or an event that says nothing of time */
	STALL_CACHED,		/* the data stays in the cache */
	STALL_BUSY,		/* the instructions draw no more than their neighbours */
	STALL_WAITS,
};

/**
 * struct diagnosis - of some sites: those of a type, say, or of an owner
 * @sites: those of them that are of one measure, the main one if possible
 * @count: their samples
 * @percent: their part of that measure
 * @waiting_percent: the part of that measure in @stalls
 * @pattern: the one that has most samples, or NULL
 * @pattern_part: of @count, from 0 to 1, that is of its kind
 * @working_set: of all @sites
 * @stalls: the costliest first
 * @nr_stalls: how many
 * @verdict: on most of @count
 */
struct diagnosis {
	struct site_span sites;
	struct type_count count;
	double percent;
	double waiting_percent;
	const struct type_pattern *pattern;
	double pattern_part;
	struct working_set working_set;
	struct stall *stalls;
	size_t nr_stalls;
	enum stall_verdict verdict;
};

/* Has the profile keep what a diagnosis needs.  Call it before any sample. */
void diagnosis__want(void);

/* If memory runs out, @arena tells. */
void diagnosis__init(struct diagnosis *diagnosis, struct site_span sites, struct tf_arena *arena);

/* "stream (stride 8, about 3 rounds)", "chase for 60%", or NULL if it is not known. */
const char *diagnosis__pattern(const struct diagnosis *diagnosis, struct tf_arena *arena);

/* "waits for 95% of its time, on first touch at list.c:12", "busy, not waiting" and so on. */
const char *diagnosis__waiting(const struct diagnosis *diagnosis, struct tf_arena *arena);

/* The pattern, the working set and the waiting, in one line. */
const char *diagnosis__text(const struct diagnosis *diagnosis, struct tf_arena *arena);

/* "`next` of struct node" or "`table`"; NULL if @via is, or has no name. */
const char *tf_via__name(const struct tf_via *via, struct tf_arena *arena);

/* A struct or a union; or the scalars of one type behind one @owner, which may be NULL. */
struct data_structure {
	const struct sampled_type *type;
	const char *owner;
	struct diagnosis diagnosis;
};

struct data_structures {
	struct data_structure *all;
	size_t count;
};

/* Those of the @ranking's types that have @min_percent of the profile, the costliest first. */
void data_structures__init(struct data_structures *list, const struct type_ranking *ranking,
			   double min_percent, struct tf_arena *arena);

/* "struct node", or "double behind `normal` of struct facet". */
const char *data_structure__name(const struct data_structure *structure, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_DIAGNOSIS_DIAGNOSIS_H */
