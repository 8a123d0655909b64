// SPDX-License-Identifier: GPL-2.0
/*
 * Collects the suites that TYPEFLOW_SUITE() has registered.
 */
#include <stdlib.h>
#include "typeflow-suite.h"

struct test_suite **typeflow_test_suites(void)
{
	static struct test_suite **suites;
	size_t count = __stop_typeflow_suites - __start_typeflow_suites;

	if (suites)
		return suites;

	suites = calloc(count + 1, sizeof(*suites));
	if (!suites) {
		pr_err("Out of memory while listing typeflow's test suites\n");
		exit(EXIT_FAILURE);
	}
	for (size_t i = 0; i < count; i++)
		suites[i] = __start_typeflow_suites[i];
	return suites;
}
