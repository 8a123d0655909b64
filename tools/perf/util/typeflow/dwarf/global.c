// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the variable at an address.  The user's own unit is asked first: it is
 * cheap, and it describes the variable's type as that code sees it.
 */
#include "typeflow/elf/image.h"
#include "type.h"
#include "unit-index.h"

/* Empty variables and aliases may stand between an address and the variable that holds it. */
#define MAX_PASSED 16

struct tf_cached_global {
	struct tf_global global;
	struct tf_type_desc *type;
	bool has_symbol;
};

static const struct tf_global *use_global(struct tf_cached_global *cached, const struct tf_die *die)
{
	if (!cached->global.name) {
		cached->type = tf_type_desc__at(tf_die__type(die));
		cached->global.name = tf_die__qualified_name(die, "");
	}
	cached->global.type = tf_type_desc__use(cached->type);
	return cached->global.type ? &cached->global : NULL;
}

/* Works out the extent only: most variables that a search passes are not the one. */
static struct tf_cached_global *measure(const struct tf_die *die, u64 address, u64 piece_size)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	struct tf_cached_global *cached = tf_arena__alloc(&dwarf->arena, sizeof(*cached));
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	const char *name = tf_die__name(die);

	cached->global.address = address;
	cached->global.size = piece_size ?: tf_ref__size(tf_die__type(die));
	cached->has_symbol = symbol && symbol->address == address && name &&
			    strstr(symbol->name, name);
	if (cached->has_symbol && !piece_size && !(symbol->imported && cached->global.size))
		cached->global.size = max(cached->global.size, symbol->size);
	return cached;
}

static bool holds(const struct tf_cached_global *cached, u64 address)
{
	return cached && address - cached->global.address < cached->global.size;
}

static const struct tf_global *find_defined(struct tf_static *statics, size_t count, u64 address)
{
	size_t low = tf_count_below(statics, count, sizeof(*statics), address + 1);
	struct tf_static *best = NULL;
	struct tf_die die;

	for (int passed = 0; low-- && passed < MAX_PASSED; passed++) {
		struct tf_static *variable = &statics[low];

		if (best && (best->cached->has_symbol || best->address != variable->address))
			break;
		if (!variable->cached && tf_die__at(&die, variable->die))
			variable->cached = measure(&die, variable->address, variable->piece_size);
		if (holds(variable->cached, address) && (!best || variable->cached->has_symbol))
			best = variable;
		else if (!best && variable->cached && variable->cached->global.size && low &&
			 variable[-1].address != variable->address)
			break;
	}

	if (!best || !tf_die__at(&die, best->die))
		return NULL;
	best->cached->global.piece_offset = best->piece_offset;
	return use_global(best->cached, &die);
}

/* The unit may know the data by another of its names, as "jiffies" for "jiffies_64". */
static bool find_by_alias(const struct tf_function *user, u64 address, struct tf_die *die)
{
	const struct tf_subprogram *subprogram = tf_function__subprogram(user);
	struct tf_unit *unit = subprogram ? subprogram->die.unit : NULL;
	struct tf_unit_index *index = unit ? unit->index : NULL;

	if (!index)
		return false;

	for (size_t i = index->knows_addresses ? 0 : index->declarations.count; i--;) {
		const struct tf_symbol *symbol;

		if (!tf_die__read(die, unit, index->declarations.dies[i]) ||
		    tf_die__tag(die) != DW_TAG_variable || !tf_die__has(die, DW_AT_external))
			continue;
		symbol = tf_image__symbol_named(unit->dwarf->image, tf_die__symbol_name(die) ?: "");
		if (symbol)
			tf_table__set(&index->declared_at, symbol->address, tf_die__key(die));
	}
	index->knows_addresses = true;
	return tf_die__read(die, unit, tf_table__pointer(&index->declared_at, address));
}

/* The variable that @die describes with no location is at @symbol. */
static const struct tf_global *place_at_symbol(const struct tf_die *die,
					       const struct tf_symbol *symbol, u64 address)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	u64 key = tf_hash__mix(tf_die__key(die), symbol->address);
	struct tf_cached_global *cached = tf_table__pointer(&dwarf->unlocated, key);

	if (!cached) {
		cached = measure(die, symbol->address, 0);
		tf_table__set(&dwarf->unlocated, key, (uintptr_t)cached);
	}
	return holds(cached, address) || address == symbol->address ? use_global(cached, die) :
								      NULL;
}

/* Imports, copy relocations, and data that assembly code or the linker defines. */
static const struct tf_global *find_declared(struct tf_dwarf *dwarf, const struct tf_function *user,
					     u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	struct tf_die die;

	if (!symbol || symbol->function ||
	    !(tf_function__find(user, tf_symbol_name(symbol->name), &die) ||
	      find_by_alias(user, symbol->address, &die)) ||
	    tf_die__tag(&die) == DW_TAG_subprogram)
		return NULL;
	return place_at_symbol(&die, symbol, address);
}

/* The symbol of "x" in "f" is "x.0" from gcc, "f.x" from clang, and "_ZZ1fvE1x" in C++. */
static bool is_symbol_of_local(const char *symbol, const char *name)
{
	const char *found = strstr(symbol, name);
	size_t length = strlen(name), total = strlen(symbol);

	if (found == symbol && symbol[length] == '.' && isdigit(symbol[length + 1]))
		return true;
	return found && total > length && !strcmp(symbol + total - length, name) &&
	       (symbol[total - length - 1] == '.' ||
		(strstarts(symbol, "_ZZ") && isdigit(symbol[total - length - 1])));
}

/* On arm64 a function's thread-local static has no location, like one that is optimised away. */
static const struct tf_global *find_unlocated(struct tf_dwarf *dwarf,
					      const struct tf_function *user, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	const struct tf_global *found = NULL;
	struct tf_arena scratch = {};
	struct tf_function source;
	struct tf_die die;

	if (!user || !user->routine || !symbol)
		return NULL;

	tf_function__read_source(user, &scratch, &source);
	for (u32 i = 0; i < source.nr_variables && !found; i++) {
		const struct tf_variable *local = &source.variables[i];

		if (!local->parameter && tf_variable__size(local) == symbol->size &&
		    tf_variable__name(local) && tf_die__at(&die, tf_handle__ref(local->handle)) &&
		    is_symbol_of_local(symbol->name, tf_variable__name(local)))
			found = place_at_symbol(&die, symbol, address);
	}
	tf_arena__exit(&scratch);
	return found;
}

/* An array's missing bound does not count, since its symbol has the size. */
static bool is_complete(const struct tf_type *type)
{
	return type->size || (type->kind == TF_KIND_ARRAY && tf_type__target(type)->size > 1);
}

/* Functions, literals and jump tables are not worth a walk over all units. */
static bool may_be_defined(struct tf_dwarf *dwarf, const struct tf_subprogram *subprogram,
			   u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	enum tf_region region = tf_image__region(dwarf->image, address);

	if (subprogram && subprogram->die.unit->self_contained)
		return false;
	if (symbol)
		return !symbol->function && !symbol->imported;
	return region != TF_REGION_CONSTANT || !subprogram ||
	       !tf_image__symbol(dwarf->image, subprogram->entry);
}

const struct tf_global *tf_dwarf__global(struct tf_debuginfo *info, const struct tf_function *user,
					 u64 address)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	const struct tf_subprogram *subprogram = tf_function__subprogram(user);
	enum tf_region region = tf_image__region(dwarf->image, address);
	const struct tf_global *found = NULL, *declared;
	struct tf_static *statics;
	size_t count;

	if (region == TF_REGION_NONE || region == TF_REGION_GOT)
		return NULL;

	if (subprogram)
		found = find_defined(subprogram->die.unit->index->statics,
				     subprogram->die.unit->index->nr_statics, address);
	if (found)
		return found;

	declared = find_declared(dwarf, user, address);
	if ((declared && is_complete(declared->type)) ||
	    !may_be_defined(dwarf, subprogram, address))
		return declared;

	statics = tf_file_index__statics(dwarf, &count);
	found = find_defined(statics, count, address) ?: declared;
	return found || region != TF_REGION_TLS ? found : find_unlocated(dwarf, user, address);
}
