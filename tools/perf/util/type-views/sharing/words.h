/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of data that can contend: each is one, by whichever type or union arm it is reached. */
#ifndef __PERF_TYPE_VIEWS_SHARING_WORDS_H
#define __PERF_TYPE_VIEWS_SHARING_WORDS_H

#include "log.h"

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

#endif /* __PERF_TYPE_VIEWS_SHARING_WORDS_H */
