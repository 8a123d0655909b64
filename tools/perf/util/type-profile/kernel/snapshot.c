// SPDX-License-Identifier: GPL-2.0
/*
 * Copies the running kernel's text, and the tables that list places in it.  Its data
 * stays out, read-only data too: that holds keys, and the copy may be handed on.
 */
#include <api/fs/fs.h>
#include <fcntl.h>
#include <gelf.h>
#include <internal/lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/symbol.h"
#include "internal.h"

#define BTF_FILE	"kernel/btf/vmlinux"
#define MOST_SECTIONS	32

struct region {
	const char *name;
	const char *start;
	const char *end;
	u64 flags;
	bool copied;
};

/* Where two overlap, the earlier has the bytes. */
static const struct region regions[] = {
	{ ".text", "_stext", "_etext", SHF_EXECINSTR, true },
	{ "__jump_table", "__start___jump_table", "__stop___jump_table", 0, true },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table", 0, true },
	{ "__bug_table", "__start___bug_table", "__stop___bug_table", 0, true },
	{ ".data..percpu", "__per_cpu_start", "__per_cpu_end", SHF_WRITE, false },
	{ ".rodata", "__start_rodata", "__end_rodata", 0, false },
	{ ".data", "_sdata", "_edata", SHF_WRITE, false },
	{ ".bss", "__bss_start", "__bss_stop", SHF_WRITE, false },
};

struct snapshot {
	struct kernel_symbols symbols;
	struct kernel_section sections[MOST_SECTIONS];
	size_t count;
	int kcore;
};

/* Adds what the sections from @first on leave of @section. */
static void add_section(struct snapshot *snapshot, struct kernel_section section, size_t first)
{
	for (size_t i = first, count = snapshot->count; i < count && section.size; i++) {
		const struct kernel_section *other = &snapshot->sections[i];
		struct kernel_section rest = section;

		if (other->address - section.address >= section.size ||
		    other->size > section.address + section.size - other->address)
			continue;
		section.size = other->address - section.address;
		rest.address = other->address + other->size;
		rest.size -= rest.address - section.address;
		add_section(snapshot, rest, i + 1);
	}
	if (section.size && snapshot->count < MOST_SECTIONS - 2)
		snapshot->sections[snapshot->count++] = section;
}

static int read_from_map(u64 start, u64 length, u64 offset, void *context)
{
	struct snapshot *snapshot = context;

	for (struct kernel_section *section = snapshot->sections;
	     section < snapshot->sections + snapshot->count; section++) {
		if (section->type != SHT_PROGBITS || section->bytes ||
		    section->address - start >= length)
			continue;
		section->bytes = tf_arena__take(&snapshot->symbols.arena, section->size);
		if (preadn(snapshot->kcore, section->bytes, section->size,
			   offset + section->address - start) != (ssize_t)section->size)
			return -EIO;
	}
	return 0;
}

static int read_regions(struct snapshot *snapshot)
{
	for (size_t i = 0; i < ARRAY_SIZE(regions); i++) {
		const struct region *region = &regions[i];
		u64 start = kernel_symbols__find(&snapshot->symbols, region->start);
		u64 end = kernel_symbols__find(&snapshot->symbols, region->end);

		if (end > start && end - start <= INT_MAX)
			add_section(snapshot, (struct kernel_section){
				region->name, start, end - start, SHF_ALLOC | region->flags,
				region->copied ? SHT_PROGBITS : SHT_NOBITS, NULL,
			}, 0);
	}
	return file__read_maps(snapshot->kcore, /*exe=*/false, read_from_map, snapshot, NULL) ?:
	       snapshot->sections->bytes && (snapshot->sections->flags & SHF_EXECINSTR) ? 0 : -EIO;
}

static int add_file(struct snapshot *snapshot, const char *name, u32 type, const char *entry)
{
	char path[PATH_MAX];
	struct stat file;
	void *bytes;
	int fd, err;

	scnprintf(path, sizeof(path), "%s/%s", sysfs__mountpoint(), entry);
	if (stat(path, &file))
		return -errno;
	bytes = tf_arena__alloc(&snapshot->symbols.arena, file.st_size);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	err = readn(fd, bytes, file.st_size) == file.st_size ? 0 : -EIO;
	close(fd);
	snapshot->sections[snapshot->count++] = (struct kernel_section){
		name, .size = file.st_size, .type = type, .bytes = bytes,
	};
	return err;
}

static int take(struct snapshot *snapshot, int fd, const char **lack)
{
	char path[PATH_MAX];
	Elf64_Ehdr core;
	int err;

	scnprintf(path, sizeof(path), "%s/kcore", procfs__mountpoint());
	snapshot->kcore = open(path, O_RDONLY | O_CLOEXEC);
	*lack = "neither a vmlinuz nor /proc/kcore can be read; run as root, without lockdown";
	if (snapshot->kcore < 0 || preadn(snapshot->kcore, &core, sizeof(core), 0) != sizeof(core))
		return -EPERM;

	scnprintf(path, sizeof(path), "%s/kallsyms", procfs__mountpoint());
	err = kernel_symbols__read(&snapshot->symbols, path);
	if (err)
		*lack = KALLSYMS_LACK;
	err = err ?: read_regions(snapshot);
	if (err)
		return err;

	*lack = "the kernel has no BTF in /sys/" BTF_FILE "; install its debug package";
	err = add_file(snapshot, ".BTF", SHT_PROGBITS, BTF_FILE) ?:
	      add_file(snapshot, ".notes", SHT_NOTE, "kernel/notes");
	if (err)
		return err;

	*lack = "its architecture is not supported; install its debug package";
	if (!kernel_text__scrub(snapshot->sections, &snapshot->symbols, core.e_machine))
		return -ENOTSUP;

	*lack = NULL;
	return kernel_symbols__write_elf(&snapshot->symbols, /*slide=*/0, core.e_machine,
					 snapshot->sections, snapshot->count, fd);
}

int kernel_snapshot__write(int fd, const char **lack)
{
	struct snapshot snapshot = {};
	int err = take(&snapshot, fd, lack);

	close(snapshot.kcore);
	tf_arena__exit(&snapshot.symbols.arena);
	return err;
}
