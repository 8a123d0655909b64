// SPDX-License-Identifier: GPL-2.0
/* With BTF no variable has a location, so all starts from the calling convention. */
#include "cases.h"

/* => root.branch, branch.leaf, /\(hits\)$/ */
long from_a_parameter(long unused, struct root *root)
{
	return root->branch->leaf->hits;
}

/* The clone has no prototype, but its one caller shows what it is given. */
/* => /^struct task \+0x50 \(vruntime\?\)$/ */
static noinline void cloned(long constant, struct task *task)
{
	task->vruntime = constant;
	use(task);
}

void calls_the_clone(struct task *task)
{
	cloned(5, task);
}
