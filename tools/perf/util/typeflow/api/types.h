/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Types and their layouts, whatever format of debug info they come from.
 *
 * Typedefs and qualifiers are stripped, and a declaration stands for its
 * definition wherever that is.  Within one file each type exists once, so
 * pointers to types can be compared.  NULL is void, or a type that could not be
 * read.  What a type refers to is loaded when it is first asked for.  Every
 * name is printable.
 *
 * Two units may share a struct and still mean different types by what its
 * members point to.  So those are looked up in the unit of the function that
 * was read last or, if that lacks the struct, where it was first met since.
 */
#ifndef __PERF_TYPEFLOW_API_TYPES_H
#define __PERF_TYPEFLOW_API_TYPES_H

#include "typeflow/base/base.h"

struct tf_member_type;
struct tf_type_node;

enum tf_kind {
	TF_KIND_INTEGER,	/* also bool, char, enums and pointers to members */
	TF_KIND_FLOAT,
	TF_KIND_POINTER,	/* also references */
	TF_KIND_ARRAY,		/* one dimension; also vectors */
	TF_KIND_STRUCT,		/* also classes */
	TF_KIND_UNION,
	TF_KIND_FUNCTION,
	TF_KIND_OPAQUE,		/* declared, but with no definition, or with several */
};

enum tf_type_flag {
	TF_TYPE_SIGNED		= 1 << 0,
	TF_TYPE_ENUM		= 1 << 1,
	TF_TYPE_BOOL		= 1 << 2,
	TF_TYPE_REFERENCE	= 1 << 3,	/* a C++ reference */
	TF_TYPE_ANONYMOUS	= 1 << 4,	/* has neither a tag nor a typedef */
	TF_TYPE_VARIADIC	= 1 << 5,	/* a function type with ..., or with no prototype */
	TF_TYPE_VTABLE		= 1 << 6,	/* made by tf_type__vtable() */
	TF_TYPE_CXX		= 1 << 7,
	TF_TYPE_RUST		= 1 << 8,
	TF_TYPE_RETURNS_WORD	= 1 << 9,	/* a function; see TF_MEMBER_WORD */
	TF_TYPE_FOREIGN		= 1 << 10,	/* a function that may not follow the C ABI */
};

/**
 * struct tf_type - a type
 * @size: in bytes; 0 for a function, an opaque type or an array with no bound
 * @count: an array's elements, or 0
 * @target: private: use tf_type__target()
 * @node: private: what has been loaded of it
 * @id: dense, from 0, within its file
 * @flags: enum tf_type_flag bits
 * @kind: an enum tf_kind
 */
struct tf_type {
	u64 size;
	u64 count;
	const struct tf_type *target;
	struct tf_type_node *node;
	u32 id;
	u16 flags;
	u8 kind;
};

enum tf_member_flag {
	TF_MEMBER_BASE		= 1 << 0,	/* a base class, named after its type */
	TF_MEMBER_VPTR		= 1 << 1,	/* the pointer to the vtable */
	TF_MEMBER_VARIANT	= 1 << 2,	/* a variant of a Rust enum */
	TF_MEMBER_DISCRIMINANT	= 1 << 3,	/* a Rust enum's tag, which variants may overlap */
	TF_MEMBER_WORD		= 1 << 4,	/* a parameter that takes one general register */
};

/**
 * struct tf_member - a data member, a base class or a function's parameter
 * @offset: in bytes; for a bit-field, of the aligned unit of its declared type
 * @size: in bytes; for a bit-field, of that unit
 * @name: NULL for an anonymous struct or union
 * @bit_offset: of a bit-field's lowest bit, from @offset
 * @bit_size: 0 unless it is a bit-field
 * @flags: enum tf_member_flag bits
 * @index: its place in the order of declaration
 * @owner: private: the type that it is a member of
 * @cache: private: use tf_member__type()
 *
 * A Rust enum is a struct whose members overlap: its discriminant, and each variant.
 */
struct tf_member {
	u64 offset;
	u64 size;
	const char *name;
	u16 bit_offset;
	u16 bit_size;
	u16 flags;
	u32 index;
	const struct tf_type *owner;
	struct tf_member_type *cache;
};

/* Where something is written.  @path is "" if that is not known; @access is as C++ spells it. */
struct tf_source_place {
	const char *path;
	const char *access;
	u32 line;
	bool is_in_other_language;	/* than C, C++ and Rust */
	bool has_more_than_data;	/* a class with methods, types or constants of its own */
};

static inline bool tf_type__is_aggregate(const struct tf_type *type)
{
	return type && (type->kind == TF_KIND_STRUCT || type->kind == TF_KIND_UNION);
}

/*
 * As reports print it: "struct rq", "class net::Stats", "ring_t", "char*",
 * "struct (anonymous fs.h:12)", "void" for NULL.
 */
const char *tf_type__name(const struct tf_type *type);

/* Whether a unit that has been read has a typedef of this name for it, qualified or not. */
bool tf_type__has_alias(const struct tf_type *type, const char *name);

/* A hash of the qualified name and the layout, the same in every file. */
u64 tf_type__identity(const struct tf_type *type);

/* As declared, or else that of its members; less if it is evidently packed. */
u64 tf_type__alignment(const struct tf_type *type);

/* What a pointer points to, an array's element or a function's result. */
const struct tf_type *tf_type__target(const struct tf_type *type);

/*
 * An aggregate's members in offset order, equal offsets as they were declared,
 * without static members and virtual bases.  A function's parameters, "this"
 * included.  No type holds itself by value, even if damaged debug info says so.
 */
const struct tf_member *tf_type__members(const struct tf_type *type, u32 *count);
u32 tf_type__nr_members(const struct tf_type *type);

#define tf_type__for_each_member(type, member)						\
	for (const struct tf_member *member = tf_type__members(type, &(u32){ 0 }),	\
	     *member##_end = member ? member + tf_type__nr_members(type) : NULL;	\
	     member != member##_end; member++)

const struct tf_type *tf_member__type(const struct tf_member *member);

/*
 * The member's type as it was declared, with typedefs and qualifiers, in the
 * two parts that go before and after its name: "const u8 *" and "[4]".
 */
void tf_member__spelling(const struct tf_member *member, const char **before, const char **after);

/* With an aligned attribute on the member or on one of its typedefs. */
u64 tf_member__alignment(const struct tf_member *member);

/* The place of @member, or of @type itself if that is NULL. */
struct tf_source_place tf_type__source(const struct tf_type *type, const struct tf_member *member);

/* Whether the tagged type that @member's declaration ends in is defined inside @owner. */
bool tf_member__defines_type(const struct tf_type *owner, const struct tf_member *member);

/* A template's or a generic's first type parameter, or NULL. */
const struct tf_type *tf_type__parameter(const struct tf_type *type);

/*
 * A struct, "vtable for Rect", with a function pointer member for each virtual
 * function of a class, inherited ones included; or NULL if it has no vptr.
 */
const struct tf_type *tf_type__vtable(const struct tf_type *type);

/* The virtual base that the word at @offset from the class's vptr locates; for 0, any.  Or NULL. */
const struct tf_type *tf_type__virtual_base(const struct tf_type *type, s64 offset);
#define tf_type__has_virtual_bases(type) (tf_type__virtual_base(type, 0) != NULL)

/* A C++ class that is passed and returned through a hidden pointer, whatever its size. */
bool tf_type__passed_by_address(const struct tf_type *type);

#endif /* __PERF_TYPEFLOW_API_TYPES_H */
