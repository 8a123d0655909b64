/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers share. */
#ifndef __PERF_TESTS_TYPEFLOW_FUZZ_H
#define __PERF_TESTS_TYPEFLOW_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/typeflow/elf/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const char *__asan_default_options(void);

/* No input frees this much, and a larger quarantine makes every allocation fault its pages in. */
const char *__asan_default_options(void)
{
	return "quarantine_size_mb=16:malloc_context_size=4";
}

/* A promise of the interface: it must hold whatever the input. */
#define REQUIRE(condition) do {							\
	if (!(condition)) {							\
		fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition);	\
		abort();							\
	}									\
} while (0)

static inline struct tf_image *open_input(const uint8_t *data, size_t size, struct tf_log *log)
{
	int fd = memfd_create("input", 0);
	struct tf_image *image;
	char path[32];

	REQUIRE(write(fd, data, size) == (ssize_t)size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	image = tf_image__new(path, NULL, log);
	close(fd);
	return image;
}

#endif /* __PERF_TESTS_TYPEFLOW_FUZZ_H */
