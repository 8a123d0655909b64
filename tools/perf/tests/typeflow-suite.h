/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Registration of typeflow's test suites.  A suite registers itself through a
 * linker section, so that both 'perf test' and the sanitizer runner, which links
 * only some of them, find exactly the suites that they were built with.
 */
#ifndef __PERF_TESTS_TYPEFLOW_SUITE_H
#define __PERF_TESTS_TYPEFLOW_SUITE_H

#include <stddef.h>
#include <linux/compiler.h>
#include "tests.h"
#include "util/debug.h"

/**
 * TYPEFLOW_SUITE - define a suite, at most one in a file
 * @description: what it tests; 'perf test' lists it after "typeflow: "
 * @cases: an array of struct test_case that ends with a NULL name
 */
#define TYPEFLOW_SUITE(description, cases)				\
	static struct test_suite typeflow_suite = {			\
		.desc = "typeflow: " description,			\
		.test_cases = cases,					\
	};								\
	static struct test_suite *typeflow_suite_entry			\
		__attribute__((used, section("typeflow_suites"))) = &typeflow_suite

/* The linker defines these.  They are weak since a build without libdw has no suite. */
extern struct test_suite *__start_typeflow_suites[] __weak;
extern struct test_suite *__stop_typeflow_suites[] __weak;

/**
 * typeflow_test_suites - every suite that was linked in
 *
 * Return: an array that ends with NULL.
 */
struct test_suite **typeflow_test_suites(void);

#endif /* __PERF_TESTS_TYPEFLOW_SUITE_H */
