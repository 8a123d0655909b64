// SPDX-License-Identifier: GPL-2.0
/*
 * BTF has prototypes by name, and the symbols have the rest.  It knows of no units,
 * but the linker keeps the functions of each together.
 */
#include "internal.h"

#define COLD		".cold"
/* The code on either side of a function that stands for its unit. */
#define UNIT_REACH	(24 << 10)

struct routine {
	const struct tf_symbol *symbol;
	struct tf_signature signature;
};

/* "f.isra.0" and its like have their origin's name, and other parameters. */
static struct routine *routine_of(struct tf_btf *btf, const struct tf_symbol *symbol)
{
	struct routine *routine = tf_table__pointer(&btf->routines, symbol->address);
	u32 id;

	if (routine)
		return routine;
	routine = tf_arena__alloc(&btf->arena, sizeof(*routine));

	id = tf_btf__of_symbol(btf, BTF_KIND_FUNC, symbol);
	routine->symbol = symbol;
	routine->signature.name = tf_types__printable(&btf->types, symbol->name);
	routine->signature.type = id ? tf_btf__type(btf, tf_btf__entry(btf, id)->type) : NULL;
	if (routine->signature.type && routine->signature.type->kind != TF_KIND_FUNCTION)
		routine->signature.type = NULL;
	routine->signature.intact = routine->signature.type && !strchr(symbol->name, '.');
	tf_table__set(&btf->routines, symbol->address, (uintptr_t)routine);
	return routine;
}

static const struct tf_symbol *symbol_named(struct tf_btf *btf, const char *name, int length,
					    const char *suffix)
{
	char whole[TF_MAX_NAME_BYTES];

	snprintf(whole, sizeof(whole), "%.*s%s", length, name, suffix);
	return tf_image__has_namesakes(btf->image, whole) ? NULL :
	       tf_image__symbol_named(btf->image, whole);
}

/* The symbol of the function that holds @address, or of the one that it is the cold part of. */
static const struct tf_symbol *function_at(struct tf_btf *btf, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(btf->image, address);
	const char *cold = symbol ? strstr(symbol->name, COLD) : NULL;

	if (cold)
		symbol = symbol_named(btf, symbol->name, cold - symbol->name, "");
	return symbol && symbol->function && symbol->size && !symbol->imported ? symbol : NULL;
}

enum tf_coverage tf_btf__find_function(struct tf_debuginfo *info, u64 address, u64 *entry)
{
	const struct tf_symbol *symbol = function_at(tf_btf__of(info), address);

	if (!symbol)
		return TF_CODE_ASSEMBLY;
	*entry = symbol->address;
	return TF_CODE_DESCRIBED;
}

static struct tf_range range_of(const struct tf_symbol *symbol)
{
	return (struct tf_range){ symbol->address, symbol->address + symbol->size };
}

enum tf_coverage tf_btf__read_function(struct tf_debuginfo *info, u64 address,
				       struct tf_arena *arena, struct tf_function *function)
{
	struct tf_btf *btf = tf_btf__of(info);
	const struct tf_symbol *symbol = function_at(btf, address), *cold;
	struct routine *routine = symbol ? routine_of(btf, symbol) : NULL;
	struct tf_range *ranges = tf_arena__array(arena, 2, sizeof(*ranges));
	struct tf_scope *body = tf_arena__alloc(arena, sizeof(*body));

	if (!routine)
		return TF_CODE_REFUSED;

	*body = (struct tf_scope){ .ranges = ranges };
	ranges[body->nr_ranges++] = range_of(symbol);
	cold = symbol_named(btf, symbol->name, TF_MAX_NAME_BYTES, COLD);
	if (cold && function_at(btf, cold->address) == symbol)
		ranges[body->nr_ranges++] = range_of(cold);
	tf_sort_by_address(ranges, body->nr_ranges, sizeof(*ranges));

	*function = (struct tf_function){
		.entry = symbol->address,
		.signature = routine->signature,
		.scopes = body,
		.nr_scopes = 1,
		.info = info,
		.routine = routine,
	};
	return TF_CODE_DESCRIBED;
}

const struct tf_signature *tf_btf__callee(struct tf_debuginfo *info,
					  const struct tf_function *caller __maybe_unused,
					  u64 target)
{
	struct tf_btf *btf = tf_btf__of(info);
	const struct tf_symbol *symbol = tf_image__symbol(btf->image, target);

	return symbol && symbol->address == target ? &routine_of(btf, symbol)->signature : NULL;
}

size_t tf_btf__siblings(struct tf_debuginfo *info, const struct tf_function *function,
			struct tf_arena *arena, const u64 **entries)
{
	struct tf_btf *btf = tf_btf__of(info);
	u64 own = ((const struct routine *)function->routine)->symbol->address, *list = NULL;
	const struct tf_symbol *symbol = tf_image__next_symbol(btf->image,
							       own - min_t(u64, own, UNIT_REACH));
	size_t count = 0;

	for (; symbol && symbol->address < own + UNIT_REACH;
	     symbol = tf_image__next_symbol(btf->image, symbol->address)) {
		if (function_at(btf, symbol->address) == symbol)
			tf_arena__push(arena, list, count, symbol->address);
	}
	*entries = list;
	return count;
}

/* A clone still has some of its origin's parameters, in registers that nothing tells. */
void tf_btf__read_source(const struct tf_function *function, struct tf_arena *arena,
			 struct tf_function *source)
{
	u32 count;
	const struct tf_member *parameters = tf_type__members(function->signature.type, &count);
	struct tf_variable *variables = tf_arena__array(arena, count, sizeof(*variables));

	*source = *function;
	source->variables = variables;
	source->nr_variables = count;
	for (u32 i = 0; i < source->nr_variables; i++)
		variables[i] = (struct tf_variable){
			.parameter = true,
			.located = function->signature.intact,
			.loaded = true,
			.name = parameters[i].name,
			.type = tf_member__type(&parameters[i]),
		};
}

/*
 * A kernel's BTF has mostly just the per-CPU variables.  Of the others, a symbol tells
 * the name and the size, which is enough for the code to show what one points to.
 */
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
	return symbol->size - 1 < sizeof(u64) ? tf_btf__untyped(btf, symbol->size) : NULL;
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
