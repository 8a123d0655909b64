// SPDX-License-Identifier: GPL-2.0
/*
 * Finds symbols by address and by name.  They come from the fullest table that
 * the image's files have.  Symbols may share an address or lie within another.
 */
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow/base/budget.h"
#include "typeflow/base/cursor.h"
#include "internal.h"

#define SYMBOLS_PER_MEMO 8

/* Which of several symbols stands for an address, worst first. */
enum rank {
	RANK_BLOCK,	/* has a size but no type: assembly, whose labels say more */
	RANK_LABEL,
	RANK_LOCAL,	/* a function or an object */
	RANK_WEAK,
	RANK_GLOBAL,
};

struct tf_symbol_entry {
	struct tf_symbol symbol;
	const struct tf_symbol_entry *outer;	/* an earlier one that holds this, or NULL */
	u32 hash;				/* of the name */
	u8 rank;
	bool local;
};

/* Small, and apart from the entries, so that sorting and searching touch little memory. */
struct tf_symbol_place {
	u64 address;
	struct tf_symbol_entry *entry;
};

/* Most calls go to few functions, and a search of a kernel's symbols misses the CPU's caches. */
struct tf_symbol_memo {
	u64 address;
	const struct tf_symbol *symbol;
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
	const struct tf_symbol_entry *left = ((const struct tf_symbol_place *)a)->entry;
	const struct tf_symbol_entry *right = ((const struct tf_symbol_place *)b)->entry;

	if (left->rank != right->rank)
		return left->rank - right->rank;
	if (left->symbol.function != right->symbol.function)
		return left->symbol.function - right->symbol.function;
	/* The order of the string table keeps the choice the same from run to run. */
	return (left->symbol.name < right->symbol.name) - (left->symbol.name > right->symbol.name);
}

static void sort_places(struct tf_symbol_index *index)
{
	struct tf_symbol_place *places = index->places;

	tf_sort_by_address(places, index->count, sizeof(*places));
	for (size_t first = 0, end; first < index->count; first = end) {
		end = first + 1;
		while (end < index->count && places[end].address == places[first].address)
			end++;
		if (end - first > 1)
			qsort(places + first, end - first, sizeof(*places), compare_aliases);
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

/* From @entry outwards to one that holds @address, or NULL. */
static const struct tf_symbol_entry *find_holder(const struct tf_symbol_entry *entry, u64 address)
{
	for (int depth = 0; entry && depth < TF_MAX_SYMBOL_DEPTH; depth++, entry = entry->outer) {
		if (address - entry->symbol.address < entry->symbol.size)
			return entry;
	}
	return NULL;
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
		u64 address;

		if (!name || !is_wanted(name, &symbol) ||
		    !defined_address(image, table->file, &symbol, &address))
			continue;

		entry->symbol = (struct tf_symbol){
			.name = tf_image__unversioned(image, name),
			.address = address,
			.size = symbol.st_size,
			.function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
		};
		entry->hash = hash_name(entry->symbol.name);
		entry->rank = rank_of(&symbol);
		entry->local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
		index->places[index->count++] = (struct tf_symbol_place){ address, entry };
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
	index->places = tf_arena__array(&image->arena, table.count + 1, sizeof(*index->places));
	if (!tf_image__check_memory(image, index->places ? index->entries : NULL))
		return index;

	read_table(image, &table);
	sort_places(index);
	for (size_t i = 1; i < index->count; i++) {
		const struct tf_symbol_place *place = &index->places[i];

		place->entry->outer = find_holder(place[-1].entry, place->address);
	}
	return index;
}

static const struct tf_symbol *search(const struct tf_symbol_index *index, u64 address)
{
	const struct tf_symbol_place *places = index->places;
	size_t started = tf_count_below(places, index->count, sizeof(*places), address + 1);
	const struct tf_symbol_entry *last, *holder;

	if (!started)
		return NULL;

	last = places[started - 1].entry;
	holder = find_holder(last, address);
	if (last->symbol.address == address && (!holder || holder->rank == RANK_BLOCK))
		return &last->symbol;
	return holder ? &holder->symbol : NULL;
}

const struct tf_symbol *tf_image__symbol(struct tf_image *image, u64 address)
{
	struct tf_symbol_index *index;
	struct tf_symbol_memo *memo;

	if (tf_span__holds(image->imports.span, address))
		return tf_image__import_at(image, address);

	index = load_symbols(image);
	if (!index->memos) {
		index->nr_memos = roundup_pow_of_two(index->count / SYMBOLS_PER_MEMO + 1);
		index->memos = tf_arena__array(&image->arena, index->nr_memos, sizeof(*memo));
		if (!tf_image__check_memory(image, index->memos))
			return NULL;
	}

	memo = &index->memos[hash_64(address, 32) & (index->nr_memos - 1)];
	if (memo->address != address || !memo->symbol)
		*memo = (struct tf_symbol_memo){ address, search(index, address) };
	return memo->symbol;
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

/* A declaration in another unit can only mean the global one. */
static bool is_better_namesake(const struct tf_symbol_entry *entry,
			       const struct tf_symbol_entry *other)
{
	if (entry->local != other->local)
		return other->local;
	return entry->symbol.address < other->symbol.address;
}

static void index_names(struct tf_image *image, struct tf_symbol_index *index)
{
	index->nr_buckets = roundup_pow_of_two(2 * index->count + 1);
	index->buckets = tf_arena__array(&image->arena, index->nr_buckets, sizeof(u32));
	if (!tf_image__check_memory(image, index->buckets))
		return;

	for (size_t i = 0; i < index->count; i++) {
		const struct tf_symbol_entry *entry = &index->entries[i];
		u32 *bucket = find_bucket(index, entry->symbol.name, entry->hash);

		if (!*bucket || is_better_namesake(entry, &index->entries[*bucket - 1]))
			*bucket = i + 1;
	}
}

const struct tf_symbol_index *tf_image__load_names(struct tf_image *image)
{
	struct tf_symbol_index *index = load_symbols(image);

	if (!index->nr_buckets)
		index_names(image, index);
	return index;
}

const struct tf_symbol *tf_image__symbol_named(struct tf_image *image, const char *name)
{
	const struct tf_symbol *import = tf_image__import_named(image, name);
	const struct tf_symbol_index *index;
	u32 number;

	if (import)
		return import;

	index = tf_image__load_names(image);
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
