// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the file names in a line table's header, for anonymous types.  libdw's
 * dwarf_getsrcfiles() would run and sort the whole line program first.
 */
#include <linux/kernel.h>

#include "die.h"

/* @format is the unit, but for its offset size: an assembler may give the table another. */
struct file_names {
	struct tf_unit format;
	struct tf_arena scratch;
	const char **names;
	size_t count;
};

static void add_name(struct file_names *files, const char *path)
{
	const char **name = tf_arena__append(&files->scratch, files->names, files->count);
	const char *slash = path ? strrchr(path, '/') : NULL;

	if (name)
		*name = slash ? slash + 1 : path;
}

/* Before DWARF 5, files count from 1 and each list ends with an empty string. */
static void read_plain_lists(struct file_names *files, struct tf_cursor *header)
{
	const char *text;

	while (*tf_cursor__string(header))
		;
	add_name(files, NULL);
	for (text = tf_cursor__string(header); *text; text = tf_cursor__string(header)) {
		add_name(files, text);
		for (int i = 0; i < 3; i++)
			tf_cursor__uleb(header);
	}
}

static void read_field(struct file_names *files, struct tf_cursor *header, u64 form, bool is_name)
{
	bool readable = form == DW_FORM_string || form == DW_FORM_strp || form == DW_FORM_line_strp;
	struct tf_encoded value = { .bytes = *header, .form = form };

	tf_unit__skip_value(&files->format, form, header);
	if (is_name && !header->failed)
		add_name(files, readable ? tf_encoded__string(&files->format, &value) : NULL);
}

/* In DWARF 5, the folders and the files each come after a description of their fields. */
static void read_described_list(struct file_names *files, struct tf_cursor *header, bool wanted)
{
	unsigned int nr_fields = tf_cursor__byte(header);
	struct tf_cursor formats = *header;
	u64 count;

	for (unsigned int i = 0; i < 2 * nr_fields; i++)
		tf_cursor__uleb(header);

	count = tf_cursor__uleb(header);
	count = min_t(u64, count, tf_cursor__left(header));
	while (count-- && !header->failed) {
		struct tf_cursor format = formats;

		for (unsigned int i = 0; i < nr_fields; i++) {
			bool is_path = tf_cursor__uleb(&format) == DW_LNCT_path;

			read_field(files, header, tf_cursor__uleb(&format), wanted && is_path);
		}
	}
}

static void read_header(struct file_names *files, struct tf_cursor table)
{
	unsigned int offset_size = tf_cursor__unsigned(&table, 4) == 0xffffffff ? 8 : 4, version;
	struct tf_cursor header;

	tf_cursor__skip(&table, offset_size == 8 ? 8 : 0);
	version = tf_cursor__unsigned(&table, 2);
	tf_cursor__skip(&table, version >= 5 ? 2 : 0);
	header = tf_cursor__take(&table, tf_cursor__unsigned(&table, offset_size));

	/* The line program's parameters, then the lengths of its standard opcodes. */
	tf_cursor__skip(&header, version >= 4 ? 5 : 4);
	tf_cursor__skip(&header, (u8)(tf_cursor__byte(&header) - 1));

	if (version < 5) {
		read_plain_lists(files, &header);
	} else {
		files->format.offset_size = offset_size;
		read_described_list(files, &header, false);
		read_described_list(files, &header, true);
	}
}

static void read_file_names(struct tf_unit *unit)
{
	struct tf_cursor section = tf_unit__section(unit, TF_DEBUG_LINE);
	struct file_names files = { .format = *unit };
	struct tf_die root;

	if (tf_die__read(&root, unit, unit->root) &&
	    tf_cursor__skip(&section, tf_die__number(&root, DW_AT_stmt_list, -1)))
		read_header(&files, section);

	unit->file_names = tf_dwarf__keep(unit->dwarf, files.names, files.count, sizeof(char *));
	unit->nr_file_names = unit->file_names ? files.count : 0;
	tf_dwarf__release(unit->dwarf, &files.scratch);
}

const char *tf_die__file_name(const struct tf_die *die)
{
	/* A split unit's files are its skeleton's. */
	struct tf_unit *unit = die->ref.unit->skeleton ?: die->ref.unit;
	u64 number = tf_die__number(die, DW_AT_decl_file, -1);

	if (!unit->file_names)
		read_file_names(unit);
	return (number < unit->nr_file_names ? unit->file_names[number] : NULL) ?: "?";
}
