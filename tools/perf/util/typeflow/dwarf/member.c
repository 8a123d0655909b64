// SPDX-License-Identifier: GPL-2.0
/* Makes a type's members from its fields, and finds their types when these are asked for. */
#include "type.h"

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
	/* The states of a Rust future are numbered, but their types are "Suspend0" and so on. */
	if (!(fields->flags & TF_MEMBER_BASE) &&
	    !((fields->flags & TF_MEMBER_VARIANT) && isdigit(*(tf_die__name(fields->die) ?: ""))))
		return tf_die__name(fields->die);

	if (!tf_die__peel(&base, tf_die__type(fields->die), &alias))
		return NULL;
	return tf_die__name(&base) ?: tf_die__at(&base, alias) ? tf_die__name(&base) : NULL;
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
		.name = tf_types__printable(&dwarf->types, name_of(fields)),
		.offset = fields->bit / 8,
		.size = size_of(fields, limit - fields->bit / 8),
		.flags = fields->flags,
		.index = fields->index,
	};
	if (fields->of_function && tf_ref__is_word(tf_die__type(fields->die)))
		member->flags |= TF_MEMBER_WORD;
	if (fields->bit_size)
		tf_member__place_bits(member, fields->bit, fields->bit_size);
	member->size = min(member->size, limit - member->offset);
	return true;
}

struct tf_member *tf_dwarf__members(const struct tf_type *type, u32 *count)
{
	struct tf_member *members;
	struct tf_fields fields;
	u64 limit = type->size;
	struct tf_die die;

	*count = 0;
	if (!tf_type__die(type, &die))
		return NULL;

	/* A function has no size, nor has a struct with a member of variable length. */
	if (tf_die__number(&die, DW_AT_byte_size, -1) == -1ULL)
		limit = TF_MAX_TYPE_BYTES;

	members = tf_arena__array(type->node->types->arena, count_fields(&die), sizeof(*members));
	tf_die__for_each_field(&fields, &die)
		*count += fill_member(&members[*count], &fields, limit);
	return members;
}

bool tf_member__die(const struct tf_member *member, struct tf_die *die)
{
	struct tf_type_desc *desc = tf_dwarf_type(member->owner)->desc;
	struct tf_fields fields;

	if (!desc)
		return false;
	if (!desc->fields && tf_die__at(die, desc->die)) {
		tf_die__for_each_field(&fields, die)
			tf_arena__push(&die->ref.unit->dwarf->arena, desc->fields, desc->nr_fields,
				       fields.die->ref.at);
	}
	return member->index < desc->nr_fields &&
	       tf_die__read(die, desc->die.unit, desc->fields[member->index]);
}

const struct tf_type *tf_dwarf__member_type(const struct tf_member *member)
{
	const struct tf_type *owner = member->owner, *type;
	struct tf_die die;

	type = tf_member__die(member, &die) ? tf_die__load_type(&die) : NULL;
	if (!(owner->flags & TF_TYPE_RUST) || owner->kind != TF_KIND_STRUCT ||
	    member->offset < owner->size || !type || !type->size)
		return type;

	/* rustc describes an unsized slice at a struct's end as its first element. */
	return &tf_types__array(owner->node->types, type, 0, false)->type;
}

u64 tf_dwarf__member_alignment(const struct tf_member *member)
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
