/* SPDX-License-Identifier: GPL-2.0 */
/* A sample's data address: from the hardware, or else from the recorded registers. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_ADDRESS_H
#define __PERF_TYPE_PROFILE_SAMPLE_ADDRESS_H

#include <linux/types.h>
#include <stdbool.h>

struct evsel;
struct perf_sample;
struct type_site;
struct type_totals;

/* Whether any of its samples can have one. */
bool evsel__gives_addresses(const struct evsel *evsel);

/* Sets @address, to 0 if it is not known or not wanted.  Return: 0 or -ENOMEM. */
int type_site__locate(struct type_site *site, struct perf_sample *sample, struct type_totals *totals,
		      u64 *address);

void type_addresses__exit(void);

#endif /* __PERF_TYPE_PROFILE_SAMPLE_ADDRESS_H */
