// SPDX-License-Identifier: GPL-2.0
/* Opens units through libdw, as they are needed, and finds the split units of skeletons. */
#include <elfutils/version.h>
#include <gelf.h>
#include <unistd.h>

#include "typeflow/elf/image.h"
#include "die.h"

/* The kernel maps this much of a file around each page that is touched. */
#define FAULT_AROUND_BYTES	(64 << 10)
#define MAX_RESIDENT_BYTES	(16 << 20)

static void count_resident(struct tf_dwarf *dwarf, size_t bytes)
{
	if (dwarf->resident > MAX_RESIDENT_BYTES) {
		tf_image__drop_pages(dwarf->image);
		dwarf->resident = 0;
		dwarf->visits++;
	}
	dwarf->resident += bytes;
}

void tf_unit__touch(struct tf_unit *unit)
{
	if (unit->visit == unit->dwarf->visits)
		return;
	count_resident(unit->dwarf, tf_cursor__left(&unit->bytes));
	unit->visit = unit->dwarf->visits;
}

static enum tf_language language_of(u64 code, enum tf_language otherwise)
{
	switch (code) {
	case 0:
		return otherwise;
	case DW_LANG_C89: case DW_LANG_C: case DW_LANG_C99: case DW_LANG_C11:
	case 0x2c: case 0x3e:			/* C17 and C23 */
		return TF_LANGUAGE_C;
	case DW_LANG_C_plus_plus: case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11: case DW_LANG_C_plus_plus_14:
	case 0x2a: case 0x2b: case 0x3a:	/* C++17, C++20 and C++23 */
		return TF_LANGUAGE_CXX;
	case DW_LANG_Rust:
		return TF_LANGUAGE_RUST;
	case DW_LANG_Fortran77: case DW_LANG_Fortran90: case DW_LANG_Fortran95:
	case DW_LANG_Fortran03: case DW_LANG_Fortran08:
	case 0x2d:				/* Fortran 2018 */
		return TF_LANGUAGE_FORTRAN;
	case DW_LANG_Mips_Assembler:
	case 0x31:				/* DW_LANG_Assembly */
		return TF_LANGUAGE_ASSEMBLY;
	default:
		return TF_LANGUAGE_OTHER;
	}
}

/* Finds the unit's bytes from its first DIE, and keeps them within their section. */
static bool find_bytes(struct tf_unit *unit, Dwarf_Die *root)
{
	struct tf_cursor bytes = unit->file->sections[TF_DEBUG_INFO];
	u64 length;

	if (!tf_cursor__holds(&bytes, root->addr))
		bytes = unit->file->sections[TF_DEBUG_TYPES];
	if (!tf_cursor__holds(&bytes, root->addr))
		return false;

	unit->root = root->addr;
	unit->bytes = tf_cursor__from(bytes, unit->root - bytes.at - dwarf_cuoffset(root));
	bytes = tf_cursor__from(unit->bytes, unit->offset_size == 8 ? 4 : 0);
	length = tf_cursor__unsigned(&bytes, unit->offset_size);
	unit->bytes.end = tf_cursor__from(bytes, length).at;
	return tf_cursor__holds(&unit->bytes, unit->root);
}

/*
 * C code cannot reach into a struct or a variable that its unit does not
 * describe, and gcc describes all that a unit uses, unless it is told not to.
 * Other units then add only what casts and assembly code hide.  In a kernel that
 * is next to nothing, and a walk over all units would cost more than the rest.
 */
static bool describes_all_it_uses(const struct tf_unit *unit, const char *producer)
{
	return tf_image__is_kernel(unit->dwarf->image) && unit->language == TF_LANGUAGE_C &&
	       strstarts(producer, "GNU C") && strstr(producer, " -g") &&
	       !strstr(producer, "-femit-struct-debug");
}

static bool open_unit(struct tf_unit *unit, const struct tf_unit *user)
{
	Dwarf_Off abbrev_offset;
	const char *producer;
	Dwarf_Half version;
	struct tf_die root;
	u8 address_size;
	Dwarf_Die die;

	unit->file = tf_dwarf__file(unit->dwarf, dwarf_cu_getdwarf(unit->handle));
	if (!unit->file ||
	    !dwarf_cu_die(unit->handle, &die, &version, &abbrev_offset, &address_size,
			  &unit->offset_size, NULL, NULL) ||
	    version < 2 || version > 5 || address_size != TF_WORD || !find_bytes(unit, &die))
		return false;

	unit->version = version;
	tf_unit__open_abbrevs(unit, abbrev_offset);
	if (!tf_die__read(&root, unit, unit->root))
		return false;

	unit->language = language_of(tf_die__number(&root, DW_AT_language, 0),
				     user ? user->language : TF_LANGUAGE_OTHER);
	producer = tf_die__string(&root, DW_AT_producer) ?: "";
	unit->from_gcc = strstarts(producer, "GNU ");
	unit->self_contained = describes_all_it_uses(unit, producer);
	unit->is_skeleton = tf_die__has(&root, DW_AT_dwo_name) &&
			    unit->file->handle == unit->dwarf->handle;
	unit->addresses = tf_cursor__from(unit->file->sections[TF_DEBUG_ADDR],
					  tf_die__number(&root, DW_AT_addr_base, 0));
	tf_die__address(&root, DW_AT_low_pc, &unit->base);
	return true;
}

struct tf_unit *tf_dwarf__unit(struct tf_dwarf *dwarf, Dwarf_CU *handle, const struct tf_unit *user)
{
	struct tf_unit *unit = tf_table__pointer(&dwarf->units, (uintptr_t)handle);

	if (unit)
		return unit->root ? unit : NULL;

	unit = tf_arena__alloc(&dwarf->arena, sizeof(*unit));
	*unit = (struct tf_unit){ .dwarf = dwarf, .handle = handle, .next = dwarf->opened };
	dwarf->opened = unit;
	tf_table__set(&dwarf->units, (uintptr_t)handle, (uintptr_t)unit);

	if (!open_unit(unit, user)) {
		tf_dwarf__damaged(dwarf, "a unit's header cannot be decoded");
		unit->root = NULL;
		return NULL;
	}
	count_resident(dwarf, min_t(size_t, tf_cursor__left(&unit->bytes), FAULT_AROUND_BYTES));
	return unit;
}

static void warn_of_missing_split(struct tf_log *log, const char *folder, const char *name)
{
	char package[PATH_MAX], path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	snprintf(package, sizeof(package), "%s.dwp", log->file ?: "");
	if (!access(path, F_OK))
		tf_log__warn(log, TF_WARN_MISSING_PART,
			     "libdw finds no unit of this build in %s; rebuild both, without -gsplit-dwarf=single, -fdebug-types-section and -gz=zstd",
			     name);
	else if (!_ELFUTILS_PREREQ(0, 191) && !access(package, F_OK))
		tf_log__warn(log, TF_WARN_MISSING_PART,
			     "this libdw cannot read .dwp packages, and %s is missing; put the .dwo files back, or build perf with elfutils 0.191 or later",
			     name);
	else
		tf_log__warn(log, TF_WARN_MISSING_PART,
			     "split debug info %s is missing; put it back in %s, or build without -gsplit-dwarf",
			     name, folder);
}

static u64 tls_segment_address(Elf *elf)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_TLS)
			return segment.p_vaddr;
	}
	return 0;
}

static struct tf_unit *open_split(struct tf_unit *skeleton)
{
	const char *name, *folder;
	struct tf_unit *split;
	Dwarf_Die found = {};
	struct tf_die root;

	if (!tf_die__read(&root, skeleton, skeleton->root))
		return skeleton;
	name = tf_die__string(&root, DW_AT_dwo_name) ?: "a .dwo file";
	folder = *name == '/' ? "" : tf_die__string(&root, DW_AT_comp_dir) ?: ".";

	dwarf_cu_info(skeleton->handle, NULL, NULL, NULL, &found, NULL, NULL, NULL);
	split = found.cu ? tf_dwarf__unit(skeleton->dwarf, found.cu, skeleton) : NULL;
	if (!split || split->file == skeleton->file) {
		warn_of_missing_split(skeleton->dwarf->log, folder, name);
		return skeleton;
	}
	split->skeleton = skeleton;
	split->base = skeleton->base;
	split->addresses = skeleton->addresses;

	/* gcc puts a thread-local variable's address in .debug_addr, where its offset belongs. */
	if (split->from_gcc)
		split->tls_bias = tls_segment_address(dwarf_getelf(skeleton->file->handle));
	return split;
}

struct tf_unit *tf_unit__full(struct tf_unit *unit)
{
	if (!unit->is_skeleton)
		return unit;
	if (!unit->split)
		unit->split = open_split(unit);
	return unit->split == unit ? NULL : unit->split;
}
