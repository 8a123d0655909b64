// SPDX-License-Identifier: GPL-2.0
/*
 * What pr_debug() and its kin need when the engine is linked without perf.
 */
#include <stdarg.h>
#include <stdio.h>
#include <subcmd/exec-cmd.h>
#include "ui/ui.h"
#include "util/debug.h"

int verbose;
int debug_type_profile;

int eprintf(int level, int var, const char *fmt, ...)
{
	va_list args;
	int printed;

	if (var < level)
		return 0;

	va_start(args, fmt);
	printed = vfprintf(stderr, fmt, args);
	va_end(args);
	return printed;
}

void exit_browser(bool wait_for_ok __maybe_unused)
{
}

char *get_argv_exec_path(void)
{
	return NULL;
}
