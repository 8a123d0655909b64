/* SPDX-License-Identifier: GPL-2.0 */
/* The debug info of one image, in each format that has been asked for. */
#ifndef __PERF_TYPEFLOW_TYPES_FORMATS_H
#define __PERF_TYPEFLOW_TYPES_FORMATS_H

#include "typeflow/api/reader.h"

/* The arrays start zeroed, and go by the rows of tf_readers[]. */
struct tf_formats {
	struct tf_image *image;
	struct tf_log *log;
	struct tf_debuginfo *opened[TF_MAX_READERS];
	bool tried[TF_MAX_READERS];
};

/*
 * @kernel is for a module whose @reader builds on it.  Without a @reader, this warns
 * that the image has no debug info.  Return: the debug info, or NULL.
 */
struct tf_debuginfo *tf_formats__open(struct tf_formats *formats, const struct tf_reader *reader,
				      struct tf_formats *kernel);
void tf_formats__exit(struct tf_formats *formats);

#endif /* __PERF_TYPEFLOW_TYPES_FORMATS_H */
