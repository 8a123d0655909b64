// SPDX-License-Identifier: GPL-2.0
/* The formats of debug info. */
#include <stddef.h>

#include "typeflow/api/reader.h"

extern const struct tf_reader tf_reader_dwarf;
extern const struct tf_reader tf_reader_btf;

const struct tf_reader * const tf_readers[TF_MAX_READERS + 1] = {
	&tf_reader_dwarf,
#ifdef HAVE_LIBBPF_SUPPORT
	&tf_reader_btf,
#endif
	NULL
};
