// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the engine's suites without perf, so that the sanitizers see only our code.
 * It takes the arguments of 'perf test' that scripts/run-tests.py uses, and answers
 * in the same form: "list", or a suite's number after any options.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tests/typeflow-suite.h"

static void run_suite(struct test_suite *suite, int number)
{
	for (int i = 0; suite->test_cases[i].name; i++) {
		int result = suite->test_cases[i].run_case(suite, i);

		fprintf(stderr, "%3d.%d: %s : %s\n", number, i + 1, suite->test_cases[i].desc,
			result == TEST_OK ? "Ok" : result == TEST_SKIP ? "Skip" : "FAILED!");
	}
}

int main(int argc, char **argv)
{
	struct test_suite **suites = typeflow_test_suites();
	const char *wanted = argv[argc - 1];

	verbose = 1;
	for (int i = 0; suites[i]; i++) {
		if (!strcmp(wanted, "list"))
			printf("%3d: %s\n", i + 1, suites[i]->desc);
		else if (atoi(wanted) == i + 1)
			run_suite(suites[i], i + 1);
	}
	return 0;
}
