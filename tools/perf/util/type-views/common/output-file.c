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
#include <linux/ctype.h>
#include <linux/string.h>

#include "util/header.h"
#include "output-file.h"

#define MOST_LINKS	40

/* The file that is being written, or "". */
static char temporary[PATH_MAX];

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

/* Where @path leads, whether or not a file is there yet: a folder, and a name in @target. */
static const char *locate(const char *path, char *target, struct stat *folder)
{
	char name[PATH_MAX];

	if (follow_links(path, target) || sibling(name, target, ".") || stat(name, folder))
		return NULL;
	return strrchr(target, '/') ? strrchr(target, '/') + 1 : target;
}

bool output_file__is_same(const char *path, const char *other)
{
	char target[PATH_MAX], other_target[PATH_MAX];
	struct stat a, b;
	const char *name = locate(path, target, &a), *other_name = locate(other, other_target, &b);

	return name && other_name && is_same_inode(&a, &b) && !strcmp(name, other_name) &&
	       !is_special(path);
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
	char target[PATH_MAX], header[PATH_MAX];
	struct stat folder;
	const char *name = locate(path, target, &folder);

	/* A recording with --threads is a folder: "data", and "data.N" with the bare samples. */
	if (name && strstarts(name, "data.") && isdigit(name[strlen("data.")]) &&
	    !sibling(header, target, "data"))
		return has_perf_magic(header) || has_perf_magic(path);
	return has_perf_magic(path);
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
	int fd, err = sibling(temporary, target, ".perf-export-XXXXXX");

	/* libdw calls exit() when it runs out of memory. */
	if (err || atexit(remove_temporary))
		return err ?: -ENOMEM;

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

	err = follow_links(path, target) ?: replace(target, writer, context);

	signal(SIGXFSZ, on_size_limit);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	return err;
}
