/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the types and the prototypes that a kernel carries in its section .BTF. */
#ifndef __PERF_TYPEFLOW_BTF_READER_H
#define __PERF_TYPEFLOW_BTF_READER_H

#include "typeflow/base/log.h"
#include "typeflow/types/debuginfo.h"

#ifdef HAVE_LIBBPF_SUPPORT

/*
 * For an image that has the section.  A module's BTF builds on that of its @kernel,
 * a reader from here that outlives it.  Return: the reader, or NULL after a warning.
 */
struct tf_debuginfo *tf_btf__new(struct tf_image *image, struct tf_debuginfo *kernel,
				 struct tf_log *log);

#else

static inline struct tf_debuginfo *tf_btf__new(struct tf_image *image __maybe_unused,
					       struct tf_debuginfo *kernel __maybe_unused,
					       struct tf_log *log)
{
	tf_log__warn(log, TF_WARN_NO_DEBUG_INFO, "its types are in BTF, which is off in this perf; %s",
		     "build perf with libbpf, or install the debug package");
	return NULL;
}

#endif

#endif /* __PERF_TYPEFLOW_BTF_READER_H */
