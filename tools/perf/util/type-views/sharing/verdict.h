/* SPDX-License-Identifier: GPL-2.0 */
/* Why a recording cannot show sharing for certain. */
#ifndef __PERF_TYPE_VIEWS_SHARING_VERDICT_H
#define __PERF_TYPE_VIEWS_SHARING_VERDICT_H

#include "pairs.h"

/* Less of the profile than this is negligible. */
#define SHARING_LEAST_PERCENT 0.1

/* What a finding on such a @basis lacks, and what to record. */
const char *sharing_log__doubt(const struct sharing_log *log, enum pair_basis basis, bool in_kernel);

#endif /* __PERF_TYPE_VIEWS_SHARING_VERDICT_H */
