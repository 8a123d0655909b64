// SPDX-License-Identifier: GPL-2.0
/* Instruction sequences with a label, at_NAME, where a timer's sample could land. */
struct item {
	long key, value, count;
	struct item *next;
};

#define RUN(code) ({ asm volatile(code : : "D"(item) : "rax", "rcx", "rsi", "memory"); })

void fused(struct item *item)
{
	RUN("cmp %%rax,8(%%rdi); at_branch: je 1f; at_after_branch: nop; 1: nop");
}

void unfused(struct item *item)
{
	RUN("test %%rax,%%rax; mov 8(%%rdi),%%rcx; je 1f; at_unfused: nop; 1: nop");
}

void agreeing(struct item *item)
{
	RUN("cmp %%rax,(%%rdi); je 1f; mov (%%rdi),%%rax; 1: at_agreeing: nop");
}

void looping(struct item *item)
{
	RUN("mov 8(%%rdi),%%rax; 1: at_loop_head: inc %%rax; cmp %%rax,16(%%rdi); jne 1b");
}

/* Either way leads to the join. */
void joining(struct item *item)
{
	RUN("test %%rax,%%rax; je 1f; at_left: nop; mov 8(%%rdi),%%rax; jmp 2f;"
	    "1: at_right: nop; mov 16(%%rdi),%%rax; 2: at_join: nop");
}

void joining_stack(struct item *item)
{
	volatile long slot = 0;

	asm volatile("cmp %%rax,%1; je 1f; mov 16(%%rdi),%%rax; 1: at_stack_join: nop"
		     : : "D"(item), "m"(slot) : "rax");
}

void repeating(struct item *item)
{
	RUN("mov 24(%%rdi),%%rdi; at_repeat: rep stosq");
}

void interrupts(struct item *item)
{
	RUN("incq (%%rdi); sti; mov 8(%%rdi),%%rax; at_sti_shadow: nop;"
	    "push %%rax; popf; at_popf: nop; nop;"
	    "sti; hlt; at_halt: nop");
}

void chain(struct item *item)
{
	RUN("mov 24(%%rdi),%%rax; mov %%rax,%%rcx; at_chain: mov 16(%%rcx),%%rcx;"
	    "at_lost: mov (%%rcx),%%rcx");
}
