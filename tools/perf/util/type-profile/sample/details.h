/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of each typed site by data source. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H
#define __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H

#include "util/type-profile/analysis.h"

/* The samples of a site that have one union perf_mem_data_src. */
struct type_detail {
	struct type_detail *next;
	u64 data_src;
	struct type_count count;
};

extern const struct type_analysis type_details;

#define type_site__details(site) (*(struct type_detail **)type_data(site, &type_details))

#define type_site__for_each_detail(site, detail) \
	for (detail = type_site__details(site); detail; detail = detail->next)

/* Whether the line was taken from another CPU's cache. */
bool data_src__is_hitm(u64 data_src);

#endif /* __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H */
