// SPDX-License-Identifier: GPL-2.0
/* A list_head, a tree's node or a vector says nothing of whose data it holds. */
#include "typeflow/api/containers.h"
#include "nesting.h"

/* Structs with more members than a container has, or than a node has beside its data. */
#define MAX_CONTAINER_MEMBERS	6
#define MAX_NODE_BYTES		128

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
	u32 count = tf_type__nr_members(type), nr_links = 0;

	if (count > 4)
		return false;
	tf_type__for_each_member(type, member)
		nr_links += pointee_of(member) == node;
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

bool tf_member__is_link(const struct tf_member *member)
{
	const struct tf_type *type = tf_type__element(tf_member__type(member));

	return tf_type__is(type, TF_KIND_POINTER) && tf_type__target(type) == member->owner;
}

/*
 * Counts the places where @type can hold many void pointers, itself or in the parts that it
 * points to.  Return: that, or less than 0 if some pointer says whose data it is.
 */
static int count_untyped(const struct tf_type *type, bool many, int depth)
{
	int sum = 0;

	if (!tf_type__is_aggregate(type) || tf_type__nr_members(type) > MAX_CONTAINER_MEMBERS ||
	    depth > 2)
		return -1;
	tf_type__for_each_member(type, member)
		many |= tf_member__is_link(member);

	tf_type__for_each_member(type, member) {
		const struct tf_type *own = tf_member__type(member),
				     *target = tf_type__element(own);
		int found, nr_stars = 0;

		for (; tf_type__is(target, TF_KIND_POINTER) && nr_stars < 3; nr_stars++)
			target = tf_type__target(target);
		if (target == type || tf_type__is(target, TF_KIND_FUNCTION) ||
		    (!nr_stars && !tf_type__is_aggregate(target)))
			continue;
		found = many || nr_stars > 1 || tf_type__is(own, TF_KIND_ARRAY);
		if (target)
			found = count_untyped(target, found, depth + 1);
		if (found < 0)
			return found;
		sum += found;
	}
	return sum;
}

bool tf_type__is_container(const struct tf_type *type)
{
	return tf_type__is_generic(type) || count_untyped(type, /*many=*/false, 0) > 0;
}

bool tf_type__is_node(const struct tf_type *type)
{
	if (tf_type__nr_members(type) > MAX_CONTAINER_MEMBERS)
		return false;
	tf_type__for_each_member(type, member) {
		if (tf_member__is_link(member))
			return tf_type__is_container(type);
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
		if (tf_type__is_container(type))
			generic = generic ?: type;
		else if (generic && is_argument_of(type, generic))
			generic = NULL;
		/* A small struct's link leads on in the same list or tree. */
		if (!generic && !(members[i]->flags & TF_MEMBER_BASE) &&
		    (i || type->size > MAX_NODE_BYTES || !tf_member__is_link(members[i])))
			own = i + 1;
		type = tf_type__element(tf_member__type(members[i]));
	}
	return own;
}
