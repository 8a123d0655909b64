// SPDX-License-Identifier: GPL-2.0
/* A list_head, a tree's node or a vector says nothing of whose data it holds. */
#include <string.h>

#include "generic.h"
#include "nesting.h"

static const struct tf_type *pointee_of(const struct tf_member *member)
{
	const struct tf_type *type = tf_member__type(member);

	if (!tf_type__is(type, TF_KIND_POINTER))
		return NULL;
	while (tf_type__is(type, TF_KIND_POINTER))
		type = type->target;
	return type;
}

/* It has pointers to a @node and nothing else, but for a tree's colour. */
static bool has_only_links(const struct tf_type *type, const struct tf_type *node)
{
	const struct tf_member *members;
	u32 count, nr_links = 0;

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count && count <= 4; i++)
		nr_links += pointee_of(&members[i]) == node;
	return nr_links && (nr_links == count || (nr_links > 1 && nr_links == count - 1));
}

bool tf_type__is_generic(const struct tf_type *type)
{
	for (int depth = 0; tf_type__is_aggregate(type) && depth < TF_MAX_TYPE_DEPTH; depth++) {
		const struct tf_member *first;
		const struct tf_type *node;
		u32 count;

		/* Rust's slices and tuples are structs called "&[T]" and "(A, B)". */
		if ((type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) &&
		    strpbrk(tf_type__name(type), type->flags & TF_TYPE_RUST ? "<&*(" : "<"))
			return true;

		first = tf_type__members(type, &count);
		node = count ? pointee_of(&first[count - 1]) : NULL;
		if (tf_type__is_aggregate(node) && has_only_links(type, node) &&
		    has_only_links(node, node))
			return true;
		if (count != 1 || !(type->flags & TF_TYPE_RUST))
			break;
		type = tf_member__type(first);
	}
	return false;
}

/* A library's plain structs lie within its generic ones; the program's are their arguments. */
static bool is_argument_of(const struct tf_type *type, const struct tf_type *generic)
{
	const char *name = tf_type__name(type), *space = strchr(name, ' ');

	return strstr(strpbrk(tf_type__name(generic), "<(") ?: "", space ? space + 1 : name);
}

u32 tf_type__own_depth(const struct tf_type *type, const struct tf_member * const *members,
		       u32 depth)
{
	const struct tf_type *generic = NULL;
	u32 own = 0;

	for (u32 i = 0; i < depth; i++) {
		if (tf_type__is_generic(type))
			generic = generic ?: type;
		else if (generic && is_argument_of(type, generic))
			generic = NULL;
		if (!generic && !(members[i]->flags & TF_MEMBER_BASE))
			own = i + 1;
		type = tf_type__element(tf_member__type(members[i]));
	}
	return own;
}
