// SPDX-License-Identifier: GPL-2.0
/* Finds the function at an address, among the several that DWARF may claim are there. */
#include "typeflow/elf/image.h"
#include "unit-index.h"

/* A function that was folded with others is looked for in so many units, at most. */
#define MAX_FOLDED 8

struct search {
	struct tf_dwarf *dwarf;
	u64 address;
	struct tf_subprogram *best;
	struct tf_subprogram *copy;
	int nr_folded;
	bool done;
};

static bool matches_symbol(struct tf_dwarf *dwarf, const struct tf_subprogram *subprogram)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, subprogram->entry);
	struct tf_die die;

	return symbol && tf_die__at(&die, subprogram->die) &&
	       !strcmp(tf_die__symbol_name(&die) ?: "", symbol->name);
}

/*
 * Linkers keep the first copy of an inline function, and may point the DWARF of
 * the others at it.  Where they fold functions that merely have the same code,
 * the one that is named like the symbol is what the user expects.
 */
static void consider(struct search *search, struct tf_subprogram *subprogram)
{
	if (!search->best) {
		search->best = subprogram;
	} else if (subprogram->entry != search->best->entry || ++search->nr_folded == MAX_FOLDED ||
		   matches_symbol(search->dwarf, search->best)) {
		search->done = true;
	} else if (matches_symbol(search->dwarf, subprogram)) {
		search->best = subprogram;
		search->done = true;
	}
}

u32 tf_unit__find_thunk(struct tf_unit *unit, const char *symbol, struct tf_die *method)
{
	char name[TF_MAX_NAME_BYTES];
	unsigned int offset;
	int length = 0;

	if (!symbol || sscanf(symbol, "_ZThn%u_%n", &offset, &length) != 1 || !length)
		return 0;
	snprintf(name, sizeof(name), "_Z%s", symbol + length);
	return tf_unit__find(unit, tf_symbol_name(name), method) ? offset : 0;
}

/* gcc may copy a function's code, to an equal function or to a thunk, and describe only one. */
static struct tf_subprogram *subprogram_of_symbol(struct tf_unit *unit, u64 address)
{
	struct tf_dwarf *dwarf = unit->dwarf;
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	struct tf_subprogram *subprogram;
	struct tf_die die;

	if (!symbol || !symbol->function || !symbol->size)
		return NULL;

	subprogram = tf_table__pointer(&dwarf->copied, symbol->address);
	if (subprogram ||
	    !(tf_unit__find_thunk(unit, symbol->name, &die) ||
	      tf_unit__find(unit, tf_symbol_name(symbol->name), &die)) ||
	    tf_die__tag(&die) != DW_TAG_subprogram)
		return subprogram;

	subprogram = tf_arena__alloc(&dwarf->arena, sizeof(*subprogram));
	*subprogram = (struct tf_subprogram){ die.ref, symbol->address, .size = symbol->size };
	tf_table__set(&dwarf->copied, symbol->address, (uintptr_t)subprogram);
	return subprogram;
}

/* Return: what the unit says of code that none of its functions has. */
static enum tf_coverage search_unit(struct search *search, struct tf_unit *unit)
{
	const struct tf_extent *extent = NULL;
	struct tf_unit_index *index;

	if (unit->language == TF_LANGUAGE_ASSEMBLY)
		return TF_CODE_ASSEMBLY;

	unit = tf_unit__full(unit);
	index = unit ? tf_unit__index(unit) : NULL;
	if (!index)
		return TF_CODE_UNDESCRIBED;
	if (!index->has_types && !index->damaged) {
		tf_log__warn(search->dwarf->log, TF_WARN_LINE_TABLES_ONLY,
			     "some of its code has line tables but no types; %s",
			     unit->language == TF_LANGUAGE_RUST ?
			     "build it with debug = 2, unless it is Rust's standard library" :
			     "build it with -g, not -g1 or -gline-tables-only");
		return TF_CODE_UNDESCRIBED;
	}

	while (!search->done &&
	       (extent = tf_extents__find(index->extents, index->nr_extents,
					  search->address, extent)))
		consider(search, &index->subprograms[extent->owner]);
	if (!search->best && !index->damaged)
		search->copy = search->copy ?: subprogram_of_symbol(unit, search->address);
	return index->damaged ? TF_CODE_REFUSED : TF_CODE_UNDESCRIBED;
}

enum tf_coverage tf_dwarf__find_subprogram(struct tf_dwarf *dwarf, u64 address,
					   struct tf_subprogram **subprogram)
{
	struct search search = { .dwarf = dwarf, .address = address };
	enum tf_coverage coverage = TF_CODE_UNDESCRIBED;
	const struct tf_extent *extent = NULL;

	tf_dwarf__list_units(dwarf);
	for (int units = 0; units < MAX_FOLDED && !search.done; units++) {
		enum tf_coverage said;

		extent = tf_extents__find(dwarf->extents, dwarf->nr_extents, address, extent);
		if (!extent || (search.best && matches_symbol(dwarf, search.best)))
			break;
		said = search_unit(&search, dwarf->main_units[extent->owner]);
		if (coverage == TF_CODE_UNDESCRIBED)
			coverage = said;
	}

	*subprogram = search.best ?: search.copy;
	return *subprogram ? TF_CODE_DESCRIBED : coverage;
}

/* The variants of a constructor or a destructor differ in one digit, and clones in a suffix. */
static bool is_variant(const char *a, const char *b)
{
	size_t length = strcspn(a, ".");

	for (size_t i = 0; i < length; i++) {
		if (a[i] != b[i] && !(i && strchr("CDI", a[i - 1]) && isdigit(a[i]) && isdigit(b[i])))
			return false;
	}
	return !b[length] || b[length] == '.';
}

static bool is_mangled(const char *name)
{
	return strstarts(name, "_Z") || strstarts(name, "_R");
}

/* In C an alias is usual, and only a second definition tells that it is none. */
static bool defines_apart(const struct tf_subprogram *subprogram, const char *name)
{
	struct tf_unit *unit = subprogram->die.unit;
	const struct tf_extent *extent = NULL;
	struct tf_die own, die;

	if (!tf_die__at(&own, subprogram->die) || is_variant(name, tf_die__symbol_name(&own) ?: ""))
		return false;
	while ((extent = tf_extents__find(unit->index->extents, unit->index->nr_extents,
					  subprogram->entry, extent))) {
		if (tf_die__at(&die, unit->index->subprograms[extent->owner].die) &&
		    is_variant(name, tf_die__symbol_name(&die) ?: ""))
			return true;
	}
	return tf_unit__find(unit, tf_symbol_name(name), &die) && !tf_die__has(&die, DW_AT_declaration);
}

bool tf_subprogram__is_folded(const struct tf_subprogram *subprogram)
{
	struct tf_image *image = subprogram->die.unit->dwarf->image;
	const struct tf_symbol *first = tf_image__symbol(image, subprogram->entry);

	if (!first || !tf_image__next_alias(image, first))
		return false;
	for (const struct tf_symbol *other = first; other; other = tf_image__next_alias(image, other)) {
		if (is_mangled(first->name) && is_mangled(other->name) ?
		    !is_variant(first->name, other->name) : defines_apart(subprogram, other->name))
			return true;
	}
	return false;
}

enum tf_coverage tf_dwarf__find_function(struct tf_debuginfo *info, u64 address, u64 *entry)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	struct tf_subprogram *subprogram;
	enum tf_coverage coverage = tf_dwarf__find_subprogram(dwarf, address, &subprogram);

	*entry = subprogram ? subprogram->entry : 0;
	return coverage;
}

size_t tf_dwarf__siblings(struct tf_debuginfo *info __maybe_unused,
			  const struct tf_function *function, struct tf_arena *arena,
			  const u64 **entries)
{
	const struct tf_subprogram *subprogram = function->routine;
	const struct tf_unit_index *index = subprogram->die.unit->index;
	u64 *list = tf_arena__array(arena, index->nr_subprograms, sizeof(*list));

	*entries = list;
	for (size_t i = 0; i < index->nr_subprograms; i++)
		list[i] = index->subprograms[i].entry;
	return index->nr_subprograms;
}
