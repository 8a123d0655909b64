// SPDX-License-Identifier: GPL-2.0
/* Variables that gcc gives one register for good.  LTO allows no global one. */
#include "cases.h"

register struct branch *running asm("r14");

/* => branch.leaf, leaf.hits */
long global_register_variable(void)
{
	use(NULL);
	return running->leaf->hits;
}

#pragma GCC optimize("no-var-tracking")

struct tally {
	long first, second;
	short kind;
	int count;
};

/* The tally is said to be in rax throughout, which first holds the branch and the leaf. */
/* => root.branch, branch.leaf, leaf.hits, tally.kind, tally.count */
long untracked(struct root *root)
{
	struct tally *tally = allocate(root->branch->leaf->hits);

	tally->kind = 1;
	return tally->count;
}
