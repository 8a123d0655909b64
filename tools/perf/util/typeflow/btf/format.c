// SPDX-License-Identifier: GPL-2.0
/* Recognises a kernel's BTF, also in a perf that has no libbpf to read it with. */
#include "typeflow/api/reader.h"
#include "typeflow/base/log.h"
#include "typeflow/elf/image.h"
#include "reader.h"

static bool has_btf(const struct tf_image *image)
{
	return tf_image__has_section(image, ".BTF");
}

static struct tf_debuginfo *open_btf(struct tf_image *image, struct tf_debuginfo *kernel,
				     struct tf_log *log)
{
	if (tf_image__is_module(image) && !kernel) {
		tf_log__warn(log, TF_WARN_MISSING_PART,
			     "its BTF builds on the kernel's; that has to be found first");
		return NULL;
	}
#ifdef HAVE_LIBBPF_SUPPORT
	return tf_btf__new(image, kernel, log);
#else
	tf_log__warn(log, TF_WARN_NO_DEBUG_INFO, "its types are in BTF, which is off in this perf; %s",
		     "build perf with libbpf, or install the debug package");
	return NULL;
#endif
}

const struct tf_reader tf_reader_btf = {
	.name = "btf",
	.shortfall = "Types came from BTF; the debug package would add local and global variables, and source lines",
	.builds_on_kernel = true,
	.flattens_arrays = true,
	.finds = has_btf,
	.open = open_btf,
};
