// SPDX-License-Identifier: GPL-2.0
/* Where a type, a member or an instruction is written, and who may use the member. */
#include "typeflow/elf/image.h"
#include "reader.h"
#include "type.h"
#include "unit-index.h"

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

/* A constructor that the compiler makes may stand for default values. */
static bool has_more_than_data(const struct tf_die *class)
{
	struct tf_die child;

	tf_die__for_each_child(&child, class) {
		if (tf_die__tag(&child) == DW_TAG_member ? tf_die__has(&child, DW_AT_declaration) :
		    tf_die__tag(&child) == DW_TAG_subprogram ||
		    tf_die__has(&child, DW_AT_name) || tf_die__tag(&child) == DW_TAG_enumeration_type)
			return true;
	}
	return false;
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
	place->is_in_other_language = owner.ref.unit->language == TF_LANGUAGE_OTHER ||
				      owner.ref.unit->language == TF_LANGUAGE_FORTRAN;
	place->has_more_than_data = !member && owner.ref.unit->language == TF_LANGUAGE_CXX &&
				    has_more_than_data(&owner);
	place->line = tf_die__number(&die, DW_AT_decl_line, 0);
	if (place->line)
		place->path = tf_types__printable(type->node->types, tf_die__file(&die));
}

void tf_dwarf__dies(struct tf_debuginfo *info, u64 address, Dwarf_Die *unit, Dwarf_Die *function)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	const struct tf_unit_index *index;
	const struct tf_extent *extent;
	struct tf_unit *holder;

	tf_image__load_lines(dwarf->image);
	tf_dwarf__list_units(dwarf);
	extent = tf_extents__find(dwarf->extents, dwarf->nr_extents, address, NULL);
	if (!extent)
		return;
	holder = dwarf->main_units[extent->owner];
	*unit = tf_ref__for_libdw((struct tf_ref){ holder, holder->root });

	holder = tf_unit__full(holder);
	index = holder ? tf_unit__index(holder) : NULL;
	extent = index ? tf_extents__find(index->extents, index->nr_extents, address, NULL) : NULL;
	if (extent)
		*function = tf_ref__for_libdw(index->subprograms[extent->owner].die);
}
