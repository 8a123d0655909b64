// SPDX-License-Identifier: GPL-2.0
/* Cuts a struct into the blocks that may be moved, and finds those that must stay. */
#include <errno.h>
#include <linux/kernel.h>

#include "util/typeflow/typeflow.h"
#include "advice.h"

/* Sums of sizes in bits must not overflow. */
#define LARGEST_STRUCT	(1ULL << 48)

static bool is_pinned(const struct tf_member *member)
{
	return member->flags & (TF_MEMBER_BASE | TF_MEMBER_VPTR);
}

/* Also "data[0]" and "data[1]", as older code spells it. */
static bool ends_in_flexible_array(const struct tf_member *member)
{
	for (int depth = 0; depth < TF_MAX_TYPE_DEPTH; depth++) {
		const struct tf_type *type = tf_member__type(member);
		const struct tf_member *members;
		u32 count;

		if (!tf_type__is_aggregate(type))
			return type && type->kind == TF_KIND_ARRAY && type->count <= 1;
		members = tf_type__members(type, &count);
		if (!count)
			break;
		member = &members[count - 1];
	}
	return false;
}

static const char *find_obstacle(const struct tf_type *type, struct tf_arena *arena)
{
	const struct tf_member **members;
	u32 count, nr_virtual_bases;
	u64 bit = 0;

	if (type->kind != TF_KIND_STRUCT)
		return "only the members of a struct have an order";
	if (type->flags & TF_TYPE_RUST)
		return "rustc chooses the order of the fields itself";
	tf_type__virtual_bases(type, &nr_virtual_bases);
	if (nr_virtual_bases)
		return "it has virtual base classes";
	if (type->size > LARGEST_STRUCT)
		return "it is too large";

	members = ordered_members(type, &count, arena);
	for (u32 i = 0; i < count; i++) {
		const struct tf_member *member = members[i];

		if (member->offset > type->size || member->size > LARGEST_STRUCT ||
		    !tf_member__type(member))
			return "its debug info is damaged";
		if (is_pinned(member) && (!i || is_pinned(members[i - 1])))
			continue;
		if (member_first_bit(member) < bit || is_pinned(member))
			return "its members overlap";
		bit = member_first_bit(member) + member_bits(member);
	}
	return bytes_for_bits(bit) > type->size ? "its debug info is damaged" : NULL;
}

/* Adjacent bit-fields are one location to the memory model, so they stay together. */
static bool continues_bit_fields(const struct packing *packing, u32 index)
{
	const struct tf_member *member = packing->members[index];
	const struct tf_member *previous = index ? packing->members[index - 1] : NULL;

	if (!previous || !member->bit_size || !previous->bit_size)
		return false;
	return packing__place(packing, index, member_first_bit(previous) + previous->bit_size) ==
	       member_first_bit(member);
}

int struct_model__init(struct struct_model *model, const struct sampled_type *type,
		       const char **obstacle, struct tf_arena *arena)
{
	const struct packing *packing = &model->packing;
	struct block *block = NULL;

	*model = (struct struct_model){
		.type = type,
		.line_size = type_profile__cacheline_size(),
		.arena = arena,
	};
	*obstacle = find_obstacle(type->type, arena);
	if (*obstacle)
		return 0;
	if (packing__init(&model->packing, type->type, /*limit=*/0, arena))
		return -ENOMEM;

	for (u32 i = 0; i < packing->nr_members; i++) {
		const struct tf_member *member = packing->members[i];

		if (!continues_bit_fields(packing, i)) {
			block = tf_arena__append(arena, model->blocks, model->nr_blocks);
			if (!block)
				return -ENOMEM;
			block->first = i;
			block->offset = member_first_bit(member) / 8;
		}
		block->count++;
		block->size = bytes_for_bits(member_first_bit(member) + member_bits(member)) -
			      block->offset;
		block->alignment = max(block->alignment, packing->rules[i].alignment);
		model->first_movable += is_pinned(member);
	}

	model->end_movable = model->nr_blocks;
	if (model->nr_blocks > model->first_movable &&
	    ends_in_flexible_array(packing->members[block->first]))
		model->end_movable--;
	return 0;
}

struct block *struct_model__block_of(const struct struct_model *model,
				     const struct tf_answer *answer)
{
	const struct tf_member *member = answer->path->depth ? answer->path->members[0] : NULL;
	u32 low = 0, high = model->nr_blocks;

	while (low < high) {
		struct block *block = &model->blocks[(low + high) / 2];
		const struct tf_member **members = &model->packing.members[block->first];

		if (member ? compare_members(member, members[0]) < 0 :
			     answer->offset < block->offset)
			high = (low + high) / 2;
		else if (member ? compare_members(member, members[block->count - 1]) > 0 :
				  answer->offset >= block->offset + block->size)
			low = (low + high) / 2 + 1;
		else
			return block;
	}
	return NULL;
}

u64 struct_model__place(const struct struct_model *model, const struct block *block, u64 offset,
			u64 *end)
{
	const struct packing *packing = &model->packing;
	u64 bit = offset * 8;

	for (u32 i = block->first; i < block->first + block->count; i++) {
		bit = packing__place(packing, i, bit);
		if (i == block->first)
			offset = bit / 8;
		bit += member_bits(packing->members[i]);
	}
	*end = bytes_for_bits(bit);
	return offset;
}
