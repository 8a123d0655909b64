/* SPDX-License-Identifier: GPL-2.0 */
/* Answers that were worked out ahead of their look-ups. */
#ifndef __PERF_TYPEFLOW_CACHE_BATCH_H
#define __PERF_TYPEFLOW_CACHE_BATCH_H

#include "cache.h"

/* A zeroed struct has none. */
struct tf_prepared {
	struct tf_table answers[2];	/* by address, for each value of tf_query::late */
	bool had_helpers;
};

static inline const struct tf_answer *tf_prepared__find(const struct tf_prepared *prepared,
							struct tf_query query)
{
	return tf_table__pointer(&prepared->answers[query.late], query.address);
}

/* Adds the answers to @batch, in @cache's memory.  If that runs out, its log says so. */
void tf_prepared__add(struct tf_prepared *prepared, struct tf_cache *cache,
		      struct tf_batch *batch);
void tf_prepared__exit(struct tf_prepared *prepared);

#endif /* __PERF_TYPEFLOW_CACHE_BATCH_H */
