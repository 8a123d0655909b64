// SPDX-License-Identifier: GPL-2.0
/* Where a type or a member is written, and who may use the member. */
#include <dwarf.h>

#include "ops.h"
#include "type.h"

static const char *access_of(const struct tf_die *member, const struct tf_die *owner)
{
	switch (tf_die__number(member, DW_AT_accessibility,
			       tf_die__tag(owner) == DW_TAG_class_type ? DW_ACCESS_private : 0)) {
	case DW_ACCESS_private:
		return "private";
	case DW_ACCESS_protected:
		return "protected";
	default:
		return "public";
	}
}

void tf_dwarf__source(const struct tf_type *type, const struct tf_member *member,
		      struct tf_source_place *place)
{
	struct tf_die owner, die;

	if (!tf_type__die(type, &owner) || (member && !tf_member__die(member, &die)))
		return;

	if (member)
		place->access = access_of(&die, &owner);
	else
		die = owner;
	place->line = tf_die__number(&die, DW_AT_decl_line, 0);
	if (place->line)
		place->path = tf_types__printable(type->node->types, tf_die__file(&die));
}
