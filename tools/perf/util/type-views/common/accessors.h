/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who accessed which data, and when.  An accessor is a thread, or in the kernel a
 * CPU if the samples name one: threads on one CPU do not take lines from each other.
 */
#ifndef __PERF_TYPE_VIEWS_COMMON_ACCESSORS_H
#define __PERF_TYPE_VIEWS_COMMON_ACCESSORS_H

#include "tally.h"

#define ACCESSOR_SET_CAPACITY	16

/* A sorted set that keeps only its lowest few accessors. */
struct accessor_set {
	u32 accessors[ACCESSOR_SET_CAPACITY];
	u32 count;
	bool overflowed;
};

/* From the first sample to the last, in nanoseconds; zeroes if times were not recorded. */
struct time_span {
	u64 first;
	u64 last;
};

/* Addresses can be compared within one of these: a process, the kernel or physical memory. */
struct address_space {
	s64 owner;
	const struct dso *file;	/* for a global's address in its file, else NULL */
};

/**
 * struct data_access - some samples of one accessor at one site
 * @site: the site
 * @space: of @address
 * @address: of the data, if @located
 * @time: when
 * @nr_samples: how many
 * @percent: of the profile
 * @nr_meetings: as in struct line_use
 * @nr_hitm: as in struct access_tally
 * @process: the pid, or one value for all of the kernel
 * @accessor: a thread's id, or a CPU's number with ACCESSOR_IS_CPU
 * @located: the samples have an address, or the data is a global
 * @implied: it is a store without samples; the counts are of an access that it runs with
 */
struct data_access {
	const struct type_site *site;
	struct address_space space;
	u64 address;
	struct time_span time;
	u64 nr_samples;
	double percent;
	u64 nr_meetings;
	u64 nr_hitm;
	s32 process;
	u32 accessor;
	bool located;
	bool implied;
};

struct access_list {
	struct data_access *accesses;
	size_t count;
};

/* Appends the accesses to @type, or to all if it is NULL, but for unlocated private data. */
int access_list__add(struct access_list *list, const struct sampled_type *type,
		     struct tf_arena *arena);

/* The size of the array whose unknown element @site accesses, or 0. */
u64 type_site__array_size(const struct type_site *site);

int address_space__compare(const struct address_space *a, const struct address_space *b);

void time_span__extend(struct time_span *span, struct time_span other);
/* False only if one clearly ended before the other began, as an initialisation does. */
bool time_span__may_overlap(struct time_span a, struct time_span b);

void accessor_set__add(struct accessor_set *set, u32 accessor);

/* "written by thread 7; read by threads 8, 9", without a part whose set is empty. */
const char *describe_accessors(const struct accessor_set *writers,
			       const struct accessor_set *readers, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_COMMON_ACCESSORS_H */
