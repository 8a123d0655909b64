// SPDX-License-Identifier: GPL-2.0
/*
 * Qualifies names with the namespaces, classes and functions around them, and
 * finds a unit's definitions and declarations by name.  Names are compared by
 * hash; their text is put together only when it is to be printed.
 */
#include <linux/kernel.h>

#include "budget.h"
#include "dwarf-survey.h"

#define UNNAMED_SCOPE "{anonymous}"

/* The innermost nest around @die, or around the DIE that declared it; or NULL. */
static struct tf_nest *find_nest(const struct tf_die *die, struct tf_die *outer)
{
	struct tf_die first = *die;
	struct tf_survey *survey;
	long low = 0, high;

	if (die->ref.unit->language == TF_LANGUAGE_C && !tf_die__has(die, DW_AT_abstract_origin))
		return NULL;

	/* A type unit's type may lead back to itself, through a declaration with its signature. */
	tf_die__follow(&first, &first, DW_AT_signature);
	tf_die__abstract(&first, &first);
	tf_die__follow(&first, &first, DW_AT_specification);
	survey = tf_unit__survey(first.ref.unit);
	if (!survey)
		return NULL;

	for (high = survey->nr_nests; low < high;) {
		long middle = low + (high - low) / 2;

		if (survey->nests[middle].start < first.ref.at)
			low = middle + 1;
		else
			high = middle;
	}
	for (low--; low >= 0 && survey->nests[low].end <= first.ref.at;)
		low = survey->nests[low].parent;

	if (low < 0 || !tf_die__read(outer, first.ref.unit, survey->nests[low].start))
		return NULL;
	return &survey->nests[low];
}

static u64 hash_qualified(const struct tf_die *die, const char *name, int depth)
{
	struct tf_die outer;
	struct tf_nest *nest = depth < TF_MAX_SCOPE_DEPTH ? find_nest(die, &outer) : NULL;

	if (nest && !nest->hash)
		nest->hash = hash_qualified(&outer, tf_die__name(&outer) ?: UNNAMED_SCOPE, depth + 1);
	return tf_hash__mix(nest ? nest->hash : 0, tf_hash__string(name));
}

u64 tf_die__name_hash(const struct tf_die *die)
{
	const char *name = tf_die__name(die);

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

	parts[--first] = tf_die__name(die) ?: UNNAMED_SCOPE;
	while (first > 2 && find_nest(&scope, &scope)) {
		parts[--first] = "::";
		parts[--first] = tf_die__name(&scope) ?: UNNAMED_SCOPE;
	}
	parts[--first] = prefix;
	return tf_types__join(&die->ref.unit->dwarf->types, parts + first, ARRAY_SIZE(parts) - first);
}

static u64 hash_symbol_name(const struct tf_die *die)
{
	return tf_hash__string(tf_die__symbol_name(die));
}

/* Finds the first DIE of @list whose @hash is @key, through @table. */
static bool find_listed(struct tf_unit *unit, struct tf_die_list *list, struct tf_table *table,
			u64 (*hash)(const struct tf_die *), u64 key, struct tf_die *die)
{
	if (!table->count) {
		for (size_t i = list->count; i--;) {
			if (tf_die__read(die, unit, list->dies[i]))
				tf_dwarf__remember(unit->dwarf, table, hash(die), tf_die__key(die));
		}
	}
	return tf_die__read(die, unit, tf_table__pointer(table, key));
}

bool tf_unit__definition(struct tf_unit *unit, u64 name_hash, struct tf_die *die)
{
	struct tf_survey *survey = tf_unit__survey(unit);

	return survey && find_listed(unit, &survey->definitions, &survey->definitions_by_name,
				     tf_die__name_hash, name_hash, die);
}

/* dwz moves declarations to partial units, which may import one another. */
static bool find_declaration(struct tf_unit *unit, u64 key, struct tf_die *die, int *budget,
			     int depth)
{
	struct tf_survey *survey = tf_unit__survey(unit);

	if (!survey || depth > TF_MAX_ORIGIN_HOPS)
		return false;
	if (find_listed(unit, &survey->declarations, &survey->declarations_by_name,
			hash_symbol_name, key, die))
		return true;

	for (size_t i = 0; i < survey->imports.count && --*budget > 0; i++) {
		if (tf_die__read(die, unit, survey->imports.dies[i]) &&
		    tf_die__follow(die, die, DW_AT_import) &&
		    find_declaration(die->ref.unit, key, die, budget, depth + 1))
			return true;
	}
	return false;
}

bool tf_function__declaration(const struct tf_function *user, const char *symbol,
			      struct tf_die *die)
{
	const struct tf_routine *routine = user ? user->unit : NULL;
	u64 key = tf_hash__string(symbol);
	int budget = TF_MAX_IMPORTS;

	if (!routine)
		return false;
	if (find_declaration(routine->die.unit, key, die, &budget, 0))
		return true;

	/* After LTO, the unit that the function was written in knows more. */
	if (!tf_die__at(die, routine->die))
		return false;
	tf_die__abstract(die, die);
	return die->ref.unit != routine->die.unit &&
	       find_declaration(die->ref.unit, key, die, &budget, 0);
}
