/* SPDX-License-Identifier: GPL-2.0 */
/* What a sample's data source and data address say about the operand that it accessed. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_OPERAND_H
#define __PERF_TYPE_PROFILE_SAMPLE_OPERAND_H

#include <linux/types.h>
#include <stdbool.h>

struct perf_sample;
struct thread;
struct type_site;

#define MAX_INSTRUCTION_BYTES 15

/* Whether it has either. */
bool sample__describes_operand(const struct perf_sample *sample, const struct type_site *site);

/* Of an instruction's two operands, whether @sample is about @other rather than @site. */
bool sample__prefers_operand(const struct perf_sample *sample, struct thread *thread,
			     const struct type_site *site, const struct type_site *other);

/* Whether its data address shows that it did not access the type of @site. */
bool sample__contradicts(const struct perf_sample *sample, const struct type_site *site);

/* From the engine's addresses to the process's.  It holds for data too, except in a module. */
u64 sample__load_bias(const struct perf_sample *sample, const struct type_site *site);
bool type_site__is_in_module(const struct type_site *site);

/* Where its access at @site starts, by the address that the hardware gave; or 0. */
u64 sample__access_address(const struct perf_sample *sample, const struct type_site *site);

#endif /* __PERF_TYPE_PROFILE_SAMPLE_OPERAND_H */
