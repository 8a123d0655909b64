/* SPDX-License-Identifier: GPL-2.0 */
/* One ELF file and its sections, checked against the size of the file. */
#ifndef __PERF_TYPEFLOW_ELF_FILE_H
#define __PERF_TYPEFLOW_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>
#include <linux/types.h>
#include <stdbool.h>

#include "util/mutex.h"

/**
 * struct tf_section - one section
 * @name: never NULL
 * @scn: libelf's handle
 * @bytes: NULL if the file does not hold them; see also tf_image__contents()
 * @copy: @bytes, if they were allocated
 * @packed: the compression header and its stream, while @copy waits to be filled; or NULL
 * @packed_size: of that
 * @relocations: in a module, the section that relocates this one
 * @address: in the image
 * @offset: in the file
 * @size: of @bytes, or in memory
 * @alignment: sh_addralign
 * @flags: sh_flags
 * @type: sh_type
 * @link: sh_link
 * @info: sh_info
 * @region: an enum tf_region
 * @ready: @bytes are uncompressed and relocated
 */
struct tf_section {
	const char *name;
	Elf_Scn *scn;
	const u8 *bytes;
	u8 *copy;
	const u8 *packed;
	u64 packed_size;
	struct tf_section *relocations;
	u64 address;
	u64 offset;
	u64 size;
	u64 alignment;
	u64 flags;
	u32 type;
	u32 link;
	u32 info;
	u8 region;
	bool ready;
};

/**
 * struct tf_file - an open file
 * @path: its name
 * @elf: libelf's handle
 * @dwarf: libdw's, if this is a .dwo file
 * @next: the image's next such file
 * @lock: for sections that are unpacked when threads already share the file
 * @header: its ELF header
 * @sections: by their indices
 * @nr_sections: how many there are
 * @start: its bytes
 * @size: how many there are
 * @bias: what is added to its addresses to give the image's
 * @fd: its descriptor, or -1
 * @mapped: @start is a mapping of the file, not a copy
 */
struct tf_file {
	char *path;
	Elf *elf;
	Dwarf *dwarf;
	struct tf_file *next;
	struct mutex lock;
	GElf_Ehdr header;
	struct tf_section *sections;
	size_t nr_sections;
	const u8 *start;
	size_t size;
	u64 bias;
	int fd;
	bool mapped;
};

/* A symbol table with its strings. */
struct tf_symtab {
	const struct tf_file *file;
	Elf_Data *entries;
	const struct tf_section *strings;
	size_t count;
};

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
/* The first program header of @type after those before *@index, which moves past it. */
bool tf_file__next_segment(const struct tf_file *file, u32 type, size_t *index, GElf_Phdr *segment);

/* The table of @type, SHT_SYMTAB or SHT_DYNSYM; it is empty if there is none. */
struct tf_symtab tf_file__symtab(const struct tf_file *file, u32 type);
/* Return: the name of symbol @index, or NULL if there is no such symbol. */
const char *tf_symtab__get(const struct tf_symtab *table, size_t index, GElf_Sym *symbol);

bool tf_section__is_dwarf(const struct tf_section *section);
/* Replaces the bytes, for libelf's users too, with @size at @bytes. */
void tf_section__redirect(struct tf_section *section, const u8 *bytes, size_t size);
/* Likewise, and the section then owns @copy. */
void tf_section__replace(struct tf_section *section, u8 *copy, size_t size);

/*
 * Gives a compressed section its true size, and room for its bytes.  Unless it then
 * is @packed, it has those too.  Return: 0, -ENOMEM, -ENOTSUP or -EINVAL.
 */
int tf_section__make_room(struct tf_section *section);
/* Fills that room; any thread may.  Return: 0, also if it is not @packed; -ENOMEM or -EINVAL. */
int tf_section__unpack(struct tf_section *section);

#endif /* __PERF_TYPEFLOW_ELF_FILE_H */
