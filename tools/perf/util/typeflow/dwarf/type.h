/* SPDX-License-Identifier: GPL-2.0 */
/* How DIEs become types: their fields, their hashes, and each unit's view of them. */
#ifndef __PERF_TYPEFLOW_DWARF_TYPE_H
#define __PERF_TYPEFLOW_DWARF_TYPE_H

#include "die.h"

/* Typedefs and qualifiers: the same type as the one that they refer to. */
bool tf_die__is_transparent(const struct tf_die *die);

static inline bool tf_die__is_pointer(const struct tf_die *die)
{
	return tf_die__tag(die) == DW_TAG_pointer_type ||
	       tf_die__tag(die) == DW_TAG_reference_type ||
	       tf_die__tag(die) == DW_TAG_rvalue_reference_type;
}

/* Fortran keeps an array's bounds and address in bytes that DWARF does not lay out. */
static inline bool tf_die__is_descriptor(const struct tf_die *die)
{
	return tf_die__has(die, DW_AT_data_location);
}

static inline bool tf_die__is_float(const struct tf_die *die)
{
	u64 encoding = tf_die__number(die, DW_AT_encoding, 0);

	return encoding == DW_ATE_float || encoding == DW_ATE_complex_float ||
	       encoding == DW_ATE_decimal_float;
}

/*
 * Reads the type at @ref, past typedefs, qualifiers and type signatures.  The
 * last typedef goes to @alias, which may be NULL.  Return: false for void.
 */
bool tf_die__peel(struct tf_die *die, struct tf_ref ref, struct tf_ref *alias);

/* Replaces the declaration of an aggregate with its definition.  Return: false if it has none. */
bool tf_die__complete(struct tf_die *die);

/* The size of a type that is no array, pointer or declaration. */
u64 tf_die__own_size(const struct tf_die *die);
u64 tf_ref__size(struct tf_ref type);

/* Whether a value of this type takes exactly one general register. */
bool tf_ref__is_word(struct tf_ref type);

/* Stands for the bound of an array that has none, as opposed to one of 0. */
#define TF_UNBOUNDED (~0ULL)

/* An array's @counts, outermost first, at most TF_MAX_DECLARATORS.  Return: how many. */
int tf_die__dimensions(const struct tf_die *array, u64 *counts);

/* Only among fields: a virtual base class, which has no fixed offset. */
#define TF_FIELD_VIRTUAL (1 << 15)

/* A cursor over an aggregate's members and bases, or a function's parameters. */
struct tf_fields {
	const struct tf_die *die;	/* the current field */
	u64 bit;			/* where it starts */
	u64 bit_size;			/* 0 unless it is a bit-field */
	u32 index;
	u16 flags;			/* enum tf_member_flag bits and TF_FIELD_VIRTUAL */
	bool variadic;			/* "..." has been passed */
	bool of_function;
	int depth;
	struct tf_die path[3];		/* a child of the owner, and what is open within that */
};

bool tf_fields__first(struct tf_fields *fields, const struct tf_die *owner);
bool tf_fields__next(struct tf_fields *fields);

#define tf_die__for_each_field(fields, owner)						\
	for (bool __on = tf_fields__first(fields, owner); __on; __on = tf_fields__next(fields))

/* A hash of a type's name and layout, or 0 if it holds itself or is over a budget. */
u64 tf_die__type_hash(const struct tf_die *die);
/* A hash of the names of a function type's result and parameters. */
u64 tf_die__prototype_hash(const struct tf_die *die, bool *variadic);

/* One unit's description of a type. */
struct tf_type_desc {
	struct tf_type_node *node;
	struct tf_type_desc *core;	/* of what is left of it without pointers and arrays */
	struct tf_ref die;
	struct tf_ref alias;		/* the typedef that names it, if it is anonymous */
	u64 deferred;			/* its name's hash, if a self-contained unit lacks it */
	const u8 **fields;		/* their DIEs, once one is needed */
	u32 nr_fields;
};

/* A type, as the reader keeps it. */
struct tf_dwarf_type {
	struct tf_type_node node;
	struct tf_type_desc *desc;		/* which the rest is loaded from */
	u32 generation;				/* the store's, when @desc was chosen */
	struct tf_class_info *class_info;
	const struct tf_type *vtable_of;	/* the class, for a TF_TYPE_VTABLE */
};

static inline struct tf_dwarf_type *tf_dwarf_type(const struct tf_type *type)
{
	return container_of(type->node, struct tf_dwarf_type, node);
}

/* NULL for void. */
struct tf_type_desc *tf_type_desc__at(struct tf_ref type);
/* The type of a DW_TAG_subprogram, which is not shared with any other. */
struct tf_type_desc *tf_type_desc__of_function(const struct tf_die *subprogram);

/*
 * Gives the type to a user.  Until another function is read, its members are followed
 * through the current unit's description or, if that has none, through the first one used.
 */
const struct tf_type *tf_type_desc__use(struct tf_type_desc *desc);

static inline const struct tf_type *tf_die__load_type(const struct tf_die *die)
{
	return tf_type_desc__use(tf_type_desc__at(tf_die__type(die)));
}

/* The DIE that a type is being read from; false for a pointer, an array or a vtable. */
bool tf_type__die(const struct tf_type *type, struct tf_die *die);
/* The same for a member. */
bool tf_member__die(const struct tf_member *member, struct tf_die *die);

/* "struct ", "class ", "union ", "enum " or "". */
const char *tf_die__keyword(const struct tf_die *die);

#endif /* __PERF_TYPEFLOW_DWARF_TYPE_H */
