// SPDX-License-Identifier: GPL-2.0
/*
 * Writes beside the target and renames when all is on disk, so that a full disk
 * or a signal never leaves half a file.  A symbolic link is followed, the old
 * file's mode is kept, and a pipe or a device is written as it is.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output-file.h"

#define MOST_LINKS	40

static bool is_same_inode(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_file__is_stdout(const char *path)
{
	struct stat file, out;

	return !strcmp(path, "-") ||
	       (!stat(path, &file) && !fstat(STDOUT_FILENO, &out) && is_same_inode(&file, &out));
}

bool output_file__is_same(const char *path, const char *other)
{
	struct stat a, b;

	if (stat(path, &a) || stat(other, &b))
		return !strcmp(path, other);
	return S_ISREG(a.st_mode) && is_same_inode(&a, &b);
}

/* The file called @name in the folder of @path; both buffers hold PATH_MAX bytes. */
static int sibling(char *result, const char *path, const char *name)
{
	const char *slash = strrchr(path, '/');
	size_t folder = slash && name[0] != '/' ? slash + 1 - path : 0;

	if (folder + strlen(name) >= PATH_MAX)
		return -ENAMETOOLONG;
	memmove(result, path, folder);
	strcpy(result + folder, name);
	return 0;
}

/* Unlike realpath(), this follows a link whose target does not exist yet. */
static int follow_links(const char *path, char *target)
{
	int err = sibling(target, "", path);
	char link[PATH_MAX];

	for (int i = 0; !err && i < MOST_LINKS; i++) {
		ssize_t length = readlink(target, link, sizeof(link) - 1);

		if (length < 0)
			return errno == EINVAL || errno == ENOENT ? 0 : -errno;
		link[length] = '\0';
		err = sibling(target, target, link);
	}
	return err ?: -ELOOP;
}

static bool is_special(const char *path)
{
	struct stat file;

	return !stat(path, &file) && !S_ISREG(file.st_mode);
}

int output_file__check(const char *path)
{
	char target[PATH_MAX], folder[PATH_MAX];
	struct stat file;
	int err;

	if (!*path)
		return -ENOENT;
	if (!stat(path, &file) && S_ISDIR(file.st_mode))
		return -EISDIR;
	if (access(path, W_OK) && errno != ENOENT)
		return -errno;
	if (is_special(path))
		return 0;

	err = follow_links(path, target) ?: sibling(folder, target, ".");
	return err ?: access(folder, W_OK) ? -errno : 0;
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

static int inherit_mode(const char *temporary, const char *target)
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

static int replace(const char *target, output_writer_t writer, void *context)
{
	char temporary[PATH_MAX];
	int fd, err = sibling(temporary, target, ".perf-export-XXXXXX");

	if (err)
		return err;
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		return -errno;

	err = output_file__write_fd(fd, writer, context) ?: inherit_mode(temporary, target);
	if (!err && rename(temporary, target))
		err = -errno;
	if (err)
		unlink(temporary);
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

	err = follow_links(path, target) ?: replace(target, writer, context);

	signal(SIGXFSZ, on_size_limit);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	return err;
}
