// SPDX-License-Identifier: GPL-2.0
/* Keeps each of a file's types once, by its identity, and the text of their names. */
#include "store.h"

#define POINTER_SIZE	8
#define ELLIPSIS	"..."

void tf_types__init(struct tf_types *types, const struct tf_type_ops *ops, struct tf_arena *arena,
		    struct tf_log *log)
{
	*types = (struct tf_types){ .ops = ops, .arena = arena, .log = log, .generation = 1 };
}

void tf_types__exit(struct tf_types *types)
{
	tf_table__exit(&types->by_identity);
}

u64 tf_type__identity(const struct tf_type *type)
{
	return type ? type->node->identity : 0;
}

struct tf_type_node *tf_types__add(struct tf_types *types, u64 identity,
				   const struct tf_type *model)
{
	struct tf_type_node *node = tf_arena__alloc(types->arena, types->ops->node_size);

	node->type = *model;
	node->type.id = types->count++;
	node->type.node = node;
	node->types = types;
	node->identity = identity;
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
	tf_table__set(&types->by_identity, identity, (uintptr_t)node);
	return node;
}

struct tf_type_node *tf_types__pointer(struct tf_types *types, const struct tf_type *target,
				       u16 flags)
{
	struct tf_type model = {
		.kind = TF_KIND_POINTER, .size = POINTER_SIZE, .target = target, .flags = flags,
	};

	return tf_types__intern(types, tf_hash__mix(tf_type__identity(target), flags), &model);
}

struct tf_type_node *tf_types__array(struct tf_types *types, const struct tf_type *element,
				     u64 count, bool vector)
{
	struct tf_type model = { .kind = TF_KIND_ARRAY, .target = element };
	struct tf_type_node *node;

	if (element && element->size && count > TF_MAX_TYPE_BYTES / element->size)
		count = 0;
	model.count = count;
	model.size = element ? element->size * count : 0;

	node = tf_types__intern(types, tf_hash__mix(tf_type__identity(element) + vector, count),
				&model);
	if (vector)
		node->alignment = model.size & -model.size;
	return node;
}

/* In a packed struct, a bit-field may straddle the units of its type. */
void tf_member__place_bits(struct tf_member *member, u64 bit, u64 bit_size)
{
	u64 unit = member->size && member->size <= 16 ? member->size : 1;

	member->offset = bit / 8 - bit / 8 % unit;
	member->size = unit;
	member->bit_size = min_t(u64, bit_size, 128);
	if (bit - member->offset * 8 + member->bit_size > unit * 8) {
		member->offset = bit / 8;
		member->size = DIV_ROUND_UP(bit % 8 + member->bit_size, 8);
	}
	member->bit_offset = bit - member->offset * 8;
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

	text = tf_arena__alloc(types->arena, min_t(size_t, length, TF_MAX_NAME_BYTES) + 1);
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

	if (!text)
		return NULL;
	while ((unsigned char)(*at - ' ') <= '~' - ' ')
		at++;
	return *at || at - text > TF_MAX_NAME_BYTES ? tf_types__concat(types, text) : text;
}

static const char *space_after(const char *text)
{
	size_t length = strlen(text);

	return length && strchr("*&(", text[length - 1]) ? "" : " ";
}

/* gcc qualifies both an array and its elements. */
struct tf_spelling tf_spelling__qualify(struct tf_types *types, struct tf_spelling inner,
					const char *word, bool is_pointer)
{
	const char *last = strrchr(inner.before, '*');

	if (is_pointer) {
		if (!last || !strstr(last, word))
			inner.before = tf_types__concat(types, inner.before,
							space_after(inner.before), word);
	} else if (!strstarts(inner.before, word) || inner.before[strlen(word)] != ' ') {
		inner.before = tf_types__concat(types, word, " ", inner.before);
	}
	return inner;
}

struct tf_spelling tf_spelling__point_to(struct tf_types *types, struct tf_spelling inner,
					 const char *sign)
{
	bool bracketed = inner.after[0] == '[' || inner.after[0] == '(';

	return (struct tf_spelling){
		tf_types__concat(types, inner.before, space_after(inner.before),
				 bracketed ? "(" : "", sign),
		bracketed ? tf_types__concat(types, ")", inner.after) : inner.after,
	};
}
