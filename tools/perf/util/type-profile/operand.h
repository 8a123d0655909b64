/* SPDX-License-Identifier: GPL-2.0 */
/* What a sample's data source and data address say about the operand that it accessed. */
#ifndef __PERF_TYPE_PROFILE_OPERAND_H
#define __PERF_TYPE_PROFILE_OPERAND_H

#include <linux/types.h>
#include <stdbool.h>

struct perf_sample;
struct thread;
struct type_site;

/* Whether it has either. */
bool sample__describes_operand(const struct perf_sample *sample, const struct type_site *site);

/* Of an instruction's two operands, whether @sample is about @other rather than @site. */
bool sample__prefers_operand(const struct perf_sample *sample, struct thread *thread,
			     const struct type_site *site, const struct type_site *other);

/* Whether its data address shows that it did not access the type of @site. */
bool sample__contradicts(const struct perf_sample *sample, const struct type_site *site);

/* Where its access to the typed @site starts, or 0 if that is not known. */
u64 sample__access_address(const struct perf_sample *sample, const struct type_site *site);

#endif /* __PERF_TYPE_PROFILE_OPERAND_H */
