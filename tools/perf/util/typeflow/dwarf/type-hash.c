// SPDX-License-Identifier: GPL-2.0
/*
 * Hashes a type's name and layout, so that the same type from two units is
 * known as one.  What it holds by value counts in full.  What it points to
 * counts by name only: one unit may define that, and another only declare it.
 *
 * The low bits of a hash hold how deeply the type nests.  Whether a type is
 * over that budget thus does not depend on which of its parts were seen before.
 */
#include "type.h"
#include "unit-index.h"

#define HEIGHT_MASK	(2ULL * TF_MAX_TYPE_DEPTH - 1)
#define HASH_BUSY	(HEIGHT_MASK + 1)	/* marks, which have the height 0 */
#define HASH_FAILED	(2 * HASH_BUSY)

static u64 with_height(u64 hash, u64 height)
{
	return height > TF_MAX_TYPE_DEPTH ? 0 : (hash & ~HEIGHT_MASK) | height;
}

/* "long" and "long int" are one type, and so are "_Bool" and "bool". */
static u64 hash_scalar(const struct tf_die *die)
{
	u64 encoding = tf_die__number(die, DW_AT_encoding, 0);

	return tf_hash__mix(encoding == DW_ATE_float || encoding == DW_ATE_complex_float,
			    tf_die__own_size(die));
}

static u64 hash_mention(struct tf_ref type)
{
	struct tf_ref alias;
	struct tf_die die;
	u64 hash = 0;

	for (int i = 0; i < TF_MAX_DECLARATORS && tf_die__peel(&die, type, &alias); i++) {
		if (tf_die__is_aggregate(&die) || tf_die__tag(&die) == DW_TAG_enumeration_type) {
			u64 name = tf_die__name_hash(&die), line;

			line = name ? 0 : tf_die__number(&die, DW_AT_decl_line, 0);
			if (!name && tf_die__at(&die, alias))
				name = tf_die__name_hash(&die);
			return tf_hash__mix(hash, name ?: line);
		}
		if (!tf_die__is_pointer(&die) && tf_die__tag(&die) != DW_TAG_array_type)
			return tf_hash__mix(hash, hash_scalar(&die));

		hash = tf_hash__mix(hash, tf_die__is_pointer(&die));
		type = tf_die__ref(&die, DW_AT_type);
	}
	return hash;
}

u64 tf_die__prototype_hash(const struct tf_die *die, bool *variadic)
{
	u64 hash = hash_mention(tf_die__type(die));
	struct tf_fields fields;

	tf_die__for_each_field(&fields, die)
		hash = tf_hash__mix(hash, hash_mention(tf_die__type(fields.die)));

	*variadic = fields.variadic || (die->ref.unit->language == TF_LANGUAGE_C &&
					!tf_die__flag(die, DW_AT_prototyped));
	return tf_hash__mix(hash, *variadic);
}

static u64 hash_at(struct tf_ref type);

static u64 hash_of_array(const struct tf_die *die)
{
	u64 element = hash_at(tf_die__type(die)), hash = element, counts[TF_MAX_DECLARATORS];
	int rank = tf_die__dimensions(die, counts);

	for (int i = rank; i--;)
		hash = tf_hash__mix(hash & ~HEIGHT_MASK, counts[i] == TF_UNBOUNDED ? 0 : counts[i]);
	return element ? with_height(hash, (element & HEIGHT_MASK) + rank) : 0;
}

static u64 hash_of_aggregate(const struct tf_die *die)
{
	u64 hash = tf_die__name_hash(die) + (tf_die__tag(die) == DW_TAG_union_type), height = 0;
	struct tf_fields fields;

	hash = tf_hash__mix(hash, tf_die__own_size(die));
	tf_die__for_each_field(&fields, die) {
		u64 part = hash_at(tf_die__ref(fields.die, DW_AT_type));

		if (!part)
			return 0;
		height = max(height, (u64)(part & HEIGHT_MASK));

		/* gcc calls it "_vptr.Base", and clang "_vptr$Base". */
		if (fields.flags & TF_MEMBER_VPTR)
			part = 0;
		else
			part += tf_hash__string(tf_die__string(fields.die, DW_AT_name));
		hash = tf_hash__mix(hash + part, fields.bit);
		hash += fields.bit_size << 16 | fields.flags;
	}
	return fields.index > TF_MAX_MEMBERS ? 0 : with_height(tf_hash__mix(hash, 0), height + 1);
}

static u64 compute_hash(struct tf_ref type)
{
	struct tf_die die;

	if (!tf_die__peel(&die, type, NULL))
		return with_height(0, 1);
	if (tf_die__is_pointer(&die) || !tf_die__complete(&die))
		return with_height(hash_mention(die.ref), 1);
	if (tf_die__tag(&die) == DW_TAG_array_type)
		return hash_of_array(&die);
	if (!tf_die__is_aggregate(&die))
		return with_height(hash_scalar(&die), 1);
	return die.ref.at == type.at ? hash_of_aggregate(&die) : hash_at(die.ref);
}

static u64 hash_at(struct tf_ref type)
{
	u64 key = (uintptr_t)type.at, hash;
	struct tf_dwarf *dwarf;

	if (!type.at)
		return with_height(0, 1);

	hash = tf_table__get(&type.unit->type_hashes, key);
	if (hash & HEIGHT_MASK)
		return hash;

	dwarf = type.unit->dwarf;
	if (hash == HASH_BUSY) {
		tf_dwarf__damaged(dwarf, "a type holds itself");
		return 0;
	}

	/* A level of nesting takes a step to its type, and one from a typedef to what it names. */
	if (dwarf->depth > 2 * TF_MAX_TYPE_DEPTH)
		return 0;

	tf_table__set(&type.unit->type_hashes, key, HASH_BUSY);
	dwarf->depth++;
	hash = compute_hash(type);
	dwarf->depth--;
	tf_table__set(&type.unit->type_hashes, key, hash ?: HASH_FAILED);
	return hash;
}

u64 tf_die__type_hash(const struct tf_die *die)
{
	tf_unit__touch(die->ref.unit);
	return hash_at(die->ref);
}
