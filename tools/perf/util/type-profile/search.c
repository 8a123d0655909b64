// SPDX-License-Identifier: GPL-2.0
/*
 * Tries each place where a DSO's code and its DWARF may be, as perf does for its
 * symbols.  The two are often in different files, and neither need be the one
 * that the symbols came from.  A file counts only if it is from the same build.
 */
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <glob.h>
#include <internal/lib.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef HAVE_DEBUGINFOD_SUPPORT
#include <elfutils/debuginfod.h>
#endif
#ifdef HAVE_ZLIB_SUPPORT
#include <zlib.h>
#endif

#include "util/compress.h"
#include "util/namespaces.h"
#include "util/path.h"
#include "util/typeflow/base/elf-file.h"
#include "analysis.h"
#include "search.h"

#define DEBUG_ROOT "/usr/lib/debug"

static bool is_done(const struct dso_search *search)
{
	return search->code && search->debug;
}

static void keep_first(struct dso_search *search, char **slot, const char *text)
{
	*slot = *slot ?: tf_arena__strdup(&search->arena, text);
}

static bool is_same_build(const struct dso_search *search, const struct tf_file *file,
			  struct build_id *id)
{
	if (dso__has_build_id(search->dso))
		return id->size && dso__build_id_equal(search->dso, id);
	if (!search->code)
		return tf_file__has_code(file);
	if (id->size || search->id.size)
		return id->size == search->id.size && !memcmp(id->data, search->id.data, id->size);
#ifdef HAVE_ZLIB_SUPPORT
	if (search->link)
		return crc32_z(0, file->start, file->size) == search->link_crc;
#endif
	return true;
}

static void examine(struct dso_search *search, const struct tf_file *file, const char *name)
{
	bool new_code = !search->code && tf_file__has_code(file);
	bool new_debug = !search->debug && tf_file__has_dwarf(file);
	struct build_id id = { .size = 0 };
	const u8 *bytes;
	size_t size = tf_file__build_id(file, &bytes);

	if (!new_code && !new_debug)
		return;

	if (size)
		build_id__init(&id, bytes, min(size, sizeof(id.data)));
	if (!is_same_build(search, file, &id)) {
		if (search->code || new_code || dso__has_build_id(search->dso))
			keep_first(search, &search->mismatch, name);
		return;
	}
	pr_debug("Data types: using %s\n", printable(name));
	if (new_code) {
		const char *link = dwelf_elf_gnu_debuglink(file->elf, &search->link_crc);
		struct stat status;

		search->code = tf_arena__strdup(&search->arena, file->path);
		search->id = id;
		search->mismatch = NULL;
		if (link)
			keep_first(search, &search->link, link);
		if (!stat(name, &status))
			search->modified = status.st_mtime;
	}
	if (new_debug)
		keep_first(search, &search->debug, file->path);
}

int dso_search__temporary(struct dso_search *search, char path[PATH_MAX])
{
	int fd;

	scnprintf(path, PATH_MAX, "%s/perf-types-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	fd = mkostemp(path, O_CLOEXEC);
	if (fd >= 0)
		tf_arena__push(&search->arena, search->temporaries, search->nr_temporaries,
			       tf_arena__strdup(&search->arena, path));
	return fd;
}

#ifdef HAVE_ZSTD_SUPPORT
/* Return: whether there was a whole frame. */
static bool unpack_zstd(const char *path, int fd)
{
	ZSTD_DStream *stream = tf_allocated(ZSTD_createDStream());
	int packed = open(path, O_RDONLY | O_CLOEXEC);
	char input[1 << 15], output[1 << 15];
	ZSTD_inBuffer in = { input, 0, 0 };
	bool going = true;

	for (size_t left = 1; going && left;) {
		ZSTD_outBuffer out = { output, sizeof(output), 0 };

		if (in.pos == in.size) {
			in.size = max_t(ssize_t, read(packed, input, sizeof(input)), 0);
			in.pos = 0;
		}
		left = ZSTD_decompressStream(stream, &out, &in);
		going = !ZSTD_isError(left) && (in.size || out.pos) &&
			writen(fd, output, out.pos) >= 0;
	}
	ZSTD_freeDStream(stream);
	close(packed);
	return going;
}
#endif

/* By its contents: the copy of a module in the build-id cache has no suffix. */
static bool unpack(const char *path __maybe_unused, int fd __maybe_unused)
{
#ifdef HAVE_ZLIB_SUPPORT
	if (gzip_is_compressed(path))
		return !gzip_decompress_to_file(path, fd);
#endif
#ifdef HAVE_LZMA_SUPPORT
	if (lzma_is_compressed(path))
		return !lzma_decompress_to_file(path, fd);
#endif
#ifdef HAVE_ZSTD_SUPPORT
	return unpack_zstd(path, fd);
#else
	return false;
#endif
}

void dso_search__try_as(struct dso_search *search, const char *path, const char *name)
{
	struct tf_file *file;

	if (!path || is_done(search) || !is_regular_file(path))
		return;

	file = tf_file__open(path);
	if (!file && errno == ENOEXEC && dso__kernel(search->dso)) {
		char copy[PATH_MAX];
		int fd = dso_search__temporary(search, copy);

		file = fd >= 0 && unpack(path, fd) ? tf_file__open(copy) : NULL;
		close(fd);
	}
	if (file && file->nr_sections > 1)
		examine(search, file, name);
	else
		keep_first(search, &search->unreadable, name);
	tf_file__close(file);
}

/* @path as a process that is still running in a container or a chroot sees it; or NULL. */
static char *in_process_root(const struct dso_search *search, const char *path)
{
	struct nsinfo *namespaces = dso__nsinfo(search->dso);
	char *full;

	if (!namespaces || symbol_conf.symfs[0])
		return NULL;
	if (!nsinfo__need_setns(namespaces))
		return dso__filename_with_chroot(search->dso, path);
	return asprintf(&full, "/proc/%d/root%s", nsinfo__pid(namespaces), path) < 0 ? NULL : full;
}

static void try_in_each_root(struct dso_search *search, const char *path)
{
	char *inside = is_done(search) ? NULL : in_process_root(search, path);

	dso_search__try(search, inside);
	dso_search__try(search, path);
	free(inside);
}

/* For a path on the machine that was recorded. */
static void __printf(2, 3) try_recorded(struct dso_search *search, const char *format, ...)
{
	char path[PATH_MAX], joined[PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	symbol__join_symfs(joined, path);
	try_in_each_root(search, joined);
}

static void try_type(struct dso_search *search, enum dso_binary_type type)
{
	char path[PATH_MAX], root[] = "";

	if (!dso__read_binary_type_filename(search->dso, type, root, path, sizeof(path)))
		try_in_each_root(search, path);
}

static char *build_id_path(char *path, const u8 *id, size_t size)
{
	char hex[SBUILD_ID_SIZE] = "";
	struct build_id bid;

	build_id__init(&bid, id, min(size, sizeof(bid.data)));
	build_id__snprintf(&bid, hex, sizeof(hex));
	scnprintf(path, PATH_MAX, DEBUG_ROOT "/.build-id/%.2s/%s.debug", hex, hex + 2);
	return path;
}

/* Only a build-id tells which of the files that match is the right one. */
static void try_matches(struct dso_search *search, const char *pattern)
{
	char joined[PATH_MAX];
	glob_t found;

	symbol__join_symfs(joined, pattern);
	if (!search->id.size || is_done(search) || glob(joined, 0, NULL, &found))
		return;

	for (size_t i = 0; i < found.gl_pathc; i++)
		dso_search__try(search, found.gl_pathv[i]);
	globfree(&found);
}

/* Of a module whose suffix it does not know, such as "xfs.ko.zst", perf records only "[xfs]". */
static void try_module_by_name(struct dso_search *search)
{
	static const char folders[] = "*/*/*/*/*/*/*/*/";
	char name[NAME_MAX], pattern[PATH_MAX];

	if (sscanf(dso__short_name(search->dso), "[%200[^]]", name) != 1)
		return;

	/* An underscore may be a hyphen in the file's name. */
	strreplace(name, '_', '?');
	for (size_t length = 2; length < sizeof(folders); length += 2) {
		scnprintf(pattern, sizeof(pattern), DEBUG_ROOT "/lib/modules/%.*s%s.ko*",
			  (int)length, folders, name);
		try_matches(search, pattern);
		/* Without a debug package, the module itself has the code. */
		if (!search->code)
			try_matches(search, pattern + strlen(DEBUG_ROOT));
	}
}

/* The debug file of "xfs.ko.xz" is "xfs.ko" or "xfs.ko.debug", under /lib or /usr/lib. */
static void try_module(struct dso_search *search)
{
	const char *name = dso__long_name(search->dso), *slash = strrchr(name, '/');
	const char *suffix = slash ? strstr(slash, ".ko") : NULL;
	int length;

	if (!suffix) {
		try_module_by_name(search);
		return;
	}
	name += strstarts(name, "/usr/lib/") ? strlen("/usr") : 0;
	length = suffix + strlen(".ko") - name;
	try_recorded(search, "%.*s", length, name);
	for (int usr = 0; usr < 2; usr++) {
		try_recorded(search, DEBUG_ROOT "%s%.*s", usr ? "/usr" : "", length, name);
		try_recorded(search, DEBUG_ROOT "%s%.*s.debug", usr ? "/usr" : "", length, name);
	}
}

/* perf takes an absolute path to a kernel as it is, also with --symfs. */
static void try_vmlinux(struct dso_search *search, const char *name)
{
	if (name[0] == '/')
		dso_search__try(search, name);
	try_recorded(search, "%s", name);
}

static void try_kernel(struct dso_search *search)
{
	enum dso_binary_type type = dso__binary_type(search->dso);

	if (type == DSO_BINARY_TYPE__VMLINUX || type == DSO_BINARY_TYPE__GUEST_VMLINUX)
		try_vmlinux(search, dso__long_name(search->dso));
	if (symbol_conf.ignore_vmlinux)
		return;

	if (symbol_conf.vmlinux_name && dso__kernel(search->dso) == DSO_SPACE__KERNEL)
		try_vmlinux(search, symbol_conf.vmlinux_name);
	/* Only a build-id tells that a file which nobody has named is the right one. */
	for (int i = 0; i < vmlinux_path__nr_entries && search->id.size; i++)
		try_vmlinux(search, vmlinux_path[i]);
	/* With --symfs, that list lacks the places where distributions put it. */
	try_matches(search, DEBUG_ROOT "/boot/vmlinux-*");
	try_matches(search, DEBUG_ROOT "/lib/modules/*/vmlinux");
}

/* Return: a path in debuginfod's cache, or NULL. */
static char *download(const u8 *id __maybe_unused, size_t size __maybe_unused,
		      bool code __maybe_unused)
{
	char *path = NULL;
#ifdef HAVE_DEBUGINFOD_SUPPORT
	const char *servers = getenv("DEBUGINFOD_URLS");
	debuginfod_client *client = size && servers && *servers ? debuginfod_begin() : NULL;
	int fd;

	if (!client)
		return NULL;

	fd = code ? debuginfod_find_executable(client, id, size, &path) :
		    debuginfod_find_debuginfo(client, id, size, &path);
	debuginfod_end(client);
	if (fd < 0)
		return NULL;
	close(fd);
#endif
	return path;
}

static void try_download(struct dso_search *search, bool code)
{
	char *path = search->local_only ? NULL : download(search->id.data, search->id.size, code);

	dso_search__try(search, path);
	free(path);
}

void dso_search__run(struct dso_search *search)
{
	static const enum dso_binary_type distributions[] = {
		DSO_BINARY_TYPE__FEDORA_DEBUGINFO,
		DSO_BINARY_TYPE__UBUNTU_DEBUGINFO,
		DSO_BINARY_TYPE__MIXEDUP_UBUNTU_DEBUGINFO,
		DSO_BINARY_TYPE__OPENEMBEDDED_DEBUGINFO,
	};
	struct dso *dso = search->dso;
	const char *name = dso__long_name(dso), *slash = strrchr(name, '/');
	int folder = slash ? slash + 1 - name : 0;
	char path[PATH_MAX];

	if (dso__has_build_id(dso))
		search->id = *dso__bid(dso);

	/* The original comes before the cache's copy: its .dwo and .dwp files lie beside it. */
	if (dso__kernel(dso) && !dso__is_kmod(dso))
		try_kernel(search);
	else
		try_type(search, DSO_BINARY_TYPE__SYSTEM_PATH_DSO);
	/* Not as kallsyms, which is what a kernel's entry would otherwise mean. */
	for (int is_debug = 0; is_debug < 2; is_debug++)
		dso_search__try(search,
				__dso__build_id_filename(dso, path, sizeof(path), is_debug, false));
	if (search->id.size)
		try_recorded(search, "%s", build_id_path(path, search->id.data, search->id.size));
	if (dso__is_kmod(dso))
		try_module(search);
	if (search->link) {
		try_recorded(search, "%.*s%s", folder, name, search->link);
		try_recorded(search, "%.*s.debug/%s", folder, name, search->link);
		try_recorded(search, DEBUG_ROOT "%.*s%s", folder, name, search->link);
	}
	for (size_t i = 0; i < ARRAY_SIZE(distributions) && name[0] == '/'; i++)
		try_type(search, distributions[i]);

	if (!search->debug)
		try_download(search, false);
	if (search->debug && !search->code)
		try_download(search, true);
	for (int i = 0; dso_finders[i] && search->map; i++)
		dso_finders[i]->find(search);
}

void dso_search__exit(struct dso_search *search)
{
	while (search->nr_temporaries)
		unlink(search->temporaries[--search->nr_temporaries]);
	tf_arena__exit(&search->arena);
}

char *dso_search__dwz_path(void *context, int attempt, const char *name, const u8 *id,
			   size_t id_size)
{
	const struct dso_search *search = context;
	const char *own = dso__long_name(search->dso), *slash = strrchr(own, '/');
	char path[PATH_MAX], joined[PATH_MAX];

	if (attempt >= 4)
		return attempt == 4 && !search->local_only ? download(id, id_size, false) : NULL;

	/* By name and then by build-id; each here and in the process's own root. */
	if (attempt >= 2)
		build_id_path(path, id, id_size);
	else
		scnprintf(path, sizeof(path), "%.*s%s",
			  name[0] != '/' && slash ? (int)(slash + 1 - own) : 0, own, name);
	symbol__join_symfs(joined, path);
	return (attempt % 2 ? in_process_root(search, joined) : NULL) ?: strdup(joined);
}
