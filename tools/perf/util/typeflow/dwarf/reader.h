/* SPDX-License-Identifier: GPL-2.0 */
/* The DWARF reader. */
#ifndef __PERF_TYPEFLOW_DWARF_READER_H
#define __PERF_TYPEFLOW_DWARF_READER_H

#include <elfutils/libdw.h>

#include "typeflow/api/reader.h"
#include "typeflow/types/debuginfo.h"

extern const struct tf_reader tf_reader_dwarf;

/* Return: NULL if the image has no sound DWARF.  Reads next to nothing yet. */
struct tf_debuginfo *tf_dwarf__new(struct tf_image *image, struct tf_log *log);

/* See typeflow__dies(). */
void tf_dwarf__dies(struct tf_debuginfo *info, u64 address, Dwarf_Die *unit, Dwarf_Die *function);

#endif /* __PERF_TYPEFLOW_DWARF_READER_H */
