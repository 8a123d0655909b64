/* SPDX-License-Identifier: GPL-2.0 */
/* The state that the DWARF layer's files share: the reader, its files and their units. */
#ifndef __PERF_TYPEFLOW_DWARF_UNIT_H
#define __PERF_TYPEFLOW_DWARF_UNIT_H

#include <elfutils/libdw.h>

#include "typeflow/arch/passing.h"
#include "typeflow/base/cursor.h"
#include "typeflow/types/store.h"
#include "ops.h"

struct tf_abbrev;
struct tf_abbrevs;
struct tf_arch;
struct tf_file_index;
struct tf_extent;
struct tf_unit_index;

enum tf_debug_section {
	TF_DEBUG_INFO,
	TF_DEBUG_TYPES,
	TF_DEBUG_ABBREV,
	TF_DEBUG_STR,
	TF_DEBUG_LINE_STR,
	TF_DEBUG_ADDR,
	TF_DEBUG_LOC,
	TF_DEBUG_LOCLISTS,
	TF_DEBUG_RANGES,
	TF_DEBUG_RNGLISTS,
	TF_NR_DEBUG_SECTIONS
};

/* The main file, dwz's common file, a .dwo or a .dwp.  String sections end with a NUL. */
struct tf_dwarf_file {
	Dwarf *handle;
	struct tf_cursor sections[TF_NR_DEBUG_SECTIONS];
};

enum tf_language {
	TF_LANGUAGE_OTHER,
	TF_LANGUAGE_C,
	TF_LANGUAGE_CXX,
	TF_LANGUAGE_RUST,
	TF_LANGUAGE_FORTRAN,
	TF_LANGUAGE_ASSEMBLY,
};

/* A compile, partial, type, skeleton or split unit. */
struct tf_unit {
	struct tf_dwarf *dwarf;
	const struct tf_dwarf_file *file;
	Dwarf_CU *handle;
	struct tf_cursor bytes;			/* all of it, from its header on */
	const u8 *root;				/* its first DIE */
	const struct tf_abbrev *root_abbrev;
	const struct tf_abbrevs *abbrevs;	/* none until more than @root is read */
	struct tf_cursor abbrev_bytes;
	u64 base;				/* the address that its lists start from */
	u64 tls_bias;				/* what it may have added to TLS offsets */
	struct tf_cursor addresses;		/* its part of .debug_addr */
	struct tf_unit *skeleton;		/* of a split unit */
	struct tf_unit *split;			/* of a skeleton; itself if that is missing */
	struct tf_unit_index *index;		/* see tf_unit__index() */
	struct tf_table type_hashes;		/* a type's DIE -> its hash */
	struct tf_table type_descs;		/* a type's DIE -> struct tf_type_desc */
	struct tf_unit *next;			/* the unit that was opened before it */
	u32 visit;				/* the reader's @visits when it was last read */
	u8 version;
	u8 offset_size;				/* 4, or 8 for DWARF64 */
	u8 language;				/* an enum tf_language */
	bool from_gcc;
	bool self_contained;			/* see describes_all_it_uses() */
	bool is_skeleton;
	bool read_by_clone;
	bool in_file_index;
};

/* The reader of one image's DWARF. */
struct tf_dwarf {
	struct tf_debuginfo info;
	struct tf_image *image;
	const struct tf_arch *arch;
	struct tf_log *log;
	Dwarf *handle;			/* of the main file */
	struct tf_arena arena;
	struct tf_types types;
	struct tf_table files;		/* libdw's handle -> struct tf_dwarf_file */
	struct tf_table units;		/* libdw's handle -> struct tf_unit */
	struct tf_table abbrev_tables;	/* where a table starts -> struct tf_abbrevs */
	struct tf_table abbrevs;	/* the hash of one's bytes -> struct tf_abbrev */
	struct tf_table unlocated;	/* a DIE and its symbol -> struct tf_cached_global */
	struct tf_table callees;	/* a declaration -> struct tf_callee */
	struct tf_table copied;		/* an entry -> struct tf_subprogram whose DIE has no code */
	struct tf_table full_names;	/* a template's DIE -> its name with its arguments */
	struct tf_table name_hashes;	/* a string in .debug_str -> its hash */
	struct tf_table aliases;	/* a name with a type that has it, or a unit searched for it */
	struct tf_unit *opened;		/* the latest unit */
	struct tf_unit *current;	/* that of the function that was read last */
	struct tf_unit **main_units;	/* of the main file, in order */
	size_t nr_main_units;
	struct tf_extent *extents;	/* their code */
	size_t nr_extents;
	bool listed;			/* see tf_dwarf__list_units() */
	struct tf_file_index *file_index;
	size_t resident;		/* bytes read since the file's pages were dropped */
	u32 visits;			/* how often they were dropped, plus one */
	u32 depth;			/* of types within the type that is being hashed */
	u32 name_depth;			/* of templates within the name that is being spelled */
};

/* Where a DIE is.  An offset alone would be ambiguous among several files. */
struct tf_ref {
	struct tf_unit *unit;
	const u8 *at;
};

static inline struct tf_handle tf_ref__handle(struct tf_ref ref)
{
	return (struct tf_handle){ &ref.unit->dwarf->info, ref.unit, ref.at };
}

static inline struct tf_ref tf_handle__ref(struct tf_handle handle)
{
	return (struct tf_ref){ handle.context, handle.entry };
}

static inline Dwarf_Die tf_ref__for_libdw(struct tf_ref ref)
{
	return (Dwarf_Die){ .addr = (void *)ref.at, .cu = ref.unit->handle };
}

#define tf_dwarf__of(debuginfo) container_of(debuginfo, struct tf_dwarf, info)

/* Warns once. */
void tf_dwarf__damaged(struct tf_dwarf *dwarf, const char *what);

const struct tf_dwarf_file *tf_dwarf__file(struct tf_dwarf *dwarf, Dwarf *handle);

/* The unit with this handle, or NULL.  One that names no language has that of its @user. */
struct tf_unit *tf_dwarf__unit(struct tf_dwarf *dwarf, Dwarf_CU *handle,
			       const struct tf_unit *user);

/* Fills in @main_units and @extents. */
void tf_dwarf__list_units(struct tf_dwarf *dwarf);

/* The unit with @unit's DIEs: itself or its split unit; NULL after a warning. */
struct tf_unit *tf_unit__full(struct tf_unit *unit);

/* The unit's part of a section: all of it, except in a .dwp. */
struct tf_cursor tf_unit__section(const struct tf_unit *unit, enum tf_debug_section section);

/* Says that @unit is about to be read, so that the mapped pages do not pile up. */
void tf_unit__touch(struct tf_unit *unit);

/* An entry of .debug_addr, or 0. */
static inline u64 tf_unit__address(const struct tf_unit *unit, u64 index)
{
	struct tf_cursor entry = tf_cursor__from(unit->addresses, index * TF_WORD);

	return tf_cursor__unsigned(&entry, TF_WORD);
}

#endif /* __PERF_TYPEFLOW_DWARF_UNIT_H */
