// SPDX-License-Identifier: GPL-2.0
/* The reader's life: its creation, its memory, its warnings and its end. */
#include <stdlib.h>

#include "typeflow/base/log.h"
#include "typeflow/elf/debugfile.h"
#include "typeflow/elf/image.h"
#include "reader.h"
#include "unit-index.h"

void *tf_dwarf__alloc(struct tf_dwarf *dwarf, size_t count, size_t size)
{
	void *memory = tf_arena__array(&dwarf->arena, count, size);

	dwarf->log->out_of_memory |= !memory;
	return memory;
}

void *tf_dwarf__keep(struct tf_dwarf *dwarf, const void *array, size_t count, size_t size)
{
	void *memory = tf_arena__dup(&dwarf->arena, array, count * size);

	dwarf->log->out_of_memory |= !memory;
	return memory;
}

void tf_dwarf__remember(struct tf_dwarf *dwarf, struct tf_table *table, u64 key, u64 value)
{
	dwarf->log->out_of_memory |= !tf_table__set(table, key, value);
}

void tf_dwarf__release(struct tf_dwarf *dwarf, struct tf_arena *arena)
{
	dwarf->log->out_of_memory |= arena->exhausted;
	tf_arena__exit(arena);
}

void tf_dwarf__damaged(struct tf_dwarf *dwarf, const char *what)
{
	tf_log__warn(dwarf->log, TF_WARN_DAMAGED,
		     "the DWARF is damaged (%s), so some types are missing; rebuild it, or reinstall its debug info",
		     what);
}

const char *tf_dwarf__printable(struct tf_dwarf *dwarf, const char *text)
{
	return text ? tf_types__printable(&dwarf->types, text) : NULL;
}

void tf_dwarf__delete(struct tf_debuginfo *info)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);

	for (struct tf_unit *unit = dwarf->opened; unit; unit = unit->next) {
		if (unit->unit_index)
			tf_unit_index__exit(unit->unit_index);
		tf_table__exit(&unit->type_hashes);
		tf_table__exit(&unit->origins);
	}
	tf_file_index__delete(dwarf->index);
	tf_types__exit(&dwarf->types);
	tf_table__exit(&dwarf->files);
	tf_table__exit(&dwarf->units);
	tf_table__exit(&dwarf->abbrev_tables);
	tf_table__exit(&dwarf->abbrevs);
	tf_table__exit(&dwarf->unlocated);
	tf_table__exit(&dwarf->copied);
	tf_table__exit(&dwarf->aliases);
	tf_arena__exit(&dwarf->arena);
	free(dwarf);
}

static const struct tf_debuginfo_ops dwarf_ops = {
	.open = tf_dwarf__new,
	.find_function = tf_dwarf__find_function,
	.read_function = tf_dwarf__read_function,
	.callee = tf_dwarf__callee,
	.global = tf_dwarf__global,
	.struct_named = tf_dwarf__struct_named,
	.containers = tf_dwarf__containers,
	.siblings = tf_dwarf__siblings,
	.import_type = tf_dwarf__import_type,
	.import_aliases = tf_dwarf__import_aliases,
	.list_aliases = tf_dwarf__list_aliases,
	.delete = tf_dwarf__delete,
};

struct tf_debuginfo *tf_dwarf__new(struct tf_image *image, struct tf_log *log)
{
	Dwarf *handle = tf_image__dwarf(image);
	struct tf_dwarf *dwarf = handle ? calloc(1, sizeof(*dwarf)) : NULL;

	if (!dwarf) {
		log->out_of_memory |= handle != NULL;
		return NULL;
	}
	dwarf->info.ops = &dwarf_ops;
	dwarf->image = image;
	dwarf->arch = tf_image__arch(image);
	dwarf->log = log;
	dwarf->handle = handle;
	dwarf->visits = 1;
	tf_types__init(&dwarf->types, &dwarf->arena, log);
	return &dwarf->info;
}
