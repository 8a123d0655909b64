// SPDX-License-Identifier: GPL-2.0
/* The further sources of files. */
#include "search.h"

extern const struct dso_finder kernel_finder;

const struct dso_finder * const dso_finders[] = {
	&kernel_finder,
	NULL
};
