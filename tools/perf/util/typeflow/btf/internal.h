/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the BTF reader share.  libbpf has checked every id and every name. */
#ifndef __PERF_TYPEFLOW_BTF_INTERNAL_H
#define __PERF_TYPEFLOW_BTF_INTERNAL_H

#include <bpf/btf.h>

#include "typeflow/elf/image.h"
#include "typeflow/types/debuginfo.h"
#include "typeflow/types/store.h"

/* In place of an id: several entries of that name disagree. */
#define TF_BTF_AMBIGUOUS (~0U)

struct tf_btf {
	struct tf_debuginfo info;
	struct tf_image *image;
	struct tf_log *log;
	struct btf *handle;
	struct btf *distilled;		/* an out-of-tree module's view of the kernel's */
	const struct tf_btf *kernel;	/* for a module, the reader of the ids below its own */
	struct tf_types types;
	struct tf_arena arena;
	struct tf_table named;		/* a kind and a name -> an id */
	struct tf_table aliases;	/* a type without a name -> a typedef of it */
	struct tf_table loaded;		/* an id -> struct tf_type */
	struct tf_table heights;	/* an id -> how deeply that aggregate nests */
	struct tf_table routines;	/* by entry */
	struct tf_table globals;	/* by address */
	struct tf_table holders;	/* an id -> the aggregates that have such a member */
};

/* @id is 0 for what was not read from BTF. */
struct tf_btf_type {
	struct tf_type_node node;
	u32 id;
};

static inline struct tf_btf *tf_btf__of(const struct tf_debuginfo *info)
{
	return container_of(info, struct tf_btf, info);
}

static inline struct tf_btf *tf_type__btf(const struct tf_type *type)
{
	return container_of(type->node->types, struct tf_btf, types);
}

static inline u32 tf_type__btf_id(const struct tf_type *type)
{
	return container_of(type->node, struct tf_btf_type, node)->id;
}

static inline const struct btf_type *tf_btf__entry(const struct tf_btf *btf, u32 id)
{
	return btf__type_by_id(btf->handle, id);
}

static inline const char *tf_btf__string(const struct tf_btf *btf, u32 offset)
{
	return btf__name_by_offset(btf->handle, offset) ?: "";
}

static inline const char *tf_btf__printable(struct tf_btf *btf, u32 offset)
{
	return tf_types__printable(&btf->types, tf_btf__string(btf, offset));
}

/* In type.c. */

/* Fills in @named and @aliases. */
void tf_btf__index(struct tf_btf *btf);
/* The entry of this @kind whose name is the first @length bytes of @name; or 0. */
u32 tf_btf__named(const struct tf_btf *btf, u32 kind, const char *name, size_t length);
/* The function or the variable that @symbol stands for; 0 if it may be that of a namesake. */
u32 tf_btf__of_symbol(const struct tf_btf *btf, u32 kind, const struct tf_symbol *symbol);
/* Past typedefs and qualifiers; 0 for void. */
u32 tf_btf__peel(const struct tf_btf *btf, u32 id);
/* NULL for void. */
const struct tf_type *tf_btf__type(struct tf_btf *btf, u32 id);
/* An integer that stands for a variable of which only the @size is known. */
const struct tf_type *tf_btf__untyped(struct tf_btf *btf, u64 size);

/* See struct tf_type_ops and struct tf_debuginfo_ops. */
const char *tf_btf__type_name(const struct tf_type *type);
struct tf_member *tf_btf__members(const struct tf_type *type, u32 *count);
u32 tf_member__btf_id(const struct tf_member *member);
const struct tf_type *tf_btf__member_type(const struct tf_member *member);
const struct tf_type *tf_btf__result(const struct tf_type *function);
u64 tf_btf__member_alignment(const struct tf_member *member);
const struct tf_type *tf_btf__import_type(struct tf_debuginfo *info, const struct tf_type *type);
const struct tf_type *tf_btf__struct_named(struct tf_debuginfo *info,
					   const struct tf_function *user, const char *name);

void tf_btf__spelling(const struct tf_member *member, const char **before, const char **after);
bool tf_btf__has_alias(const struct tf_type *type, const char *name);

enum tf_coverage tf_btf__find_function(struct tf_debuginfo *info, u64 address, u64 *entry);
enum tf_coverage tf_btf__read_function(struct tf_debuginfo *info, u64 address,
				       struct tf_arena *arena, struct tf_function *function);
const struct tf_signature *tf_btf__callee(struct tf_debuginfo *info,
					  const struct tf_function *caller, u64 target);
size_t tf_btf__siblings(struct tf_debuginfo *info, const struct tf_function *function,
			struct tf_arena *arena, const u64 **entries);
void tf_btf__read_source(const struct tf_function *function, struct tf_arena *arena,
			 struct tf_function *source);

const struct tf_global *tf_btf__global(struct tf_debuginfo *info, const struct tf_function *user,
				       u64 address);
size_t tf_btf__structs(struct tf_debuginfo *info, const struct tf_function *function,
		       u64 min_size, struct tf_arena *arena, const struct tf_type ***types);
size_t tf_btf__containers(struct tf_debuginfo *info, const struct tf_function *function,
			  const struct tf_type *inner, bool first,
			  struct tf_arena *arena, const struct tf_type ***types);

#endif /* __PERF_TYPEFLOW_BTF_INTERNAL_H */
