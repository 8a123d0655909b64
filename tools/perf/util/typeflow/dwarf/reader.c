// SPDX-License-Identifier: GPL-2.0
/* Makes and frees the reader, and lists its operations. */
#include "typeflow/elf/image.h"
#include "reader.h"
#include "type.h"
#include "unit-index.h"

static void delete_reader(struct tf_debuginfo *info)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);

	for (struct tf_unit *unit = dwarf->opened; unit; unit = unit->next) {
		if (unit->index)
			tf_unit_index__exit(unit->index);
		tf_table__exit(&unit->type_hashes);
		tf_table__exit(&unit->type_descs);
	}
	tf_file_index__delete(dwarf->file_index);
	tf_types__exit(&dwarf->types);
	tf_table__exit(&dwarf->files);
	tf_table__exit(&dwarf->units);
	tf_table__exit(&dwarf->abbrev_tables);
	tf_table__exit(&dwarf->abbrevs);
	tf_table__exit(&dwarf->unlocated);
	tf_table__exit(&dwarf->callees);
	tf_table__exit(&dwarf->copied);
	tf_table__exit(&dwarf->full_names);
	tf_table__exit(&dwarf->name_hashes);
	tf_table__exit(&dwarf->aliases);
	tf_arena__exit(&dwarf->arena);
	free(dwarf);
}

static const struct tf_debuginfo_ops dwarf_ops = {
	.open = tf_dwarf__new,
	.delete = delete_reader,
	.find_function = tf_dwarf__find_function,
	.read_function = tf_dwarf__read_function,
	.callee = tf_dwarf__callee,
	.global = tf_dwarf__global,
	.struct_named = tf_dwarf__struct_named,
	.containers = tf_dwarf__containers,
	.structs = tf_dwarf__structs,
	.siblings = tf_dwarf__siblings,
	.import_type = tf_dwarf__import_type,
	.import_aliases = tf_dwarf__import_aliases,
	.read_source = tf_dwarf__read_source,
	.load_variable = tf_dwarf__load_variable,
	.variable_size = tf_dwarf__variable_size,
	.inlined_result = tf_dwarf__inlined_result,
};

static const struct tf_type_ops type_ops = {
	.node_size = sizeof(struct tf_dwarf_type),
	.name = tf_dwarf__type_name,
	.members = tf_dwarf__members,
	.member_type = tf_dwarf__member_type,
	.result = tf_dwarf__result,
	.member_alignment = tf_dwarf__member_alignment,
	.spelling = tf_dwarf__spelling,
	.source = tf_dwarf__source,
	.defines_type = tf_dwarf__defines_type,
	.has_alias = tf_dwarf__has_alias,
	.parameter = tf_dwarf__parameter,
	.vtable = tf_dwarf__vtable,
	.virtual_base = tf_dwarf__virtual_base,
	.passed_by_address = tf_dwarf__passed_by_address,
};

struct tf_debuginfo *tf_dwarf__new(struct tf_image *image, struct tf_log *log)
{
	Dwarf *handle = tf_image__dwarf(image);
	struct tf_dwarf *dwarf = handle ? tf_allocated(calloc(1, sizeof(*dwarf))) : NULL;

	if (!dwarf)
		return NULL;
	dwarf->info = (struct tf_debuginfo){ .ops = &dwarf_ops, .types = &dwarf->types };
	dwarf->image = image;
	dwarf->arch = tf_image__arch(image);
	dwarf->log = log;
	dwarf->handle = handle;
	dwarf->visits = 1;
	tf_types__init(&dwarf->types, &type_ops, &dwarf->arena, log);
	return &dwarf->info;
}

static struct tf_debuginfo *open_dwarf(struct tf_image *image,
				       struct tf_debuginfo *kernel __maybe_unused, struct tf_log *log)
{
	return tf_dwarf__new(image, log);
}

const struct tf_reader tf_reader_dwarf = {
	.name = "dwarf",
	.finds = tf_image__has_dwarf,
	.open = open_dwarf,
};
