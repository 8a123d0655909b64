/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Budgets for every walk over data that comes from a user's binary.  Each is
 * far above what real programs need.
 */
#ifndef __PERF_TYPEFLOW_BASE_BUDGET_H
#define __PERF_TYPEFLOW_BASE_BUDGET_H

#define TF_MAX_FUNCTION_BYTES	(16 << 20)	/* code in one function */
#define TF_MAX_FLOW_CELLS	(16 << 20)	/* blocks times registers and stack slots */
#define TF_MAX_SWEEPS		64		/* over one function, towards its fixpoint */
#define TF_MAX_SIBLINGS		256		/* functions on each side, for usage summaries */
#define TF_MAX_SIBLING_BYTES	(12 << 10)	/* their code that is analysed, for one member */
#define TF_MAX_MEMBER_STEPS	2048		/* members tried for one access */
#define TF_MAX_FLEXIBLE_BYTES	(1 << 24)	/* constant offset into a flexible array */
#define TF_MAX_TYPE_DEPTH	512		/* members within members */
#define TF_MAX_MEMBERS		(1 << 20)	/* direct members of one type */
#define TF_MAX_DECLARATORS	64		/* pointers and dimensions in one declaration */
#define TF_MAX_TYPEDEFS		1024		/* typedefs and qualifiers in a row */
#define TF_MAX_TYPE_BYTES	(1ULL << 56)	/* the size of a type */
#define TF_MAX_NAME_BYTES	2048		/* a name; longer ones lose their middle */
#define TF_MAX_SPELLING_STEPS	4096		/* types named in one member's declaration */
#define TF_MAX_SCOPE_DEPTH	1024		/* nested blocks, inlined calls and namespaces */
#define TF_MAX_VARIABLES	(1 << 21)	/* variables and scopes in one function */
#define TF_MAX_LOCATIONS	(1 << 22)	/* locations and ranges in one function */
#define TF_MAX_VTABLE_SLOTS	(1 << 16)	/* virtual functions of one class */
#define TF_MAX_ORIGIN_HOPS	16		/* abstract origins or imports in a row */
#define TF_MAX_IMPORTS		4096		/* partial units searched for one declaration */
#define TF_MAX_ABBREVS		(1 << 20)	/* abbreviations in one table */
#define TF_MAX_ATTRIBUTES	255		/* attributes of one DIE */

#define TF_MAX_LISTED_MEMBERS	20000		/* in a listing; past it, cold ones stay folded */
#define TF_MAX_COLD_MEMBERS	4096		/* listed before only sampled ones are opened */
#define TF_MAX_EXPORTED_DEPTH	64		/* members within members in JSON */

#define TF_MAX_COMPRESSION	(1 << 16)	/* a section's size over its compressed size */
#define TF_MAX_RELOCATIONS	(1 << 25)	/* dynamic relocations in one file */
#define TF_MAX_MODULE_BYTES	(1 << 30)	/* a module's size in memory */
#define TF_MAX_SYMBOL_DEPTH	64		/* symbols within symbols */
#define TF_MAX_CFI_BYTES	(16 << 10)	/* a CIE or an FDE; libdw reruns it for each row */
#define TF_MAX_STUB_INSNS	24		/* a PLT stub, or a paravirt function */

#endif /* __PERF_TYPEFLOW_BASE_BUDGET_H */
