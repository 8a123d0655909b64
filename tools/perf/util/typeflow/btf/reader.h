/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the types and the prototypes that a kernel carries in its section .BTF. */
#ifndef __PERF_TYPEFLOW_BTF_READER_H
#define __PERF_TYPEFLOW_BTF_READER_H

#include "typeflow/base/log.h"
#include "typeflow/types/debuginfo.h"

/*
 * For an image that has the section.  A module's BTF builds on that of its @kernel,
 * a reader from here that outlives it.  Return: the reader, or NULL after a warning.
 */
struct tf_debuginfo *tf_btf__new(struct tf_image *image, struct tf_debuginfo *kernel,
				 struct tf_log *log);

#endif /* __PERF_TYPEFLOW_BTF_READER_H */
