// SPDX-License-Identifier: GPL-2.0
/*
 * Tells whether a typedef names a type, in the units that have been read.  Each
 * unit's origins hold the typedefs that were passed on the way to a type; the
 * others are loaded when somebody asks for their name.
 */
#include <linux/kernel.h>

#include "typeflow/base/budget.h"
#include "type.h"
#include "unit-index.h"

static u64 alias_key(const struct tf_type *type, u64 name_hash)
{
	return tf_hash__mix(name_hash, tf_type__identity(type));
}

static void add_alias(struct tf_dwarf *dwarf, const struct tf_type *type, u64 name_hash)
{
	tf_dwarf__remember(dwarf, &dwarf->aliases, alias_key(type, name_hash), true);
}

/* Each typedef on the way from @ref to @type counts, with and without its qualifiers. */
static void add_aliases(struct tf_ref ref, const struct tf_type *type)
{
	struct tf_dwarf *dwarf = ref.unit->dwarf;
	struct tf_die die;

	for (int i = 0; i < TF_MAX_TYPEDEFS && tf_die__at(&die, ref); i++) {
		if (!tf_die__is_transparent(&die))
			break;
		if (tf_die__name(&die)) {
			add_alias(dwarf, type, tf_die__name_hash(&die));
			add_alias(dwarf, type, tf_name_hash(tf_die__name(&die)));
		}
		ref = tf_die__ref(&die, DW_AT_type);
	}
}

static void add_unit(struct tf_unit *unit)
{
	tf_unit__touch(unit);
	for (u32 i = 0; i < unit->type_descs.capacity; i++) {
		const struct tf_table_slot *slot = &unit->type_descs.slots[i];
		const struct tf_type_desc *desc = (void *)(uintptr_t)slot->value;

		if (desc)
			add_aliases((struct tf_ref){ unit, (void *)(uintptr_t)slot->key },
				    &desc->node->type);
	}
	unit->nr_aliased = unit->type_descs.count;
}

void tf_dwarf__list_aliases(struct tf_debuginfo *info)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);

	for (struct tf_unit *unit = dwarf->opened; unit; unit = unit->next) {
		if (unit->nr_aliased != unit->type_descs.count)
			add_unit(unit);
	}
}

void tf_dwarf__import_aliases(struct tf_debuginfo *info, const struct tf_debuginfo *from)
{
	const struct tf_dwarf *other = tf_dwarf__of(from);
	struct tf_dwarf *dwarf = tf_dwarf__of(info);

	for (u32 i = 0; i < other->aliases.capacity; i++) {
		if (other->aliases.slots[i].value)
			tf_dwarf__remember(dwarf, &dwarf->aliases, other->aliases.slots[i].key,
					   true);
	}
	for (size_t i = 0; i < min(dwarf->nr_main_units, other->nr_main_units); i++)
		dwarf->main_units[i]->read_by_clone |= !!other->main_units[i]->index;
}

static void load_typedefs(const struct tf_die *parent, const char *name, int depth)
{
	struct tf_die die;

	tf_die__for_each_child(&die, parent) {
		if (tf_die__tag(&die) == DW_TAG_typedef && !strcmp(tf_die__name(&die) ?: "", name))
			tf_type_desc__at(die.ref);
		else if (die.ref.unit->language != TF_LANGUAGE_C && depth < TF_MAX_SCOPE_DEPTH &&
			 (tf_die__tag(&die) == DW_TAG_namespace || tf_die__is_aggregate(&die)))
			load_typedefs(&die, name, depth + 1);
	}
}

static void look_for_name(struct tf_dwarf *dwarf, const char *name)
{
	u64 key = alias_key(NULL, tf_name_hash(name));
	const char *colon = strrchr(name, ':');
	struct tf_die root;

	if (tf_table__get(&dwarf->aliases, key))
		return;

	tf_dwarf__remember(dwarf, &dwarf->aliases, key, true);
	for (struct tf_unit *unit = dwarf->opened; unit; unit = unit->next) {
		if ((!unit->index && !unit->read_by_clone) ||
		    !tf_die__read(&root, unit, unit->root))
			continue;
		tf_unit__touch(unit);
		load_typedefs(&root, colon ? colon + 1 : name, 0);
	}
}

bool tf_dwarf__has_alias(const struct tf_type *type, const char *name)
{
	struct tf_dwarf *dwarf = container_of(type->node->types, struct tf_dwarf, types);

	look_for_name(dwarf, name);
	tf_dwarf__list_aliases(&dwarf->info);
	return tf_table__get(&dwarf->aliases, alias_key(type, tf_name_hash(name)));
}
