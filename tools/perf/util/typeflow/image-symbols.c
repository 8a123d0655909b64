// SPDX-License-Identifier: GPL-2.0
/*
 * Finds symbols by address and by name.  They come from the fullest table that
 * the image's files have.  Symbols may share an address or lie within another.
 */
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "budget.h"
#include "cursor.h"
#include "image-internal.h"

/* Which of several symbols stands for an address, worst first. */
enum rank {
	RANK_BLOCK,	/* has a size but no type: assembly, whose labels say more */
	RANK_LABEL,
	RANK_LOCAL,	/* a function or an object */
	RANK_WEAK,
	RANK_GLOBAL,
};

struct tf_symbol_entry {
	u64 address;
	struct tf_symbol symbol;
	u32 outer;	/* one more than the index of an earlier entry that holds this, or 0 */
	u32 hash;	/* of the name */
	u8 rank;
	bool local;
};

static bool defined_address(const struct tf_image *image, const struct tf_file *file,
			    const GElf_Sym *symbol, u64 *address)
{
	if (symbol->st_shndx == SHN_ABS)
		*address = symbol->st_value;
	else if (GELF_ST_TYPE(symbol->st_info) == STT_TLS)
		*address = tf_image__tls_address(image, symbol->st_value);
	else if (!tf_image__is_module(image))
		*address = symbol->st_value + file->bias;
	else if (symbol->st_shndx < min_t(size_t, file->nr_sections, SHN_LORESERVE))
		*address = file->sections[symbol->st_shndx].address + symbol->st_value;
	else
		return false;
	return true;
}

static bool is_import(const GElf_Sym *symbol)
{
	return symbol->st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
}

bool tf_image__resolve(struct tf_image *image, const struct tf_symtab *table, size_t index,
		       u64 *address)
{
	const struct tf_symbol *import;
	const char *name;
	GElf_Sym symbol;

	*address = 0;
	if (!index)
		return true;

	name = tf_symtab__get(table, index, &symbol);
	if (!name)
		return false;
	if (!is_import(&symbol))
		return defined_address(image, table->file, &symbol, address);

	import = tf_image__import_named(image, name);
	if (import)
		*address = import->address;
	return import;
}

/* Not the marks that assemblers and the kernel's build leave for other tools. */
static bool is_wanted(const char *name, const GElf_Sym *symbol)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	if (is_import(symbol) || symbol->st_shndx == SHN_ABS || type == STT_SECTION || !*name)
		return false;
	if (type == STT_NOTYPE && (name[0] == '$' || strstarts(name, ".L")))
		return false;
	return !strstarts(name, "__pfx_");
}

static enum rank rank_of(const GElf_Sym *symbol)
{
	int binding = GELF_ST_BIND(symbol->st_info);

	if (!symbol->st_size)
		return RANK_LABEL;
	if (GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE)
		return RANK_BLOCK;
	return binding == STB_LOCAL ? RANK_LOCAL : binding == STB_WEAK ? RANK_WEAK : RANK_GLOBAL;
}

static int compare_aliases(const void *a, const void *b)
{
	const struct tf_symbol_entry *left = a, *right = b;

	if (left->rank != right->rank)
		return left->rank - right->rank;
	if (left->symbol.function != right->symbol.function)
		return left->symbol.function - right->symbol.function;
	/* The order of the string table keeps the choice the same from run to run. */
	return (left->symbol.name < right->symbol.name) - (left->symbol.name > right->symbol.name);
}

static void sort_entries(struct tf_symbol_entry *entries, size_t count)
{
	tf_sort_by_address(entries, count, sizeof(*entries));
	for (size_t first = 0, end; first < count; first = end) {
		end = first + 1;
		while (end < count && entries[end].address == entries[first].address)
			end++;
		if (end - first > 1)
			qsort(entries + first, end - first, sizeof(*entries), compare_aliases);
	}
}

static u32 hash_name(const char *name)
{
	size_t left = strlen(name);
	u64 hash = 0;

	for (; left >= 8; left -= 8, name += 8)
		hash = (hash ^ hash >> 29 ^ tf_read_le(name, 8)) * GOLDEN_RATIO_64;
	while (*name)
		hash = hash * 257 + *name++;
	return (hash ^ hash >> 29) * GOLDEN_RATIO_64 >> 32;
}

/* From the entry numbered @number, counting from 1, outwards to one that holds @address. */
static size_t find_holder(const struct tf_symbol_index *index, size_t number, u64 address)
{
	for (int depth = 0; number && depth < TF_MAX_SYMBOL_DEPTH; depth++) {
		const struct tf_symbol_entry *entry = &index->entries[number - 1];

		if (address - entry->address < entry->symbol.size)
			return number;
		number = entry->outer;
	}
	return 0;
}

static struct tf_symtab fullest_table(const struct tf_image *image)
{
	struct tf_symtab table = tf_file__symtab(image->debug, SHT_SYMTAB);

	if (!table.count)
		table = tf_file__symtab(image->code, SHT_SYMTAB);
	return table.count ? table : tf_file__symtab(image->code, SHT_DYNSYM);
}

static void read_table(struct tf_image *image, const struct tf_symtab *table)
{
	struct tf_symbol_index *index = &image->symbols;

	for (size_t i = 1; i < table->count; i++) {
		struct tf_symbol_entry *entry = &index->entries[index->count];
		GElf_Sym symbol;
		const char *name = tf_symtab__get(table, i, &symbol);

		if (!name || !is_wanted(name, &symbol) ||
		    !defined_address(image, table->file, &symbol, &entry->address))
			continue;

		entry->symbol = (struct tf_symbol){
			.name = tf_image__unversioned(image, name),
			.address = entry->address,
			.size = symbol.st_size,
			.function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
		};
		entry->hash = hash_name(entry->symbol.name);
		entry->rank = rank_of(&symbol);
		entry->local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
		index->count++;
	}
}

static struct tf_symbol_index *load_symbols(struct tf_image *image)
{
	struct tf_symbol_index *index = &image->symbols;
	struct tf_symtab table;

	if (index->loaded)
		return index;

	index->loaded = true;
	table = fullest_table(image);
	index->entries = tf_arena__array(&image->arena, table.count + 1, sizeof(*index->entries));
	if (!tf_image__check_memory(image, index->entries))
		return index;

	read_table(image, &table);
	sort_entries(index->entries, index->count);
	for (size_t i = 0; i < index->count; i++)
		index->entries[i].outer = find_holder(index, i, index->entries[i].address);
	return index;
}

const struct tf_symbol *tf_image__symbol(struct tf_image *image, u64 address)
{
	const struct tf_symbol_entry *last, *holder;
	struct tf_symbol_index *index;
	size_t number;

	if (tf_span__holds(image->imports.span, address))
		return tf_image__import_at(image, address);

	index = load_symbols(image);
	number = tf_count_below(index->entries, index->count, sizeof(*last), address + 1);
	if (!number)
		return NULL;

	last = &index->entries[number - 1];
	number = find_holder(index, number, address);
	holder = number ? &index->entries[number - 1] : NULL;
	if (last->address == address && (!holder || holder->rank == RANK_BLOCK))
		return &last->symbol;
	return holder ? &holder->symbol : NULL;
}

/* The bucket that holds @name, or the free one where it belongs. */
static u32 *find_bucket(const struct tf_symbol_index *index, const char *name, u32 hash)
{
	for (size_t i = hash;; i++) {
		u32 *bucket = &index->buckets[i & (index->nr_buckets - 1)];

		if (!*bucket || (index->entries[*bucket - 1].hash == hash &&
				 !strcmp(index->entries[*bucket - 1].symbol.name, name)))
			return bucket;
	}
}

static void index_names(struct tf_image *image, struct tf_symbol_index *index)
{
	for (index->nr_buckets = 2; index->nr_buckets < 2 * index->count;)
		index->nr_buckets *= 2;

	index->buckets = tf_arena__array(&image->arena, index->nr_buckets, sizeof(u32));
	if (!tf_image__check_memory(image, index->buckets))
		return;

	for (size_t i = 0; i < index->count; i++) {
		const struct tf_symbol_entry *entry = &index->entries[i];
		u32 *bucket = find_bucket(index, entry->symbol.name, entry->hash);

		/* A declaration in another unit can only mean the global one. */
		if (!*bucket || !entry->local)
			*bucket = i + 1;
	}
}

const struct tf_symbol *tf_image__symbol_named(struct tf_image *image, const char *name)
{
	const struct tf_symbol *import = tf_image__import_named(image, name);
	struct tf_symbol_index *index;
	u32 number;

	if (import)
		return import;

	index = load_symbols(image);
	if (!index->nr_buckets)
		index_names(image, index);
	number = index->buckets ? *find_bucket(index, name, hash_name(name)) : 0;
	return number ? &index->entries[number - 1].symbol : NULL;
}

struct tf_span tf_image__between(struct tf_image *image, const char *start, const char *end)
{
	const struct tf_symbol *first = tf_image__symbol_named(image, start);
	const struct tf_symbol *last = tf_image__symbol_named(image, end);

	if (!first || !last || first->imported || last->imported || last->address < first->address)
		return (struct tf_span){ 0, 0 };
	return (struct tf_span){ first->address, last->address - first->address };
}
