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

/**
 * struct logged_sample - a sample with a type
 * @site: its site
 * @time: 0 if that was not recorded
 * @address: of the data; physical or in a shared file where that is known; or 0
 * @space: a hash of what @address is relative to
 * @process: a pid, or SHARING_KERNEL
 * @accessor: a thread, or a CPU with ACCESSOR_IS_CPU
 * @cpu: -1 if it was not recorded
 * @stretch: of the recording
 * @hitm: the line came from another CPU's cache
 * @in_shared_map: @address is an offset in a file that is mapped as shared
 */
struct logged_sample {
	const struct type_site *site;
	u64 time;
	u64 address;
	u64 space;
	s32 process;
	u32 accessor;
	s16 cpu;
	u16 stretch;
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

/* Of a site.  @nr_logged counts its samples in the log. */
struct site_sharing {
	struct accessor_set accessors;
	struct sharing_word *word;
	struct unsampled_stores *stores;
	u32 nr_logged;
	bool is_own;		/* it is reached from a stack, or from a CPU's or a thread's data */
};

/**
 * struct type_lineage - a type, and those that start with it
 * @holder: a sampled type whose first member it is, or NULL
 * @nr_logged: the samples on all of these types, in user space
 * @nr_switches: those that are from another process than the one before
 * @process: of the latest
 * @nr_located: those that have an address
 * @users: of all of them
 * @located_users: of those with an address
 * @nr_instances: that those fell on
 * @start: where in a cache line all of them start, or else 0
 * @has_holders: it is the first member of several unrelated types
 * @is_on_stack: some instance is
 * @in_shared_map: some instance lies in memory that processes can share
 * @is_shared: two accessors were seen on one instance
 */
struct type_lineage {
	const struct tf_type *holder;
	u32 nr_logged;
	u32 nr_switches;
	s32 process;
	u32 nr_located;
	struct accessor_set users;
	struct accessor_set located_users;
	u32 nr_instances;
	u32 start;
	bool has_holders;
	bool is_on_stack;
	bool in_shared_map;
	bool is_shared;
};

/**
 * struct sharing_log - the samples of a profile
 * @samples: those with a type, but for private data that has no address
 * @count: how many
 * @nr_offered: how many there would be without SHARING_MOST_SAMPLES
 * @thinning: one stretch in 1 << @thinning is kept
 * @all: every sample, with a type or not
 * @cpus: on which they were taken, if that was recorded
 * @nr_lost: samples that lack a type, but may access data
 * @functions: a struct activity for each symbol
 * @threaded: the processes that have a second thread
 * @timer: the first timer that has a sample, or NULL
 * @timer_period: its period, in nanoseconds
 * @has_addresses: some access through a pointer has one: in user space, and in the kernel
 * @has_data_maps: the recording tells which memory processes share
 * @model: once that was worked out
 */
struct sharing_log {
	struct logged_sample *samples;
	u32 count;
	u64 nr_offered;
	u32 thinning;
	struct activity all;
	struct accessor_set cpus;
	u64 nr_lost;
	struct tf_table functions;
	struct tf_table threaded;
	const struct evsel *timer;
	u64 timer_period;
	bool has_addresses[2];
	bool has_data_maps;
	struct type_sharing model;
};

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

/**
 * struct sharing_word - a member, in all instances of its type
 * @type: the innermost type at the object's start that holds it: struct sock in a udp_sock
 * @family: the innermost one there at all: struct sock_common
 * @variable: for a global that is no struct, type_site::global; else NULL
 * @offset: in @type
 * @size: the most that one access covers
 * @id: counts the words
 * @all: its samples
 * @shared: those in lines that several accessors use
 * @nr_logged: its samples in the log
 * @nr_located: those of them that have an address
 * @nr_hitm: those that took the line from another CPU
 * @nr_stores: its samples that write
 * @process: one that uses it
 * @itself: the finding that it is truly shared, or NULL
 * @changes_hands: its line goes from one CPU to another, which use it by turns
 * @undecided: its line is used by several, and the samples do not show when
 */
struct sharing_word {
	const struct sampled_type *type;
	const struct sampled_type *family;
	const struct type_site *variable;
	u64 offset;
	u32 size;
	u32 id;
	struct word_weight all;
	struct word_weight shared;
	u32 nr_logged;
	u32 nr_located;
	u32 nr_hitm;
	u64 nr_stores;
	s32 process;
	const struct sharing_finding *itself;
	bool changes_hands;
	bool undecided;
};

/* The stores that run whenever some sampled access does, to the same object. */
struct unsampled_stores {
	struct unsampled_store {
		struct type_site site;
		struct sharing_word *word;
	} *stores;
	u32 count;
};

static inline struct type_lineage *sampled_type__lineage(const struct sampled_type *type)
{
	return type_data(type, &type_contention);
}

static inline const struct sampled_type *sampled_type__family(const struct sampled_type *type)
{
	return type_site__sharing(type->sites)->word->family;
}

/* Whether several processes use it at once, and not one after the other. */
static inline bool type_lineage__is_in_processes(const struct type_lineage *lineage)
{
	return 8 * lineage->nr_switches > lineage->nr_logged + 8;
}

/* Gives each site its word and its stores, and each sample what address it can.  0 or -ENOMEM. */
int sharing_log__find_words(struct sharing_log *log, struct type_profile *profile);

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

/**
 * struct word_pair - the pairs of samples on two words, in all lines
 * @words: the one that comes first in its type, and the other; or one word twice
 * @finding: the sides and the first line.  Unless that is located, it is a line of the type.
 * @hits: by the periods from the first word's sample to the second's, and by the gap that is
 *	left over.  A pair counts twice: once from each side if both write.
 * @nr_before: in lines that keep changing hands, how often the first word's sample came first
 * @nr_after: and how often it came second
 * @nr_crowded: the close pairs in lines that kept more than one CPU busy
 * @last_line: the latest in which they were seen
 * @relation: an enum pair_relation
 * @is_atomic: some write is
 * @is_finding: if only a possible one
 */
struct word_pair {
	struct sharing_word *words[2];
	struct sharing_finding finding;
	u32 hits[PAIR_NR_LAGS][PAIR_NR_GAPS];
	u32 nr_before;
	u32 nr_after;
	u32 nr_crowded;
	u64 last_line;
	u8 relation;
	bool is_atomic;
	bool is_finding;
};

/* It starts zeroed but for @log and @line_size. */
struct word_pairs {
	const struct sharing_log *log;
	u32 line_size;
	struct word_pair **pairs;
	size_t count;
	struct tf_table by_key;
	struct tf_arena arena;
};

/* Also sets sharing_word::shared.  Return: 0 or -ENOMEM. */
int word_pairs__find(struct word_pairs *pairs);
void word_pairs__exit(struct word_pairs *pairs);

/* The same two words by their type alone, or NULL. */
const struct word_pair *word_pairs__by_type(const struct word_pairs *pairs,
					    const struct word_pair *pair);

enum pair_timing word_pair__timing(const struct word_pair *pair);

/* What a finding that is not certain lacks, and what to record. */
const char *sharing_log__doubt(const struct sharing_log *log, bool located, bool in_kernel);

void accessor_set__add(struct accessor_set *set, u32 accessor);
void accessor_set__merge(struct accessor_set *set, const struct accessor_set *other);

/* False only if both sets are whole, hold threads, and have none in common. */
bool accessor_set__may_meet(const struct accessor_set *a, const struct accessor_set *b);

/* "written by thread 7; read by threads 8, 9", without a part whose set is empty. */
const char *describe_accessors(const struct accessor_set *writers,
			       const struct accessor_set *readers, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_SHARING_MODEL_H */
