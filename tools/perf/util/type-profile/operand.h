/* SPDX-License-Identifier: GPL-2.0 */
/* What a sample's data source and data address say about the operand that it accessed. */
#ifndef __PERF_TYPE_PROFILE_OPERAND_H
#define __PERF_TYPE_PROFILE_OPERAND_H

#include <linux/types.h>
#include <stdbool.h>

struct perf_sample;
struct type_site;

#define MAX_INSTRUCTION_BYTES 15

/* From the engine's addresses to the process's.  It holds for data too, except in a module. */
u64 sample__load_bias(const struct perf_sample *sample, const struct type_site *site);
bool type_site__is_in_module(const struct type_site *site);

/* Where its access at @site starts, by the address that the hardware gave; or 0. */
u64 sample__access_address(const struct perf_sample *sample, const struct type_site *site);

#endif /* __PERF_TYPE_PROFILE_OPERAND_H */
