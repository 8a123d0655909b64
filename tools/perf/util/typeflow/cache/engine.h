/* SPDX-License-Identifier: GPL-2.0 */
/* The engine of one file, for those who implement its interface. */
#ifndef __PERF_TYPEFLOW_CACHE_ENGINE_H
#define __PERF_TYPEFLOW_CACHE_ENGINE_H

#include "typeflow/types/formats.h"
#include "batch.h"

struct typeflow {
	struct tf_image *image;
	const struct tf_reader *reader;
	struct tf_debuginfo *info;	/* what that has opened */
	struct tf_formats formats;
	struct tf_cache cache;
	struct tf_prepared prepared;
};

#endif /* __PERF_TYPEFLOW_CACHE_ENGINE_H */
