/* SPDX-License-Identifier: GPL-2.0 */
/* Tells a user why an instruction has its answer. */
#ifndef __PERF_TYPEFLOW_API_EXPLAIN_H
#define __PERF_TYPEFLOW_API_EXPLAIN_H

#include <linux/types.h>
#include <stdio.h>

struct typeflow;

/* Prints how the answer for @address came about, or where the trail was lost.  0 or -ENOMEM. */
int typeflow__explain(struct typeflow *flow, u64 address, FILE *out);

#endif /* __PERF_TYPEFLOW_API_EXPLAIN_H */
