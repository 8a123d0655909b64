/* SPDX-License-Identifier: GPL-2.0 */
/* For suites that test the engine on files which real compilers and linkers make. */
#ifndef __PERF_TESTS_TYPEFLOW_RECIPE_H
#define __PERF_TESTS_TYPEFLOW_RECIPE_H

#include <linux/types.h>
#include <stdbool.h>

#include "typeflow-suite.h"
#include "util/debug.h"
#include "util/typeflow/base/log.h"

#define CHECK(condition)	TEST_ASSERT_VAL(#condition, condition)
#define CHECK_TEXT(got, wanted)	TEST_ASSERT_VAL(#got, recipe__same_text(got, wanted))

/* The file under test, or NULL if it could not be opened; its log, and its last warning. */
extern struct tf_image *recipe_image;
extern struct tf_log recipe_log;
extern char recipe_warning[2048];

/**
 * recipe__check - build files and test each
 * @sources: a folder under tests/typeflow/, which the recipes know as $S
 * @recipes: shell commands that make "t", and perhaps its "debug" file; NULL ends them
 * @check: the test
 *
 * Return: TEST_OK, TEST_FAIL, or TEST_SKIP if the sources or a tool are missing.
 */
int recipe__check(const char *sources, const char * const *recipes, int (*check)(void));

/* The same for tests/typeflow/cases/, with recipe_flow analysing each file. */
extern struct typeflow *recipe_flow;
int recipe__check_engine(const char * const *recipes, int (*check)(void));

#define FOR_ENGINE(check, ...) \
	recipe__check_engine((const char * const []){ __VA_ARGS__, NULL }, check)

/* The address of a symbol of the file under test, or ~0. */
u64 recipe__address(const char *symbol);

bool recipe__same_text(const char *got, const char *wanted);

#endif /* __PERF_TESTS_TYPEFLOW_RECIPE_H */
