/* SPDX-License-Identifier: GPL-2.0 */
/* For readers of debug info: how C puts a declaration together. */
#ifndef __PERF_TYPEFLOW_TYPES_SPELLING_H
#define __PERF_TYPEFLOW_TYPES_SPELLING_H

#include "store.h"

/* The text on either side of the declared name. */
struct tf_spelling {
	const char *before;
	const char *after;
};

/* With a @word such as "const", unless it has that; for a pointer it follows the star. */
struct tf_spelling tf_spelling__qualify(struct tf_types *types, struct tf_spelling inner,
					const char *word, bool is_pointer);

/* @sign is "*", "&" or their like. */
struct tf_spelling tf_spelling__point_to(struct tf_types *types, struct tf_spelling inner,
					 const char *sign);

#endif /* __PERF_TYPEFLOW_TYPES_SPELLING_H */
