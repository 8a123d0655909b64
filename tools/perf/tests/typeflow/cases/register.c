// SPDX-License-Identifier: GPL-2.0
/* Only gcc has global register variables, and not with LTO. */
#include "cases.h"

register struct branch *running asm("r14");

/* => branch.leaf, leaf.hits */
long global_register_variable(void)
{
	use(NULL);
	return running->leaf->hits;
}
