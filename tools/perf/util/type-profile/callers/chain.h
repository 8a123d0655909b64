/* SPDX-License-Identifier: GPL-2.0 */
/* A sample's callers, in one form for every kind of call chain. */
#ifndef __PERF_TYPE_PROFILE_CALLERS_CHAIN_H
#define __PERF_TYPE_PROFILE_CALLERS_CHAIN_H

#include <linux/types.h>
#include <stdbool.h>

struct evsel;
struct perf_sample;
struct thread;

/* @ip lies within the call.  @by_frame_pointers is unknown for the kernel, and false. */
struct chain_frame {
	u64 ip;
	u8 cpumode;
	bool by_frame_pointers;
};

/* Fills in up to @most callers, innermost first, without inlined ones.  Return: how many. */
int sample__callers(struct perf_sample *sample, const struct evsel *evsel, struct thread *thread,
		    struct chain_frame *frames, int most);

#endif /* __PERF_TYPE_PROFILE_CALLERS_CHAIN_H */
