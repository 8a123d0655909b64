// SPDX-License-Identifier: GPL-2.0
/*
 * Tells contention from a hand-over, by the times of the samples in a line.
 *
 * If two threads use a line as they please, it makes no difference to one of them where
 * the other is.  So their samples meet in the line as often at the same moment as they do
 * one, two or more sampling periods apart.  If they take turns, they meet at the same
 * moment only where a turn ends, and far more often some periods apart.
 *
 * Samples are never quite at the same moment, and turns that are shorter than the gap
 * between them look like contention.  So the comparison is made for ever smaller gaps.
 * Lags of whole periods make it fair for two timers that tick a fixed time apart.
 */
#include <math.h>

#include "model.h"

#define SHOWS_CONTENTION	8
/* Close pairs far beyond those of the periods around them are one pass along a pipeline. */
#define MOST_EXCESS		3

static double count_pairs(const struct word_pair *pair, int lag, int widest_gap)
{
	u32 count = 0;

	for (int gap = 0; gap <= widest_gap; gap++)
		count += pair->hits[PAIR_MOST_LAG + lag][gap];
	return count / 2.0;
}

/* Even turns have some lag at which the threads always meet, and that lag shows them best. */
static double expected_pairs(const struct word_pair *pair, int widest_gap)
{
	double sum = 0, most = 0;

	for (int lag = -PAIR_MOST_LAG; lag <= PAIR_MOST_LAG; lag++) {
		double count = lag ? count_pairs(pair, lag, widest_gap) : 0;

		sum += count;
		most = max(most, count);
	}
	return max(sum / (PAIR_NR_LAGS - 1), most - 2 * sqrt(most));
}

/* The counts are Poisson's, so their standard deviation is the root of their mean. */
static bool is_well_below(double count, double mean)
{
	return count < mean - 2 * sqrt(mean);
}

static bool is_well_above(double count, double mean)
{
	return count > mean + 3 * sqrt(mean);
}

enum pair_timing word_pair__timing(const struct word_pair *pair, const struct sharing_log *log)
{
	u32 fewer = min(pair->nr_before, pair->nr_after) / 2;
	u32 more = max(pair->nr_before, pair->nr_after) / 2;
	bool at_once = false, thins_out = false;
	double close = 0, expected = 0, all = expected_pairs(pair, PAIR_NR_GAPS - 2);

	/* Turns cannot keep more than one CPU at a line, however short they are. */
	if (pair->nr_crowded / 2 >= 2 * SHOWS_CONTENTION)
		return TIMING_AT_ONCE;

	for (int gap = 0; gap < PAIR_NR_GAPS; gap++) {
		close = count_pairs(pair, 0, gap);
		expected = expected_pairs(pair, gap);
		if (is_well_below(close, 0.8 * expected)) {
			/* A few pairs may be from a while when the threads had to share a CPU. */
			if (2 * close < expected && expected * (PAIR_NR_GAPS - gap) * 4 >= all)
				return TIMING_BY_TURNS;
			thins_out = true;
		}
		/* A wide gap counts once short turns would show in the narrow ones. */
		at_once |= gap < PAIR_NR_GAPS - 1 && close >= SHOWS_CONTENTION << gap &&
			   is_well_above(close, expected / 2) && close <= MOST_EXCESS * expected;
	}

	if (close >= SHARING_LEAST_PAIRS && 2 * close >= expected)
		return at_once && !thins_out ? TIMING_AT_ONCE : TIMING_CLOSE;
	if (fewer >= SHARING_LEAST_PAIRS && 4 * fewer >= more)
		return TIMING_INTERLEAVED;
	/* Samples can come in bursts, which then look like turns. */
	if (pair->is_atomic && 4 * log->nr_switches > log->all.nr_samples)
		return TIMING_UNKNOWN;
	/* What always goes one way is handed over. */
	return !more || (!fewer && more > SHARING_LEAST_PAIRS) || is_well_below(fewer, more / 2.0) ?
	       TIMING_BY_TURNS : TIMING_UNKNOWN;
}
