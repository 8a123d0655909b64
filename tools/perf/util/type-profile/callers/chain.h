/* SPDX-License-Identifier: GPL-2.0 */
/* A sample's callers, in one form for every kind of call chain. */
#ifndef __PERF_TYPE_PROFILE_CALLERS_CHAIN_H
#define __PERF_TYPE_PROFILE_CALLERS_CHAIN_H

#include "util/type-profile/analysis.h"
#include "util/typeflow/api/callers.h"

struct evsel;
struct perf_sample;
struct thread;

/* Only holds what has been read of call frame information. */
extern const struct type_analysis type_frame_rules;

/* @ip lies within the call.  @unwinding is an enum tf_unwinding, but unknown for the kernel. */
struct chain_frame {
	u64 ip;
	u8 cpumode;
	u8 unwinding;
};

/*
 * Fills in up to @most callers, innermost first, without inlined ones.  Unless it is NULL,
 * @start is set to the instruction at which the chain was taken.  Return: how many.
 */
int sample__callers(struct perf_sample *sample, const struct evsel *evsel, struct thread *thread,
		    struct chain_frame *frames, int most, u64 *start);

#endif /* __PERF_TYPE_PROFILE_CALLERS_CHAIN_H */
