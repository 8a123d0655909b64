/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses that each typed site has accessed, and the values that it has loaded. */
#ifndef __PERF_TYPE_PROFILE_ADDRESSES_FOOTPRINT_H
#define __PERF_TYPE_PROFILE_ADDRESSES_FOOTPRINT_H

#include "util/type-profile/analysis.h"
#include "util/typeflow/api/patterns.h"

/* After each such number of addresses in all sites together, half as many samples are taken. */
#define FOOTPRINT_PLACES_PER_HALVING	(1 << 16)
#define FOOTPRINT_MAX_PLACES		(1 << 20)

/* A place is an address in these low bits, and its process above them. */
#define PLACE_ADDRESS_BITS	48

/* What one site's samples show of its data. */
struct footprint {
	const struct tf_operation *operation;	/* of the sampled instruction, or NULL */
	struct tf_table places;	/* the number of samples at each */
	u64 last;		/* the place of the latest sample */
	s64 drift;		/* samples above the one before, less those below */
	u64 nr_values;		/* the samples that show what was loaded */
	u64 magnitude;		/* the bits that those values need, besides their sign */
};

extern const struct type_analysis type_footprints;

/* Empty unless type_footprints is on. */
static inline const struct footprint *type_site__footprint(const struct type_site *site)
{
	return type_data(site, &type_footprints);
}

/* By now, the place of one sample in this many is kept. */
u64 type_profile__thinning(const struct type_profile *profile);

#endif /* __PERF_TYPE_PROFILE_ADDRESSES_FOOTPRINT_H */
