/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a question about a sample along its call chain, one caller at a time. */
#ifndef __PERF_TYPE_PROFILE_CALLERS_STEPS_H
#define __PERF_TYPE_PROFILE_CALLERS_STEPS_H

#include "util/type-profile/analysis.h"
#include "util/typeflow/api/callers.h"

/* In chain.c: a sample's callers, in one form for every kind of call chain. */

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

/* A frame.  @flow is NULL if its file cannot be analysed; @address is that engine's. */
struct chain_caller {
	struct type_profile *profile;
	struct addr_location *al;
	struct typeflow *flow;
	u64 address;
	enum tf_unwinding unwinding;
};

/* What is asked of each caller.  A step is its state, which starts with a tf_caller_frame. */
struct chain_question {
	size_t size;		/* of a step */
	/* Fills in the first step, for all samples of the site. */
	void (*start)(void *step, const struct type_sample *sample, int variant);
	/* Takes @step, a copy of the one before, to @caller.  NULL for just typeflow__follow(). */
	void (*ask)(void *step, const struct chain_caller *caller);
	/* A kernel's sample goes on to the instruction that entered it, and its callers. */
	bool leaves_kernel;
	/* NULL, or gives a place in the one call that is known without a chain, or 0. */
	u64 (*only_call)(struct perf_sample *sample);
};

/* What the engine was asked about a sampled @site. */
static inline struct tf_query type_site__query(const struct type_site *site)
{
	return (struct tf_query){ site->answer.instruction + site->sampled_ip - site->ip,
				  site->stepped_back };
}

/* Unwinds each sample once for all questions. */
extern const struct type_analysis type_steps;

/* Gives a sample to the object that a caller names. */
extern const struct type_analysis type_callers;

/* The last step, for one @variant of the question. */
void *type_sample__ask_callers(struct type_sample *sample, const struct chain_question *question,
			       int variant);

#endif /* __PERF_TYPE_PROFILE_CALLERS_STEPS_H */
