// SPDX-License-Identifier: GPL-2.0
/* gcc finds these to be the same, copies the code, and gives only one DIE an address. */
#include "shared.h"

long original(struct holder *holder)
{
	return holder->id * 3;
}

long copy(struct holder *holder)
{
	return holder->id * 3;
}
