// SPDX-License-Identifier: GPL-2.0
/*
 * The reader.  BTF has prototypes by name, and the symbols have the rest.  It knows of
 * no units, but the linker keeps the functions of each together.
 */
#include "typeflow/base/elf-file.h"
#include "typeflow/api/reader.h"
#include "internal.h"

#define COLD		".cold"
/* The code on either side of a function that stands for its unit. */
#define UNIT_REACH	(24 << 10)

/* "f.isra.0" and its like have their origin's name, and other parameters. */
static struct tf_signature *signature_of(struct tf_btf *btf, const struct tf_symbol *symbol)
{
	struct tf_signature *signature = tf_table__pointer(&btf->routines, symbol->address);
	const struct tf_type *type;
	u32 id;

	if (signature)
		return signature;

	id = tf_btf__of_symbol(btf, BTF_KIND_FUNC, symbol);
	type = id ? tf_btf__type(btf, tf_btf__entry(btf, id)->type) : NULL;
	signature = tf_arena__alloc(&btf->arena, sizeof(*signature));
	signature->name = tf_types__printable(&btf->types, symbol->name);
	signature->type = type && type->kind == TF_KIND_FUNCTION ? type : NULL;
	signature->intact = signature->type && !strchr(symbol->name, '.');
	tf_table__set(&btf->routines, symbol->address, (uintptr_t)signature);
	return signature;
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

static enum tf_coverage find_function(struct tf_debuginfo *info, u64 address, u64 *entry)
{
	const struct tf_symbol *symbol = function_at(tf_btf__of(info), address);

	if (!symbol)
		return TF_CODE_ASSEMBLY;
	*entry = symbol->address;
	return TF_CODE_DESCRIBED;
}

static enum tf_coverage read_function(struct tf_debuginfo *info, u64 address,
				      struct tf_arena *arena, struct tf_function *function)
{
	struct tf_btf *btf = tf_btf__of(info);
	const struct tf_symbol *symbol = function_at(btf, address), *cold;
	struct tf_range *ranges = tf_arena__array(arena, 2, sizeof(*ranges));
	struct tf_scope *body = tf_arena__alloc(arena, sizeof(*body));

	if (!symbol)
		return TF_CODE_REFUSED;

	*body = (struct tf_scope){ .ranges = ranges, .nr_ranges = 1 };
	ranges[0] = (struct tf_range){ symbol->address, symbol->address + symbol->size };
	cold = symbol_named(btf, symbol->name, TF_MAX_NAME_BYTES, COLD);
	if (cold && function_at(btf, cold->address) == symbol)
		ranges[body->nr_ranges++] =
			(struct tf_range){ cold->address, cold->address + cold->size };
	tf_sort_by_address(ranges, body->nr_ranges, sizeof(*ranges));

	*function = (struct tf_function){
		.entry = symbol->address,
		.signature = *signature_of(btf, symbol),
		.scopes = body,
		.nr_scopes = 1,
		.info = info,
	};
	return TF_CODE_DESCRIBED;
}

static const struct tf_signature *
find_callee(struct tf_debuginfo *info, const struct tf_function *caller __maybe_unused, u64 target)
{
	struct tf_btf *btf = tf_btf__of(info);
	const struct tf_symbol *symbol = tf_image__symbol(btf->image, target);

	return symbol && symbol->address == target ? signature_of(btf, symbol) : NULL;
}

static size_t find_siblings(struct tf_debuginfo *info, const struct tf_function *function,
			    struct tf_arena *arena, const u64 **entries)
{
	struct tf_btf *btf = tf_btf__of(info);
	u64 own = function->entry, *list = NULL;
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
static void read_source(const struct tf_function *function, struct tf_arena *arena,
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

static const struct tf_global *
find_global(struct tf_debuginfo *info, const struct tf_function *user __maybe_unused, u64 address)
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

static const struct tf_type *
struct_named(struct tf_debuginfo *info, const struct tf_function *user __maybe_unused,
	     const char *name)
{
	struct tf_btf *btf = tf_btf__of(info);

	return tf_btf__type(btf, tf_btf__named(btf, BTF_KIND_STRUCT, name, strlen(name)));
}

static const struct tf_type *import_type(struct tf_debuginfo *info, const struct tf_type *type)
{
	struct tf_btf *btf = tf_btf__of(info);
	const struct tf_type *target;
	struct tf_type_node *node;

	if (type->kind != TF_KIND_POINTER && type->kind != TF_KIND_ARRAY)
		return tf_type__btf_id(type) ? tf_btf__type(btf, tf_type__btf_id(type)) :
					       tf_btf__untyped(btf, type->size);

	target = type->target ? import_type(info, type->target) : NULL;
	node = type->kind == TF_KIND_POINTER ? tf_types__pointer(&btf->types, target, 0) :
	       tf_types__array(&btf->types, target, type->count, /*vector=*/false);
	return node ? &node->type : NULL;
}

static void delete_reader(struct tf_debuginfo *info)
{
	struct tf_btf *btf = tf_btf__of(info);

	btf__free(btf->handle);
	btf__free(btf->distilled);
	tf_types__exit(&btf->types);
	tf_table__exit(&btf->named);
	tf_table__exit(&btf->aliases);
	tf_table__exit(&btf->loaded);
	tf_table__exit(&btf->heights);
	tf_table__exit(&btf->routines);
	tf_table__exit(&btf->globals);
	tf_table__exit(&btf->holders);
	tf_arena__exit(&btf->arena);
	free(btf);
}

static struct tf_debuginfo *open_clone(struct tf_image *image, struct tf_log *log);

static const struct tf_debuginfo_ops btf_ops = {
	.open = open_clone,
	.delete = delete_reader,
	.find_function = find_function,
	.read_function = read_function,
	.callee = find_callee,
	.global = find_global,
	.struct_named = struct_named,
	.containers = tf_btf__containers,
	.structs = tf_btf__structs,
	.siblings = find_siblings,
	.import_type = import_type,
	.read_source = read_source,
};

static bool parse(struct tf_btf *btf)
{
	struct btf *base = btf->kernel ? btf->kernel->handle : NULL;
	size_t size;
	const u8 *bytes = tf_image__section(btf->image, ".BTF.base", &size);

	btf->distilled = bytes && base ? btf__new(bytes, size) : NULL;
	if (bytes && base && !btf->distilled)
		return false;

	bytes = tf_image__section(btf->image, ".BTF", &size);
	btf->handle = btf__new_split(bytes, size, btf->distilled ?: base);
	if (!btf->handle)
		return false;

	/* libbpf checks every reference to a type but this. */
	for (u32 id = 1; id < btf__type_cnt(btf->handle); id++) {
		const struct btf_type *entry = tf_btf__entry(btf, id);

		if (btf_is_func_proto(entry) && entry->type >= btf__type_cnt(btf->handle))
			return false;
	}
	return !btf->distilled || !btf__relocate(btf->handle, base);
}

static struct tf_debuginfo *open_btf(struct tf_image *image, struct tf_debuginfo *kernel,
				     struct tf_log *log)
{
	struct tf_btf *btf;

	if (tf_image__is_module(image) && !kernel) {
		tf_log__warn(log, TF_WARN_MISSING_PART,
			     "its BTF builds on the kernel's; that has to be found first");
		return NULL;
	}
	btf = tf_allocated(calloc(1, sizeof(*btf)));
	btf->info = (struct tf_debuginfo){
		.ops = &btf_ops, .types = &btf->types, .untyped_globals = true, .has_all_types = true,
	};
	btf->image = image;
	btf->kernel = kernel ? tf_btf__of(kernel) : NULL;
	tf_types__init(&btf->types, &tf_btf_type_ops, &btf->arena, log);
	errno = 0;
	if (parse(btf)) {
		tf_btf__index(btf);
		return &btf->info;
	}
	tf_check_errno();
	tf_log__warn(log, TF_WARN_DAMAGED, "its BTF is damaged, or newer than this perf; %s",
		     "reinstall the file, or install its debug package");
	delete_reader(&btf->info);
	return NULL;
}

/* A module has no clones. */
static struct tf_debuginfo *open_clone(struct tf_image *image, struct tf_log *log)
{
	return open_btf(image, NULL, log);
}

static bool has_btf(const struct tf_image *image)
{
	return tf_image__has_section(image, ".BTF");
}

const struct tf_reader tf_reader_btf = {
	.name = "btf",
	.shortfall =
		"Types came from BTF; the debug package would add local and global variables, and source lines",
	.builds_on_kernel = true,
	.flattens_arrays = true,
	.finds = has_btf,
	.open = open_btf,
};
