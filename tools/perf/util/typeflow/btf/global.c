// SPDX-License-Identifier: GPL-2.0
/*
 * A kernel's BTF has mostly just the per-CPU variables.  Of the others, a symbol tells
 * the name and the size, which is enough for the code to show what one points to.
 */
#include "internal.h"

static const struct tf_type *type_of(struct tf_btf *btf, const struct tf_symbol *symbol)
{
	size_t length = strcspn(symbol->name, ".");
	u32 id = tf_btf__of_symbol(btf, BTF_KIND_VAR, symbol);
	const struct tf_type *type = id ? tf_btf__type(btf, tf_btf__entry(btf, id)->type) : NULL;

	/* Only one of two static variables of a name may be in BTF. */
	if (type && (symbol->imported || type->size <= symbol->size))
		return type;
	if (symbol->imported)
		return NULL;

	/* "struct rcu_state rcu_state" is a habit, and the size bears it out. */
	type = tf_btf__type(btf, tf_btf__named(btf, BTF_KIND_STRUCT, symbol->name, length));
	if (type && type->size == symbol->size)
		return type;
	return symbol->size && symbol->size <= sizeof(u64) ? tf_btf__untyped(btf, symbol->size) : NULL;
}

const struct tf_global *tf_btf__global(struct tf_debuginfo *info,
				       const struct tf_function *user __maybe_unused, u64 address)
{
	struct tf_btf *btf = tf_btf__of(info);
	const struct tf_symbol *symbol = tf_image__symbol(btf->image, address);
	struct tf_global *global;

	if (!symbol || symbol->function)
		return NULL;
	global = tf_table__pointer(&btf->globals, symbol->address);
	if (global)
		return global;

	global = tf_arena__alloc(&btf->arena, sizeof(*global));
	global->name = tf_types__printable(&btf->types, symbol->name);
	global->type = type_of(btf, symbol);
	global->address = symbol->address;
	global->size = symbol->imported && global->type ? global->type->size : symbol->size;
	tf_table__set(&btf->globals, symbol->address, (uintptr_t)global);
	return global;
}
