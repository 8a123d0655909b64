// SPDX-License-Identifier: GPL-2.0
/*
 * The index of all units: variables by address, and aggregates by name.  It
 * takes a walk over the whole file, so it is built only when some unit does not
 * have what is looked for.
 */
#include "type.h"
#include "unit-index.h"

/*
 * A header's struct is defined again by each unit that includes it.  Of those
 * that agree in name, size and line, only so many are kept and compared.
 */
#define KEPT_DEFINITIONS 4

/* One of a name's definitions.  The first tells whether all are equal, once they are @compared. */
struct definition {
	struct tf_ref die;
	struct definition *next;
	bool compared;
	bool all_equal;
};

struct tf_file_index {
	struct tf_table definitions;	/* the hash of a qualified name -> struct definition */
	struct tf_table repeats;	/* a name, a size and a line -> how many were kept */
	struct tf_static *statics;	/* sorted by address */
	size_t nr_statics;
	struct tf_unit **pending;	/* the units to walk */
	size_t nr_pending;
};

static bool is_repeat(struct tf_dwarf *dwarf, u64 name, u64 traits)
{
	u64 key = tf_hash__mix(name, traits),
	    seen = tf_table__get(&dwarf->file_index->repeats, key);

	if (seen < KEPT_DEFINITIONS)
		tf_table__set(&dwarf->file_index->repeats, key, seen + 1);
	return seen == KEPT_DEFINITIONS;
}

static void add_definition(struct tf_dwarf *dwarf, const struct tf_die *die)
{
	struct tf_file_index *index = dwarf->file_index;
	u64 size = tf_die__number(die, DW_AT_byte_size, 0), name, shared;
	u64 traits = size << 24 ^ tf_die__number(die, DW_AT_decl_line, 0);
	struct definition *first, *definition;

	/* The linker stores each name once, so most repeats are known without reading it. */
	shared = tf_die__plain_word(die, DW_AT_name, DW_FORM_strp);
	if (die->ref.unit->language == TF_LANGUAGE_C && shared != ~0ULL &&
	    is_repeat(dwarf, (uintptr_t)die->ref.unit->file + (shared << 32), traits))
		return;

	name = tf_die__name_hash(die);
	if (!name || is_repeat(dwarf, name, traits))
		return;

	definition = tf_arena__alloc(&dwarf->arena, sizeof(*definition));
	definition->die = die->ref;

	first = tf_table__pointer(&index->definitions, name);
	if (first) {
		definition->next = first->next;
		first->next = definition;
	} else {
		tf_table__set(&index->definitions, name, (uintptr_t)definition);
	}
}

static void add_pending(struct tf_file_index *index, struct tf_unit *unit)
{
	if (!unit || unit->in_file_index)
		return;
	tf_arena__push(&unit->dwarf->arena, index->pending, index->nr_pending, unit);
	unit->in_file_index = true;
}

static void add_unit(struct tf_dwarf *dwarf, struct tf_unit *unit, struct tf_arena *scratch)
{
	struct tf_unit_index shallow, *full = unit->index;
	struct tf_file_index *index = dwarf->file_index;
	struct tf_die die;

	/* Even an indexed unit is walked again: the index must not depend on what came before. */
	tf_unit__shallow_index(unit, scratch, &shallow);
	unit->index = &shallow;
	for (size_t i = 0; i < shallow.definitions.count; i++) {
		if (tf_die__read(&die, unit, shallow.definitions.dies[i]))
			add_definition(dwarf, &die);
	}
	unit->index = full;

	for (size_t i = 0; i < shallow.nr_statics; i++)
		tf_arena__push(&dwarf->arena, index->statics, index->nr_statics, shallow.statics[i]);
	for (size_t i = 0; i < shallow.imports.count; i++) {
		if (tf_die__read(&die, unit, shallow.imports.dies[i]))
			add_pending(index, tf_die__ref(&die, DW_AT_import).unit);
	}
}

static struct tf_file_index *get_index(struct tf_dwarf *dwarf)
{
	struct tf_arena scratch = {};
	struct tf_file_index *index;

	if (dwarf->file_index)
		return dwarf->file_index;
	index = tf_arena__alloc(&dwarf->arena, sizeof(*index));
	dwarf->file_index = index;

	tf_dwarf__list_units(dwarf);
	for (size_t i = 0; i < dwarf->nr_main_units; i++)
		add_pending(index, tf_unit__full(dwarf->main_units[i]));
	for (size_t i = 0; i < index->nr_pending; i++) {
		add_unit(dwarf, index->pending[i], &scratch);
		tf_arena__reset(&scratch);
	}
	tf_statics__sort(index->statics, index->nr_statics);

	tf_table__exit(&index->repeats);
	tf_arena__exit(&scratch);
	return index;
}

static bool all_agree(const struct definition *first)
{
	u64 agreed = 0;

	for (const struct definition *each = first; each; each = each->next) {
		struct tf_die die;
		u64 hash = tf_die__at(&die, each->die) ? tf_die__type_hash(&die) : 0;

		if (!hash || (agreed && hash != agreed))
			return false;
		agreed = hash;
	}
	return true;
}

bool tf_file_index__definition(struct tf_dwarf *dwarf, u64 name_hash, struct tf_die *die)
{
	struct tf_file_index *index = get_index(dwarf);
	struct definition *first = tf_table__pointer(&index->definitions, name_hash);

	if (!first)
		return false;

	if (!first->compared) {
		/* Meanwhile, a type that holds itself finds no definition. */
		first->compared = true;
		first->all_equal = !first->next || all_agree(first);
	}
	return first->all_equal && tf_die__at(die, first->die);
}

struct tf_static *tf_file_index__statics(struct tf_dwarf *dwarf, size_t *count)
{
	struct tf_file_index *index = get_index(dwarf);

	*count = index->nr_statics;
	return index->statics;
}

void tf_file_index__delete(struct tf_file_index *index)
{
	if (index)
		tf_table__exit(&index->definitions);
}
