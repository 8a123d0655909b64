/* SPDX-License-Identifier: GPL-2.0 */
/* What contention is judged by: who touched which cache line when, sample by sample. */
#ifndef __PERF_TYPE_VIEWS_SHARING_LOG_H
#define __PERF_TYPE_VIEWS_SHARING_LOG_H

#include "util/type-profile/analysis.h"
#include "contention.h"

/* Past this, only every second stretch of the recording is kept, then every fourth. */
#define SHARING_MOST_SAMPLES	(1U << 19)
/* Fewer pairs of samples than these show nothing. */
#define SHARING_LEAST_PAIRS	3
#define SHARING_KERNEL		(-1)

struct sharing_word;
struct unsampled_stores;

/**
 * struct logged_sample - a sample with a type
 * @site: its site
 * @time: 0 if that was not recorded
 * @address: of the data; physical or in a shared file where that is known; or 0
 * @space: a hash of what @address is relative to
 * @process: a pid, or SHARING_KERNEL
 * @accessor: see accessors.h
 * @cpu: -1 if it was not recorded
 * @stretch: of the recording
 * @hitm: the line came from another CPU's cache
 * @in_shared_map: @address is an offset in a file that is mapped as shared
 * @unmapped: whether other processes have the same memory at @address is not known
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
	bool unmapped;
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
 * @last_times: by event and thread
 * @gaps: between a thread's samples of one event, by their logarithm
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
	struct tf_table last_times;
	u64 gaps[65];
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

/* The usual time between two samples of a thread that is running, in nanoseconds. */
u64 sharing_log__period(const struct sharing_log *log);

#endif /* __PERF_TYPE_VIEWS_SHARING_LOG_H */
