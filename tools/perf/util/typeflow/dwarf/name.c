// SPDX-License-Identifier: GPL-2.0
/*
 * Qualifies names with the namespaces, classes and functions around them, and
 * finds a unit's definitions and declarations by name.  Names are compared by
 * hash; their text is put together only when it is to be printed.
 */
#include "unit-index.h"

#define UNNAMED_SCOPE	"{anonymous}"

/* The innermost scope around @die, or around the DIE that declared it; or NULL. */
static struct tf_name_scope *enclosing_scope(const struct tf_die *die, struct tf_die *outer)
{
	struct tf_die first = *die;
	struct tf_unit_index *index;
	long low = 0, high;

	if (die->ref.unit->language == TF_LANGUAGE_C && !tf_die__has(die, DW_AT_abstract_origin))
		return NULL;

	/* A type unit's type may lead back to itself, through a declaration with its signature. */
	tf_die__follow(&first, &first, DW_AT_signature);
	tf_die__abstract(&first, &first);
	tf_die__follow(&first, &first, DW_AT_specification);
	index = tf_unit__index(first.ref.unit);
	for (high = index->nr_scopes; low < high;) {
		long middle = low + (high - low) / 2;

		if (index->scopes[middle].start < first.ref.at)
			low = middle + 1;
		else
			high = middle;
	}
	for (low--; low >= 0 && index->scopes[low].end <= first.ref.at;)
		low = index->scopes[low].parent;

	if (low < 0 || !tf_die__read(outer, first.ref.unit, index->scopes[low].start))
		return NULL;
	return &index->scopes[low];
}

static const char *spell_argument(struct tf_ref type, int depth)
{
	struct tf_types *types;
	struct tf_die die;

	if (!tf_die__at(&die, type))
		return "void";
	if (tf_die__name(&die) || depth == TF_MAX_DECLARATORS)
		return tf_die__qualified_name(&die, "");

	types = &type.unit->dwarf->types;
	type = tf_die__type(&die);
	switch (tf_die__tag(&die)) {
	case DW_TAG_const_type:
		return tf_types__concat(types, "const ", spell_argument(type, depth + 1));
	case DW_TAG_pointer_type:
		return tf_types__concat(types, spell_argument(type, depth + 1), " *");
	case DW_TAG_reference_type: case DW_TAG_rvalue_reference_type:
		return tf_types__concat(types, spell_argument(type, depth + 1), " &");
	default:
		return tf_types__concat(types, spell_argument(type, depth + 1), " ...");
	}
}

static bool is_template_argument(const struct tf_die *die)
{
	return tf_die__tag(die) == DW_TAG_template_type_parameter ||
	       tf_die__tag(die) == DW_TAG_template_value_parameter ||
	       tf_die__tag(die) == DW_TAG_GNU_template_parameter_pack;
}

static const char *add_arguments(const char *list, const struct tf_die *owner, bool in_pack)
{
	struct tf_types *types = &owner->ref.unit->dwarf->types;
	struct tf_die die;
	char number[24];

	tf_die__for_each_child(&die, owner) {
		const char *text = number;

		if (!is_template_argument(&die))
			break;
		if (tf_die__tag(&die) == DW_TAG_GNU_template_parameter_pack) {
			list = in_pack ? list : add_arguments(list, &die, true);
			continue;
		}
		if (tf_die__tag(&die) == DW_TAG_template_type_parameter)
			text = spell_argument(tf_die__type(&die), 0);
		else
			snprintf(number, sizeof(number), "%lld",
				 (long long)tf_die__number(&die, DW_AT_const_value, 0));
		list = tf_types__concat(types, list, *list ? ", " : "", text);
	}
	return list;
}

/* With clang's -gsimple-template-names, a class has its arguments only as its first children. */
static const char *own_name(const struct tf_die *die)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	const char *name = tf_die__name(die), *full;
	struct tf_die child;

	if (!name || die->ref.unit->from_gcc || die->ref.unit->language != TF_LANGUAGE_CXX ||
	    !tf_die__is_aggregate(die) || strchr(name, '<') ||
	    !tf_die__first_child(&child, die) || !is_template_argument(&child))
		return name;

	full = tf_table__pointer(&dwarf->full_names, tf_die__key(die));
	if (full || dwarf->name_depth > TF_MAX_TYPE_DEPTH / 8)
		return full ?: name;

	/* Damaged DWARF may make it its own argument. */
	tf_table__set(&dwarf->full_names, tf_die__key(die), (uintptr_t)name);
	dwarf->name_depth++;
	full = add_arguments("", die, false);
	dwarf->name_depth--;
	full = tf_types__concat(&dwarf->types, name, "<", full,
				*full && full[strlen(full) - 1] == '>' ? " >" : ">");
	tf_table__set(&dwarf->full_names, tf_die__key(die), (uintptr_t)full);
	return full;
}

/* Return: 0 without a name.  Units repeat the long names of templates, which are stored once. */
static u64 hash_own_name(const struct tf_die *die)
{
	struct tf_unit *unit = die->ref.unit;
	u64 offset = tf_die__plain_word(die, DW_AT_name, DW_FORM_strp), hash;
	u64 key = (uintptr_t)unit->file->sections[TF_DEBUG_STR].at + offset;

	if (offset >= tf_cursor__left(&unit->file->sections[TF_DEBUG_STR]) ||
	    unit->language != TF_LANGUAGE_CXX || !unit->from_gcc)
		return tf_hash__string(own_name(die));

	hash = tf_table__get(&unit->dwarf->name_hashes, key);
	if (hash)
		return hash;
	hash = tf_hash__string(own_name(die));
	if (hash)
		tf_table__set(&unit->dwarf->name_hashes, key, hash);
	return hash;
}

static u64 hash_qualified(const struct tf_die *die, u64 name, int depth)
{
	struct tf_die outer;
	struct tf_name_scope *scope = depth < TF_MAX_SCOPE_DEPTH ? enclosing_scope(die, &outer) :
								   NULL;

	if (scope && !scope->hash)
		scope->hash = hash_qualified(&outer, hash_own_name(&outer) ?:
					     tf_hash__string(UNNAMED_SCOPE), depth + 1);
	return tf_hash__mix(scope ? scope->hash : 0, name);
}

u64 tf_die__name_hash(const struct tf_die *die)
{
	u64 name = hash_own_name(die);

	return name ? hash_qualified(die, name, 0) : 0;
}

u64 tf_name_hash(const char *qualified)
{
	const char *start = qualified;
	int brackets = 0;
	u64 hash = 0;

	for (const char *at = qualified; *at; at++) {
		brackets += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
		if (!brackets && at[0] == ':' && at[1] == ':') {
			hash = tf_hash__mix(hash, tf_hash__bytes(start, at - start));
			start = ++at + 1;
		}
	}
	return tf_hash__mix(hash, tf_hash__string(start));
}

const char *tf_die__qualified_name(const struct tf_die *die, const char *prefix)
{
	const char *parts[2 * TF_MAX_SCOPE_DEPTH + 2];
	size_t first = ARRAY_SIZE(parts);
	struct tf_die scope = *die;

	parts[--first] = own_name(die) ?: UNNAMED_SCOPE;
	while (first > 2 && enclosing_scope(&scope, &scope)) {
		parts[--first] = "::";
		parts[--first] = own_name(&scope) ?: UNNAMED_SCOPE;
	}
	parts[--first] = prefix;
	return tf_types__join(&die->ref.unit->dwarf->types, parts + first,
			      ARRAY_SIZE(parts) - first);
}

/* The first DIE of a name is the one that counts, so the table is filled backwards. */
static const u8 *find_listed(struct tf_unit *unit, struct tf_die_list *list, struct tf_name name)
{
	struct tf_die die;

	for (size_t i = list->by_name.count ? 0 : list->count; i--;) {
		if (tf_die__read(&die, unit, list->dies[i]))
			tf_table__set(&list->by_name,
				      name.of_type ? tf_die__name_hash(&die) :
				      tf_hash__string(tf_die__symbol_name(&die)),
				      tf_die__key(&die));
	}
	return tf_table__pointer(&list->by_name, name.hash);
}

/* dwz moves what units share to partial units, which may import one another. */
static bool search_unit(struct tf_unit *unit, struct tf_name name, struct tf_die *die, int depth,
			int *nr_imports)
{
	struct tf_unit_index *index = depth < TF_MAX_ORIGIN_HOPS ? tf_unit__index(unit) : NULL;
	struct tf_die_list *list;

	if (!index)
		return false;
	list = name.of_type ? &index->definitions : &index->declarations;
	if (tf_die__read(die, unit, find_listed(unit, list, name)))
		return true;

	for (size_t i = 0; i < index->imports.count && (*nr_imports)++ < TF_MAX_IMPORTS; i++) {
		if (tf_die__read(die, unit, index->imports.dies[i]) &&
		    tf_die__follow(die, die, DW_AT_import) &&
		    search_unit(die->ref.unit, name, die, depth + 1, nr_imports))
			return true;
	}
	return false;
}

bool tf_unit__find(struct tf_unit *unit, struct tf_name name, struct tf_die *die)
{
	int nr_imports = 0;

	return search_unit(unit, name, die, 0, &nr_imports);
}

bool tf_function__find(const struct tf_function *user, struct tf_name name, struct tf_die *die)
{
	const struct tf_subprogram *subprogram = tf_function__subprogram(user);

	if (!subprogram)
		return false;
	if (tf_unit__find(subprogram->die.unit, name, die))
		return true;

	/* After LTO, the unit that the function was written in knows more. */
	if (!tf_die__at(die, subprogram->die))
		return false;
	tf_die__abstract(die, die);
	return die->ref.unit != subprogram->die.unit && tf_unit__find(die->ref.unit, name, die);
}
