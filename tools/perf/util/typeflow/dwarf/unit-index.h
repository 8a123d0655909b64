/* SPDX-License-Identifier: GPL-2.0 */
/* What one walk over a unit finds, the index of all units, and the names that need these. */
#ifndef __PERF_TYPEFLOW_DWARF_UNIT_INDEX_H
#define __PERF_TYPEFLOW_DWARF_UNIT_INDEX_H

#include "list.h"

struct tf_callee;
struct tf_containment;
struct tf_cached_global;

/**
 * struct tf_name_scope - a namespace, a class or a function, which qualifies the names in it
 * @start: its DIE
 * @end: what follows its descendants
 * @hash: of its qualified name, or 0 until that is needed
 * @parent: the index of the nest around it, or -1
 */
struct tf_name_scope {
	const u8 *start;
	const u8 *end;
	u64 hash;
	long parent;
};

/* A function with code.  @size is 0 unless only its symbol tells where that is. */
struct tf_subprogram {
	struct tf_ref die;
	u64 entry;
	u64 size;
	struct tf_callee *callee;
	bool refused;
};

/* @function may be NULL. */
static inline struct tf_subprogram *tf_function__subprogram(const struct tf_function *function)
{
	return function ? function->routine : NULL;
}

/* A variable with an address, or a piece of one. */
struct tf_static {
	u64 address;
	struct tf_ref die;
	struct tf_cached_global *cached;
	u32 piece_offset;
	u32 piece_size;
	u32 order;
};

/* @by_name is filled when it is first needed. */
struct tf_die_list {
	const u8 **dies;
	size_t count;
	struct tf_table by_name;
};

/**
 * struct tf_unit_index - the contents of a unit
 * @scopes: in the order of their DIEs; C has none
 * @subprograms: in the order of their DIEs
 * @extents: their code, sorted
 * @statics: sorted by address
 * @containments: see dwarf-container.c; NULL until they are needed
 * @nr_scopes: how many
 * @nr_subprograms: how many
 * @nr_extents: how many
 * @nr_statics: how many
 * @nr_containments: how many
 * @definitions: of structs, classes and unions
 * @declarations: of functions and variables
 * @imports: DW_TAG_imported_unit
 * @aliases: an anonymous type -> its first typedef
 * @callees: a declaration -> struct tf_callee
 * @globals: a declaration -> struct tf_cached_global
 * @declared_at: an address -> the declaration of a variable there
 * @knows_addresses: @declared_at has been filled
 * @has_types: it was not compiled for line tables only
 * @damaged: the walk did not reach the end
 */
struct tf_unit_index {
	struct tf_name_scope *scopes;
	struct tf_subprogram *subprograms;
	struct tf_extent *extents;
	struct tf_static *statics;
	struct tf_containment *containments;
	size_t nr_scopes;
	size_t nr_subprograms;
	size_t nr_extents;
	size_t nr_statics;
	size_t nr_containments;
	struct tf_die_list definitions;
	struct tf_die_list declarations;
	struct tf_die_list imports;
	struct tf_table aliases;
	struct tf_table callees;
	struct tf_table globals;
	struct tf_table declared_at;
	bool knows_addresses;
	bool has_types;
	bool damaged;
};

/* Walks @unit the first time.  Return: NULL if memory ran out. */
struct tf_unit_index *tf_unit__index(struct tf_unit *unit);
void tf_unit_index__exit(struct tf_unit_index *index);

/* Finds only what other units can refer to: @scopes, @statics, @definitions and @imports. */
void tf_unit__shallow_index(struct tf_unit *unit, struct tf_arena *arena,
			    struct tf_unit_index *shallow);

void tf_statics__sort(struct tf_static *statics, size_t count);

/* The hash of @die's qualified name, or 0 if it has no name. */
u64 tf_die__name_hash(const struct tf_die *die);
/* The same from the text, such as "net::Stats". */
u64 tf_name_hash(const char *qualified);

/* @prefix and @die's qualified name, printable; it lasts as long as the reader. */
const char *tf_die__qualified_name(const struct tf_die *die, const char *prefix);

/* Finds the aggregate that @unit defines with this name. */
bool tf_unit__definition(struct tf_unit *unit, u64 name_hash, struct tf_die *die);
/* The same for @user's unit; @user may be NULL. */
bool tf_function__definition(const struct tf_function *user, u64 name_hash, struct tf_die *die);

/* Finds the function or variable, without code or a location, that @unit knows as @symbol. */
bool tf_unit__declaration(struct tf_unit *unit, const char *symbol, struct tf_die *die);
/* The same for @user's unit; @user may be NULL. */
bool tf_function__declaration(const struct tf_function *user, const char *symbol,
			      struct tf_die *die);

/* Finds the aggregate with this name in any unit, if all that define it agree. */
bool tf_file_index__definition(struct tf_dwarf *dwarf, u64 name_hash, struct tf_die *die);
/* The variables of all units, sorted by address. */
struct tf_static *tf_file_index__statics(struct tf_dwarf *dwarf, size_t *count);
void tf_file_index__delete(struct tf_file_index *index);

#endif /* __PERF_TYPEFLOW_DWARF_UNIT_INDEX_H */
