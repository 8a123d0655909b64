// SPDX-License-Identifier: GPL-2.0
/*
 * DWARF does not say that a struct is packed.  So each way of packing the whole
 * is tried, until one gives the real offsets and size.
 */
#include "model.h"

#define LARGEST_ALIGNMENT	(1ULL << 28)
#define LARGEST_PRAGMA_PACK	8

/* The largest alignment that @value has.  This also makes sense of damaged alignments. */
static u64 alignment_of(u64 value)
{
	value |= LARGEST_ALIGNMENT;
	return value & -value;
}

u64 member_natural_alignment(const struct tf_member *member)
{
	const struct tf_type *type = tf_member__type(member);

	return type ? alignment_of(tf_type__alignment(type) ?: 1) : 1;
}

static bool straddles_units(const struct tf_member *member, u64 bit, u64 alignment)
{
	const struct tf_type *type = tf_member__type(member);

	return type && bit % (alignment * 8) + member->bit_size > type->size * 8;
}

u64 packing__place(const struct packing *packing, u32 index, u64 bit)
{
	const struct tf_member *member = packing->members[index];
	const struct member_rule *rule = &packing->rules[index];

	if (packing->type->kind == TF_KIND_UNION)
		return 0;
	if (member->bit_size && (rule->packed || !straddles_units(member, bit, rule->alignment)))
		return bit;
	return PERF_ALIGN(bit, rule->alignment * 8);
}

static struct member_rule rule_within(const struct tf_member *member, u64 pack)
{
	u64 declared = alignment_of(tf_member__alignment(member) ?: 1);
	u64 natural = member_natural_alignment(member);
	/* An aligned attribute outranks a packed struct. */
	u64 limit = declared > natural ? declared : pack;
	struct member_rule rule = { .alignment = min(declared, limit) };

	rule.packed = natural > 1 && rule.alignment < max(declared, natural);
	/* clang warns of a packed bit-field of chars, so that is one only if it has to be. */
	if (member->bit_size && limit == 1 && straddles_units(member, member_first_bit(member), 1))
		rule.packed = true;
	if (member->bit_size && rule.packed)
		rule.alignment = 1;
	return rule;
}

static bool try_packing(struct packing *packing, u64 pack)
{
	u64 bit = 0;
	bool fits = true;

	packing->alignment = alignment_of(tf_type__alignment(packing->type) ?: 1);
	for (u32 i = 0; i < packing->nr_members; i++) {
		const struct tf_member *member = packing->members[i];

		packing->rules[i] = rule_within(member, pack);
		packing->alignment = max(packing->alignment, packing->rules[i].alignment);
		fits &= packing__place(packing, i, bit) == member_first_bit(member);
		bit = max(bit, member_first_bit(member) + member_bits(member));
	}
	return fits && PERF_ALIGN(DIV_ROUND_UP(bit, 8), packing->alignment) == packing->type->size;
}

bool packing__init(struct packing *packing, const struct tf_type *type, struct tf_arena *arena)
{
	*packing = (struct packing){ .type = type };
	packing->members = ordered_members(type, &packing->nr_members, arena);
	packing->rules = tf_arena__array(arena, packing->nr_members, sizeof(*packing->rules));

	if (try_packing(packing, LARGEST_ALIGNMENT))
		return true;
	for (u64 pack = 1; pack <= LARGEST_PRAGMA_PACK; pack *= 2) {
		if (try_packing(packing, pack))
			return true;
	}
	return try_packing(packing, LARGEST_ALIGNMENT);
}
