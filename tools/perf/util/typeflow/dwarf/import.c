// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a reader's own copy of a type that the reader of a clone image loaded.
 * Both have the same bytes at the same addresses, so a DIE is known by its place.
 */
#include "type.h"

static const struct tf_type *load_again(struct tf_dwarf *dwarf, const struct tf_type_desc *desc)
{
	struct tf_ref ref = desc->alias.at ? desc->alias : desc->die;
	struct tf_type_desc *own;
	Dwarf_Die die;

	tf_dwarf__list_units(dwarf);
	if (!dwarf_die_addr_die(dwarf->handle, (void *)ref.at, &die))
		return NULL;

	ref.unit = tf_dwarf__unit(dwarf, die.cu, ref.unit);
	if (!ref.unit || !tf_cursor__holds(&ref.unit->bytes, ref.at))
		return NULL;
	own = tf_type_desc__at(ref);
	return own ? &own->node->type : NULL;
}

static const struct tf_type *make_again(struct tf_dwarf *dwarf, const struct tf_type *type)
{
	const struct tf_dwarf_type *node = tf_dwarf_type(type);
	const struct tf_type *target;

	if (node->vtable_of)
		return tf_dwarf__vtable(tf_dwarf__import_type(&dwarf->info, node->vtable_of));
	if (node->desc)
		return load_again(dwarf, node->desc);

	target = type->target ? tf_dwarf__import_type(&dwarf->info, type->target) : NULL;
	if (type->kind == TF_KIND_POINTER)
		return &tf_types__pointer(&dwarf->types, target, type->flags)->type;
	return &tf_types__array(&dwarf->types, target, type->count, false)->type;
}

const struct tf_type *tf_dwarf__import_type(struct tf_debuginfo *info, const struct tf_type *type)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	u64 identity = tf_type__identity(type);
	const struct tf_type *own = tf_table__pointer(&dwarf->types.by_identity, identity);

	own = own ?: make_again(dwarf, type);
	return own && tf_type__identity(own) == identity ? own : NULL;
}
