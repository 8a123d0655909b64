// SPDX-License-Identifier: GPL-2.0
/*
 * Where there is no vmlinux, puts one together from what every system has, and keeps that in
 * the build-id cache for after a reboot and for perf archive.  Whatever comes of it counts
 * only if it has the recorded build-id, as any other file.
 */
#include <api/fs/fs.h>
#include <fcntl.h>
#include <internal/lib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "util/copyfile.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/path.h"
#include "util/type-profile/analysis.h"
#include "util/type-profile/search.h"
#include "util/typeflow/base/elf-file.h"
#include "util/util.h"
#include "cache.h"
#include "internal.h"

/* Beside "kallsyms" in the kernel's folder of the cache. */
#define SNAPSHOT_NAME		"text-and-btf"
#define VMLINUZ_NAME		"vmlinuz"

/* See the x86 boot protocol. */
#define SECTOR			512
#define SETUP_SECTORS_AT	0x1f1
#define MAGIC_AT		0x202
#define PAYLOAD_AT		0x248
#define GZIP_MAGIC		0x1f

static void note_failure(struct dso_search *search, int err, const char *lack)
{
	if (err)
		search->lack = lack ?: "its text could not be copied; make room in $TMPDIR or /tmp";
}

static bool is_running(const struct dso *kernel)
{
	struct build_id running = { .size = 0 };
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/kernel/notes", sysfs__mountpoint());
	return !sysfs__read_build_id(path, &running) && dso__build_id_equal(kernel, &running);
}

/* Sets @path to a place in the @kernel's folder.  Return: @path if something is there, or NULL. */
static char *in_cache(struct dso *kernel, const char *name, char path[PATH_MAX])
{
	char id[SBUILD_ID_SIZE] = "";

	build_id__snprintf(dso__bid(kernel), id, sizeof(id));
	scnprintf(path, PATH_MAX, "%s/%s/%s/%s", buildid_dir, DSO__NAME_KALLSYMS, id, name);
	return access(path, F_OK) ? NULL : path;
}

/* Only for its owner, as the source may be; and only if perf record has made the folder. */
static void keep(struct dso_search *search, const char *source, const char *name)
{
	struct tf_file *file = search->code ? tf_file__open(search->code) : NULL;
	char path[PATH_MAX];

	if (file && tf_file__section(file, ".BTF") && !in_cache(search->dso, name, path))
		copyfile_mode(source, path, 0600);
	tf_file__close(file);
}

static void try_running(struct dso_search *search)
{
	const char *lack = NULL;
	char path[PATH_MAX];
	int fd = dso_search__temporary(search, path);
	int err = fd < 0 ? -EIO : kernel_snapshot__write(fd, &lack);

	close(fd);
	/* What kept an installed image from serving is the easier to mend. */
	note_failure(search, err, err == -EPERM && search->lack ? search->lack : lack);
	if (err)
		return;
	dso_search__try_as(search, path, "/proc/kcore");
	keep(search, path, SNAPSHOT_NAME);
}

/* Any boot's symbols will do, as they all slide together. */
static void add_symbols(struct dso_search *search)
{
	struct tf_file *vmlinux = tf_file__open(search->code);
	const struct tf_section *text = vmlinux ? tf_file__section(vmlinux, ".text") : NULL;
	char path[PATH_MAX], own[PATH_MAX];
	const char *kallsyms = symbol_conf.kallsyms_name ?: in_cache(search->dso, "kallsyms", own);
	struct kernel_symbols symbols = {};
	int fd, err;
	u64 slide;

	if (!symbol_conf.kallsyms_name && is_running(search->dso)) {
		scnprintf(own, sizeof(own), "%s/kallsyms", procfs__mountpoint());
		kallsyms = own;
	}
	fd = kallsyms ? dso_search__temporary(search, path) : -1;
	err = fd >= 0 && text ? kernel_symbols__read(&symbols, kallsyms) : -EIO;
	slide = err ? 0 : kernel_symbols__find(&symbols, "_text") - text->address;
	err = err ?: kernel_symbols__write_elf(&symbols, slide, EM_X86_64, NULL, 0, fd);
	tf_arena__exit(&symbols.arena);
	tf_file__close(vmlinux);
	close(fd);
	search->symbols = err ? NULL : tf_arena__strdup(&search->arena, path);
	note_failure(search, err,
		     !kallsyms ? "its vmlinuz was found, but not its symbols; name them with --kallsyms" :
		     err == -EPERM ? KALLSYMS_LACK : NULL);
	if (err)
		search->code = NULL;
}

/* An x86 boot image holds all of vmlinux but its symbols, compressed. */
static int write_payload(int vmlinuz, int fd)
{
	u8 header[PAYLOAD_AT + 2 * sizeof(u32)], first;
	struct stat file;
	u64 start, length;

	if (fstat(vmlinuz, &file) || readn(vmlinuz, header, sizeof(header)) != sizeof(header) ||
	    memcmp(header + MAGIC_AT, "HdrS", 4))
		return -ENOEXEC;

	start = (header[SETUP_SECTORS_AT] + 1) * SECTOR + tf_read_le(header + PAYLOAD_AT, 4);
	length = tf_read_le(header + PAYLOAD_AT + 4, 4);
	if (length <= sizeof(u32) || start + length > (u64)file.st_size ||
	    preadn(vmlinuz, &first, 1, start) != 1)
		return -ENOEXEC;

	/* It ends in its uncompressed size, which only gzip takes to be a part of it. */
	length -= first == GZIP_MAGIC ? 0 : sizeof(u32);
	return copyfile_offset(vmlinuz, start, fd, 0, length) ? -EIO : 0;
}

static void try_vmlinuz(struct dso_search *search, const char *vmlinuz)
{
	char path[PATH_MAX];
	int image, fd, err;

	if (search->code || !vmlinuz || !is_regular_file(vmlinuz))
		return;

	fd = dso_search__temporary(search, path);
	image = open(vmlinuz, O_RDONLY | O_CLOEXEC);
	err = image < 0 ? -EACCES : fd < 0 ? -EIO : write_payload(image, fd);
	close(image);
	close(fd);
	if (!err)
		dso_search__try_as(search, path, vmlinuz);
	if (search->unreadable && !strcmp(search->unreadable, vmlinuz))
		err = -ENOEXEC;
	note_failure(search, err,
		     err == -EACCES ? "its vmlinuz may not be read; run as root" :
		     err == -ENOEXEC ? "its vmlinuz is no x86 image in zstd, xz or gzip; run as root, so that /proc/kcore serves" :
		     NULL);
	if (search->code)
		add_symbols(search);
	keep(search, vmlinuz, VMLINUZ_NAME);
}

/* The installed image comes before the running one, since it has no secrets. */
static void assemble_kernel(struct dso_search *search, struct machine *machine)
{
	const char *release = machine->env ? machine->env->os_release : NULL;
	char path[PATH_MAX], joined[PATH_MAX];
	struct utsname system;

	dso_search__try(search, in_cache(search->dso, SNAPSHOT_NAME, path));
	try_vmlinuz(search, in_cache(search->dso, VMLINUZ_NAME, path));
	/* perf top has no recording. */
	release = release ?: uname(&system) ? "" : system.release;
	for (int i = 0; i < 2 && machine__is_host(machine); i++) {
		scnprintf(path, PATH_MAX, i ? "/lib/modules/%s/vmlinuz" : "/boot/vmlinuz-%s",
			  release);
		symbol__join_symfs(joined, path);
		try_vmlinuz(search, joined);
	}
	if (!search->code && is_running(search->dso))
		try_running(search);
	search->modified = 0;
}

/* perf itself caches only a module whose path it knows. */
static void keep_module(struct dso_search *search, struct dso *kernel)
{
	char id[SBUILD_ID_SIZE] = "", path[PATH_MAX];

	build_id__snprintf(&search->id, id, sizeof(id));
	if (build_id_cache__cached(id) ||
	    (!build_id_cache__keeps_kernel && !in_cache(kernel, "", path)))
		return;

	scnprintf(path, sizeof(path), "/%s", dso__short_name(search->dso));
	build_id_cache__add(id, search->code, search->code, /*nsi=*/NULL, /*is_kallsyms=*/false,
			    /*is_vdso=*/false, path, /*root_dir=*/NULL);
}

static void find_kernel(struct dso_search *search)
{
	struct machine *machine;

	if (!dso__kernel(search->dso) || !search->id.size)
		return;

	machine = maps__machine(map__kmaps(search->map));
	if (!dso__is_kmod(search->dso) && !search->code && !search->debug)
		assemble_kernel(search, machine);
	else if (dso__is_kmod(search->dso) && search->code && dso__long_name(search->dso)[0] == '[')
		keep_module(search, map__dso(machine__kernel_map(machine)));
}

const struct dso_finder kernel_finder = { .find = find_kernel };

void kernel_cache__add(struct dso *dso, struct machine *machine)
{
	struct dso_search search = {
		.dso = dso, .map = machine__kernel_map(machine), .local_only = true,
	};
	char path[PATH_MAX];

	if (!build_id_cache__keeps_kernel || !search.map || in_cache(dso, VMLINUZ_NAME, path))
		return;
	dso_search__run(&search);
	dso_search__exit(&search);
}

void kernel_cache__mark_module(struct map *map, u64 ip)
{
	struct map *module = kcore_modules__find(map, ip);
	struct dso *dso = module ? map__dso(module) : NULL;
	char path[PATH_MAX];

	if (dso && !dso__hit(dso) &&
	    (dso__long_name(dso)[0] == '/' || build_id_cache__keeps_kernel ||
	     is_regular_file(dso__build_id_filename(dso, path, sizeof(path), false) ?: "")))
		dso__set_hit(dso);
}
