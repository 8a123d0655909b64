// SPDX-License-Identifier: GPL-2.0
/*
 * Where there is no vmlinux, puts one together from what every system has.  Whatever
 * comes of that counts only if it has the recorded build-id, as any other file.
 */
#include <errno.h>
#include <limits.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "util/dso.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/path.h"
#include "util/symbol.h"
#include "util/type-profile/search.h"
#include "util/util.h"
#include "kernel/snapshot.h"

/* Return: its descriptor, or -1. */
static int make_temporary(struct dso_search *search, char path[PATH_MAX])
{
	int fd;

	scnprintf(path, PATH_MAX, "%s/perf-kernel-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	fd = mkstemp(path);
	if (fd >= 0 && !dso_search__keep_temporary(search, path)) {
		close(fd);
		return -1;
	}
	return fd;
}

static void note_failure(struct dso_search *search, int err, const char *lack)
{
	search->out_of_memory |= err == -ENOMEM;
	if (err)
		search->lack = lack ?: "its text could not be copied; make room in $TMPDIR or /tmp";
}

static bool is_running(const struct dso_search *search)
{
	struct build_id running = { .size = 0 };

	return !sysfs__read_build_id("/sys/kernel/notes", &running) &&
	       dso__build_id_equal(search->dso, &running);
}

/* The path of a file beside the kernel's kallsyms in the build-id cache, or NULL. */
static char *in_cache(const struct dso_search *search, const char *name, char path[PATH_MAX])
{
	char id[2 * sizeof(search->id.data) + 1];

	for (size_t i = 0; i < search->id.size; i++)
		sprintf(id + 2 * i, "%02x", search->id.data[i]);
	scnprintf(path, PATH_MAX, "%s/%s/%s/%s", buildid_dir, DSO__NAME_KALLSYMS, id, name);
	return is_regular_file(path) ? path : NULL;
}

static void try_running(struct dso_search *search)
{
	const char *lack = NULL;
	char path[PATH_MAX];
	int fd = make_temporary(search, path);
	int err = fd < 0 ? -EIO : kernel_snapshot__write(fd, &lack);

	close(fd);
	note_failure(search, err, lack);
	if (!err)
		dso_search__try(search, path);
}

/* Any boot's symbols will do, as they all slide together. */
static void add_symbols(struct dso_search *search)
{
	char path[PATH_MAX], cached[PATH_MAX];
	const char *kallsyms = symbol_conf.kallsyms_name ?: is_running(search) ? "/proc/kallsyms" :
			       in_cache(search, "kallsyms", cached);
	const char *lack = kallsyms ? NULL :
			   "its vmlinuz was found, but not its symbols; name them with --kallsyms";
	int fd = kallsyms ? make_temporary(search, path) : -1;
	int err = fd < 0 ? -EIO : vmlinuz__write_symbols(search->code, kallsyms, fd, &lack);

	close(fd);
	search->symbols = err ? NULL : strdup(path);
	note_failure(search, err ?: search->symbols ? 0 : -ENOMEM, lack);
	if (!search->symbols)
		zfree(&search->code);
}

static void try_vmlinuz(struct dso_search *search, const char *vmlinuz)
{
	bool had_mismatch = search->mismatch;
	char path[PATH_MAX];
	int fd, err;

	if (search->code || !vmlinuz || !is_regular_file(vmlinuz))
		return;

	fd = make_temporary(search, path);
	err = fd < 0 ? -EIO : vmlinuz__unpack(vmlinuz, fd);
	close(fd);
	note_failure(search, err,
		     err == -EACCES ? "neither its vmlinuz nor /proc/kcore may be read; run as root" :
		     err == -ENOEXEC ? "its vmlinuz is no x86 image in zstd, xz or gzip; record as root, so that /proc/kcore serves" :
		     NULL);
	if (!err)
		dso_search__try(search, path);
	if (search->code)
		add_symbols(search);

	/* The user knows nothing of the copy. */
	if (search->mismatch && !had_mismatch) {
		free(search->mismatch);
		search->mismatch = strdup(vmlinuz);
	}
}

static const char *kernel_release(struct map *map)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	static struct utsname system;

	if (!machine__is_host(machine))
		return NULL;
	/* perf top has no recording. */
	return machine->env && machine->env->os_release ? machine->env->os_release :
	       uname(&system) ? NULL : system.release;
}

static void assemble_kernel(struct dso_search *search)
{
	char path[PATH_MAX], joined[PATH_MAX];

	if (!dso__kernel(search->dso) || dso__is_kmod(search->dso) || search->code || search->debug ||
	    !search->id.size)
		return;

	dso_search__try(search, in_cache(search, KERNEL_SNAPSHOT_NAME, path));
	if (!search->code && is_running(search))
		try_running(search);

	try_vmlinuz(search, in_cache(search, KERNEL_VMLINUZ_NAME, path));
	for (int attempt = 0; vmlinuz__path(path, sizeof(path), kernel_release(search->map), attempt);
	     attempt++) {
		symbol__join_symfs(joined, path);
		try_vmlinuz(search, joined);
	}
	if (search->code)
		search->modified = 0;
}

const struct dso_finder kernel_finder = { .find = assemble_kernel };
