/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Budgets for every walk over data that comes from a user's binary.  Each is
 * far above what real programs need; Documentation/limits.md lists them.
 */
#ifndef __PERF_TYPEFLOW_BUDGET_H
#define __PERF_TYPEFLOW_BUDGET_H

#define TF_MAX_FUNCTION_BYTES	(16 << 20)	/* code in one function */
#define TF_MAX_TYPE_DEPTH	512		/* members within members */

#endif /* __PERF_TYPEFLOW_BUDGET_H */
