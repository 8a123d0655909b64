/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs of samples in one cache line, of which one writes; and what their times show. */
#ifndef __PERF_TYPE_VIEWS_SHARING_PAIRS_H
#define __PERF_TYPE_VIEWS_SHARING_PAIRS_H

#include "words.h"

#define PAIR_MOST_LAG	4
#define PAIR_NR_LAGS	(2 * PAIR_MOST_LAG + 1)
/* Gaps of up to 16, 32, 64 and 128 microseconds, and of up to half a period. */
#define PAIR_NR_GAPS	5

/* Why the two samples are taken to be in one line; the best reason first. */
enum pair_basis {
	PAIR_BY_ADDRESS,
	PAIR_IN_PROCESSES,	/* the same address, in processes that may or may not share it */
	PAIR_BY_TYPE,		/* the same line of the type, if the object is the same */
	PAIR_NR_BASES
};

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
 * @finding: the sides and the first line
 * @hits: by the periods from the first word's sample to the second's, and by the gap that is
 *	left over.  A pair counts twice: once from each side if both write.
 * @nr_before: in lines that keep changing hands, how often the first word's sample came first
 * @nr_after: and how often it came second
 * @occupancy: sums, for each close pair, how many CPUs were at the line around then
 * @last_line: the latest in which they were seen
 * @basis: an enum pair_basis
 * @relation: an enum pair_relation
 * @is_atomic: some write is
 */
struct word_pair {
	struct sharing_word *words[2];
	struct sharing_finding finding;
	u32 hits[PAIR_NR_LAGS][PAIR_NR_GAPS];
	u32 nr_before;
	u32 nr_after;
	double occupancy;
	u64 last_line;
	u8 basis;
	u8 relation;
	bool is_atomic;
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

#endif /* __PERF_TYPE_VIEWS_SHARING_PAIRS_H */
