// SPDX-License-Identifier: GPL-2.0
/*
 * Opens an ELF file and lists its sections.  The file is mapped read-only, so
 * its pages can be dropped at any time; a section that has to change is copied.
 */
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"

/* A damaged header leaves the section empty. */
static void read_section(struct tf_file *file, size_t index, size_t names)
{
	struct tf_section *section = &file->sections[index];
	GElf_Shdr header;

	section->name = "";
	section->scn = elf_getscn(file->elf, index);
	if (!index || !gelf_getshdr(section->scn, &header))
		return;

	section->name = elf_strptr(file->elf, names, header.sh_name) ?: "";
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
}

/* libelf silently reads a file that cannot be mapped into memory. */
static bool can_map(int fd)
{
	void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);

	return page != MAP_FAILED && !munmap(page, 1);
}

static bool read_headers(struct tf_file *file)
{
	struct stat status;
	size_t count, names;

	if (fstat(file->fd, &status) || !S_ISREG(status.st_mode))
		return false;

	elf_version(EV_CURRENT);
	file->elf = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
	file->start = (const u8 *)elf_rawfile(file->elf, &file->size);
	if (!file->start || !gelf_getehdr(file->elf, &file->header) ||
	    elf_getshdrnum(file->elf, &count) || elf_getshdrstrndx(file->elf, &names))
		return false;

	file->mapped = can_map(file->fd);
	file->sections = tf_allocated(calloc(count + 1, sizeof(*file->sections)));
	for (; file->nr_sections < count; file->nr_sections++)
		read_section(file, file->nr_sections, names);
	return true;
}

struct tf_file *tf_file__open(const char *path)
{
	/* A name from a binary may lead to a FIFO. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct tf_file *file;
	bool sound;

	if (fd < 0)
		return NULL;

	file = tf_allocated(calloc(1, sizeof(*file)));
	file->fd = fd;
	file->path = tf_allocated(strdup(path));
	mutex_init(&file->lock);
	errno = 0;
	sound = read_headers(file);
	tf_check_errno();
	if (sound)
		return file;
	tf_file__close(file);
	errno = ENOEXEC;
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
	tf_file__for_each_section(file, section) {
		if (!strcmp(section->name, name))
			return section;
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
	tf_file__for_each_section(file, section) {
		if (tf_section__is_dwarf(section) && !strcmp(strchr(section->name, '_') + 1, name))
			return section;
	}
	return NULL;
}

bool tf_file__has_code(const struct tf_file *file)
{
	tf_file__for_each_section(file, section) {
		if ((section->flags & SHF_EXECINSTR) && section->bytes)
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
