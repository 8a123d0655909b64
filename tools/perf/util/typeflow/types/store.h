/* SPDX-License-Identifier: GPL-2.0 */
/* The store of a file's types, and what it asks of the loader that fills it. */
#ifndef __PERF_TYPEFLOW_TYPES_STORE_H
#define __PERF_TYPEFLOW_TYPES_STORE_H

#include "typeflow/base/table.h"
#include "types.h"

struct tf_arena;
struct tf_class_info;
struct tf_log;
struct tf_origin;

/**
 * struct tf_types - all types of one file
 * @arena: holds them
 * @log: notes when memory runs out
 * @by_identity: identity -> struct tf_type_node
 * @count: how many there are
 * @epoch: counts the functions that were read; see tf_origin__enter()
 */
struct tf_types {
	struct tf_arena *arena;
	struct tf_log *log;
	struct tf_table by_identity;
	u32 count;
	u32 epoch;
};

/**
 * struct tf_type_node - a type, and what has been loaded of it
 * @type: the public part
 * @types: its store
 * @identity: see tf_type__identity()
 * @alignment: 0 until it is known
 * @name: NULL until it is known
 * @vtable_of: the class, for a TF_TYPE_VTABLE
 * @origin: the loader's: the description that the rest is loaded from
 * @class_info: the loader's
 * @epoch: the loader's: when @origin was chosen
 */
struct tf_type_node {
	struct tf_type type;
	struct tf_types *types;
	u64 identity;
	u64 alignment;
	const char *name;
	const struct tf_type *vtable_of;
	struct tf_origin *origin;
	struct tf_class_info *class_info;
	u32 epoch;
};

static inline struct tf_type_node *tf_type__node(const struct tf_type *type)
{
	return (struct tf_type_node *)type;
}

void tf_types__init(struct tf_types *types, struct tf_arena *arena, struct tf_log *log);
void tf_types__exit(struct tf_types *types);

/* These return NULL only if memory ran out. */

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

/* @parts end to end, printable, and shortened in the middle if too long.  Never NULL. */
const char *tf_types__join(struct tf_types *types, const char * const *parts, size_t count);

#define tf_types__concat(types, ...)							\
	tf_types__join(types, (const char *[]){ __VA_ARGS__ },				\
		       sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *))

/* @text itself if it is fit to print, or else a copy that is. */
const char *tf_types__printable(struct tf_types *types, const char *text);

/* The loader's side, for all types but pointers and arrays. */
const char *tf_loader__name(struct tf_type_node *node);
/* In the order of declaration, each with a @source that is greater than the last one's. */
struct tf_member *tf_loader__members(struct tf_type_node *node, u32 *count);
/* What an aligned attribute asks for, or 0. */
u64 tf_loader__member_alignment(const struct tf_member *member);

#endif /* __PERF_TYPEFLOW_TYPES_STORE_H */
