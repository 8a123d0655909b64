/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who accessed which data, and when.  A party is a thread, or in the kernel a
 * CPU if the samples name one: threads on one CPU do not take lines from each other.
 */
#ifndef __PERF_TYPE_VIEWS_PARTIES_H
#define __PERF_TYPE_VIEWS_PARTIES_H

#include "tally.h"

#define PARTY_IS_CPU		(1U << 31)
#define PARTY_SET_CAPACITY	16

/* The lowest few of some parties, in order. */
struct party_set {
	u32 parties[PARTY_SET_CAPACITY];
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
 * struct party_access - some samples of one party at one site
 * @site: the site
 * @space: of @address
 * @address: of the data, if @located
 * @time: when
 * @nr_samples: how many
 * @nr_hitm: as in struct access_tally
 * @process: the pid, or one value for all of the kernel
 * @party: a thread's id, or a CPU's number with PARTY_IS_CPU
 * @located: the samples have an address, or the data is a global
 */
struct party_access {
	const struct type_site *site;
	struct address_space space;
	u64 address;
	struct time_span time;
	u64 nr_samples;
	u64 nr_hitm;
	s32 process;
	u32 party;
	bool located;
};

struct party_accesses {
	struct party_access *accesses;
	size_t count;
};

/* Appends the accesses to @type, but not those that only their own party can make. */
int party_accesses__add(struct party_accesses *list, const struct sampled_type *type,
			struct tf_arena *arena);

u32 type_detail__party(const struct type_detail *detail, const struct type_site *site);

/* The size of the array whose unknown element @site accesses, or 0. */
u64 type_site__array_size(const struct type_site *site);

int address_space__compare(const struct address_space *a, const struct address_space *b);

void time_span__extend(struct time_span *span, struct time_span other);
/* False only if one clearly ended before the other began, as an initialisation does. */
bool time_span__may_overlap(struct time_span a, struct time_span b);

void party_set__add(struct party_set *set, u32 party);

/* "written by thread 7; read by threads 8, 9", without a part whose set is empty. */
const char *describe_parties(const struct party_set *writers, const struct party_set *readers,
			     struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_PARTIES_H */
