// SPDX-License-Identifier: GPL-2.0
/*
 * Finds symbols by address and by name.  They come from the fullest table that
 * the image's files have.  Symbols may share an address or lie within another.
 */
#include "internal.h"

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
	u8 rank;
	bool local;
	bool has_namesakes;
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
	if (!tf_is_import(&symbol))
		return defined_address(image, table->file, &symbol, address);

	import = tf_image__import_named(image, name);
	if (import)
		*address = import->address;
	return import;
}

/* Not the labels that assemblers and the kernel's build leave for other tools. */
static bool is_wanted(const char *name, const GElf_Sym *symbol)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	if (tf_is_import(symbol) || symbol->st_shndx == SHN_ABS || type == STT_SECTION || !*name)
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

static int compare_entries(const void *a, const void *b)
{
	const struct tf_symbol_entry *left = a, *right = b;

	if (left->symbol.address != right->symbol.address)
		return tf_compare_addresses(a, b);
	if (left->rank != right->rank)
		return left->rank - right->rank;
	if (left->symbol.function != right->symbol.function)
		return left->symbol.function - right->symbol.function;
	/* The order of the string table keeps the choice the same from run to run. */
	return (left->symbol.name < right->symbol.name) - (left->symbol.name > right->symbol.name);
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
		GElf_Sym symbol;
		const char *name = tf_symtab__get(table, i, &symbol);
		u64 address;

		if (!name || !is_wanted(name, &symbol) ||
		    !defined_address(image, table->file, &symbol, &address))
			continue;

		index->entries[index->count++] = (struct tf_symbol_entry){
			.symbol = {
				.name = tf_image__unversioned(image, name),
				.address = address,
				.size = symbol.st_size,
				.function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
			},
			.rank = rank_of(&symbol),
			.local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL,
		};
	}
}

static size_t count_below(const struct tf_symbol_index *index, u64 address)
{
	return tf_count_below(index->addresses, index->count, sizeof(*index->addresses), address);
}

static void find_exports(struct tf_image *image, struct tf_symbol_index *index)
{
	struct tf_symtab table = tf_file__symtab(image->code, SHT_DYNSYM);

	for (size_t i = 1; i < table.count; i++) {
		GElf_Sym symbol;
		const char *name = tf_symtab__get(&table, i, &symbol);
		u64 address;
		size_t at;

		if (!name || !is_wanted(name, &symbol) ||
		    !defined_address(image, table.file, &symbol, &address))
			continue;

		at = count_below(index, address);
		for (; at < index->count && index->entries[at].symbol.address == address &&
		     !index->entries[at].symbol.exported; at++)
			index->entries[at].symbol.exported = true;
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
	index->entries = tf_arena__take_array(&image->arena, table.count, sizeof(*index->entries));
	index->addresses = tf_arena__take_array(&image->arena, table.count, sizeof(u64));
	read_table(image, &table);
	qsort(index->entries, index->count, sizeof(*index->entries), compare_entries);
	for (size_t i = 0; i < index->count; i++) {
		struct tf_symbol_entry *entry = &index->entries[i];

		index->addresses[i] = entry->symbol.address;
		entry->outer = i ? find_holder(entry - 1, entry->symbol.address) : NULL;
	}
	find_exports(image, index);
	return index;
}

const struct tf_symbol *tf_image__symbol(struct tf_image *image, u64 address)
{
	const struct tf_symbol_entry *last, *holder;
	const struct tf_symbol_index *index;
	size_t started;

	if (tf_area__holds(image->imports.span, address))
		return tf_image__import_at(image, address);

	index = load_symbols(image);
	started = count_below(index, address + 1);
	if (!started)
		return NULL;

	last = &index->entries[started - 1];
	holder = find_holder(last, address);
	if (last->symbol.address == address && (!holder || holder->rank == RANK_BLOCK))
		return &last->symbol;
	return holder ? &holder->symbol : NULL;
}

const struct tf_symbol *tf_image__next_symbol(struct tf_image *image, u64 address)
{
	const struct tf_symbol_index *index = load_symbols(image);
	size_t at = count_below(index, address + 1);

	if (at == index->count || address == UINT64_MAX)
		return NULL;
	while (at + 1 < index->count &&
	       index->entries[at + 1].symbol.address == index->entries[at].symbol.address)
		at++;
	return &index->entries[at].symbol;
}

const struct tf_symbol_index *tf_image__load_names(struct tf_image *image)
{
	struct tf_symbol_index *index = load_symbols(image);

	if (index->by_name.count)
		return index;

	tf_table__reserve(&index->by_name, index->count);
	for (size_t i = 0; i < index->count; i++) {
		struct tf_symbol_entry *entry = &index->entries[i], *other;
		u64 hash = tf_hash__string(entry->symbol.name);

		other = tf_table__pointer(&index->by_name, hash);
		if (other && other->symbol.address != entry->symbol.address)
			other->has_namesakes = entry->has_namesakes = true;
		/* A declaration in another unit can only mean the global one. */
		if (!other || (other->local && !entry->local))
			tf_table__set(&index->by_name, hash, (uintptr_t)entry);
	}
	return index;
}

const struct tf_symbol *tf_image__symbol_named(struct tf_image *image, const char *name)
{
	const struct tf_symbol *symbol = tf_image__import_named(image, name) ?:
		tf_table__pointer(&tf_image__load_names(image)->by_name, tf_hash__string(name));

	return symbol && !strcmp(symbol->name, name) ? symbol : NULL;
}

const struct tf_symbol *tf_image__next_alias(struct tf_image *image, const struct tf_symbol *symbol)
{
	const struct tf_symbol_entry *entry = (const void *)symbol;

	if (symbol->imported || entry == image->symbols.entries)
		return NULL;
	return entry[-1].symbol.address == symbol->address ? &entry[-1].symbol : NULL;
}

bool tf_image__has_namesakes(struct tf_image *image, const char *name)
{
	const struct tf_symbol_entry *entry =
		tf_table__pointer(&tf_image__load_names(image)->by_name, tf_hash__string(name));

	return entry && entry->has_namesakes;
}

struct tf_area tf_image__between(struct tf_image *image, const char *start, const char *end)
{
	const struct tf_symbol *first = tf_image__symbol_named(image, start);
	const struct tf_symbol *last = tf_image__symbol_named(image, end);

	if (!first || !last || first->imported || last->imported || last->address < first->address)
		return (struct tf_area){ 0, 0 };
	return (struct tf_area){ first->address, last->address - first->address };
}

enum tf_role tf_image__role(struct tf_image *image, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(image, address);
	u8 canary = image->arch->canary_offset;

	if (canary && address == image->thread_pointer + canary)
		return TF_ROLE_CANARY;
	if (!symbol)
		return TF_ROLE_NONE;
	if (strstr(symbol->name, "_stack_chk_guard"))
		return TF_ROLE_CANARY;
	if (!strcmp(symbol->name, "__per_cpu_offset") || !strcmp(symbol->name, "this_cpu_off"))
		return TF_ROLE_PERCPU_OFFSET;
	return TF_ROLE_NONE;
}
