// SPDX-License-Identifier: GPL-2.0
/*
 * Tells by which typedefs a type has been reached.  Each unit's origins already
 * hold that, so the names are read only if somebody asks.
 */
#include <linux/kernel.h>

#include "budget.h"
#include "dwarf-survey.h"
#include "dwarf-type.h"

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
	for (u32 i = 0; i < unit->origins.capacity; i++) {
		const struct tf_table_slot *slot = &unit->origins.slots[i];
		const struct tf_origin *origin = (void *)(uintptr_t)slot->value;

		if (origin)
			add_aliases((struct tf_ref){ unit, (void *)(uintptr_t)slot->key },
				    &origin->node->type);
	}
	unit->nr_aliased = unit->origins.count;
}

void tf_dwarf__list_aliases(struct tf_dwarf *dwarf)
{
	for (struct tf_unit *unit = dwarf->opened; unit; unit = unit->next) {
		if (unit->nr_aliased != unit->origins.count)
			add_unit(unit);
	}
}

void tf_dwarf__adopt_aliases(struct tf_dwarf *dwarf, const struct tf_dwarf *other)
{
	for (u32 i = 0; i < other->aliases.capacity; i++) {
		if (other->aliases.slots[i].value)
			tf_dwarf__remember(dwarf, &dwarf->aliases, other->aliases.slots[i].key,
					   true);
	}
}

bool tf_type__has_alias(const struct tf_type *type, const char *name)
{
	struct tf_dwarf *dwarf;

	if (!type)
		return false;

	dwarf = container_of(tf_type__node(type)->types, struct tf_dwarf, types);
	tf_dwarf__list_aliases(dwarf);
	return tf_table__get(&dwarf->aliases, alias_key(type, tf_name_hash(name)));
}
