/* SPDX-License-Identifier: GPL-2.0 */
/* Moves answers from the engine of an image's twin to that of the image. */
#ifndef __PERF_TYPEFLOW_ADOPT_H
#define __PERF_TYPEFLOW_ADOPT_H

#include "store.h"

/* For one other engine.  @known leads from its objects to @store's, and starts zeroed. */
struct tf_adopter {
	struct tf_store *store;
	struct tf_table known;
};

/* Makes a typed @answer refer to nothing of the other engine.  Return: false if it cannot. */
bool tf_adopter__adopt(struct tf_adopter *adopter, struct tf_answer *answer);
void tf_adopter__exit(struct tf_adopter *adopter);

#endif /* __PERF_TYPEFLOW_ADOPT_H */
