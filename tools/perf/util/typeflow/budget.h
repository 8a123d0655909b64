/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Budgets for every walk over data that comes from a user's binary.  Each is
 * far above what real programs need; Documentation/limits.md lists them.
 */
#ifndef __PERF_TYPEFLOW_BUDGET_H
#define __PERF_TYPEFLOW_BUDGET_H

#define TF_MAX_FUNCTION_BYTES	(16 << 20)	/* code in one function */
#define TF_MAX_TYPE_DEPTH	512		/* members within members */

#define TF_MAX_COMPRESSION	(1 << 16)	/* a section's size over its compressed size */
#define TF_MAX_RELOCATIONS	(1 << 25)	/* dynamic relocations in one file */
#define TF_MAX_MODULE_BYTES	(1 << 30)	/* a module's size in memory */
#define TF_MAX_SYMBOL_DEPTH	64		/* symbols within symbols */
#define TF_MAX_CFA_DEPTH	64		/* remembered states in one FDE */
#define TF_MAX_CIE_BYTES	4096		/* one CIE */
#define TF_MAX_STUB_INSNS	24		/* a PLT stub, or a paravirt function */

#endif /* __PERF_TYPEFLOW_BUDGET_H */
