// SPDX-License-Identifier: GPL-2.0
/* Tells whether a typedef names a type, in the units that have been read. */
#include "type.h"
#include "unit-index.h"

/* @last is the last part of the wanted name, and @hash is that of all of it. */
struct search {
	struct tf_dwarf *dwarf;
	const char *last;
	u64 hash;
};

static bool was_read(const struct tf_unit *unit)
{
	return unit->index || unit->type_descs.count || unit->read_by_clone;
}

void tf_dwarf__import_aliases(struct tf_debuginfo *info, const struct tf_debuginfo *from)
{
	const struct tf_dwarf *other = tf_dwarf__of(from);
	struct tf_dwarf *dwarf = tf_dwarf__of(info);

	for (size_t i = 0; i < min(dwarf->nr_main_units, other->nr_main_units); i++)
		dwarf->main_units[i]->read_by_clone |= was_read(other->main_units[i]);
}

/* A typedef counts with and without the scopes around it. */
static void note_typedef(const struct search *search, const struct tf_die *die)
{
	const struct tf_type_desc *desc;

	if (strcmp(tf_die__name(die) ?: "", search->last) ||
	    (search->hash != tf_name_hash(search->last) && search->hash != tf_die__name_hash(die)))
		return;
	desc = tf_type_desc__at(die->ref);
	if (desc)
		tf_table__set(&search->dwarf->aliases,
			      tf_hash__mix(search->hash, desc->node->identity), true);
}

static void search_unit(const struct search *search, struct tf_unit *unit, int depth);

static void search_children(const struct search *search, const struct tf_die *parent, int depth)
{
	struct tf_die die;

	tf_die__for_each_child(&die, parent) {
		if (tf_die__is_transparent(&die))
			note_typedef(search, &die);
		else if (depth == TF_MAX_SCOPE_DEPTH)
			break;
		else if (tf_die__tag(&die) == DW_TAG_imported_unit)
			search_unit(search, tf_die__ref(&die, DW_AT_import).unit, depth + 1);
		else if (tf_die__tag(&die) != DW_TAG_inlined_subroutine)
			search_children(search, &die, depth + 1);
	}
}

static void search_unit(const struct search *search, struct tf_unit *unit, int depth)
{
	u64 key = tf_hash__mix(search->hash, (uintptr_t)unit);
	struct tf_die root;

	if (!unit || tf_table__get(&search->dwarf->aliases, key) ||
	    !tf_die__read(&root, unit, unit->root))
		return;
	tf_table__set(&search->dwarf->aliases, key, true);
	tf_unit__touch(unit);
	search_children(search, &root, depth);
}

bool tf_dwarf__has_alias(const struct tf_type *type, const char *name)
{
	struct tf_dwarf *dwarf = container_of(type->node->types, struct tf_dwarf, types);
	const char *colon = strrchr(name, ':');
	struct search search = { dwarf, colon ? colon + 1 : name, tf_name_hash(name) };

	for (struct tf_unit *unit = dwarf->opened; unit; unit = unit->next) {
		if (was_read(unit))
			search_unit(&search, unit, 0);
	}
	return tf_table__get(&dwarf->aliases, tf_hash__mix(search.hash, tf_type__identity(type)));
}
