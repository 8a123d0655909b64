// SPDX-License-Identifier: GPL-2.0
/* Builds a fixture in a temporary folder, opens it, and clears up after the test. */
#include <limits.h>
#include <linux/kernel.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <subcmd/exec-cmd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "typeflow-recipe.h"
#include "util/typeflow/api/typeflow.h"
#include "util/typeflow/elf/image.h"

struct tf_image *recipe_image;
struct tf_log recipe_log;
char recipe_warning[2048];
struct typeflow *recipe_flow;

static int (*engine_check)(void);

static void keep_warning(void *context __maybe_unused, const char *message)
{
	snprintf(recipe_warning, sizeof(recipe_warning), "%s", message);
}

static int __printf(1, 2) shell(const char *format, ...)
{
	char command[2048];
	va_list args;
	int status;

	va_start(args, format);
	vsnprintf(command, sizeof(command), format, args);
	va_end(args);
	status = system(command);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Only a tool that is known to be missing excuses a recipe.  Any failure to build is one. */
static bool lacks_tool(const char *recipe)
{
	static const char * const tools[][2] = {
		{ "gcc ", "gcc" }, { "g++ ", "g++" }, { "clang", "clang" }, { "=lld", "ld.lld" },
		{ "dwz ", "dwz" }, { " dwp ", "dwp" }, { "llvm-", "llvm-objcopy" },
		{ "rustc ", "rustc" }, { "python3 ", "python3" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		if (strstr(recipe, tools[i][0]) && shell("command -v %s >/dev/null", tools[i][1])) {
			pr_debug("Skip: %s is not installed\n", tools[i][1]);
			return true;
		}
	}
	return false;
}

static int check_one(const char *sources, const char *recipe, int (*check)(void))
{
	char folder[] = "/tmp/perf-typeflow-XXXXXX", path[64], debug[64];
	int status, result;

	CHECK(mkdtemp(folder));
	snprintf(path, sizeof(path), "%s/t", folder);
	snprintf(debug, sizeof(debug), "%s/debug", folder);
	recipe_log = (struct tf_log){ .warn = keep_warning, .file = path };
	recipe_warning[0] = '\0';

	status = shell("S=%s && cd %s && %s && { [ -e debug ] || ln t debug; }",
		       sources, folder, recipe);
	if (status) {
		result = TEST_FAIL;
	} else {
		recipe_image = tf_image__new(path, debug, &recipe_log);
		result = check();
		tf_image__delete(recipe_image);
	}
	if (result != TEST_OK)
		pr_debug("built by: %s\nlast warning: %s\n", recipe, recipe_warning);
	return shell("rm -r %s", folder) ? TEST_FAIL : result;
}

int recipe__check(const char *sources, const char * const *recipes, int (*check)(void))
{
	/* The fixtures are in perf's source, or else installed with its tests. */
	char *top = access("tests/typeflow", F_OK) ? get_argv_exec_path() : getcwd(NULL, 0);
	char folder[PATH_MAX];
	int result = TEST_OK;

	snprintf(folder, sizeof(folder), "%s/tests/typeflow/%s", top ?: ".", sources);
	free(top);
	if (access(folder, F_OK))
		return TEST_SKIP;

	for (; *recipes; recipes++) {
		int one = lacks_tool(*recipes) ? TEST_SKIP : check_one(folder, *recipes, check);

		if (one != TEST_OK && result != TEST_FAIL)
			result = one;
	}
	return result;
}

static int with_engine(void)
{
	int result;

	CHECK(recipe_image);
	recipe_flow = typeflow__new(recipe_image, &recipe_log, NULL, NULL);
	result = recipe_flow ? engine_check() : TEST_FAIL;
	typeflow__delete(recipe_flow);
	/* The engine has owned it. */
	recipe_image = NULL;
	return result;
}

int recipe__check_engine(const char * const *recipes, int (*check)(void))
{
	engine_check = check;
	return recipe__check("cases", recipes, with_engine);
}

u64 recipe__address(const char *name)
{
	const struct tf_symbol *symbol = tf_image__symbol_named(recipe_image, name);

	return symbol ? symbol->address : ~0ULL;
}

bool recipe__same_text(const char *got, const char *wanted)
{
	if (got && !strcmp(got, wanted))
		return true;
	pr_debug("got:    %s\nwanted: %s\n", got ?: "NULL", wanted);
	return false;
}
