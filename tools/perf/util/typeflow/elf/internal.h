/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that make up an image share.  Every index is built on first use. */
#ifndef __PERF_TYPEFLOW_ELF_INTERNAL_H
#define __PERF_TYPEFLOW_ELF_INTERNAL_H

#include <dwarf.h>

#include "typeflow/arch/arch.h"
#include "typeflow/base/elf-file.h"
#include "image.h"

struct tf_area {
	u64 start;
	u64 size;
};

static inline bool tf_area__holds(struct tf_area span, u64 address)
{
	return address - span.start < span.size;
}

struct tf_symbol_index {
	struct tf_symbol_entry *entries;	/* by address */
	u64 *addresses;				/* theirs: a search of these stays in the cache */
	size_t count;
	struct tf_table by_name;		/* from a hash to an entry */
	bool loaded;
};

struct tf_import_index {
	struct tf_import *entries;		/* by name, and so by address */
	size_t count;
	struct tf_area span;
	u64 spacing;
};

struct tf_relocation_index {
	struct tf_relocation *entries;		/* by address */
	size_t count;
	struct tf_symtab symbols;
	bool loaded;
};

/* The call frame information of one function, or of one part of it. */
struct tf_fde {
	struct tf_area code;
	u64 lsda;				/* its table of exception handlers, or 0 */
	Dwarf_Off offset;			/* in its section */
};

/* The FDEs of .eh_frame or of .debug_frame. */
struct tf_fde_index {
	struct tf_section *section;
	struct tf_fde *entries;			/* by address */
	size_t count;
	bool loaded;
};

/* One way in which a kernel may rewrite its code. */
struct tf_patch_site {
	u64 address;
	u64 target;		/* of a jump; or the replacement, for an alternative */
	u8 length;		/* of an alternative, else 0 */
	u8 replacement_length;
	u8 kind;		/* TF_SIDE_PATCHED for that, and for a static or paravirt call */
};

struct tf_patch_site_index {
	struct tf_patch_site *entries;		/* by address */
	size_t count;
	bool loaded;
};

struct tf_image {
	struct tf_log *log;
	const struct tf_arch *arch;
	struct tf_file *code;			/* the file that ran */
	struct tf_file *debug;			/* the one with the DWARF, which may be @code */
	struct tf_file *shared;			/* the dwz file, or NULL */
	struct tf_arena arena;			/* holds the indices */
	struct tf_section **layout;		/* those of @code that are in memory, by address */
	size_t nr_layout;
	struct tf_area set_at_boot;		/* a kernel's variables amid its constants */
	struct tf_area tls;			/* the thread-local block */
	u64 thread_pointer;
	bool kernel;
	bool library;
	struct tf_symbol_index symbols;		/* the defined ones */
	struct tf_import_index imports;		/* the others */
	struct tf_relocation_index relocations;	/* what the loader would do */
	struct tf_fde_index eh_frame;		/* in @code */
	struct tf_fde_index debug_frame;	/* in @debug */
	struct tf_patch_site_index sites;	/* the entries of a kernel's side tables */
	Dwarf *dwarf;
	Dwarf *shared_dwarf;
	Dwarf_CFI *eh_cfi;
	bool dwarf_tried;
	bool is_clone;				/* the files and the indices are another image's */
};

/* Each of these files uses only those before it. */

/* layout.c */
bool tf_image__lay_out(struct tf_image *image);
struct tf_section *tf_image__section_at(const struct tf_image *image, u64 address);

/* symbols.c */
void tf_image__load_imports(struct tf_image *image);
const struct tf_symbol *tf_image__import_chosen_by(const struct tf_image *image, u64 resolver);
const struct tf_symbol_index *tf_image__load_names(struct tf_image *image);
/* Where a defined, an undefined or an absolute symbol of @table is in the image. */
bool tf_image__resolve(struct tf_image *image, const struct tf_symtab *table, size_t index,
		       u64 *address);
/* The span between two symbols; empty if either is missing. */
struct tf_area tf_image__between(struct tf_image *image, const char *start, const char *end);

/* contents.c */
const struct tf_relocation_type *tf_image__relocation_type(const struct tf_image *image, u64 info);
/* The bytes of a section of @file, uncompressed and relocated; or NULL. */
const u8 *tf_image__contents(struct tf_image *image, const struct tf_file *file,
			     struct tf_section *section);
bool tf_image__lift(struct tf_image *image, u64 address, struct tf_insn *insn);

/* dynamic.c */
void tf_image__load_relocations(struct tf_image *image);
/* The fixed address that the straight code at @address first loads a word from. */
bool tf_image__first_slot(struct tf_image *image, u64 address, u64 *slot);

/* frames.c; @index is one of the two of @image */
void tf_image__load_fdes(struct tf_image *image, struct tf_fde_index *index);
/* Return: how many FDEs, from *@fdes on, cover some of the code in [@start, @end). */
size_t tf_image__fdes(struct tf_image *image, struct tf_fde_index *index, u64 start, u64 end,
		      const struct tf_fde **fdes);
/* Reads an address with a DW_EH_PE_* @encoding from a @cursor that is in @section. */
u64 tf_cursor__encoded(struct tf_cursor *cursor, u8 encoding, const struct tf_section *section);

/* tables.c */
const struct tf_patch_site_index *tf_image__sites(struct tf_image *image);

/* uncompress.c */
/*
 * Gives a compressed section its true size, and room for its bytes.  Unless it then
 * is @packed, it has those too.  Return: 0, -ENOTSUP or -EINVAL.
 */
int tf_section__make_room(struct tf_section *section);
/* Fills that room; any thread may.  Return: 0, also if it is not @packed; or -EINVAL. */
int tf_section__unpack(struct tf_section *section);

#endif /* __PERF_TYPEFLOW_ELF_INTERNAL_H */
