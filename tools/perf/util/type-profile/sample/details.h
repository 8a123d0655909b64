/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps type_site::details. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H
#define __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H

#include <stdbool.h>

struct perf_sample;
struct type_count;
struct type_site;

/* @count is that of @sample.  Return: 0 or -ENOMEM. */
int type_site__add_detail(struct type_site *site, const struct perf_sample *sample,
			  const struct type_count *count, bool located);
void type_details__exit(void);

#endif /* __PERF_TYPE_PROFILE_SAMPLE_DETAILS_H */
