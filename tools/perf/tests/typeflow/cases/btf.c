// SPDX-License-Identifier: GPL-2.0
/* With BTF no variable has a location, so all starts from the calling convention. */
#include "cases.h"

/* => root.branch, branch.leaf, /\(hits\)$/ */
long from_a_parameter(long unused, struct root *root)
{
	return root->branch->leaf->hits;
}
