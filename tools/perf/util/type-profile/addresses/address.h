/* SPDX-License-Identifier: GPL-2.0 */
/* A sample's data address: from the hardware, or else from the recorded registers. */
#ifndef __PERF_TYPE_PROFILE_ADDRESSES_ADDRESS_H
#define __PERF_TYPE_PROFILE_ADDRESSES_ADDRESS_H

#include "util/type-profile/analysis.h"

extern const struct type_analysis type_addresses;
extern const struct type_analysis type_instances;

/* Where the sample's access starts; 0 if that is not known. */
#define type_sample__address(sample) type_sample__value(sample, &type_addresses)

struct tf_address_expr;

/* Of a sampled site; NULL if it is no access, or cannot be analysed. */
const struct tf_operation *type_site__operation(const struct type_site *site);

/* What the sample's registers make of @expr.  Return: false if it lacks them. */
bool type_sample__evaluate(const struct type_sample *sample, const struct tf_address_expr *expr,
			   u64 *value);

/* Whether any of its samples can have one. */
bool evsel__gives_addresses(const struct evsel *evsel);

#endif /* __PERF_TYPE_PROFILE_ADDRESSES_ADDRESS_H */
