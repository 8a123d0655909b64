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

#include "elf-file.h"

/* A damaged header leaves the section empty. */
static void read_section(struct tf_file *file, size_t index, size_t names)
{
	struct tf_section *section = &file->sections[index];
	GElf_Shdr *header = &section->header;

	section->name = "";
	section->scn = elf_getscn(file->elf, index);
	if (!index || !gelf_getshdr(section->scn, header))
		return;

	section->name = elf_strptr(file->elf, names, header->sh_name) ?: "";
	section->address = header->sh_addr;
	section->size = header->sh_size;
	section->flags = header->sh_flags;
	section->type = header->sh_type;
	if (section->type == SHT_NOBITS)
		return;
	if (strstarts(section->name, ".debug_") || strstarts(section->name, ".zdebug_"))
		section->dwarf_name = strchr(section->name, '_') + 1;
	if (header->sh_offset <= file->size && section->size <= file->size - header->sh_offset)
		section->bytes = file->start + header->sh_offset;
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

struct tf_section *tf_file__debug_section(const struct tf_file *file, const char *name)
{
	tf_file__for_each_section(file, section) {
		if (section->dwarf_name && !strcmp(section->dwarf_name, name))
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
	return max_t(ssize_t, dwelf_elf_gnu_build_id(file->elf, (const void **)id), 0);
}

struct tf_symtab tf_file__symtab(const struct tf_file *file, u32 type)
{
	tf_file__for_each_section(file, section) {
		u32 link = section->header.sh_link;
		struct tf_section *strings = &file->sections[link < file->nr_sections ? link : 0];
		size_t count = section->size / sizeof(Elf64_Sym);
		Elf_Data *entries = section->type == type && section->bytes ?
				    elf_getdata(section->scn, NULL) : NULL;

		if (entries && count && strings->type == SHT_STRTAB && strings->bytes &&
		    strings->size && !strings->bytes[strings->size - 1])
			return (struct tf_symtab){ file, entries, strings, count };
	}
	return (struct tf_symtab){ .file = file };
}

const char *tf_symtab__get(const struct tf_symtab *table, size_t index, GElf_Sym *symbol)
{
	if (index >= table->count || !gelf_getsym(table->entries, index, symbol) ||
	    symbol->st_name >= table->strings->size)
		return NULL;
	return (const char *)table->strings->bytes + symbol->st_name;
}

void tf_section__redirect(struct tf_section *section, const u8 *bytes, size_t size)
{
	GElf_Shdr header;

	/* Which of the two libdw asks for depends on its version. */
	for (int i = 0; i < 2; i++) {
		Elf_Data *data = (i ? elf_getdata : elf_rawdata)(section->scn, NULL);

		if (!data)
			continue;
		data->d_buf = (void *)bytes;
		data->d_size = size;
		data->d_type = ELF_T_BYTE;
	}
	if (gelf_getshdr(section->scn, &header)) {
		header.sh_flags &= ~SHF_COMPRESSED;
		gelf_update_shdr(section->scn, &header);
	}
	section->flags &= ~SHF_COMPRESSED;
	section->bytes = bytes;
	section->size = size;
}
