/* SPDX-License-Identifier: GPL-2.0 */
/* One ELF file and its sections, checked against the size of the file. */
#ifndef __PERF_TYPEFLOW_BASE_ELF_FILE_H
#define __PERF_TYPEFLOW_BASE_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "util/mutex.h"
#include "base.h"
#include "cursor.h"

struct tf_section {
	const char *name;		/* never NULL */
	const char *dwarf_name;		/* "info" for .debug_info and .zdebug_info; or NULL */
	Elf_Scn *scn;
	GElf_Shdr header;		/* as the file has it */
	const u8 *bytes;		/* NULL if the file does not hold them */
	u8 *copy;			/* @bytes, if they were allocated */
	struct tf_cursor packed;	/* as the file has it, while @copy waits to be filled */
	struct tf_section *relocations;	/* in a module, the section that relocates this one */
	u64 address;			/* in the image */
	u64 size;			/* of @bytes, or in memory */
	u64 flags;
	u32 type;
	u8 region;			/* an enum tf_region */
	bool ready;			/* @bytes are uncompressed and relocated */
};

struct tf_file {
	char *path;
	Elf *elf;
	struct mutex lock;		/* for unpacking once threads share the file */
	GElf_Ehdr header;
	struct tf_section *sections;	/* by their indices */
	size_t nr_sections;
	const u8 *start;
	size_t size;
	u64 bias;			/* what is added to its addresses to give the image's */
	int fd;				/* or -1 */
	bool mapped;			/* @start is a mapping of the file, not a copy */
};

#define tf_file__for_each_section(file, section)				\
	for (struct tf_section *section = (file)->sections;			\
	     section < (file)->sections + (file)->nr_sections; section++)

/* A symbol table with its strings. */
struct tf_symtab {
	const struct tf_file *file;
	Elf_Data *entries;
	const struct tf_section *strings;
	size_t count;
};

/* libelf and libdw tell a lack of memory from a damaged file only by what malloc() leaves here. */
static inline void tf_check_errno(void)
{
	if (errno == ENOMEM)
		tf_out_of_memory();
}

/* Return: the file, or NULL with errno set; to ENOEXEC if it is not ELF. */
struct tf_file *tf_file__open(const char *path);
void tf_file__close(struct tf_file *file);
/* Lets go of the descriptor: a profile can hold more files than a process may have open. */
void tf_file__detach(struct tf_file *file);
void tf_file__drop_pages(struct tf_file *file);

struct tf_section *tf_file__section(const struct tf_file *file, const char *name);
/* ".debug_@name", also under the name that old tools gave it when they compressed it. */
struct tf_section *tf_file__debug_section(const struct tf_file *file, const char *name);
bool tf_file__has_code(const struct tf_file *file);
bool tf_file__has_dwarf(const struct tf_file *file);
/* Return: the length of the build-id that *@id is set to, or 0. */
size_t tf_file__build_id(const struct tf_file *file, const u8 **id);

/* The table of @type, SHT_SYMTAB or SHT_DYNSYM; it is empty if there is none. */
struct tf_symtab tf_file__symtab(const struct tf_file *file, u32 type);
/* Return: the name of symbol @index, or NULL if there is no such symbol. */
const char *tf_symtab__get(const struct tf_symtab *table, size_t index, GElf_Sym *symbol);

/* Replaces the bytes, for libelf's users too, with @size at @bytes. */
void tf_section__redirect(struct tf_section *section, const u8 *bytes, size_t size);

#endif /* __PERF_TYPEFLOW_BASE_ELF_FILE_H */
