/* SPDX-License-Identifier: GPL-2.0 */
/* The advice as a patch of the source. */
#ifndef __PERF_TYPE_VIEWS_PATCH_PATCH_H
#define __PERF_TYPE_VIEWS_PATCH_PATCH_H

#include <stdio.h>

extern const char type_patch_script[];

/* Whether @path is a file of C, C++ or Rust, which a patch must not replace. */
bool type_patch__is_source(const char *path);

/* An output_writer_t for a struct type_report.  It tells the user what it leaves out, and why. */
int type_report__write_patch(FILE *out, void *report);

#endif /* __PERF_TYPE_VIEWS_PATCH_PATCH_H */
