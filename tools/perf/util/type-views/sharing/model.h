/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stages of the model.  log.c keeps the samples, words.c finds the data that they are
 * on, pairs.c pairs those in one cache line, timing.c tells from their times whether the
 * line was used at once, and contention.c makes findings of that.
 */
#ifndef __PERF_TYPE_VIEWS_SHARING_MODEL_H
#define __PERF_TYPE_VIEWS_SHARING_MODEL_H

#include "contention.h"

/* Past this, only every second stretch of the recording is kept, then every fourth. */
#define SHARING_MOST_SAMPLES	(1U << 19)
/* Fewer pairs of samples than these show nothing. */
#define SHARING_LEAST_PAIRS	3
/* Less of the profile than this is negligible. */
#define SHARING_LEAST_PERCENT	0.1
#define SHARING_KERNEL		(-1)

/* A sample with a type. */
struct logged_sample {
	const struct type_site *site;
	u64 time;		/* 0 if that was not recorded */
	u64 address;		/* physical, or in a shared file, where that is known; or 0 */
	u64 space;		/* a hash of what the address is relative to */
	s32 process;		/* a pid, or SHARING_KERNEL */
	u32 accessor;
	s16 cpu;		/* -1 if it was not recorded */
	u16 stretch;		/* of the recording */
	bool hitm;
	bool in_shared_map;
};

/* Who ran some code, and when. */
struct activity {
	struct accessor_set accessors;
	u64 first_time;
	u64 last_time;
	u64 nr_samples;
};

/* A store to the same object that runs whenever some sampled access does. */
struct unsampled_store {
	struct type_site site;
	struct sharing_word *word;
};

struct site_sharing {
	struct accessor_set accessors;
	struct sharing_word *word;
	struct unsampled_store *stores;
	u32 nr_stores;
	u32 nr_logged;
	bool is_own;		/* it is reached from a stack, or from a CPU's or a thread's data */
};

/* A type, and those that start with it. */
struct type_lineage {
	const struct tf_type *holder;	/* some type whose first member it is */
	u32 nr_logged;			/* in user space */
	u32 nr_switches;		/* those from another process than the one before */
	s32 process;			/* of the latest */
	u32 nr_located;			/* samples with an address */
	u32 nr_instances;		/* that those fell on */
	u32 start;			/* where in a cache line all of them start, or else 0 */
	struct accessor_set users;
	struct accessor_set located_users;
	bool has_holders;		/* it is the first member of several unrelated types */
	bool is_on_stack;		/* some instance is */
	bool in_shared_map;		/* likewise */
	bool is_shared;			/* two accessors were seen on one instance */
};

struct sharing_log {
	struct logged_sample *samples;	/* all but those on private data with no address */
	u32 count;
	u64 nr_offered;			/* what that would be without SHARING_MOST_SAMPLES */
	u32 thinning;			/* one stretch in 1 << thinning is kept */
	struct activity all;		/* every sample, with a type or not */
	u64 nr_switches;		/* those by another accessor than the one before */
	u32 accessor;			/* of the latest */
	struct accessor_set cpus;
	u64 nr_lost;			/* samples that lack a type, but may access data */
	struct tf_table functions;	/* a struct activity for each symbol */
	struct tf_table threaded;	/* the processes that have a second thread */
	const struct evsel *timer;	/* the first that has a sample, or NULL */
	u64 timer_period;
	bool has_addresses[2];		/* of pointers: in user space, and in the kernel */
	bool has_data_maps;		/* the recording tells which memory processes share */
	struct word_pair **pairs;
	size_t nr_pairs;
	struct type_sharing model;
};

/* Stands for the global variable that @site accesses, in any file; or 0. */
static inline u64 type_site__global(const struct type_site *site)
{
	return site->answer.storage == TF_STORAGE_GLOBAL ? tf_hash__string(site->answer.variable) :
							   0;
}

static inline struct site_sharing *type_site__sharing(const struct type_site *site)
{
	return type_data(site, &type_contention);
}

/* Threads on one CPU do not take lines from each other. */
static inline bool sharing_log__is_parallel(const struct sharing_log *log)
{
	return log->all.accessors.count > 1 && log->cpus.count != 1;
}

/* Samples, and the part of the profile that they are. */
struct word_weight {
	u64 nr_samples;
	double percent;
};

/* A member, in all instances of its type. */
struct sharing_word {
	const struct sampled_type *type;	/* the innermost base that holds it */
	const struct sampled_type *family;	/* the innermost base of all */
	u64 variable;				/* for a global that is no struct */
	u64 offset;
	u64 order;				/* of the two sides of a finding */
	u32 size;				/* the most that one access covers */
	u32 id;
	struct word_weight all;
	struct word_weight shared;		/* in lines that several accessors use */
	u32 nr_logged;
	u32 nr_located;
	u32 nr_hitm;
	u64 nr_stores;
	s32 process;				/* one that uses it */
	const struct sharing_finding *itself;	/* that it is truly shared, or NULL */
	bool undecided;				/* several use its line, but when? */
};

static inline struct type_lineage *sampled_type__lineage(const struct sampled_type *type)
{
	return type_data(type, &type_contention);
}

/* Whether several processes use it at once, and not one after the other. */
static inline bool type_lineage__is_in_processes(const struct type_lineage *lineage)
{
	return 8 * lineage->nr_switches > lineage->nr_logged + 8;
}

/* Gives each site its word and its stores. */
void sharing_log__find_words(struct sharing_log *log, struct type_profile *profile);

/* Whether addresses show that each instance of @word's type belongs to one accessor. */
bool sharing_word__is_private(const struct sharing_word *word);

/* Whether an @outer has an @inner at @offset, or is one. */
bool tf_type__holds(const struct tf_type *outer, u64 offset, const struct tf_type *inner);

#define PAIR_MOST_LAG	4
#define PAIR_NR_LAGS	(2 * PAIR_MOST_LAG + 1)
/* Gaps of up to 16, 32, 64 and 128 microseconds, and of up to half a period. */
#define PAIR_NR_GAPS	5

enum pair_relation {
	PAIR_OVERLAPS = 1,
	PAIR_IN_ONE_OBJECT,
	PAIR_OF_NEIGHBOURS,
	PAIR_OF_NO_TIME,	/* the objects overlap, so they did not exist together */
};

enum pair_timing {
	TIMING_BY_TURNS,
	TIMING_UNKNOWN,		/* too few samples */
	TIMING_INTERLEAVED,	/* the line keeps changing hands, but no samples are close */
	TIMING_CLOSE,		/* as often close together as threads that run at once would be */
	TIMING_AT_ONCE,
};

/* The pairs of samples on two words, or on one, in all lines.  All its counts are doubled. */
struct word_pair {
	struct sharing_word *words[2];
	struct word_pair *by_type;	/* the same words in a line of their type, or NULL */
	struct sharing_finding finding;
	/* By the periods from the first word's sample to the second's, and the gap left. */
	u32 hits[PAIR_NR_LAGS][PAIR_NR_GAPS];
	u32 nr_before;		/* in mixed lines, the first word's sample came first */
	u32 nr_after;
	u32 nr_crowded;		/* close pairs, in lines that kept more than one CPU busy */
	u64 last_line;
	u8 relation;		/* an enum pair_relation */
	bool is_atomic;		/* some write is */
	bool is_superseded;	/* by a finding with addresses */
	bool is_finding;	/* if only a possible one */
};

/* Those by type come first.  This also sets sharing_word::shared. */
void sharing_log__find_pairs(struct sharing_log *log);

enum pair_timing word_pair__timing(const struct word_pair *pair, const struct sharing_log *log);

/* What a finding that is not certain lacks, and what to record. */
const char *sharing_log__doubt(const struct sharing_log *log, bool located, bool in_kernel);

void accessor_set__add(struct accessor_set *set, u32 accessor);
void accessor_set__merge(struct accessor_set *set, const struct accessor_set *other);

/* "written by thread 7; read by threads 8, 9", without a part whose set is empty. */
const char *describe_accessors(const struct accessor_set *writers,
			       const struct accessor_set *readers, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_SHARING_MODEL_H */
