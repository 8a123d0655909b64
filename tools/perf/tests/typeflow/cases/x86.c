// SPDX-License-Identifier: GPL-2.0
/* What no compiler can be made to emit on x86-64.  No variable names these pointers. */
#include "cases.h"

/* The parameter is in rdi. */
#define RUN(code) ({									\
	asm volatile(code : : "D"(root) : "rax", "rbx", "rcx", "rdx", "rsi", "memory");	\
})

/* => branch.leaf, !branch.id, ?root.branch */
void added(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "add $24,%%rax;"
	    "sub $15,%%rax;"
	    "dec %%rax;"
	    "dec %%rax;"
	    "inc %%rax;"
	    "mov (%%rax),%%rax");
}

/* => branch.leaf, leaf.hits, ?root.branch */
void copied(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "lea 40(%%rax),%%rcx;"
	    "mov %%rcx,%%rdx;"
	    "xchg %%rdx,%%rsi;"
	    "mov -32(%%rsi),%%rax;"
	    "mov 8(%%rax),%%rax");
}

/* => branch.leaf, ?root.branch */
void pointer_as_index(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "xor %%ecx,%%ecx;"
	    "mov 8(%%rcx,%%rax),%%rax");
}

/* => leaf.hits, ?branch.leaf, ?root.branch, ?root.spare */
void both_alike(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov 8(%%rax),%%rax;"
	    "cmovne 24(%%rdi),%%rax;"
	    "mov 8(%%rax),%%rax");
}

/* => (unknown), !leaf, !branch, ?root.branch, ?root.spare */
void each_different(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov 24(%%rdi),%%rcx;"
	    "cmovne %%rcx,%%rax;"
	    "mov 8(%%rax),%%rax");
}

/* => (unknown), !leaf, !branch, ?root.branch, ?root.spare */
void paths_differ(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "jne 1f;"
	    "mov 24(%%rdi),%%rax;"
	    "1: mov 8(%%rax),%%rax");
}

/* => (unknown), !branch, ?root.branch */
void not_modelled(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "bswap %%rax;"
	    "mov 8(%%rax),%%rax");
}

/* => (unknown), !branch, ?root.branch */
void written_unnamed(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "cpuid;"
	    "mov 8(%%rax),%%rax");
}

/* => (unknown), !branch, ?root.branch */
void truncated(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov %%eax,%%eax;"
	    "mov 8(%%rax),%%rax");
}

/* => !branch, !(unknown), ?root.branch */
void no_access(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "lea 8(%%rax),%%rcx;"
	    "nopl 8(%%rax)");
}

/* => (unknown), !branch, ?root.branch */
void misfit(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov 4(%%rax),%%rax");
}

/* => branch.leaf, ?root.branch */
void spilled(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov %%rax,-64(%%rsp);"
	    "xor %%eax,%%eax;"
	    "mov -64(%%rsp),%%rcx;"
	    "mov 8(%%rcx),%%rax");
}

/* => (unknown), !branch, ?root.branch */
void spill_overwritten(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov %%rax,-64(%%rsp);"
	    "movq $1,-64(%%rsp);"
	    "mov -64(%%rsp),%%rcx;"
	    "mov 8(%%rcx),%%rax");
}

/* => (unknown), !branch, ?root.branch */
void spill_partly_overwritten(struct root *root)
{
	RUN("mov 16(%%rdi),%%rax;"
	    "mov %%rax,-64(%%rsp);"
	    "movups %%xmm0,-72(%%rsp);"
	    "mov -64(%%rsp),%%rcx;"
	    "mov 8(%%rcx),%%rax");
}

/* => root.branch, (stack operation) */
void pushed_and_popped(struct root *root)
{
	RUN("push 16(%%rdi);"
	    "pop %%rcx");
}

/* => (unknown), !branch, leaf.hits, ?root.branch, ?root.spare */
void unknown_callee(struct root *root)
{
	RUN("mov 16(%%rdi),%%rcx;"
	    "mov 24(%%rdi),%%rbx;"
	    "call *%%r11;"
	    "mov 8(%%rcx),%%rax;"
	    "mov 8(%%rbx),%%rax");
}

/* => branch.leaf, leaf.hits, ?root.branch */
void compared_and_swapped(struct root *root)
{
	RUN("mov 16(%%rdi),%%rcx;"
	    "lock cmpxchg %%rdx,8(%%rcx);"
	    "mov 8(%%rax),%%rax");
}

/* => leaf.key, !leaf.hits, ?root.spare */
void string_store(struct root *root)
{
	asm volatile("rep stosq" : : "D"(root->spare), "c"(2), "a"(0) : "memory");
}

/* => leaf.key, leaf.hits, ?root.spare */
void string_load(struct root *root)
{
	RUN("mov 24(%%rdi),%%rsi;"
	    "lodsq;"
	    "lodsq");
}

/* => leaf.key, !leaf.hits, ?root.spare */
void whole_vector(struct root *root)
{
	RUN("mov 24(%%rdi),%%rax;"
	    "vmovdqu (%%rax),%%xmm0");
}

/* The displacement is encoded as 1. */
/* => leaf.hits, ?root.spare */
void scaled_displacement(struct root *root)
{
	RUN("mov 24(%%rdi),%%rax;"
	    "vpbroadcastq 8(%%rax),%%zmm0");
}

/* => task.run.prev */
void into_stack_object(void)
{
	struct task task;

	asm volatile("lea %0,%%rax; mov 8(%%rax),%%rax" : : "m"(task.run) : "rax");
	use(&task);
}

/* It has debug info, but no symbol. */
static struct config nameless asm(".Lnameless") __attribute__((used));

/* => config.hot, $nameless */
void without_symbol(void)
{
	asm volatile("incq .Lnameless+16(%%rip)" : : "m"(nameless));
}

typedef __attribute__((ms_abi)) void ms_handler(struct leaf *leaf, void *a, void *b,
						struct branch *branch);

/* The leaf is in rcx, where System V has the branch. */
/* => !branch, ?leaf.hits, ?/void/ */
void calls_ms_abi(void **slot, ms_handler *handler)
{
	void *pointer = *slot;

	((struct leaf *)pointer)->hits = 1;
	handler(pointer, 0, 0, 0);
}

/* => !branch, ?leaf.hits, ?/void/ */
__attribute__((ms_abi)) void jumps_to_ms_abi(void **slot, void *a, ms_handler *handler)
{
	void *pointer = *slot;

	((struct leaf *)pointer)->hits = 1;
	handler(pointer, a, 0, 0);
}

__attribute__((used)) void __asan_report_load8(void)
{
}

/* => leaf.hits, ?root.spare, ?root.branch */
void after_sanitizer_report(struct root *root)
{
	RUN("mov 24(%%rdi),%%rbx;"
	    "jne 1f;"
	    "mov 16(%%rdi),%%rbx;"
	    "call __asan_report_load8@PLT;"
	    "1: mov 8(%%rbx),%%rax");
}

/* No location is given for the parameter, so only the calling convention tells. */
/* => [gcc -O2] config.hot */
__attribute__((naked)) long without_a_location(struct config *config)
{
	asm("mov 16(%rdi),%rax; ret");
}
