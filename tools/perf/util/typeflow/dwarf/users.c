// SPDX-License-Identifier: GPL-2.0
/*
 * A unit can use a struct only if it has a DIE of that name, one that starts with the same
 * members, or a mere declaration of a type that leads to it.  Any doubt counts as a use.
 */
#include "typeflow/elf/image.h"
#include "type.h"
#include "unit-index.h"
#include "users.h"

/* As with LTO, dwz and type units. */
static bool refers_to_other_units(struct tf_unit *unit)
{
	tf_unit__abbrev(unit, 0);
	for (size_t code = 1; code < unit->abbrevs->count; code++) {
		const struct tf_abbrev *abbrev = unit->abbrevs->by_code[code];

		for (u32 i = 0; abbrev && i < abbrev->nr_attributes; i++) {
			switch (abbrev->attributes[i].form) {
			case DW_FORM_ref_addr: case DW_FORM_ref_sig8: case DW_FORM_GNU_ref_alt:
			case DW_FORM_ref_sup4: case DW_FORM_ref_sup8: case DW_FORM_indirect:
				return true;
			default:
				break;
			}
		}
	}
	return false;
}

static bool is_named(const struct tf_die *die, const char *wanted)
{
	const char *name = tf_die__string(die, DW_AT_name) ?: "";

	while (*wanted && *name == *wanted)
		name++, wanted++;
	return !*wanted && (!*name || *name == '<');
}

static bool is_clue(const struct tf_die *die, const struct tf_users *users)
{
	struct tf_unit *unit = die->ref.unit;
	struct tf_die member;

	for (const struct tf_type_clue *clue = users->clues; clue < users->clues + users->nr_clues;
	     clue++) {
		if (((tf_die__tag(die) != DW_TAG_typedef || !*clue->members[0]) &&
		     is_named(die, clue->name)) ||
		    (*clue->members[0] && tf_die__first_child(&member, die) &&
		     is_named(&member, clue->members[0]) && tf_die__next(&member) &&
		     is_named(&member, clue->members[1])))
			return true;
	}
	return !unit->self_contained && tf_die__has(die, DW_AT_declaration) &&
	       users->leads_to(users->context, tf_type_desc__use(tf_type_desc__at(die->ref)));
}

/* Return: what follows @parent and its descendants; NULL at a clue, or at damage. */
static const u8 *walk(const struct tf_die *parent, const struct tf_users *users, int depth)
{
	const u64 types = TF_TAG(structure_type) | TF_TAG(class_type) | TF_TAG(union_type) |
			  TF_TAG(typedef);
	const u64 scopes = TF_TAG(namespace) | TF_TAG(module) | TF_TAG(subprogram) |
			   TF_TAG(lexical_block);
	struct tf_unit *unit = parent->ref.unit;
	const u8 *next = parent->end;
	struct tf_die die;

	if (!parent->abbrev->has_children || depth > TF_MAX_SCOPE_DEPTH)
		return parent->abbrev->has_children ? NULL : next;
	while (tf_die__read(&die, unit, tf_unit__seek(unit, next, types | scopes))) {
		u64 tag = tf_die__tag(&die) < 64 ? 1ULL << tf_die__tag(&die) : 0;

		if ((tag & types) && is_clue(&die, users))
			return NULL;
		/* In C, only clang describes a type within another. */
		next = tag & (unit->language == TF_LANGUAGE_C && unit->from_gcc ? scopes :
										  types | scopes) ?
			       walk(&die, users, depth + 1) :
			       tf_die__skip(&die);
	}
	return die.end;
}

size_t tf_dwarf__count_units(struct tf_debuginfo *info)
{
	tf_dwarf__list_units(tf_dwarf__of(info));
	return tf_dwarf__of(info)->nr_main_units;
}

void tf_dwarf__find_users(struct tf_debuginfo *info, size_t number, struct tf_users *users,
			  struct tf_arena *arena)
{
	struct tf_unit *outer = number < tf_dwarf__count_units(info) ?
				tf_dwarf__of(info)->main_units[number] : NULL;
	struct tf_unit *unit = outer ? tf_unit__full(outer) : NULL;
	const struct tf_unit_index *index;
	const char *name, *folder;
	char path[PATH_MAX];
	struct tf_die root;

	users->is_unreadable = !unit || !tf_die__read(&root, unit, unit->root);
	if (users->is_unreadable || unit->language == TF_LANGUAGE_ASSEMBLY)
		return;
	tf_unit__touch(unit);
	if (!refers_to_other_units(unit) && walk(&root, users, 0))
		return;

	name = tf_die__string(&root, DW_AT_name) ?: "";
	folder = tf_die__read(&root, outer, outer->root) ? tf_die__string(&root, DW_AT_comp_dir) :
							   NULL;
	snprintf(path, sizeof(path), "%s/%s", folder ?: ".", name);
	users->path = tf_arena__strdup(arena, *name == '/' ? name : path);

	index = tf_unit__index(unit);
	users->is_unreadable = index->damaged;
	for (size_t i = 0; index->has_types && i < index->nr_subprograms; i++)
		tf_arena__push(arena, users->entries, users->nr_entries,
			       index->subprograms[i].entry);
}

u64 tf_dwarf__source_position(const struct tf_function *function, u64 address)
{
	struct tf_unit *unit = tf_function__subprogram(function)->die.unit;
	Dwarf_Line *line;
	int row = 0, column = 0;
	Dwarf_Die root;

	tf_image__load_lines(unit->dwarf->image);
	unit = unit->skeleton ?: unit;
	root = tf_ref__for_libdw((struct tf_ref){ unit, unit->root });
	line = dwarf_getsrc_die(&root, address);
	dwarf_lineno(line, &row);
	dwarf_linecol(line, &column);
	return (u64)row << 32 | (u32)column;
}
