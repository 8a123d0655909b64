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

extern const struct tf_type_ops tf_btf_type_ops;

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

/* In container.c; see struct tf_debuginfo_ops. */
size_t tf_btf__structs(struct tf_debuginfo *info, const struct tf_function *function,
		       u64 min_size, struct tf_arena *arena, const struct tf_type ***types);
size_t tf_btf__containers(struct tf_debuginfo *info, const struct tf_function *function,
			  const struct tf_type *inner, bool first,
			  struct tf_arena *arena, const struct tf_type ***types);

#endif /* __PERF_TYPEFLOW_BTF_INTERNAL_H */
