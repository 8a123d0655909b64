/* SPDX-License-Identifier: GPL-2.0 */
/* Checks of the image, which each architecture runs with its own recipes. */
#ifndef __PERF_TESTS_TYPEFLOW_IMAGE_H
#define __PERF_TESTS_TYPEFLOW_IMAGE_H

#include "typeflow-recipe.h"

#define LIBRARY_C	" -O1 -fexceptions -fPIC -shared -nostdlib $S/library.c -o t"
#define MODULE_C	" -O1 -g -fno-pic -c $S/module.c -o t"

#define FOR_FILES(check, ...) \
	recipe__check("image", (const char * const []){ __VA_ARGS__, NULL }, check)

int image__check_library(void);
int image__check_tls_offsets(void);
int image__check_tls_descriptors(void);
int image__check_landing_pad(void);
int image__check_module(void);

#endif /* __PERF_TESTS_TYPEFLOW_IMAGE_H */
