/* SPDX-License-Identifier: GPL-2.0 */
/* For readers of debug info: the store of a file's types, and what it asks of its reader. */
#ifndef __PERF_TYPEFLOW_TYPES_STORE_H
#define __PERF_TYPEFLOW_TYPES_STORE_H

#include "typeflow/api/types.h"

/**
 * struct tf_type_ops - how a reader loads the rest of a type, when that is first asked for
 * @node_size: of the reader's own struct for a type, which starts with a struct tf_type_node
 * @name: of any type but a pointer, an array or a function
 * @members: of an aggregate or a function, from the store's arena, with rising @index.
 *	The store fills in @owner and @cache, and sorts them.
 * @member_type: asked once in each generation
 * @result: a function's
 * @member_alignment: what an aligned attribute asks for, or 0
 * @spelling: may leave the two parts as they are: the type's name, and ""
 *
 * Those from @member_alignment on may be NULL; the rest of them are as in types.h.
 */
struct tf_type_ops {
	size_t node_size;
	const char *(*name)(const struct tf_type *type);
	struct tf_member *(*members)(const struct tf_type *type, u32 *count);
	const struct tf_type *(*member_type)(const struct tf_member *member);
	const struct tf_type *(*result)(const struct tf_type *function);
	u64 (*member_alignment)(const struct tf_member *member);
	void (*spelling)(const struct tf_member *member, const char **before, const char **after);
	void (*source)(const struct tf_type *type, const struct tf_member *member,
		       struct tf_source_place *place);
	bool (*defines_type)(const struct tf_type *owner, const struct tf_member *member);
	bool (*has_alias)(const struct tf_type *type, const char *name);
	const struct tf_type *(*parameter)(const struct tf_type *type);
	const struct tf_type *(*vtable)(const struct tf_type *type);
	const struct tf_type *(*virtual_base)(const struct tf_type *type, s64 offset);
	bool (*passed_by_address)(const struct tf_type *type);
};

/* All types of one file. */
struct tf_types {
	const struct tf_type_ops *ops;
	struct tf_arena *arena;
	struct tf_log *log;
	struct tf_table by_identity;	/* -> struct tf_type_node */
	u32 count;
	u32 generation;			/* a reader raises it to have members' types asked again */
};

struct tf_member_type {
	const struct tf_type *type;
	u32 generation;			/* the store's when @type was loaded, or TF_FOR_GOOD */
};

#define TF_FOR_GOOD UINT32_MAX

/* A type, and what has been loaded of it. */
struct tf_type_node {
	struct tf_type type;
	struct tf_types *types;
	u64 identity;
	u64 alignment;			/* 0 until it is known */
	const char *name;		/* NULL until it is known */
	const struct tf_member *members;
	u32 nr_members;
};

void tf_types__init(struct tf_types *types, const struct tf_type_ops *ops, struct tf_arena *arena,
		    struct tf_log *log);
void tf_types__exit(struct tf_types *types);

/* A new type like @model, which tf_types__intern() does not find. */
struct tf_type_node *tf_types__add(struct tf_types *types, u64 identity,
				   const struct tf_type *model);
/* The type with this @identity, made like @model if it is new. */
struct tf_type_node *tf_types__intern(struct tf_types *types, u64 identity,
				      const struct tf_type *model);
struct tf_type_node *tf_types__pointer(struct tf_types *types, const struct tf_type *target,
				       u16 flags);
/* A vector is an array that is aligned to its size. */
struct tf_type_node *tf_types__array(struct tf_types *types, const struct tf_type *element,
				     u64 count, bool vector);

/* Makes @member, whose @size is that of its type, a bit-field that starts at @bit. */
void tf_member__place_bits(struct tf_member *member, u64 bit, u64 bit_size);

/* @parts end to end, printable, and shortened in the middle if too long.  Never NULL. */
const char *tf_types__join(struct tf_types *types, const char * const *parts, size_t count);

#define tf_types__concat(types, ...)							\
	tf_types__join(types, (const char *[]){ __VA_ARGS__ },				\
		       sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *))

/* @text itself if it is NULL or fit to print, or else a copy that is. */
const char *tf_types__printable(struct tf_types *types, const char *text);

/* How C puts a declaration together: the text on either side of the declared name. */
struct tf_spelling {
	const char *before;
	const char *after;
};

/* With a @word such as "const", unless it has that; for a pointer it follows the star. */
struct tf_spelling tf_spelling__qualify(struct tf_types *types, struct tf_spelling inner,
					const char *word, bool is_pointer);

/* @sign is "*", "&" or their like. */
struct tf_spelling tf_spelling__point_to(struct tf_types *types, struct tf_spelling inner,
					 const char *sign);

#endif /* __PERF_TYPEFLOW_TYPES_STORE_H */
