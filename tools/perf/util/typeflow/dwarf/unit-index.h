/* SPDX-License-Identifier: GPL-2.0 */
/* What one walk over a unit finds, the index of all units, and the names that need these. */
#ifndef __PERF_TYPEFLOW_DWARF_UNIT_INDEX_H
#define __PERF_TYPEFLOW_DWARF_UNIT_INDEX_H

#include "list.h"

struct tf_callee;
struct tf_containment;
struct tf_cached_global;

/* A namespace, a class or a function, which qualifies the names in it. */
struct tf_name_scope {
	const u8 *start;	/* its DIE */
	const u8 *end;		/* what follows its descendants */
	u64 hash;		/* of its qualified name, or 0 until that is needed */
	long parent;		/* the index of the scope around it, or -1 */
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

struct tf_unit_index {
	struct tf_name_scope *scopes;		/* in the order of their DIEs; C has none */
	struct tf_subprogram *subprograms;	/* in the order of their DIEs */
	struct tf_extent *extents;		/* their code, sorted */
	struct tf_static *statics;		/* sorted by address */
	/* All, and only those at offset 0.  NULL until container.c needs them. */
	struct tf_containment *containments[2];
	size_t nr_scopes;
	size_t nr_subprograms;
	size_t nr_extents;
	size_t nr_statics;
	size_t nr_containments[2];
	struct tf_die_list definitions;		/* of structs, classes and unions */
	struct tf_die_list declarations;	/* of functions and variables */
	struct tf_die_list reserved;		/* global variables that live in registers */
	struct tf_die_list imports;		/* DW_TAG_imported_unit */
	struct tf_table typedefs;		/* an anonymous type -> its first typedef */
	struct tf_table declared_at;		/* an address -> the variable declared there */
	bool knows_addresses;			/* @declared_at has been filled */
	bool has_types;				/* it has more than line tables */
	bool damaged;				/* the walk did not reach the end */
};

/* Walks @unit the first time. */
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

/* An aggregate's definition, or a function or variable that has no code and no location. */
struct tf_name {
	u64 hash;
	bool of_type;
};

#define tf_type_name(hash)	((struct tf_name){ hash, true })
#define tf_symbol_name(text)	((struct tf_name){ tf_hash__string(text), false })

bool tf_unit__find(struct tf_unit *unit, struct tf_name name, struct tf_die *die);
/* The same in @user's unit; @user may be NULL. */
bool tf_function__find(const struct tf_function *user, struct tf_name name, struct tf_die *die);

/* Finds the aggregate with this name in any unit, if all that define it agree. */
bool tf_file_index__definition(struct tf_dwarf *dwarf, u64 name_hash, struct tf_die *die);
/* The variables of all units, sorted by address. */
struct tf_static *tf_file_index__statics(struct tf_dwarf *dwarf, size_t *count);
void tf_file_index__delete(struct tf_file_index *index);

/* Finds the function whose code holds @address; @subprogram is set if it is described. */
enum tf_coverage tf_dwarf__find_subprogram(struct tf_dwarf *dwarf, u64 address,
					   struct tf_subprogram **subprogram);

/*
 * Finds the @method that the thunk called @symbol, of @unit, moves "this" for.
 * Return: by how many bytes, or 0 if it is no such thunk.
 */
u32 tf_unit__find_thunk(struct tf_unit *unit, const char *symbol, struct tf_die *method);

/* Return: NULL if its DIE cannot be read. */
const struct tf_signature *tf_subprogram__signature(struct tf_subprogram *subprogram);

/* A cursor over the pieces of all of a variable's locations. */
struct tf_locations {
	struct tf_list list;
	struct tf_pieces pieces;	/* within the list's current entry */
	u64 nr_entries;			/* read so far */
	bool whole_scope;		/* there is one location and no list */
};

/* @frame may be NULL. */
void tf_locations__open(struct tf_locations *locations, const struct tf_die *die, int attribute,
			const struct tf_frame_base *frame);
/* Fills in all but the variable, and but the range if the location is for the whole scope. */
bool tf_locations__next(struct tf_locations *locations, struct tf_location *location);

/* Whether it shares its code with a function that the source defines apart from it. */
bool tf_subprogram__is_folded(const struct tf_subprogram *subprogram);

#endif /* __PERF_TYPEFLOW_DWARF_UNIT_INDEX_H */
