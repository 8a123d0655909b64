// SPDX-License-Identifier: GPL-2.0
/* Where gcc -O2 keeps variables on x86-64.  LTO allows no global one in a register. */
#include "cases.h"

register struct branch *running asm("r14");

/* => branch.leaf, leaf.hits */
long global_register_variable(void)
{
	use(NULL);
	return running->leaf->hits;
}

#define SPILL()	asm volatile("call rare@PLT" : : : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", \
			     "r9", "r10", "r11", "r12", "r13", "r15", "rbp", "memory")

/* gcc locates the task through the slot that holds the link, and then uses the slot again. */
/* => !task.run */
long spill_slot_used_again(struct task *task)
{
	struct link *link = &task->run;
	long *words;

	use(link);
	SPILL();
	use(link);
	words = allocate(16);
	SPILL();
	return words[1];
}

/* As -pg -mfentry calls its hook in a PIE.  The parameter's location shows that rdi is kept. */
/* => root.branch */
void kept_across_a_call(struct root *root)
{
	asm volatile("call *rare@GOTPCREL(%%rip); mov 16(%%rdi),%%rax" : : "D"(root) : "rax");
}

#pragma GCC optimize("no-var-tracking")

struct tally {
	long first, second;
	short kind;
	int count;
};

/* The tally is said to be in rax throughout, which first holds the branch and the leaf. */
/* => [GUESSES] root.branch, branch.leaf, leaf.hits, tally.kind, tally.count */
long untracked(struct root *root)
{
	struct tally *tally = allocate(root->branch->leaf->hits);

	tally->kind = 1;
	return tally->count;
}
