/* SPDX-License-Identifier: GPL-2.0 */
/* Names from outside, made safe to print on a terminal. */
#ifndef __PERF_TYPE_PROFILE_PRINTABLE_H
#define __PERF_TYPE_PROFILE_PRINTABLE_H

#include <limits.h>
#include <linux/string.h>

#include "util/typeflow/typeflow.h"

static inline const char *copy_printable(char *copy, size_t size, const char *text)
{
	strlcpy(copy, text, size);
	tf_make_printable(copy);
	return copy;
}

/* A copy of @text that lasts to the end of the block. */
#define printable(text) copy_printable((char [PATH_MAX]) {}, PATH_MAX, text)

#endif /* __PERF_TYPE_PROFILE_PRINTABLE_H */
