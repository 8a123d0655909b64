/* SPDX-License-Identifier: GPL-2.0 */
/* The type whose memory a sample makes, first touches or frees: the sort key typealloc. */
#ifndef __PERF_TYPE_PROFILE_ALLOCATIONS_ALLOCATIONS_H
#define __PERF_TYPE_PROFILE_ALLOCATIONS_ALLOCATIONS_H

#include "util/type-profile/analysis.h"
#include "util/typeflow/api/allocations.h"

/* The samples of one event under one call, or at one first touch. */
struct sampled_allocation {
	struct sampled_allocation *next;	/* in the profile; in no order */
	struct evsel *evsel;		/* the event */
	const char *name;		/* of the type, or why there is none */
	u64 identity;			/* of the type, or 0 */
	struct typeflow *flow;		/* the engine of @call, or NULL */
	/* For ALLOCATION_TOUCHES, its address is that of the access. */
	struct tf_allocation call;
	/* The samples.  For their bytes, see evsel__bytes_per_period(). */
	struct type_count count;
	u8 kind;			/* an enum allocation_kind */
};

extern const struct type_analysis type_allocations, type_bytes;

/* NULL unless type_allocations is on. */
#define type_sample__allocation(sample) \
	((struct sampled_allocation *)(uintptr_t)type_sample__value(sample, &type_allocations))

/* The first of the list; NULL unless type_allocations is on. */
const struct sampled_allocation *type_profile__allocations(const struct type_profile *profile);

/* In bytes.c. */

bool evsel__is_page_fault(const struct evsel *evsel);

/* Whether it is a tracepoint in an allocator, as those of the kernel's slabs are. */
bool evsel__traces_allocations(struct evsel *evsel);

/* The value of a tracepoint's field; 0 if it has none of that @name. */
u64 perf_sample__field(struct perf_sample *sample, const char *name);

/* What one unit of its raw periods stands for; 0 if it does not measure memory. */
u64 evsel__bytes_per_period(struct evsel *evsel);

/* "1.2 MiB".  Return: the length. */
int scnprintf_bytes(char *buf, size_t size, u64 bytes);

#endif /* __PERF_TYPE_PROFILE_ALLOCATIONS_ALLOCATIONS_H */
