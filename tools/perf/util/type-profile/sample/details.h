/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of each typed site by thread, CPU and data source. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H
#define __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H

#include "util/type-profile/analysis.h"

/**
 * struct type_detail - the samples of one site that agree in all of these fields
 * @next: of the same site
 * @data_src: a union perf_mem_data_src; 0 if it was not recorded
 * @first_time: of the earliest sample, and no part of the key; 0 if it was not recorded
 * @last_time: likewise, of the latest
 * @pid: the process
 * @tid: the thread
 * @cpu: -1 if it was not recorded
 * @located: the samples have data addresses, which are kept in lines.h
 * @count: the samples
 */
struct type_detail {
	struct type_detail *next;
	u64 data_src;
	u64 first_time;
	u64 last_time;
	s32 pid;
	s32 tid;
	s32 cpu;
	bool located;
	struct type_count count;
};

extern const struct type_analysis type_details;

#define type_site__details(site) (*(struct type_detail **)type_data(site, &type_details))

#define type_site__for_each_detail(site, detail) \
	for (detail = type_site__details(site); detail; detail = detail->next)

#endif /* __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H */
