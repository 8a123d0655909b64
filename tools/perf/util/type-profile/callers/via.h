/* SPDX-License-Identifier: GPL-2.0 */
/* The member through which a sample's object was reached: the sort key typevia. */
#ifndef __PERF_TYPE_PROFILE_CALLERS_VIA_H
#define __PERF_TYPE_PROFILE_CALLERS_VIA_H

#include "util/type-profile/analysis.h"
#include "util/typeflow/api/callers.h"

/* Fills in tf_answer::via. */
extern const struct type_analysis type_vias;

/* The call in whose function a site's owner was named; @flow is NULL if no caller did that. */
struct site_call {
	struct typeflow *flow;
	u64 address;
};

#define type_site__call(site) ((struct site_call *)type_data(site, &type_vias))

/* "struct rq +0x10 (curr)", shortened to fit.  Return: the length. */
size_t type_site__scnprintf_via(const struct type_site *site, char *buf, size_t size);

/* Orders sites so that those are equal whose objects are reached alike. */
int type_site__cmp_vias(const struct type_site *left, const struct type_site *right);

#endif /* __PERF_TYPE_PROFILE_CALLERS_VIA_H */
