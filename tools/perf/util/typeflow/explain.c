// SPDX-License-Identifier: GPL-2.0
#include <linux/compiler.h>
#include "analysis.h"

void tf_analysis__explain(struct tf_analysis *analysis __maybe_unused, u64 address __maybe_unused,
			  struct tf_paths *paths __maybe_unused, FILE *out __maybe_unused)
{
}
