// SPDX-License-Identifier: GPL-2.0
#include <linux/compiler.h>
#include "solver.h"

bool tf_solver__hint_inline_results(struct tf_solver *solver __maybe_unused)
{
	return false;
}

bool tf_solver__hint_shapes(struct tf_solver *solver __maybe_unused)
{
	return false;
}
