// SPDX-License-Identifier: GPL-2.0
/* What only a kernel does: per-CPU data, the running task, and edges that are in side tables. */
#include "cases.h"
#include "kernel.h"

struct task_struct {
	long state, flags;
	struct leaf *files;
};

struct rq {
	long clock, nr_running;
	struct task_struct *curr;
};

struct counter {
	long total;
	struct config *per_cpu;
};

struct {
	char base[40];
	unsigned long stack_canary;
} fixed_percpu_data __attribute__((section(".data..percpu..first")));

PER_CPU unsigned long this_cpu_off;
PER_CPU struct task_struct *current_task;
PER_CPU struct rq runqueues;
unsigned long __per_cpu_offset[64];
unsigned char ctype[256];
struct task_struct init_task;

/* => $ctype, ?/char / */
int index_plus_address(unsigned char c)
{
	return ctype[c];
}

/* => task_struct.files, leaf.hits, ?/task_struct\* / */
long running_task(void)
{
	return CURRENT->files->hits;
}

/* => rq.nr_running, $runqueues, ?/^(long )?unsigned/ */
long on_this_cpu(void)
{
	return SHIFTED(&runqueues, MY_CPU_OFFSET)->nr_running;
}

/* => $__per_cpu_offset, rq.curr, task_struct.flags, ?/^(long )?unsigned/ */
long on_another_cpu(int cpu)
{
	return SHIFTED(&runqueues, __per_cpu_offset[cpu])->curr->flags;
}

/* => [!ZERO_BASED] rq.nr_running, $runqueues */
long with_a_given_offset(unsigned long offset)
{
	return SHIFTED(&runqueues, offset)->nr_running;
}

/* => counter.per_cpu, config.hot, ?/^(long )?unsigned/ */
long allocated_per_cpu(struct counter *counter, int cpu)
{
	return SHIFTED(counter->per_cpu, __per_cpu_offset[cpu])->hot;
}

/* A small constant is no per-CPU address, even where those start at 0. */
/* => (unknown), !* */
long small_offset(long address)
{
	return *(long *)((address ^ 0x5550) + 0x48);
}

/* => ops.get, leaf.hits */
long through_retpoline(struct ops *ops)
{
	return ops->get()->hits;
}

/* => branch.leaf, leaf.hits, !(unknown), ?root.branch */
long static_key(struct root *root)
{
	asm goto("1: " PATCHABLE_NOP TABLE("__jump_table", ".long %l0 - .; .quad 0") : : : : on);
	return 0;
on:
	return root->branch->leaf->hits;
}

/* => branch.leaf, leaf.hits, !(unknown), ?root.branch */
long fixed_up(struct root *root)
{
	asm goto("1: nop;" TABLE("__ex_table", ".long %l0 - ., 0") : : : : fault);
	return 0;
fault:
	return root->branch->leaf->hits;
}

/* => branch.leaf, leaf.hits, !(unknown), ?root.branch */
long after_warning(struct root *root)
{
	asm volatile("1: " TRAP TABLE("__bug_table", ".long 0; .short 1, 1") : : : "memory");
	return root->branch->leaf->hits;
}

#ifdef __x86_64__

#define ALTERNATIVE(old, new)								\
	"1: " old "; 2: .pushsection .altinstr_replacement,\"ax\"; 3: " new "; 4: .popsection;" \
	TABLE(".altinstructions", ".long 3b - ., 0; .byte 2b - 1b, 4b - 3b")

#define STUB(name, code) \
	asm(".text; .globl " name "; .type " name ",@function;" name ":" code \
	    "; .size " name ",.-" name)

STUB("__fentry__", "ret");
STUB("__x86_return_thunk", "ret");
STUB("__x86_indirect_thunk_rax", "jmp *%rax");
STUB("__x86_indirect_thunk_r11", "jmp *%r11");
STUB("__sw_hweight64", "ret");

/* => [!aarch64] rq.nr_running, $runqueues */
void in_segment(void)
{
	asm volatile("incq " THIS_CPU(runqueues + 8) : : : "memory");
}

/* => [!aarch64] config.hot */
/* => ?counter.per_cpu */
void pointer_in_segment(struct counter *counter)
{
	asm volatile("incq %%gs:%0" : "+m"(counter->per_cpu->hot));
}

/* => [ZERO_BASED] (stack canary) */
long canary(void)
{
	long value;

	asm volatile("mov %%gs:0x28,%0" : "=r"(value));
	return value;
}

/* => [!aarch64] (patched code), !leaf.hits */
void replaced(struct leaf *leaf)
{
	asm volatile(ALTERNATIVE("incq 8(%0)", "nop") : : "r"(leaf) : "memory");
}

/* => [!aarch64] branch.leaf, !(patched code) */
/* => ?root.branch */
void kept_by_helper(struct root *root)
{
	asm volatile("mov 16(%0),%%rcx; call __sw_hweight64; mov 8(%%rcx),%%rcx"
		     : : "r"(root) : "rax", "rcx");
}

#endif
