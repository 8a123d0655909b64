/* SPDX-License-Identifier: GPL-2.0 */
/* How the views put their lines together. */
#ifndef __PERF_TYPE_VIEWS_COMMON_TEXT_H
#define __PERF_TYPE_VIEWS_COMMON_TEXT_H

#include <linux/compiler.h>
#include <linux/types.h>

#include "util/type-profile/profile.h"
#include "util/typeflow/api/typeflow.h"

/* Formats printable text into @arena. */
const char *view_text(struct tf_arena *arena, const char *format, ...) __printf(2, 3);

/* A function's name for a sentence: short, and without the parameters that C++ adds. */
const char *function_title(struct tf_arena *arena, const char *symbol);

static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

#endif /* __PERF_TYPE_VIEWS_COMMON_TEXT_H */
