// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps each type once, by its identity, and derives what follows from other
 * types: pointers, arrays, their names, and alignments.
 */
#include <inttypes.h>
#include <linux/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow/base/arena.h"
#include "typeflow/base/budget.h"
#include "typeflow/base/log.h"
#include "store.h"

#define POINTER_SIZE	8
#define ELLIPSIS	"..."

void tf_types__init(struct tf_types *types, struct tf_arena *arena, struct tf_log *log)
{
	*types = (struct tf_types){ .arena = arena, .log = log, .epoch = 1 };
}

void tf_types__exit(struct tf_types *types)
{
	tf_table__exit(&types->by_identity);
}

static void *allocate(struct tf_types *types, size_t size)
{
	void *memory = tf_arena__alloc(types->arena, size);

	types->log->out_of_memory |= !memory;
	return memory;
}

struct tf_type_node *tf_types__add(struct tf_types *types, u64 identity,
				   const struct tf_type *model)
{
	struct tf_type_node *node = allocate(types, sizeof(*node));

	if (node) {
		node->type = *model;
		node->type.id = types->count++;
		node->types = types;
		node->identity = identity;
	}
	return node;
}

struct tf_type_node *tf_types__intern(struct tf_types *types, u64 identity,
				      const struct tf_type *model)
{
	struct tf_type_node *node;

	identity = tf_hash__mix(identity, model->kind);
	node = tf_table__pointer(&types->by_identity, identity);
	if (node)
		return node;

	node = tf_types__add(types, identity, model);
	if (node && !tf_table__set(&types->by_identity, identity, (uintptr_t)node))
		types->log->out_of_memory = true;
	return node;
}

struct tf_type_node *tf_types__pointer(struct tf_types *types, const struct tf_type *target,
				       u16 flags)
{
	struct tf_type model = { .kind = TF_KIND_POINTER, .size = POINTER_SIZE, .flags = flags };
	struct tf_type_node *node;

	node = tf_types__intern(types, tf_hash__mix(tf_type__identity(target), flags), &model);
	if (node)
		node->type.target = target;
	return node;
}

struct tf_type_node *tf_types__array(struct tf_types *types, const struct tf_type *element,
				     u64 count, bool vector)
{
	struct tf_type model = { .kind = TF_KIND_ARRAY };
	struct tf_type_node *node;

	if (element && element->size && count > TF_MAX_TYPE_BYTES / element->size)
		count = 0;
	model.count = count;
	model.size = element ? element->size * count : 0;

	node = tf_types__intern(types, tf_hash__mix(tf_type__identity(element) + vector, count),
				&model);
	if (node) {
		node->type.target = element;
		if (vector)
			node->alignment = model.size & -model.size;
	}
	return node;
}

/* Copies the bytes of the joined @parts that lie in [@from, @to). */
static char *copy_span(char *out, const char * const *parts, size_t count, size_t from, size_t to)
{
	size_t start = 0;

	for (size_t i = 0; i < count && start < to; i++) {
		size_t end = start + strlen(parts[i]);
		size_t first = max(start, from), last = min(end, to);

		if (first < last)
			out = mempcpy(out, parts[i] + first - start, last - first);
		start = end;
	}
	return out;
}

const char *tf_types__join(struct tf_types *types, const char * const *parts, size_t count)
{
	const size_t half = (TF_MAX_NAME_BYTES - strlen(ELLIPSIS)) / 2;
	size_t length = 0;
	char *text, *out;

	for (size_t i = 0; i < count; i++)
		length += strlen(parts[i]);

	text = allocate(types, min_t(size_t, length, TF_MAX_NAME_BYTES) + 1);
	if (!text)
		return "?";

	if (length <= TF_MAX_NAME_BYTES) {
		copy_span(text, parts, count, 0, length);
	} else {
		out = stpcpy(copy_span(text, parts, count, 0, half), ELLIPSIS);
		copy_span(out, parts, count, length - half, length);
	}
	tf_make_printable(text);
	return text;
}

const char *tf_types__printable(struct tf_types *types, const char *text)
{
	const char *at = text;

	while ((unsigned char)(*at - ' ') <= '~' - ' ')
		at++;
	return *at || at - text > TF_MAX_NAME_BYTES ? tf_types__concat(types, text) : text;
}

/* The dimensions of an array of arrays are written outermost first. */
static const char *name_array(struct tf_type_node *node)
{
	char dimensions[TF_MAX_DECLARATORS * sizeof("[18446744073709551615]")];
	const struct tf_type *type = &node->type;
	size_t length = 0;

	for (; type && type->kind == TF_KIND_ARRAY; type = tf_type__target(type))
		length += scnprintf(dimensions + length, sizeof(dimensions) - length,
				    type->count ? "[%" PRIu64 "]" : "[]", (uint64_t)type->count);
	return tf_types__concat(node->types, tf_type__name(type), dimensions);
}

const char *tf_type__name(const struct tf_type *type)
{
	struct tf_type_node *node = tf_type__node(type);

	if (!type)
		return "void";
	if (node->name)
		return node->name;

	if (type->kind == TF_KIND_POINTER)
		node->name = tf_types__concat(node->types, tf_type__name(type->target),
					      type->flags & TF_TYPE_REFERENCE ? "&" : "*");
	else if (type->kind == TF_KIND_ARRAY)
		node->name = name_array(node);
	else
		node->name = type->kind == TF_KIND_FUNCTION ? "function" : tf_loader__name(node);
	return node->name;
}

u64 tf_type__identity(const struct tf_type *type)
{
	return type ? tf_type__node(type)->identity : 0;
}

static int compare_members(const void *left, const void *right)
{
	const struct tf_member *a = left, *b = right;

	if (a->offset != b->offset)
		return a->offset < b->offset ? -1 : 1;
	return (a->source > b->source) - (a->source < b->source);
}

void tf_type__load_members(const struct tf_type *type)
{
	struct tf_type_node *node = tf_type__node(type);
	struct tf_member *members;
	bool sorted = true;
	u32 count;

	if (!tf_type__is_aggregate(type) && type->kind != TF_KIND_FUNCTION)
		return;

	members = tf_loader__members(node, &count);
	for (u32 i = 1; i < count; i++)
		sorted &= members[i - 1].offset <= members[i].offset;
	if (!sorted)
		qsort(members, count, sizeof(*members), compare_members);
	node->type.members = members;
	node->type.nr_members = count;
}

u64 tf_member__alignment(const struct tf_member *member)
{
	u64 declared = member->source ? tf_loader__member_alignment(member) : 0;

	return declared ?: tf_type__alignment(tf_member__type(member));
}

/* DWARF does not say "packed", but a size or an offset that is out of line does. */
static u64 align_aggregate(const struct tf_type *type)
{
	u64 alignment = 1, limit = type->size & -type->size;
	const struct tf_member *members;
	u32 count;

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count; i++) {
		u64 wanted = tf_member__alignment(&members[i]), offset = members[i].offset;

		alignment = max(alignment, wanted);
		if (offset % wanted && (!limit || (offset & -offset) < limit))
			limit = offset & -offset;
	}
	return limit ? min(alignment, limit) : alignment;
}

u64 tf_type__alignment(const struct tf_type *type)
{
	struct tf_type_node *node = tf_type__node(type);

	if (!type)
		return 1;
	if (node->alignment)
		return node->alignment;

	if (tf_type__is_aggregate(type))
		node->alignment = align_aggregate(type);
	else if (type->kind == TF_KIND_ARRAY)
		node->alignment = tf_type__alignment(type->target);
	else
		node->alignment = (type->size & -type->size) ?: 1;
	return node->alignment;
}
