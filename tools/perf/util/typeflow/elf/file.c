// SPDX-License-Identifier: GPL-2.0
/*
 * Opens an ELF file and lists its sections.  The file is mapped read-only, so
 * its pages can be dropped at any time; a section that has to change is copied.
 */
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"

/* A damaged header leaves the section empty.  Return: 0 or -ENOMEM. */
static int read_section(struct tf_file *file, size_t index, size_t names)
{
	struct tf_section *section = &file->sections[index];
	const char *name;
	GElf_Shdr header;

	errno = 0;
	section->name = "";
	section->scn = elf_getscn(file->elf, index);
	if (!index || !gelf_getshdr(section->scn, &header))
		return errno == ENOMEM ? -ENOMEM : 0;

	name = elf_strptr(file->elf, names, header.sh_name);
	if (!name && errno == ENOMEM)
		return -ENOMEM;

	section->name = name ?: "";
	section->address = header.sh_addr;
	section->offset = header.sh_offset;
	section->size = header.sh_size;
	section->alignment = header.sh_addralign;
	section->flags = header.sh_flags;
	section->type = header.sh_type;
	section->link = header.sh_link;
	section->info = header.sh_info;
	if (header.sh_type != SHT_NOBITS && header.sh_offset <= file->size &&
	    header.sh_size <= file->size - header.sh_offset)
		section->bytes = file->start + header.sh_offset;
	return 0;
}

/* libelf silently reads a file that cannot be mapped into memory. */
static bool can_map(int fd)
{
	void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);

	return page != MAP_FAILED && !munmap(page, 1);
}

static int read_headers(struct tf_file *file)
{
	size_t count, names;
	struct stat status;

	if (fstat(file->fd, &status) || !S_ISREG(status.st_mode))
		return -ENOEXEC;

	elf_version(EV_CURRENT);
	errno = 0;
	file->elf = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
	file->start = (const u8 *)elf_rawfile(file->elf, &file->size);
	if (!file->start)
		return errno == ENOMEM ? -ENOMEM : -ENOEXEC;
	if (!gelf_getehdr(file->elf, &file->header) || elf_getshdrnum(file->elf, &count) ||
	    elf_getshdrstrndx(file->elf, &names))
		return -ENOEXEC;

	file->mapped = can_map(file->fd);
	file->sections = calloc(count + 1, sizeof(*file->sections));
	if (!file->sections)
		return -ENOMEM;

	file->nr_sections = count;
	for (size_t i = 0; i < count; i++) {
		if (read_section(file, i, names))
			return -ENOMEM;
	}
	return 0;
}

struct tf_file *tf_file__open(const char *path)
{
	struct tf_file *file = calloc(1, sizeof(*file));
	int error;

	if (!file)
		return NULL;

	mutex_init(&file->lock);
	/* A name from a binary may lead to a FIFO. */
	file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	error = file->fd < 0 ? -errno : read_headers(file);
	if (!error) {
		file->path = strdup(path);
		if (file->path)
			return file;
		error = -ENOMEM;
	}
	tf_file__close(file);
	errno = -error;
	return NULL;
}

void tf_file__detach(struct tf_file *file)
{
	if (file->fd < 0)
		return;

	elf_cntl(file->elf, ELF_C_FDDONE);
	close(file->fd);
	file->fd = -1;
}

void tf_file__close(struct tf_file *file)
{
	if (!file)
		return;

	tf_file__detach(file);
	dwarf_end(file->dwarf);
	elf_end(file->elf);
	mutex_destroy(&file->lock);
	for (size_t i = 0; i < file->nr_sections; i++)
		free(file->sections[i].copy);
	free(file->sections);
	free(file->path);
	free(file);
}

void tf_file__drop_pages(struct tf_file *file)
{
	if (file && file->mapped)
		madvise((void *)file->start, file->size, MADV_DONTNEED);
}

struct tf_section *tf_file__section(const struct tf_file *file, const char *name)
{
	for (size_t i = 0; i < file->nr_sections; i++) {
		if (!strcmp(file->sections[i].name, name))
			return &file->sections[i];
	}
	return NULL;
}

bool tf_section__is_dwarf(const struct tf_section *section)
{
	return (strstarts(section->name, ".debug_") || strstarts(section->name, ".zdebug_")) &&
	       section->type != SHT_NOBITS;
}

struct tf_section *tf_file__debug_section(const struct tf_file *file, const char *name)
{
	for (size_t i = 0; i < file->nr_sections; i++) {
		struct tf_section *section = &file->sections[i];

		if (tf_section__is_dwarf(section) && !strcmp(strchr(section->name, '_') + 1, name))
			return section;
	}
	return NULL;
}

bool tf_file__has_code(const struct tf_file *file)
{
	for (size_t i = 0; i < file->nr_sections; i++) {
		if ((file->sections[i].flags & SHF_EXECINSTR) && file->sections[i].bytes)
			return true;
	}
	return false;
}

bool tf_file__has_dwarf(const struct tf_file *file)
{
	const struct tf_section *info = tf_file__debug_section(file, "info");

	return info && info->size;
}

size_t tf_file__build_id(const struct tf_file *file, const u8 **id)
{
	const void *bytes = NULL;
	ssize_t length = dwelf_elf_gnu_build_id(file->elf, &bytes);

	*id = bytes;
	return length > 0 ? length : 0;
}

bool tf_file__next_segment(const struct tf_file *file, u32 type, size_t *index, GElf_Phdr *segment)
{
	while (*index < file->header.e_phnum && gelf_getphdr(file->elf, (*index)++, segment)) {
		if (segment->p_type == type)
			return true;
	}
	return false;
}

struct tf_symtab tf_file__symtab(const struct tf_file *file, u32 type)
{
	struct tf_symtab table = { .file = file };

	for (size_t i = 0; i < file->nr_sections && !table.count; i++) {
		const struct tf_section *section = &file->sections[i], *strings;

		if (section->type != type || !section->bytes || section->link >= file->nr_sections)
			continue;

		strings = &file->sections[section->link];
		if (strings->type != SHT_STRTAB || !strings->bytes || !strings->size ||
		    strings->bytes[strings->size - 1])
			continue;

		table.strings = strings;
		table.entries = elf_getdata(section->scn, NULL);
		table.count = table.entries ? section->size / sizeof(Elf64_Sym) : 0;
	}
	return table;
}

const char *tf_symtab__get(const struct tf_symtab *table, size_t index, GElf_Sym *symbol)
{
	if (index >= table->count || !gelf_getsym(table->entries, index, symbol) ||
	    symbol->st_name >= table->strings->size)
		return NULL;
	return (const char *)table->strings->bytes + symbol->st_name;
}

static void redirect(Elf_Data *data, const u8 *bytes, size_t size)
{
	if (!data)
		return;

	data->d_buf = (void *)bytes;
	data->d_size = size;
	data->d_type = ELF_T_BYTE;
}

void tf_section__redirect(struct tf_section *section, const u8 *bytes, size_t size)
{
	GElf_Shdr header;

	/* Which of the two libdw asks for depends on its version. */
	redirect(elf_rawdata(section->scn, NULL), bytes, size);
	redirect(elf_getdata(section->scn, NULL), bytes, size);
	if (gelf_getshdr(section->scn, &header)) {
		header.sh_flags &= ~SHF_COMPRESSED;
		gelf_update_shdr(section->scn, &header);
	}
	section->flags &= ~SHF_COMPRESSED;
	section->bytes = bytes;
	section->size = size;
}

void tf_section__replace(struct tf_section *section, u8 *copy, size_t size)
{
	tf_section__redirect(section, copy, size);
	free(section->copy);
	section->copy = copy;
}
