// SPDX-License-Identifier: GPL-2.0
/* Finds the structs of a unit that hold a given one, or are big enough, and loads no others. */
#include "typeflow/types/nesting.h"
#include "type.h"
#include "unit-index.h"

#define MAX_LEVELS	4
/* Anonymous structs and unions are passed on the way, but not reported. */
#define MAX_FOUND	(4 * TF_MAX_CONTAINERS)
/* In place of an aggregate's key: a flexible array of bytes. */
#define TAIL_KEY	1

/* The aggregate whose key is @inner is a member or a base of the one at @outer. */
struct tf_containment {
	u64 inner;
	const u8 *outer;
};

struct found {
	struct tf_die die;
	u64 key;
	int level;
};

/* A name stands for a definition and for its declarations alike. */
static u64 key_of(const struct tf_die *aggregate)
{
	return tf_die__name_hash(aggregate) ?: tf_die__key(aggregate);
}

static bool is_flexible(const struct tf_die *array)
{
	u64 counts[TF_MAX_DECLARATORS];

	return tf_die__dimensions(array, counts) == 1 && (!counts[0] || counts[0] == TF_UNBOUNDED);
}

/* The key of what @field holds, or 0. */
static u64 key_in(const struct tf_die *field)
{
	struct tf_die type, array;

	if (!tf_die__peel(&type, tf_die__ref(field, DW_AT_type), NULL))
		return 0;
	if (tf_die__tag(&type) == DW_TAG_array_type) {
		array = type;
		if (!tf_die__peel(&type, tf_die__type(&array), NULL))
			return 0;
		if (tf_die__tag(&type) == DW_TAG_base_type && tf_die__own_size(&type) == 1)
			return is_flexible(&array) ? TAIL_KEY : 0;
	}
	return tf_die__is_aggregate(&type) ? key_of(&type) : 0;
}

static void list_containments(struct tf_unit *unit, struct tf_unit_index *index, bool first)
{
	struct tf_containment *list = NULL;
	struct tf_arena scratch = {};
	struct tf_fields fields;
	struct tf_die outer;
	size_t count = 0;
	u64 inner;

	tf_unit__touch(unit);
	for (size_t i = 0; i < index->definitions.count; i++) {
		if (!tf_die__read(&outer, unit, index->definitions.dies[i]))
			continue;
		tf_die__for_each_field(&fields, &outer) {
			if (first && fields.bit)
				break;
			inner = fields.flags & TF_FIELD_VIRTUAL ? 0 : key_in(fields.die);
			if (inner)
				tf_arena__push(&scratch, list, count,
					       (struct tf_containment){ inner, outer.ref.at });
		}
	}
	index->containments[first] = tf_arena__dup(&unit->dwarf->arena, list, count * sizeof(*list));
	index->nr_containments[first] = count;
	tf_arena__exit(&scratch);
}

static bool is_found(const struct found *found, size_t count, const u8 *at)
{
	while (count--) {
		if (found[count].die.ref.at == at)
			return true;
	}
	return false;
}

/* Goes outwards from @found[0], breadth first.  Return: how many. */
static size_t find_outwards(struct tf_unit *unit, struct found *found, bool first)
{
	const struct tf_unit_index *index = unit->index;
	size_t count = 1;

	for (size_t next = 0; next < count; next++) {
		for (size_t i = 0;
		     i < index->nr_containments[first] && found[next].level < MAX_LEVELS; i++) {
			const struct tf_containment *entry = &index->containments[first][i];

			if (entry->inner != found[next].key || is_found(found, count, entry->outer))
				continue;
			if (count == MAX_FOUND ||
			    !tf_die__read(&found[count].die, unit, entry->outer))
				return count;
			found[count].key = key_of(&found[count].die);
			found[count].level = found[next].level + !!tf_die__name(&found[count].die);
			count++;
		}
	}
	return count;
}

/* After LTO, the types are in the unit that the function was written in. */
static struct tf_unit *source_unit(const struct tf_function *function)
{
	const struct tf_subprogram *subprogram = function->routine;
	struct tf_die source;

	if (!tf_die__at(&source, subprogram->die))
		return NULL;
	tf_die__abstract(&source, &source);
	return source.ref.unit;
}

size_t tf_dwarf__containers(struct tf_debuginfo *info __maybe_unused,
			    const struct tf_function *function, const struct tf_type *inner,
			    bool first, struct tf_arena *arena, const struct tf_type ***types)
{
	size_t nr_found, count = 0;
	struct found found[MAX_FOUND];
	struct tf_unit *unit;

	*types = NULL;
	found[0] = (struct found){ .key = TAIL_KEY, .level = MAX_LEVELS - 1 };
	if (tf_type__is_aggregate(inner) && tf_type__die(inner, &found[0].die)) {
		found[0].key = key_of(&found[0].die);
		found[0].level = 0;
	} else if (!tf_type__is_bytes(inner)) {
		return 0;
	}
	unit = source_unit(function);
	if (!unit)
		return 0;
	if (!tf_unit__index(unit)->containments[first])
		list_containments(unit, unit->index, first);

	nr_found = find_outwards(unit, found, first);
	for (size_t i = 1; i < nr_found && count <= TF_MAX_CONTAINERS; i++) {
		const struct tf_type *type = tf_type_desc__use(tf_type_desc__at(found[i].die.ref));

		if (tf_type__is_aggregate(type) && !(type->flags & TF_TYPE_ANONYMOUS))
			tf_arena__push(arena, *types, count, type);
	}
	return count;
}

/* A struct without a tag is loaded through its typedef, which names it. */
size_t tf_dwarf__structs(struct tf_debuginfo *info __maybe_unused,
			 const struct tf_function *function, u64 min_size, struct tf_arena *arena,
			 const struct tf_type ***types)
{
	struct tf_unit *unit = source_unit(function);
	struct tf_die root, die, peeled;
	size_t count = 0;

	*types = NULL;
	if (!unit || !tf_die__read(&root, unit, unit->root))
		return 0;

	tf_die__for_each_child(&die, &root) {
		bool is_typedef = tf_die__tag(&die) == DW_TAG_typedef;
		const struct tf_type *type;

		if ((!is_typedef && tf_die__tag(&die) != DW_TAG_structure_type) ||
		    !tf_die__peel(&peeled, die.ref, NULL) ||
		    tf_die__tag(&peeled) != DW_TAG_structure_type ||
		    tf_die__own_size(&peeled) < min_size ||
		    tf_die__has(&peeled, DW_AT_name) == is_typedef)
			continue;
		type = tf_type_desc__use(tf_type_desc__at(die.ref));
		if (tf_type__is_aggregate(type))
			tf_arena__push(arena, *types, count, type);
	}
	return count;
}
