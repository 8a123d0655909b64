// SPDX-License-Identifier: GPL-2.0
/* Cuts a struct into the groups of members that move as one. */
#include "model.h"

/* Sums of sizes in bits must not overflow. */
#define LARGEST_STRUCT	(1ULL << 48)

static bool comes_first(const struct tf_member *member)
{
	return member->flags & (TF_MEMBER_BASE | TF_MEMBER_VPTR);
}

/* Compilers take any last array for one.  Within a member, only "data[]", "[0]" and "[1]" count. */
static bool ends_in_flexible_array(const struct tf_member *member)
{
	for (int depth = 0; depth < TF_MAX_TYPE_DEPTH; depth++) {
		const struct tf_type *type = tf_member__type(member);
		const struct tf_member *members;
		u32 count;

		if (!tf_type__is_aggregate(type))
			return type && type->kind == TF_KIND_ARRAY && (!depth || type->count <= 1);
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
	u32 count;
	u64 bit = 0;

	if (type->kind != TF_KIND_STRUCT)
		return "only the members of a struct have an order";
	if (tf_type__has_virtual_bases(type))
		return "it has virtual base classes";

	members = ordered_members(type, &count, arena);
	for (u32 i = 0; i < count; i++) {
		const struct tf_member *member = members[i];

		if (member->offset > type->size || (member->size | type->size) > LARGEST_STRUCT ||
		    !tf_member__type(member))
			return "its debug info is damaged";
		if (comes_first(member) && (!i || comes_first(members[i - 1])))
			continue;
		if (member_first_bit(member) < bit || comes_first(member))
			return "its members overlap";
		/* With #[repr(C)], Rust's fields lie in the order of their declaration. */
		if ((type->flags & TF_TYPE_RUST) && i && member->index < members[i - 1]->index)
			return "rustc chooses the order of the fields itself";
		bit = member_first_bit(member) + member_bits(member);
	}
	return DIV_ROUND_UP(bit, 8) > type->size ? "its debug info is damaged" : NULL;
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

void model__find_groups(struct struct_model *model)
{
	const struct packing *packing = &model->packing;
	struct tf_arena *arena = model->arena;
	struct member_group *group = NULL;

	model->obstacle = find_obstacle(model->type, arena);
	if (model->obstacle)
		return;

	packing__init(&model->packing, model->type, arena);
	for (u32 i = 0; i < packing->nr_members; i++) {
		const struct tf_member *member = packing->members[i];

		if (!continues_bit_fields(packing, i)) {
			group = tf_arena__append(arena, model->groups, model->nr_groups);
			group->first = i;
			group->offset = member_first_bit(member) / 8;
		}
		group->count++;
		group->size = DIV_ROUND_UP(member_first_bit(member) + member_bits(member), 8) -
			      group->offset;
		group->alignment = max(group->alignment, packing->rules[i].alignment);
		group->ordered = member_aggregate(member) &&
				 tf_type__passed_by_address(member_aggregate(member));
		model->first_movable += comes_first(member);
	}

	model->end_movable = model->nr_groups;
	if (model->nr_groups > model->first_movable && !(packing->type->flags & TF_TYPE_RUST) &&
	    ends_in_flexible_array(packing->members[group->first]))
		model->end_movable--;
}

const struct member_group *model__group_of(const struct struct_model *model,
					   const struct tf_answer *answer, struct nesting nesting)
{
	u64 bit = nesting.depth < answer->path->depth ?
		  member_first_bit(answer->path->members[nesting.depth]) :
		  (answer->offset - nesting.base) * 8;
	u32 count = model->nr_groups;

	/* Of the groups that start at one place, only the last can have a size. */
	while (count && member_first_bit(model__member(model, count - 1)) > bit)
		count--;
	return count ? &model->groups[count - 1] : NULL;
}

u64 model__place(const struct struct_model *model, const struct member_group *group, u64 offset,
			u64 *end)
{
	const struct packing *packing = &model->packing;
	u64 bit = offset * 8;

	for (u32 i = group->first; i < group->first + group->count; i++) {
		bit = packing__place(packing, i, bit);
		if (i == group->first)
			offset = bit / 8;
		bit += member_bits(packing->members[i]);
	}
	*end = DIV_ROUND_UP(bit, 8);
	return offset;
}

const struct tf_member *member_first_named(const struct tf_member *member)
{
	for (int depth = 0; !member->name && depth < TF_MAX_TYPE_DEPTH; depth++) {
		u32 count;
		const struct tf_member *members = tf_type__members(member_aggregate(member),
								   &count);

		member = count ? members : member;
	}
	return member;
}

const char *model__name(const struct struct_model *model, const struct member_group *group,
			       bool last)
{
	const struct tf_member *member = model->packing.members[group->first +
								 (last ? group->count - 1 : 0)];

	if (member->name || !member_aggregate(member))
		return view_text(model->arena, "`%s`", member->name ?: "");
	return view_text(model->arena, "the %s that holds `%s`",
			 member_aggregate(member)->kind == TF_KIND_UNION ? "union" : "struct",
			 member_first_named(member)->name ?: "");
}

const char *model__gap(const struct struct_model *model, u32 index)
{
	return view_text(model->arena, "char pad_after_%s[%u];",
			 member_first_named(model__member(model, index))->name ?: "",
			 model->line_size);
}
