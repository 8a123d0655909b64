// SPDX-License-Identifier: GPL-2.0
/* What all of the reader rests on: its warning of damage, and its files' sections. */
#include <elfutils/version.h>
#include <dwarf.h>
#include <gelf.h>

#include "unit.h"

void tf_dwarf__damaged(struct tf_dwarf *dwarf, const char *what)
{
	tf_log__warn(dwarf->log, TF_WARN_DAMAGED,
		     "the DWARF is damaged (%s), so some types are missing; rebuild it, or reinstall its debug info",
		     what);
}

static const char * const section_names[TF_NR_DEBUG_SECTIONS] = {
	[TF_DEBUG_INFO]		= "info",
	[TF_DEBUG_TYPES]	= "types",
	[TF_DEBUG_ABBREV]	= "abbrev",
	[TF_DEBUG_STR]		= "str",
	[TF_DEBUG_LINE_STR]	= "line_str",
	[TF_DEBUG_ADDR]		= "addr",
	[TF_DEBUG_LOC]		= "loc",
	[TF_DEBUG_LOCLISTS]	= "loclists",
	[TF_DEBUG_RANGES]	= "ranges",
	[TF_DEBUG_RNGLISTS]	= "rnglists",
};

/* Which section is called @name, or TF_NR_DEBUG_SECTIONS. */
static enum tf_debug_section section_named(const char *name)
{
	enum tf_debug_section section;

	if (!name || (!strstarts(name, ".debug_") && !strstarts(name, ".zdebug_")))
		return TF_NR_DEBUG_SECTIONS;

	name = strchr(name, '_') + 1;
	for (section = 0; section < TF_NR_DEBUG_SECTIONS; section++) {
		size_t length = strlen(section_names[section]);

		if (!strncmp(name, section_names[section], length) &&
		    (!name[length] || !strcmp(name + length, ".dwo")))
			break;
	}
	return section;
}

static void trim_to_last_string(struct tf_cursor *strings)
{
	while (strings->end > strings->at && strings->end[-1])
		strings->end--;
}

static void find_sections(struct tf_dwarf_file *file)
{
	Elf *elf = dwarf_getelf(file->handle);
	Elf_Scn *scn = NULL;
	size_t names;

	if (!elf || elf_getshdrstrndx(elf, &names))
		return;

	while ((scn = elf_nextscn(elf, scn))) {
		enum tf_debug_section section;
		GElf_Shdr header;
		Elf_Data *data;

		if (!gelf_getshdr(scn, &header) || (header.sh_flags & (SHF_GROUP | SHF_COMPRESSED)))
			continue;
		section = section_named(elf_strptr(elf, names, header.sh_name));
		if (section == TF_NR_DEBUG_SECTIONS || file->sections[section].at)
			continue;
		data = elf_getdata(scn, NULL);
		if (data && data->d_buf) {
			file->sections[section].at = data->d_buf;
			file->sections[section].end = file->sections[section].at + data->d_size;
		}
	}
	trim_to_last_string(&file->sections[TF_DEBUG_STR]);
	trim_to_last_string(&file->sections[TF_DEBUG_LINE_STR]);
}

const struct tf_dwarf_file *tf_dwarf__file(struct tf_dwarf *dwarf, Dwarf *handle)
{
	struct tf_dwarf_file *file = tf_table__pointer(&dwarf->files, (uintptr_t)handle);

	if (file || !handle)
		return file;

	file = tf_arena__alloc(&dwarf->arena, sizeof(*file));
	file->handle = handle;
	find_sections(file);
	tf_table__set(&dwarf->files, (uintptr_t)handle, (uintptr_t)file);
	return file;
}

struct tf_cursor tf_unit__section(const struct tf_unit *unit, enum tf_debug_section section)
{
	Dwarf_Off offset = 0;

#if _ELFUTILS_PREREQ(0, 191)
	static const unsigned int columns[TF_NR_DEBUG_SECTIONS] = {
		[TF_DEBUG_LOC]		= DW_SECT_LOCLISTS,
		[TF_DEBUG_LOCLISTS]	= DW_SECT_LOCLISTS,
		[TF_DEBUG_RNGLISTS]	= DW_SECT_RNGLISTS,
	};

	if (unit->file->handle != unit->dwarf->handle && columns[section])
		dwarf_cu_dwp_section_info(unit->handle, columns[section], &offset, NULL);
#endif
	return tf_cursor__from(unit->file->sections[section], offset);
}
