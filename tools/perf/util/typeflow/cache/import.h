/* SPDX-License-Identifier: GPL-2.0 */
/* Moves answers from the engine of an image's clone to that of the image. */
#ifndef __PERF_TYPEFLOW_CACHE_IMPORT_H
#define __PERF_TYPEFLOW_CACHE_IMPORT_H

#include "cache.h"

/* For one other engine.  @known leads from its objects to @cache's, and starts zeroed. */
struct tf_importer {
	struct tf_cache *cache;
	struct tf_table known;
};

/* Makes @answer refer to nothing of the other engine.  Return: false if it cannot. */
bool tf_importer__import(struct tf_importer *importer, struct tf_answer *answer);

/* The same for these three, each of which may lead to NULL. */
bool tf_importer__import_parts(struct tf_importer *importer, const struct tf_type **type,
			       const struct tf_path **path, const char **variable);
void tf_importer__exit(struct tf_importer *importer);

#endif /* __PERF_TYPEFLOW_CACHE_IMPORT_H */
