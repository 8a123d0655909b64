// SPDX-License-Identifier: GPL-2.0
/*
 * Writes beside the target and renames when all is on disk, so that a full disk
 * or a signal never leaves half a file.  A symbolic link is followed, the old
 * file's mode is kept, and a pipe or a device is written as it is.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "util/header.h"
#include "util/typeflow/base/arena.h"
#include "output-file.h"

#define MOST_LINKS	40

/* The file that is being written, or "". */
static char temporary[PATH_MAX];

bool output_file__is_stdout(const char *path)
{
	struct stat file, out;

	return !strcmp(path, "-") ||
	       (!stat(path, &file) && !fstat(STDOUT_FILENO, &out) &&
		file.st_dev == out.st_dev && file.st_ino == out.st_ino);
}

/* As realpath(), but the file, or a link's target, need not exist yet. */
static int resolve(const char *path, char target[PATH_MAX])
{
	char name[2 * PATH_MAX], link[PATH_MAX], folder[PATH_MAX];

	scnprintf(name, sizeof(name), "%s%s", *path == '/' ? "" : "./", path);
	for (int i = 0; i < MOST_LINKS; i++) {
		ssize_t length = readlink(name, link, sizeof(link));
		char *slash = strrchr(name, '/');

		*slash = '\0';
		if (!realpath(*name ? name : "/", folder))
			return -errno;
		if (length < 0)
			return snprintf(target, PATH_MAX, "%s/%s", folder, slash + 1) < PATH_MAX ?
			       0 : -ENAMETOOLONG;
		scnprintf(name, sizeof(name), "%s/%.*s", *link == '/' ? "" : folder, (int)length,
			  link);
	}
	return -ELOOP;
}

static bool is_special(const char *path)
{
	struct stat file;

	return !stat(path, &file) && !S_ISREG(file.st_mode);
}

bool output_file__is_same(const char *path, const char *other)
{
	char a[PATH_MAX], b[PATH_MAX];

	return !resolve(path, a) && !resolve(other, b) && !strcmp(a, b) && !is_special(path);
}

static bool has_perf_magic(const char *path)
{
	FILE *file = is_special(path) ? NULL : fopen(path, "re");
	u64 magic;
	bool found = file && fread(&magic, sizeof(magic), 1, file) && is_perf_magic(magic);

	if (file)
		fclose(file);
	return found;
}

bool output_file__is_recording(const char *path)
{
	char target[PATH_MAX];
	char *dot = resolve(path, target) ? NULL : strstr(strrchr(target, '/'), "/data.");

	/* A recording with --threads is a folder: "data", and "data.N" with the bare samples. */
	if (dot && isdigit(dot[strlen("/data.")]))
		dot[strlen("/data")] = '\0';
	return has_perf_magic(path) || (dot && has_perf_magic(target));
}

int output_file__check(const char *path)
{
	char target[PATH_MAX];
	struct stat file;

	if (!stat(path, &file) && S_ISDIR(file.st_mode))
		return -EISDIR;
	if (access(path, W_OK) && errno != ENOENT)
		return -errno;
	if (is_special(path))
		return 0;
	return resolve(path, target) ?: access(dirname(target), W_OK) ? -errno : 0;
}

int output_file__write_fd(int fd, output_writer_t writer, void *context)
{
	FILE *out = fd < 0 ? NULL : fdopen(fd, "w");
	int err;

	if (!out) {
		err = -errno;
		if (fd >= 0)
			close(fd);
		return err;
	}

	err = writer(out, context);
	if (!err && (fflush(out) || ferror(out)))
		err = -(errno ?: EIO);
	/* Pipes and terminals cannot be synchronised. */
	if (!err && fsync(fd) && errno != EINVAL && errno != EROFS)
		err = -errno;
	if (fclose(out) && !err)
		err = -errno;
	return err;
}

static int inherit_mode(const char *target)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(target, &old))
		return chmod(temporary, 0666 & ~mask) ? -errno : 0;

	/* Only root may give a file away. */
	if (!geteuid() && chown(temporary, old.st_uid, old.st_gid) && errno != EPERM)
		return -errno;
	return chmod(temporary, old.st_mode & 0777) ? -errno : 0;
}

static void remove_temporary(void)
{
	if (*temporary)
		unlink(temporary);
	*temporary = '\0';
}

static int replace(const char *target, output_writer_t writer, void *context)
{
	int fd, err;

	/* perf calls exit() when it runs out of memory. */
	if (atexit(remove_temporary))
		tf_out_of_memory();

	scnprintf(temporary, sizeof(temporary), "%.*s/.perf-export-XXXXXX",
		  (int)(strrchr(target, '/') - target), target);
	fd = mkostemp(temporary, O_CLOEXEC);
	err = output_file__write_fd(fd, writer, context) ?: inherit_mode(target);
	if (!err && rename(temporary, target))
		err = -errno;
	if (!err || fd < 0)
		*temporary = '\0';
	remove_temporary();
	return err;
}

int output_file__write(const char *path, output_writer_t writer, void *context)
{
	sighandler_t on_size_limit;
	sigset_t endings, blocked;
	char target[PATH_MAX];
	int err;

	if (is_special(path))
		return output_file__write_fd(open(path, O_WRONLY | O_CLOEXEC), writer, context);

	/* No signal may end perf while the temporary file exists. */
	sigemptyset(&endings);
	sigaddset(&endings, SIGHUP);
	sigaddset(&endings, SIGINT);
	sigaddset(&endings, SIGTERM);
	sigprocmask(SIG_BLOCK, &endings, &blocked);
	on_size_limit = signal(SIGXFSZ, SIG_IGN);

	err = resolve(path, target) ?: replace(target, writer, context);

	signal(SIGXFSZ, on_size_limit);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	return err;
}
