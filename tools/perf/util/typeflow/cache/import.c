// SPDX-License-Identifier: GPL-2.0
/* Finds one engine's equals of the type, the members and the name in another's answer. */
#include "typeflow/types/nesting.h"
#include "cache.h"

static const void *remember(struct tf_importer *importer, u64 key, const void *own)
{
	if (own)
		tf_table__set(&importer->known, key, (uintptr_t)own);
	return own;
}

static const struct tf_type *import_type(struct tf_importer *importer, const struct tf_type *type)
{
	struct tf_debuginfo *info = importer->cache->context.info;
	u64 key = (uintptr_t)type;

	return tf_table__pointer(&importer->known, key) ?:
	       remember(importer, key, info->ops->import_type(info, type));
}

static const struct tf_path *import_path(struct tf_importer *importer, const struct tf_type *own,
					 const struct tf_type *other, const struct tf_path *others)
{
	u64 key = (uintptr_t)others;
	const struct tf_path *path = tf_table__pointer(&importer->known, key);
	struct tf_place place;

	if (path)
		return path;
	place.depth = tf_path__members_in(others, other, own, place.members);
	if (place.depth < others->depth)
		return NULL;
	return remember(importer, key, tf_paths__intern(&importer->cache->paths, &place));
}

static const char *import_name(struct tf_importer *importer, const char *name)
{
	u64 key = (uintptr_t)name;

	return tf_table__pointer(&importer->known, key) ?:
	       remember(importer, key, tf_arena__strdup(&importer->cache->kept, name));
}

bool tf_importer__import(struct tf_importer *importer, const struct tf_type **type,
			 const struct tf_path **path, const char **variable)
{
	const struct tf_type *other = *type;

	if (other) {
		*type = import_type(importer, other);
		*path = *type ? import_path(importer, *type, other, *path) : NULL;
		if (!*path)
			return false;
	}
	if (*variable)
		*variable = import_name(importer, *variable);
	return true;
}
