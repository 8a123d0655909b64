// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the variable at an address.  The user's own unit is asked first: it is
 * cheap, and it describes the variable's type as that code sees it.
 */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "typeflow/base/sort.h"
#include "typeflow/elf/image.h"
#include "type.h"
#include "unit-index.h"

/* Empty variables and aliases may stand between an address and the variable that holds it. */
#define MAX_PASSED 16

struct tf_known_global {
	struct tf_global global;
	struct tf_origin *type;
	bool has_symbol;
};

static const struct tf_global *hand_out(struct tf_known_global *known, const struct tf_die *die)
{
	if (!known->global.name) {
		known->type = tf_origin__of(tf_die__type(die));
		known->global.name = tf_die__qualified_name(die, "");
	}
	known->global.type = tf_origin__enter(known->type);
	return known->global.type ? &known->global : NULL;
}

/* Works out the extent only: most variables that a search passes are not the one. */
static struct tf_known_global *measure(const struct tf_die *die, u64 address, u64 piece_size)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	struct tf_known_global *known = tf_dwarf__alloc(dwarf, 1, sizeof(*known));
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	const char *name = tf_die__name(die);

	if (!known)
		return NULL;

	known->global.address = address;
	known->global.size = piece_size ?: tf_ref__size(tf_die__type(die));
	known->has_symbol = symbol && symbol->address == address && name &&
			    strstr(symbol->name, name);
	if (known->has_symbol && !piece_size && !(symbol->imported && known->global.size))
		known->global.size = max(known->global.size, symbol->size);
	return known;
}

static bool holds(const struct tf_known_global *known, u64 address)
{
	return known && address - known->global.address < known->global.size;
}

static const struct tf_global *find_defined(struct tf_datum *data, size_t count, u64 address)
{
	size_t low = tf_count_below(data, count, sizeof(*data), address + 1);
	struct tf_datum *best = NULL;
	struct tf_die die;

	for (int passed = 0; low-- && passed < MAX_PASSED; passed++) {
		struct tf_datum *datum = &data[low];

		if (best && (best->known->has_symbol || best->address != datum->address))
			break;
		if (!datum->known && tf_die__at(&die, datum->die))
			datum->known = measure(&die, datum->address, datum->piece_size);
		if (holds(datum->known, address) && (!best || datum->known->has_symbol))
			best = datum;
		else if (!best && datum->known && datum->known->global.size && low &&
			 datum[-1].address != datum->address)
			break;
	}

	if (!best || !tf_die__at(&die, best->die))
		return NULL;
	best->known->global.piece_offset = best->piece_offset;
	return hand_out(best->known, &die);
}

/* The unit may know the data by another of its names, as "jiffies" for "jiffies_64". */
static bool find_by_alias(const struct tf_function *user, u64 address, struct tf_die *die)
{
	const struct tf_routine *routine = user ? user->routine : NULL;
	struct tf_unit *unit = routine ? routine->die.unit : NULL;
	struct tf_unit_index *unit_index = unit ? unit->unit_index : NULL;

	if (!unit_index)
		return false;

	for (size_t i = unit_index->knows_addresses ? 0 : unit_index->declarations.count; i--;) {
		const struct tf_symbol *symbol;

		if (!tf_die__read(die, unit, unit_index->declarations.dies[i]) ||
		    tf_die__tag(die) != DW_TAG_variable || !tf_die__has(die, DW_AT_external))
			continue;
		symbol = tf_image__symbol_named(unit->dwarf->image, tf_die__symbol_name(die) ?: "");
		if (symbol)
			tf_dwarf__remember(unit->dwarf, &unit_index->declared_at, symbol->address,
					   tf_die__key(die));
	}
	unit_index->knows_addresses = true;
	return tf_die__read(die, unit, tf_table__pointer(&unit_index->declared_at, address));
}

/* Imports, copy relocations, and data that assembly code or the linker defines. */
static const struct tf_global *find_declared(struct tf_dwarf *dwarf, const struct tf_function *user,
					     u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	struct tf_known_global *known;
	struct tf_unit_index *unit_index;
	struct tf_die die;

	if (!symbol || symbol->function ||
	    !(tf_function__declaration(user, symbol->name, &die) ||
	      find_by_alias(user, symbol->address, &die)) ||
	    tf_die__tag(&die) == DW_TAG_subprogram)
		return NULL;
	unit_index = tf_unit__index(die.ref.unit);
	if (!unit_index)
		return NULL;

	known = tf_table__pointer(&unit_index->globals, symbol->address);
	if (!known) {
		known = measure(&die, symbol->address, 0);
		if (!known)
			return NULL;
		tf_dwarf__remember(dwarf, &unit_index->globals, symbol->address, (uintptr_t)known);
	}
	return holds(known, address) || address == symbol->address ? hand_out(known, &die) : NULL;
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

static const struct tf_global *place_local(struct tf_dwarf *dwarf, const struct tf_variable *local,
					   const struct tf_symbol *symbol)
{
	const struct tf_type *type = tf_variable__type(local);
	u64 key = tf_hash__mix(symbol->address, tf_type__identity(type));
	struct tf_global *global = tf_table__pointer(&dwarf->unlocated, key);

	if (global)
		return global;
	global = tf_dwarf__alloc(dwarf, 1, sizeof(*global));
	if (global) {
		*global = (struct tf_global){ tf_variable__name(local), type, symbol->address,
					      symbol->size, 0 };
		tf_dwarf__remember(dwarf, &dwarf->unlocated, key, (uintptr_t)global);
	}
	return global;
}

/* On arm64 a function's thread-local static has no location, like one that is optimised away. */
static const struct tf_global *find_unlocated(struct tf_dwarf *dwarf,
					      const struct tf_function *user, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	const struct tf_global *found = NULL;
	struct tf_arena scratch = {};
	struct tf_function source;

	if (!user || !user->routine || !symbol)
		return NULL;

	tf_function__read_source(user, &scratch, &source);
	for (u32 i = 0; i < source.nr_variables && !found; i++) {
		const struct tf_variable *local = &source.variables[i];

		if (!local->parameter && tf_variable__size(local) == symbol->size &&
		    tf_variable__name(local) && tf_variable__type(local) &&
		    is_symbol_of_local(symbol->name, tf_variable__name(local)))
			found = place_local(dwarf, local, symbol);
	}
	tf_dwarf__release(dwarf, &scratch);
	return found;
}

/* An array's missing bound does not count, since its symbol has the size. */
static bool is_complete(const struct tf_type *type)
{
	return type->size || (type->kind == TF_KIND_ARRAY && tf_type__target(type)->size > 1);
}

/* Functions, literals and jump tables are not worth a walk over all units. */
static bool may_be_defined(struct tf_dwarf *dwarf, const struct tf_routine *routine, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(dwarf->image, address);
	enum tf_region region = tf_image__region(dwarf->image, address);

	if (routine && routine->die.unit->self_contained)
		return false;
	if (symbol)
		return !symbol->function && !symbol->imported;
	return region != TF_REGION_CONSTANT || !routine ||
	       !tf_image__symbol(dwarf->image, routine->entry);
}

const struct tf_global *tf_dwarf__global(struct tf_debuginfo *info, const struct tf_function *user,
					 u64 address)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	const struct tf_routine *routine = user ? user->routine : NULL;
	enum tf_region region = tf_image__region(dwarf->image, address);
	const struct tf_global *found = NULL, *declared;
	struct tf_datum *data;
	size_t count;

	if (region == TF_REGION_NONE || region == TF_REGION_GOT)
		return NULL;

	if (routine)
		found = find_defined(routine->die.unit->unit_index->data,
				     routine->die.unit->unit_index->nr_data, address);
	if (found)
		return found;

	declared = find_declared(dwarf, user, address);
	if ((declared && is_complete(declared->type)) || !may_be_defined(dwarf, routine, address))
		return declared;

	data = tf_file_index__data(dwarf, &count);
	found = find_defined(data, count, address) ?: declared;
	return found || region != TF_REGION_TLS ? found : find_unlocated(dwarf, user, address);
}
