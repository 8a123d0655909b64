// SPDX-License-Identifier: GPL-2.0
/*
 * Shows that the analysis is going on, once it has taken a second.  The TUI gets
 * a bar for each large batch, but ui_progress draws nothing for stdio.
 */
#include <fcntl.h>
#include <time.h>
#include <unistd.h>
#include <linux/time64.h>
#include <subcmd/pager.h>

#include "ui/progress.h"
#include "ui/ui.h"
#include "profile.h"

#define FIRST_DELAY_MS	1000
#define INTERVAL_MS	200
#define LARGE_BATCH	500
#define ERASE_LINE	"\033[K"

static struct {
	struct ui_progress bar;
	size_t steps;
	u64 due_ms;
	bool shown;
	bool disabled;
} progress;

static u64 now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * MSEC_PER_SEC + now.tv_nsec / NSEC_PER_MSEC;
}

/* The cursor is left at the start of the line, where a warning would begin. */
static void write_line(const char *text)
{
	/* The pager has taken over stderr, but draws nothing until it has input. */
	bool paged = pager_in_use() && !isatty(STDERR_FILENO) &&
		     lseek(STDERR_FILENO, 0, SEEK_CUR) < 0;
	int fd = paged ? open("/dev/tty", O_WRONLY | O_CLOEXEC) : STDERR_FILENO;

	if (isatty(fd))
		dprintf(fd, "\r%s" ERASE_LINE "\r", text);
	else
		progress.disabled = true;
	if (paged && fd >= 0)
		close(fd);
}

void type_progress__expect(size_t steps)
{
	progress.bar.total = 0;
	if (use_browser > 0 && steps >= LARGE_BATCH)
		ui_progress__init(&progress.bar, steps, "Finding data types...");
}

void type_progress__step(size_t steps)
{
	char text[64];
	u64 now;

	if (progress.bar.curr < progress.bar.total)
		ui_progress__update(&progress.bar, steps);
	if (progress.disabled || type_conf.streaming || quiet || verbose > 0 || use_browser > 0)
		return;

	now = now_ms();
	progress.steps += steps;
	if (!progress.due_ms)
		progress.due_ms = now + FIRST_DELAY_MS;
	if (now < progress.due_ms)
		return;

	snprintf(text, sizeof(text), "Finding data types: %zu instructions", progress.steps);
	write_line(text);
	progress.due_ms = now + INTERVAL_MS;
	progress.shown = true;
}

void type_progress__hide(void)
{
	if (progress.shown)
		write_line("");
	progress.shown = false;
}
