/* SPDX-License-Identifier: GPL-2.0 */
/* A format of debug info. */
#ifndef __PERF_TYPEFLOW_API_READER_H
#define __PERF_TYPEFLOW_API_READER_H

#include <stdbool.h>

struct tf_debuginfo;
struct tf_image;
struct tf_log;

#define TF_MAX_READERS 4

/**
 * struct tf_reader - one format
 * @name: in lower case, as the user gives it
 * @shortfall: a sentence on what this format cannot tell, or NULL
 * @builds_on_kernel: a module's debug info refers to its kernel's
 * @flattens_arrays: an array of arrays comes as one
 * @finds: whether an image has debug info in this format
 * @open: starts to read it; returns NULL after a warning.  @kernel is the kernel's
 *	debug info in the same format, or NULL, and outlives the result.
 */
struct tf_reader {
	const char *name;
	const char *shortfall;
	bool builds_on_kernel;
	bool flattens_arrays;
	bool (*finds)(const struct tf_image *image);
	struct tf_debuginfo *(*open)(struct tf_image *image, struct tf_debuginfo *kernel,
				     struct tf_log *log);
};

/* The best first; NULL ends them. */
extern const struct tf_reader * const tf_readers[TF_MAX_READERS + 1];

/* The reader called @name, or NULL. */
const struct tf_reader *tf_reader__named(const char *name);

/* The reader for @image: @preferred, which may be NULL, or else the best; NULL if none serves. */
const struct tf_reader *tf_reader__choose(const struct tf_image *image,
					  const struct tf_reader *preferred);

#endif /* __PERF_TYPEFLOW_API_READER_H */
