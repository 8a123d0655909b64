// SPDX-License-Identifier: GPL-2.0
/* Makes a type's members from its fields, and finds their types when these are asked for. */
#include <linux/kernel.h>

#include "typeflow/base/budget.h"
#include "type.h"

/**
 * struct tf_member_source - where the rest of a member is found
 * @owner: its aggregate or function
 * @seen: the owner's origin when @type was looked up
 * @type: its type, as that origin describes it
 * @member: the member, while it holds its type
 * @next: another such member's
 * @index: which of the owner's fields it is
 */
struct tf_member_source {
	struct tf_type_node *owner;
	const struct tf_origin *seen;
	struct tf_origin *type;
	struct tf_member *member;
	struct tf_member_source *next;
	u32 index;
};

static u32 count_fields(const struct tf_die *owner)
{
	struct tf_fields fields;
	u32 count = 0;

	tf_die__for_each_field(&fields, owner)
		count++;
	return count;
}

static const char *name_of(const struct tf_fields *fields)
{
	struct tf_ref alias;
	struct tf_die base;

	if (fields->flags & TF_MEMBER_DISCRIMINANT)
		return tf_die__name(fields->die) ?: "discriminant";
	if (!(fields->flags & TF_MEMBER_BASE))
		return tf_die__name(fields->die);

	if (!tf_die__peel(&base, tf_die__type(fields->die), &alias))
		return NULL;
	return tf_die__name(&base) ?: tf_die__at(&base, alias) ? tf_die__name(&base) : NULL;
}

/* In a packed struct, a bit-field may straddle the units of its type. */
static void place_bit_field(struct tf_member *member, const struct tf_fields *fields)
{
	u64 unit = member->size && member->size <= 16 ? member->size : 1;

	member->offset -= member->offset % unit;
	member->size = unit;
	member->bit_size = min_t(u64, fields->bit_size, 128);
	if (fields->bit - member->offset * 8 + member->bit_size > unit * 8) {
		member->offset = fields->bit / 8;
		member->size = DIV_ROUND_UP(fields->bit % 8 + member->bit_size, 8);
	}
	member->bit_offset = fields->bit - member->offset * 8;
}

/* A class that no unit defines is taken to reach up to whatever follows it. */
static u64 size_of(const struct tf_fields *fields, u64 room)
{
	struct tf_ref type = tf_die__type(fields->die);
	u64 size = tf_ref__size(type);
	struct tf_fields after;
	struct tf_die die;

	if (size || fields->of_function || !tf_die__peel(&die, type, NULL) ||
	    tf_die__complete(&die))
		return size;
	after = *fields;
	if (tf_fields__next(&after) && !(after.flags & TF_FIELD_VIRTUAL) &&
	    after.bit >= fields->bit)
		return (after.bit - fields->bit) / 8;
	return room;
}

/* Return: false if the field is no member, or lies outside its owner. */
static bool fill_member(struct tf_member *member, const struct tf_fields *fields, u64 limit)
{
	struct tf_dwarf *dwarf = fields->die->ref.unit->dwarf;

	if (fields->flags & TF_FIELD_VIRTUAL)
		return false;
	if (fields->bit / 8 > limit) {
		tf_dwarf__damaged(dwarf, "a member lies outside its type");
		return false;
	}

	*member = (struct tf_member){
		.name = tf_dwarf__printable(dwarf, name_of(fields)),
		.offset = fields->bit / 8,
		.size = size_of(fields, limit - fields->bit / 8),
		.flags = fields->flags,
	};
	if (fields->of_function && tf_ref__is_word(tf_die__type(fields->die)))
		member->flags |= TF_MEMBER_WORD;
	if (fields->bit_size)
		place_bit_field(member, fields);
	member->size = min(member->size, limit - member->offset);
	return true;
}

struct tf_member *tf_loader__members(struct tf_type_node *node, u32 *count)
{
	struct tf_member_source *sources;
	struct tf_member *members;
	struct tf_fields fields;
	u64 limit = node->type.size;
	struct tf_die die;
	u32 nr_fields;

	*count = 0;
	if (!tf_type__die(&node->type, &die))
		return NULL;

	nr_fields = count_fields(&die);
	members = tf_dwarf__alloc(die.ref.unit->dwarf, nr_fields, sizeof(*members));
	sources = tf_dwarf__alloc(die.ref.unit->dwarf, nr_fields, sizeof(*sources));
	if (!members || !sources)
		return NULL;

	/* A function has no size, nor has a struct with a member of variable length. */
	if (tf_die__number(&die, DW_AT_byte_size, -1) == -1ULL)
		limit = TF_MAX_TYPE_BYTES;

	tf_die__for_each_field(&fields, &die) {
		if (fields.index >= nr_fields || !fill_member(&members[*count], &fields, limit))
			continue;
		sources[fields.index] =
			(struct tf_member_source){ .owner = node, .index = fields.index };
		members[(*count)++].source = &sources[fields.index];
	}
	return members;
}

static void list_fields(struct tf_origin *origin)
{
	struct tf_fields fields;
	struct tf_die die;
	u32 count;

	if (!tf_die__at(&die, origin->die))
		return;

	count = count_fields(&die);
	origin->fields = tf_dwarf__alloc(die.ref.unit->dwarf, count, sizeof(*origin->fields));
	if (!origin->fields)
		return;
	tf_die__for_each_field(&fields, &die) {
		if (origin->nr_fields < count)
			origin->fields[origin->nr_fields++] = fields.die->ref.at;
	}
}

bool tf_member__die(const struct tf_member *member, struct tf_die *die)
{
	const struct tf_member_source *source = member->source;
	struct tf_origin *origin = source ? source->owner->origin : NULL;

	if (!origin)
		return false;
	if (!origin->fields)
		list_fields(origin);
	return source->index < origin->nr_fields &&
	       tf_die__read(die, origin->die.unit, origin->fields[source->index]);
}

const struct tf_type *tf_member__load_type(const struct tf_member *member)
{
	struct tf_member_source *source = member->source;
	struct tf_dwarf *dwarf;
	struct tf_die die;

	if (!source || source->member)
		return member->type;

	if (source->seen != source->owner->origin) {
		source->seen = source->owner->origin;
		if (tf_member__die(member, &die))
			source->type = tf_origin__of(tf_die__type(&die));
	}
	dwarf = container_of(source->owner->types, struct tf_dwarf, types);
	source->member = (struct tf_member *)member;
	source->next = dwarf->typed_members;
	dwarf->typed_members = source;
	source->member->type = tf_origin__enter(source->type);
	return member->type;
}

void tf_dwarf__start_epoch(struct tf_dwarf *dwarf, struct tf_unit *unit)
{
	for (struct tf_member_source *source = dwarf->typed_members; source;
	     source = source->next) {
		source->member->type = NULL;
		source->member = NULL;
	}
	dwarf->typed_members = NULL;
	dwarf->types.epoch++;
	dwarf->current = unit;
}

u64 tf_loader__member_alignment(const struct tf_member *member)
{
	struct tf_die die;

	if (!tf_member__die(member, &die))
		return 0;

	for (int steps = 0; steps < TF_MAX_TYPEDEFS; steps++) {
		u64 alignment = tf_die__number(&die, DW_AT_alignment, 0);

		if (alignment)
			return alignment & -alignment;
		if (!tf_die__follow(&die, &die, DW_AT_type) ||
		    (!tf_die__is_transparent(&die) && tf_die__tag(&die) != DW_TAG_array_type))
			break;
	}
	return 0;
}
