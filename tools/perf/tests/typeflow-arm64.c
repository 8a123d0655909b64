// SPDX-License-Identifier: GPL-2.0
/* Runs the checks of the image, the DWARF and the calling convention on arm64's files. */
#include "typeflow-debuginfo.h"
#include "typeflow-image.h"

#define COMPILE	"clang --target=aarch64-linux-gnu "
#define LINK	COMPILE "-fuse-ld=lld "

static int test__libraries(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_library,
			 LINK "-mbranch-protection=standard -Wl,-z,pac-plt" LIBRARY_C) ?:
	       FOR_FILES(image__check_landing_pad, LINK LIBRARY_C);
}

static int test__tls(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_tls_offsets, LINK "-ftls-model=initial-exec" LIBRARY_C) ?:
	       FOR_FILES(image__check_tls_descriptors, LINK LIBRARY_C) ?:
	       FOR_DWARF(fixture__check_thread_locals, LINK "-O2 -g" C_UNITS);
}

static int test__module(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_module, COMPILE MODULE_C);
}

static int test__aapcs64(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(fixture__check_signatures, SIGNATURES(LINK, 5),
			 SIGNATURES(LINK AS_CXX, 6));
}

static struct test_case cases[] = {
	TEST_CASE("Relocations, PLT stubs and landing pads", libraries),
	TEST_CASE("Thread-local data", tls),
	TEST_CASE("Modules", module),
	TEST_CASE("AAPCS64, on random signatures", aapcs64),
	{ .name = NULL }
};

TYPEFLOW_SUITE("arm64 files", cases);
