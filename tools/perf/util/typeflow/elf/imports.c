// SPDX-License-Identifier: GPL-2.0
/*
 * Gives an address to each symbol whose definition only the loader knows: those
 * of other files, and IFUNCs, whose own address is that of a resolver with
 * another signature.  They lie far apart, so that an import plus an offset is
 * still in that import.
 */
#include "internal.h"

#define FEWEST_ROOMS ((size_t)16)

struct tf_import {
	struct tf_symbol symbol;
	u64 resolver;		/* of an IFUNC, else 0 */
};

const char *tf_image__unversioned(struct tf_image *image, const char *name)
{
	size_t length = strcspn(name, "@");

	return name[length] ? memcpy(tf_arena__alloc(&image->arena, length + 1), name, length) :
			      name;
}

static void add_imports(struct tf_image *image, struct tf_symtab table)
{
	struct tf_import_index *imports = &image->imports;

	for (size_t i = 1; i < table.count; i++) {
		GElf_Sym symbol;
		const char *name = tf_symtab__get(&table, i, &symbol);
		struct tf_import *import;

		if (!name || !*name || !tf_is_import(&symbol))
			continue;

		import = tf_arena__append(&image->arena, imports->entries, imports->count);
		import->symbol.name = tf_image__unversioned(image, name);
		import->symbol.function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC ||
					  GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC;
		import->symbol.imported = true;
		if (symbol.st_shndx != SHN_UNDEF)
			import->resolver = symbol.st_value + table.file->bias;
	}
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct tf_import *)a)->symbol.name,
		      ((const struct tf_import *)b)->symbol.name);
}

static void place_imports(struct tf_import_index *imports)
{
	size_t kept = 0;

	qsort(imports->entries, imports->count, sizeof(*imports->entries), compare_names);
	for (size_t i = 0; i < imports->count; i++) {
		if (!kept || compare_names(&imports->entries[kept - 1], &imports->entries[i]))
			imports->entries[kept++] = imports->entries[i];
	}
	imports->count = kept;

	/* The last eighth of each room stays free, for addresses just before the next. */
	imports->spacing = imports->span.size / max(kept, FEWEST_ROOMS) / 64 * 64 ?: 64;
	for (size_t i = 0; i < kept; i++) {
		imports->entries[i].symbol.address = imports->span.start + i * imports->spacing;
		imports->entries[i].symbol.size = imports->spacing - imports->spacing / 8;
	}
}

void tf_image__load_imports(struct tf_image *image)
{
	struct tf_import_index *imports = &image->imports;

	add_imports(image, tf_file__symtab(image->code,
					   tf_image__is_module(image) ? SHT_SYMTAB : SHT_DYNSYM));
	/* Only the full table names the IFUNCs of a static program, and hidden ones. */
	if (!image->kernel)
		add_imports(image, tf_file__symtab(image->debug, SHT_SYMTAB));
	if (imports->count)
		place_imports(imports);
	imports->span.size = imports->count * imports->spacing;
}

const struct tf_symbol *tf_image__import_named(const struct tf_image *image, const char *name)
{
	const struct tf_import_index *imports = &image->imports;
	const struct tf_import key = { .symbol.name = name }, *import;

	if (!imports->count)
		return NULL;

	import = bsearch(&key, imports->entries, imports->count, sizeof(key), compare_names);
	return import ? &import->symbol : NULL;
}

const struct tf_symbol *tf_image__import_at(const struct tf_image *image, u64 address)
{
	const struct tf_import_index *imports = &image->imports;
	const struct tf_symbol *symbol;

	if (!tf_area__holds(imports->span, address))
		return NULL;

	symbol = &imports->entries[(address - imports->span.start) / imports->spacing].symbol;
	return address - symbol->address < symbol->size ? symbol : NULL;
}

const struct tf_symbol *tf_image__import_chosen_by(const struct tf_image *image, u64 resolver)
{
	const struct tf_symbol *best = NULL;

	for (size_t i = 0; resolver && i < image->imports.count; i++) {
		const struct tf_import *import = &image->imports.entries[i];

		/* Of several aliases, the shortest is the one that programs declare. */
		if (import->resolver == resolver &&
		    (!best || strlen(import->symbol.name) < strlen(best->name)))
			best = &import->symbol;
	}
	return best;
}

u64 tf_symbol__resolver(const struct tf_symbol *symbol)
{
	return symbol->imported ? container_of(symbol, struct tf_import, symbol)->resolver : 0;
}
