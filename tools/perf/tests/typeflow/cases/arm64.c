// SPDX-License-Identifier: GPL-2.0
/* What no compiler can be made to emit on arm64.  No variable names these pointers. */
#include "cases.h"

#define RUN(code) ({							\
	asm volatile(".arch armv8.5-a+sve;" code : : "r"(root) :	\
		     "x9", "x10", "x11", "x19", "x30", "memory");	\
})

/* => branch.leaf, leaf.hits, !branch.id, ?root.branch */
void pre_indexed(struct root *root)
{
	RUN("ldr x9, [%0, #16];"
	    "ldr x10, [x9, #8]!;"
	    "ldr x10, [x9];"
	    "ldr x10, [x10, #8]");
}

/* => branch.id, branch.leaf, ?root.branch */
void post_indexed(struct root *root)
{
	RUN("ldr x9, [%0, #16];"
	    "ldr x10, [x9], #8;"
	    "ldr x10, [x9]");
}

/* => branch.leaf, !branch.id, ?root.branch */
void unscaled(struct root *root)
{
	RUN("ldr x9, [%0, #16];"
	    "add x9, x9, #11;"
	    "ldur x10, [x9, #-3]");
}

/* => root.branch, branch.id, leaf.hits */
void pair(struct root *root)
{
	RUN("ldp x9, x10, [%0, #16];"
	    "ldr x9, [x9];"
	    "ldr x10, [x10, #8]");
}

/* => branch.id, leaf.hits, ?root.branch */
void pair_over_its_base(struct root *root)
{
	RUN("mov x9, %0;"
	    "ldp x9, x10, [x9, #16];"
	    "ldr x9, [x9];"
	    "ldr x10, [x10, #8]");
}

/* => branch.id, leaf.hits, (stack operation), ?root.branch */
void pair_spilled(struct root *root)
{
	RUN("ldp x9, x10, [%0, #16];"
	    "stp x9, x10, [sp, #-16];"
	    "ldp x10, x9, [sp, #-16];"
	    "ldr x10, [x10];"
	    "ldr x9, [x9, #8]");
}

/* => leaf.hits, !leaf.key, ?root.spare */
void extended_index(struct root *root)
{
	RUN("ldr x9, [%0, #24];"
	    "add x9, x9, w10, sxtw #4;"
	    "ldr x9, [x9, #8]");
}

/* => leaf.hits, !leaf.key, ?root.spare */
void multiplied_index(struct root *root)
{
	RUN("ldr x9, [%0, #24];"
	    "mov w11, #48;"
	    "umaddl x9, w10, w11, x9;"
	    "ldr x9, [x9, #8]");
}

/* => leaf.hits, !leaf.key, ?root.spare */
void wide_constant(struct root *root)
{
	RUN("ldr x9, [%0, #24];"
	    "movz x10, #8;"
	    "movk x10, #1, lsl #16;"
	    "sub x9, x9, #16, lsl #12;"
	    "ldr x9, [x9, x10]");
}

/* => leaf.hits, ?root.spare */
void selected(struct root *root)
{
	RUN("ldr x9, [%0, #24];"
	    "csel x9, x9, xzr, ne;"
	    "ldr x9, [x9, #8]");
}

/* => (unknown), !leaf, !branch, ?root.branch, ?root.spare */
void each_different(struct root *root)
{
	RUN("ldp x9, x10, [%0, #16];"
	    "csel x9, x9, x10, ne;"
	    "ldr x9, [x9, #8]");
}

/* => branch.leaf, leaf.hits, ?root.branch */
void exclusive(struct root *root)
{
	RUN("ldr x9, [%0, #16];"
	    "add x9, x9, #8;"
	    "1: ldaxr x10, [x9];"
	    "stlxr w11, xzr, [x9];"
	    "cbnz w11, 1b;"
	    "ldr x10, [x10, #8]");
}

/* => branch.leaf, leaf.hits, ?root.branch */
void swapped(struct root *root)
{
	RUN("ldr x9, [%0, #16];"
	    "add x9, x9, #8;"
	    "swpal xzr, x10, [x9];"
	    "ldr x10, [x10, #8]");
}

/* => branch.leaf, ?root.branch */
void authenticated(struct root *root)
{
	RUN("ldr x9, [%0, #16];"
	    "autda x9, x10;"
	    "ldr x9, [x9, #8]");
}

/* => leaf.key, !leaf.hits, ?root.spare */
void structures(struct root *root)
{
	RUN("ldr x9, [%0, #24];"
	    "1: ld2 {v0.2d, v1.2d}, [x9], #32;"
	    "b.ne 1b");
}

/* => (unknown), !leaf, ?root.spare */
void scalable(struct root *root)
{
	RUN("ldr x9, [%0, #24];"
	    "ld1d {z0.d}, p0/z, [x9, #1, mul vl];"
	    "incb x9;"
	    "ldr x9, [x9, #8]");
}

/* => (unknown), !branch, leaf.hits, ?root.branch, ?root.spare */
void unknown_callee(struct root *root)
{
	RUN("ldp x9, x19, [%0, #16];"
	    "blr x11;"
	    "ldr x9, [x9, #8];"
	    "ldr x9, [x19, #8]");
}

/* gcc reaches neighbouring globals from one address, a section anchor. */
static struct config anchored[2] __attribute__((used, section(".data.anchor")));
static struct leaf beside_anchor __attribute__((used, section(".data.anchor")));

/* => config.hot, $anchored, leaf.hits, $beside_anchor */
void section_anchor(void)
{
	asm volatile("adrp x9, anchored; add x9, x9, :lo12:anchored;"
		     "ldr x10, [x9, #16]; ldr x10, [x9, #56]" : : : "x9", "x10");
}
