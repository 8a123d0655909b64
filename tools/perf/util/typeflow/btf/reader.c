// SPDX-License-Identifier: GPL-2.0
/* Makes and frees the reader, and lists its operations. */
#include "typeflow/elf/file.h"
#include "typeflow/api/reader.h"
#include "internal.h"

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
	.find_function = tf_btf__find_function,
	.read_function = tf_btf__read_function,
	.callee = tf_btf__callee,
	.global = tf_btf__global,
	.struct_named = tf_btf__struct_named,
	.containers = tf_btf__containers,
	.structs = tf_btf__structs,
	.siblings = tf_btf__siblings,
	.import_type = tf_btf__import_type,
	.read_source = tf_btf__read_source,
};

static const struct tf_type_ops type_ops = {
	.node_size = sizeof(struct tf_btf_type),
	.name = tf_btf__type_name,
	.members = tf_btf__members,
	.member_type = tf_btf__member_type,
	.result = tf_btf__result,
	.member_alignment = tf_btf__member_alignment,
	.spelling = tf_btf__spelling,
	.has_alias = tf_btf__has_alias,
};

/* libbpf checks every reference to a type but this. */
static bool has_sound_results(const struct btf *handle)
{
	for (u32 id = 1; id < btf__type_cnt(handle); id++) {
		const struct btf_type *type = btf__type_by_id(handle, id);

		if (btf_is_func_proto(type) && type->type >= btf__type_cnt(handle))
			return false;
	}
	return true;
}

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
	return btf->handle && has_sound_results(btf->handle) &&
	       !(btf->distilled && btf__relocate(btf->handle, base));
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
		.ops = &btf_ops, .untyped_globals = true, .has_all_types = true,
	};
	btf->image = image;
	btf->log = log;
	btf->kernel = kernel ? tf_btf__of(kernel) : NULL;
	tf_types__init(&btf->types, &type_ops, &btf->arena, log);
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
