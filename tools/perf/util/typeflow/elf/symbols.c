// SPDX-License-Identifier: GPL-2.0
/*
 * Finds symbols by address and by name.  They come from the fullest table that
 * the image's files have.  Symbols may share an address or lie within another.
 *
 * Imports are those whose definition only the loader knows: symbols of other files, and
 * IFUNCs, whose own address is that of a resolver with another signature.  They are given
 * addresses far apart, so that an import plus an offset is still in that import.
 */
#include "internal.h"

#define FEWEST_ROOMS ((size_t)16)

struct tf_import {
	struct tf_symbol symbol;
	u64 resolver;		/* of an IFUNC, else 0 */
};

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

static bool is_import(const GElf_Sym *symbol)
{
	return symbol->st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
}

static const char *unversioned(struct tf_image *image, const char *name)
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

		if (!name || !*name || !is_import(&symbol))
			continue;

		import = tf_arena__append(&image->arena, imports->entries, imports->count);
		import->symbol.name = unversioned(image, name);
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

void tf_image__load_imports(struct tf_image *image)
{
	struct tf_import_index *imports = &image->imports;
	size_t kept = 0;

	add_imports(image, tf_file__symtab(image->code,
					   tf_image__is_module(image) ? SHT_SYMTAB : SHT_DYNSYM));
	/* Only the full table names the IFUNCs of a static program, and hidden ones. */
	if (!image->kernel)
		add_imports(image, tf_file__symtab(image->debug, SHT_SYMTAB));
	sort_array(imports->entries, imports->count, compare_names);
	for (size_t i = 0; i < imports->count; i++) {
		if (!kept || compare_names(&imports->entries[kept - 1], &imports->entries[i]))
			imports->entries[kept++] = imports->entries[i];
	}
	imports->count = kept;

	/* The last eighth of each room stays free, for addresses just before the next. */
	imports->spacing = imports->span.size / max(kept, FEWEST_ROOMS) / 64 * 64 ?: 64;
	imports->span.size = kept * imports->spacing;
	for (size_t i = 0; i < kept; i++) {
		imports->entries[i].symbol.address = imports->span.start + i * imports->spacing;
		imports->entries[i].symbol.size = imports->spacing - imports->spacing / 8;
	}
}

static const struct tf_symbol *import_named(const struct tf_image *image, const char *name)
{
	const struct tf_import_index *imports = &image->imports;
	const struct tf_import key = { .symbol.name = name };

	return imports->count ?
	       bsearch(&key, imports->entries, imports->count, sizeof(key), compare_names) : NULL;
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
	if (!is_import(&symbol))
		return defined_address(image, table->file, &symbol, address);

	import = import_named(image, name);
	if (import)
		*address = import->address;
	return import;
}

/* Its name; NULL for the labels that assemblers and the kernel's build leave for other tools. */
static const char *get_wanted(const struct tf_image *image, const struct tf_symtab *table,
			      size_t index, GElf_Sym *symbol, u64 *address)
{
	const char *name = tf_symtab__get(table, index, symbol);

	if (!name || !*name || is_import(symbol) || symbol->st_shndx == SHN_ABS ||
	    GELF_ST_TYPE(symbol->st_info) == STT_SECTION || strstarts(name, "__pfx_"))
		return NULL;
	if (GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE && (*name == '$' || strstarts(name, ".L")))
		return NULL;
	return defined_address(image, table->file, symbol, address) ? name : NULL;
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

	/* The order of the string table keeps the choice the same from run to run. */
	return tf_compare_addresses(a, b) ?: left->rank - right->rank ?:
	       left->symbol.function - right->symbol.function ?:
	       compare_values(right->symbol.name, left->symbol.name);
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

static size_t count_below(const struct tf_symbol_index *index, u64 address)
{
	return tf_count_below(index->addresses, index->count, sizeof(*index->addresses), address);
}

static void find_exports(struct tf_image *image, struct tf_symbol_index *index)
{
	struct tf_symtab table = tf_file__symtab(image->code, SHT_DYNSYM);

	for (size_t i = 1; i < table.count; i++) {
		GElf_Sym symbol;
		u64 address;

		if (!get_wanted(image, &table, i, &symbol, &address))
			continue;

		for (size_t at = count_below(index, address);
		     at < index->count && index->addresses[at] == address &&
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
	table = tf_file__symtab(image->debug, SHT_SYMTAB);
	if (!table.count)
		table = tf_file__symtab(image->code, SHT_SYMTAB);
	if (!table.count)
		table = tf_file__symtab(image->code, SHT_DYNSYM);
	index->entries = tf_arena__take_array(&image->arena, table.count, sizeof(*index->entries));
	index->addresses = tf_arena__take_array(&image->arena, table.count, sizeof(u64));
	for (size_t i = 1; i < table.count; i++) {
		GElf_Sym symbol;
		u64 address;
		const char *name = get_wanted(image, &table, i, &symbol, &address);

		if (!name)
			continue;

		index->entries[index->count++] = (struct tf_symbol_entry){
			.symbol.name = unversioned(image, name),
			.symbol.address = address,
			.symbol.size = symbol.st_size,
			.symbol.function = GELF_ST_TYPE(symbol.st_info) == STT_FUNC,
			.rank = rank_of(&symbol),
			.local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL,
		};
	}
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

	if (tf_area__holds(image->imports.span, address)) {
		size_t room = (address - image->imports.span.start) / image->imports.spacing;
		const struct tf_symbol *import = &image->imports.entries[room].symbol;

		return address - import->address < import->size ? import : NULL;
	}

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
	while (at + 1 < index->count && index->addresses[at + 1] == index->addresses[at])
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
	const struct tf_symbol *symbol = import_named(image, name) ?:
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
