/* SPDX-License-Identifier: GPL-2.0 */
/* How a sample's address changes: the sort key typepattern, and more for the views. */
#ifndef __PERF_TYPE_PROFILE_ADDRESSES_PATTERN_H
#define __PERF_TYPE_PROFILE_ADDRESSES_PATTERN_H

#include "util/type-profile/analysis.h"
#include "util/typeflow/api/patterns.h"

/* Gives each sample its pattern. */
extern const struct type_analysis type_patterns;

/* The sample's, for a later analysis. */
#define type_sample__pattern(sample) \
	((enum tf_pattern_kind)type_sample__value(sample, &type_patterns))

/* Keeps each site's patterns.  A counted sample's value is its struct type_pattern, or NULL. */
extern const struct type_analysis type_site_patterns;

/*
 * The samples of a site whose call chains give one pattern.
 *
 * For samples without chains, the callers are taken to be those with the most samples.
 */
struct type_pattern {
	struct type_pattern *next;	/* of the same site */
	/* Of the address.  Its @trips is the usual number, if registers tell; else 0. */
	struct tf_pattern own;
	/* Likewise, of the address in the first round of @own's loop.  Only for a stream. */
	struct tf_pattern start;
	struct type_count count;	/* the samples */
	/* No other access through its pointer always comes before the sampled one. */
	bool first_touch;
};

/* After the last sample, the commonest first; NULL if the site accesses no data. */
const struct type_pattern *type_site__patterns(const struct type_site *site);

/* "stream (stride 128, about 3 rounds)", or only "chase".  Return: the length. */
size_t tf_pattern__scnprintf(const struct tf_pattern *pattern, char *buf, size_t size);

#endif /* __PERF_TYPE_PROFILE_ADDRESSES_PATTERN_H */
