// SPDX-License-Identifier: GPL-2.0
/* Reads layouts straight from DIEs: sizes, dimensions, and where each field lies. */
#include <linux/log2.h>

#include "type.h"
#include "unit-index.h"

bool tf_die__is_transparent(const struct tf_die *die)
{
	switch (tf_die__tag(die)) {
	case DW_TAG_typedef: case DW_TAG_template_alias:
	case DW_TAG_const_type: case DW_TAG_volatile_type: case DW_TAG_restrict_type:
	case DW_TAG_atomic_type: case DW_TAG_immutable_type: case DW_TAG_packed_type:
		return true;
	default:
		return false;
	}
}

bool tf_die__peel(struct tf_die *die, struct tf_ref ref, struct tf_ref *alias)
{
	if (alias)
		*alias = (struct tf_ref){};

	for (int steps = 0; tf_die__at(die, ref); steps++) {
		if (steps == TF_MAX_TYPEDEFS) {
			tf_dwarf__damaged(ref.unit->dwarf, "a typedef leads back to itself");
			break;
		}
		if (tf_die__is_transparent(die)) {
			if (alias && tf_die__tag(die) == DW_TAG_typedef)
				*alias = ref;
			ref = tf_die__ref(die, DW_AT_type);
			continue;
		}
		if (!tf_die__has(die, DW_AT_signature))
			return true;
		ref = tf_die__ref(die, DW_AT_signature);
		if (!ref.at)
			return true;
	}
	return false;
}

bool tf_die__complete(struct tf_die *die)
{
	struct tf_unit *unit = die->ref.unit;
	struct tf_die found;
	u64 name;

	if (tf_die__is_descriptor(die))
		return false;
	if (!tf_die__is_aggregate(die) || !tf_die__has(die, DW_AT_declaration))
		return true;
	if (unit->self_contained)
		return false;

	/* A C compiler never describes both the declaration and the definition. */
	name = tf_die__name_hash(die);
	if (!name || !((unit->language != TF_LANGUAGE_C &&
			tf_unit__find(unit, tf_type_name(name), &found)) ||
		       tf_file_index__definition(unit->dwarf, name, &found)))
		return false;
	*die = found;
	return true;
}

u64 tf_die__own_size(const struct tf_die *die)
{
	u64 size = tf_die__number(die, DW_AT_byte_size, 0);
	struct tf_die target;

	if (tf_die__has(die, DW_AT_byte_size))
		return size <= TF_MAX_TYPE_BYTES ? size : 0;

	switch (tf_die__tag(die)) {
	case DW_TAG_ptr_to_member_type:
		/* One to a member function has an adjustment of "this" too. */
		return tf_die__peel(&target, tf_die__type(die), NULL) &&
		       tf_die__tag(&target) == DW_TAG_subroutine_type ? 2 * TF_WORD : TF_WORD;
	case DW_TAG_unspecified_type:
		return die->ref.unit->language == TF_LANGUAGE_CXX ? TF_WORD : 0;
	default:
		return 0;
	}
}

int tf_die__dimensions(const struct tf_die *array, u64 *counts)
{
	struct tf_die bound;
	int rank = 0;

	tf_die__for_each_child(&bound, array) {
		/* gcc gives an array of 0 the upper bound -1. */
		u64 upper = tf_die__number(&bound, DW_AT_upper_bound, TF_UNBOUNDED - 1);

		if (tf_die__tag(&bound) != DW_TAG_subrange_type || rank == TF_MAX_DECLARATORS)
			break;
		if (upper != TF_UNBOUNDED - 1)
			upper -= tf_die__number(&bound, DW_AT_lower_bound,
						array->ref.unit->language == TF_LANGUAGE_FORTRAN);
		counts[rank++] = tf_die__number(&bound, DW_AT_count, upper + 1);
	}
	if (!rank)
		counts[rank++] = TF_UNBOUNDED;
	/* A vector of three lanes has room for four. */
	else if (tf_die__has(array, TF_AT_GNU_VECTOR) && counts[0] && counts[0] < UINT_MAX)
		counts[0] = roundup_pow_of_two(counts[0]);
	return rank;
}

static u64 times(u64 size, u64 count)
{
	return size && count <= TF_MAX_TYPE_BYTES / size ? size * count : 0;
}

u64 tf_ref__size(struct tf_ref type)
{
	u64 elements = 1, counts[TF_MAX_DECLARATORS];
	struct tf_die die;

	for (int i = 0; i < TF_MAX_DECLARATORS && tf_die__peel(&die, type, NULL); i++) {
		if (tf_die__is_pointer(&die))
			return times(elements, TF_WORD);
		if (tf_die__tag(&die) != DW_TAG_array_type || tf_die__is_descriptor(&die))
			return tf_die__complete(&die) ? times(elements, tf_die__own_size(&die)) : 0;

		for (int rank = tf_die__dimensions(&die, counts); rank--;)
			elements = times(elements, counts[rank]);
		type = tf_die__type(&die);
	}
	return 0;
}

bool tf_ref__is_word(struct tf_ref type)
{
	struct tf_die die;
	u64 size;

	if (!tf_die__peel(&die, type, NULL))
		return false;
	if (tf_die__is_pointer(&die))
		return true;
	if (tf_die__is_aggregate(&die) || tf_die__is_float(&die))
		return false;
	size = tf_die__tag(&die) == DW_TAG_array_type ? 0 : tf_die__own_size(&die);
	return size && size <= TF_WORD;
}

/* Before DWARF 3, an offset is an expression that adds it to the object's address. */
static u64 byte_offset(const struct tf_die *die)
{
	struct tf_cursor expression;
	u64 offset = tf_die__number(die, DW_AT_data_member_location, -1);

	if (offset != -1ULL)
		return offset;
	if (tf_die__expression(die, DW_AT_data_member_location, &expression) &&
	    tf_cursor__byte(&expression) == DW_OP_plus_uconst)
		return tf_cursor__uleb(&expression);
	return 0;
}

static void place_field(struct tf_fields *fields, const struct tf_die *die)
{
	u64 storage;

	fields->bit = min_t(u64, byte_offset(die), TF_MAX_TYPE_BYTES) * 8;
	if (!tf_die__has(die, DW_AT_bit_size))
		return;

	fields->bit_size = tf_die__number(die, DW_AT_bit_size, 0);
	fields->bit += tf_die__number(die, DW_AT_data_bit_offset, 0);
	if (tf_die__has(die, DW_AT_bit_offset)) {
		/* The older attribute counts from the storage unit's highest bit. */
		storage = tf_die__own_size(die) ?: tf_ref__size(tf_die__type(die));
		fields->bit += storage * 8 - tf_die__number(die, DW_AT_bit_offset, 0) -
			       fields->bit_size;
	}
}

static u16 member_flags(const struct tf_fields *fields, const struct tf_die *die)
{
	const char *name;

	if (fields->depth)
		return tf_die__tag(die - 1) == DW_TAG_variant ? TF_MEMBER_VARIANT :
								TF_MEMBER_DISCRIMINANT;

	name = tf_die__has(die, DW_AT_artificial) ? tf_die__string(die, DW_AT_name) : NULL;
	return name && strstarts(name, "_vptr") ? TF_MEMBER_VPTR : 0;
}

/* Return: whether @die is a field. */
static bool read_field(struct tf_fields *fields, const struct tf_die *die)
{
	int tag = tf_die__tag(die);

	fields->die = die;
	fields->bit = 0;
	fields->bit_size = 0;
	fields->flags = 0;
	if (fields->of_function) {
		fields->variadic |= tag == DW_TAG_unspecified_parameters;
		return tag == DW_TAG_formal_parameter;
	}

	if (tag == DW_TAG_inheritance)
		fields->flags = TF_MEMBER_BASE |
				(tf_die__flag(die, DW_AT_virtuality) ? TF_FIELD_VIRTUAL : 0);
	else if (tag == DW_TAG_member && !tf_die__has(die, DW_AT_declaration))
		fields->flags = member_flags(fields, die);
	else
		return false;
	place_field(fields, die);
	return true;
}

static bool holds_fields(const struct tf_die *die)
{
	return tf_die__tag(die) == DW_TAG_variant_part || tf_die__tag(die) == DW_TAG_variant ||
	       tf_die__tag(die) == DW_TAG_GNU_formal_parameter_pack;
}

/* Goes on to the first field, from a DIE that was @found or from the end of a list. */
static bool find_field(struct tf_fields *fields, bool found)
{
	for (;;) {
		struct tf_die *die = &fields->path[fields->depth];

		if (!found) {
			if (!fields->depth--)
				return false;
			found = tf_die__read(die - 1, die[-1].ref.unit, die->end);
		} else if (read_field(fields, die)) {
			return fields->index <= TF_MAX_MEMBERS;
		} else if (holds_fields(die) && fields->depth + 1 < (int)ARRAY_SIZE(fields->path)) {
			fields->depth++;
			found = tf_die__first_child(die + 1, die);
		} else {
			found = tf_die__next(die);
		}
	}
}

bool tf_fields__first(struct tf_fields *fields, const struct tf_die *owner)
{
	fields->index = 0;
	fields->depth = 0;
	fields->variadic = false;
	fields->of_function = !tf_die__is_aggregate(owner);
	return find_field(fields, tf_die__first_child(&fields->path[0], owner));
}

bool tf_fields__next(struct tf_fields *fields)
{
	fields->index++;
	return find_field(fields, tf_die__next(&fields->path[fields->depth]));
}
