// SPDX-License-Identifier: GPL-2.0
/* Decides what stays in place: by what the search found, by the declaration, and by the user. */
#include <linux/kernel.h>
#include <linux/string.h>
#include <string.h>

#include "util/dso.h"
#include "util/type-views/common/match.h"
#include "model.h"

#define MOST_ZONES 64

static const char * const foreign_folders[] = {
	"/usr/include/", "/include/c++/", "/usr/lib/", "/rustc/", "/uapi/", "/include/asm/", NULL
};
static const char * const padding_words[] = {
	"pad", "gap", "fill", "spare", "reserved", "unused", "align", "cacheline", "dummy", NULL
};

static const struct tf_member *member_of(const struct struct_model *model, u32 index)
{
	return model->packing.members[model->blocks[index].first];
}

/* For the blocks [@first, @end). */
static void explain(struct struct_model *model, u32 first, u32 end, const char *reason)
{
	const char **line = tf_arena__append(model->arena, model->stays, model->nr_stays);
	const char *names = struct_model__name(model, &model->blocks[first], /*last=*/false);

	if (end > first + 1)
		names = view_text(model->arena, "%s to %s", names,
				  struct_model__name(model, &model->blocks[end - 1], /*last=*/true));
	if (line)
		*line = view_text(model->arena, "%s: %s", names, reason);
}

static void keep_together(struct struct_model *model, u32 first, u32 end)
{
	for (u32 i = first; i < end; i++) {
		model->blocks[i].anchored = true;
		model->blocks[i].glued |= i + 1 < end;
	}
}

static void keep_offsets(struct struct_model *model, u32 first, u32 end)
{
	for (u32 i = first; i < end; i++)
		model->blocks[i].anchored = model->blocks[i].fixed = true;
}

/* The source may name the range's first member, and its last or the one after that. */
static void keep_range(struct struct_model *model, u32 first, u32 end)
{
	u64 zone = model->nr_zones < MOST_ZONES ? 1ULL << model->nr_zones++ : 0;

	if (!zone)
		keep_offsets(model, first, end);
	for (u32 i = first; i < end; i++)
		model->blocks[i].zones |= zone;
	model->blocks[first].anchored = true;
	model->blocks[first].fixed |= !first;
	if (end < model->nr_blocks)
		keep_together(model, end - 1, end + 1);
	else
		model->tail_zones |= zone;
}

/* Nothing moves from one side of block @index to the other. */
static void keep_sides(struct struct_model *model, u32 index)
{
	keep_range(model, index, model->nr_blocks);
}

static void apply_pin(struct struct_model *model, const struct pin *pin)
{
	const struct block *blocks = model->blocks;
	u32 first = 0, end;

	while (first < model->nr_blocks && blocks[first].offset + blocks[first].size <= pin->start)
		first++;
	for (end = first; end < model->nr_blocks && blocks[end].offset < pin->end;)
		end++;
	if (pin->kind == PIN_EXPORTED || pin->kind == PIN_VISIBLE ||
	    end <= max(first, model->first_movable))
		return;

	if (pin->kind == PIN_OFFSETS)
		keep_offsets(model, first, end);
	else
		keep_range(model, first, end);
	if (pin->kind == PIN_RUN)
		keep_together(model, first, end);
	explain(model, first, end, pin->reason);
}

/* C cannot tell (struct base *)p from &p->base, and the first leaves no trace in the code. */
static void pin_first_member(struct struct_model *model)
{
	const struct tf_type *type = tf_member__type(member_of(model, 0));

	if (model->first_movable || !tf_type__is_aggregate(type) || model->blocks->fixed ||
	    (model->subject->type->flags & TF_TYPE_RUST) || model->blocks->ordered)
		return;
	keep_offsets(model, 0, 1);
	explain(model, 0, 1, "it is first, and code may cast to or from it");
}

static void pin_markers(struct struct_model *model)
{
	u32 first = model->nr_blocks, last = 0;

	for (u32 i = model->first_movable; i < model->end_movable; i++) {
		if (!model->blocks[i].size && !(model->subject->type->flags & TF_TYPE_RUST)) {
			first = min(first, i);
			last = i;
		}
	}
	if (first > last)
		return;

	keep_sides(model, first);
	keep_sides(model, last);
	/* A marker before a bit-field stands for its address. */
	if (last + 1 < model->nr_blocks && member_of(model, last + 1)->bit_size)
		last++;
	keep_together(model, first, last + 1);
	explain(model, first, last + 1, "members of size 0 mark out a range or a group");
}

static bool is_hand_padding(const struct struct_model *model, u32 index)
{
	const struct tf_member *member = member_of(model, index);
	const struct block *block = &model->blocks[index];

	if (!member->name || !has_any_word(member->name, padding_words) || block->heat > 0 ||
	    !block->size || index + 1 >= model->nr_blocks)
		return false;
	return !(block[1].offset % model->line_size) ||
	       (strcasestr(member->name, "pad") && block->size >= model->line_size / 2 &&
		!(block->size % sizeof(u64)));
}

static void pin_separators(struct struct_model *model)
{
	for (u32 i = max(model->first_movable, 1U); i < model->end_movable; i++) {
		const struct block *block = &model->blocks[i];

		if (is_hand_padding(model, i)) {
			keep_sides(model, i + 1);
			keep_together(model, i, i + 2);
			keep_offsets(model, i + 1, i + 2);
			explain(model, i, i + 1, "it is padding, and keeps its two sides apart");
		} else if (block->size && block->alignment >= model->line_size &&
			   block->alignment > member_natural_alignment(member_of(model, i))) {
			keep_sides(model, i);
			explain(model, i, i + 1, "it is aligned by hand, to start a cache line");
		}
	}
}

bool member_has_name(const struct tf_type *type, const struct tf_member *member, const char *name)
{
	const char *dot = strrchr(name, '.');
	char owner[TYPE_LABEL_MAX];
	const struct tf_member *inner;
	u32 count;

	if (dot) {
		scnprintf(owner, sizeof(owner), "%.*s", (int)(dot - name), name);
		return tf_type__is_called(type, owner) && member_has_name(type, member, dot + 1);
	}
	if (member->name)
		return !strcmp(member->name, name);

	inner = tf_type__members(member_aggregate(member), &count);
	while (count && !member_has_name(type, &inner[count - 1], name))
		count--;
	return count;
}

static void pin_named(struct struct_model *model, const char *names)
{
	char name[TYPE_LABEL_MAX];

	while (names) {
		names = take_name(names, name);
		for (u32 i = 0; i < model->nr_blocks; i++) {
			const struct block *block = &model->blocks[i];

			for (u32 k = block->first; k < block->first + block->count; k++) {
				if (!member_has_name(model->subject->type, model->packing.members[k], name))
					continue;
				keep_offsets(model, i, i + 1);
				explain(model, i, i + 1, "--type-pin names it");
			}
		}
	}
}

/* A kernel's modules are built with it. */
static bool is_in_several_binaries(const struct sampled_type *type)
{
	return type->nr_parts > 1 && !dso__kernel(type->parts->dso->dso);
}

static const char *why_shared(const struct subject *subject)
{
	if (is_in_several_binaries(subject->sampled))
		return "several binaries share it";
	for (u32 i = 0; i < subject->nr_pins; i++) {
		if (subject->pins[i].kind == PIN_VISIBLE)
			return subject->pins[i].reason;
	}
	return NULL;
}

static const char *why_wholly_fixed(const struct struct_model *model)
{
	const struct subject *subject = model->subject;
	const char *path = tf_type__source(subject->type, NULL).path, *before, *after;

	if (has_any_word(path, foreign_folders))
		return view_text(model->arena, "%s belongs to the system, its ABI or its hardware", path);
	for (u32 i = 0; i < subject->nr_pins; i++) {
		if (subject->pins[i].kind == PIN_WHOLE ||
		    (subject->pins[i].kind == PIN_EXPORTED && !is_in_several_binaries(subject->sampled)))
			return subject->pins[i].reason;
	}

	for (u32 i = 0; i < model->packing.nr_members; i++) {
		tf_member__spelling(model->packing.members[i], &before, &after);
		if (strstarts(before, "__be") || strstarts(before, "__le"))
			return "its members have a byte order, as in a packet or on a disk";
	}
	return NULL;
}

void struct_model__find_pins(struct struct_model *model, const char *user_pins)
{
	const struct subject *subject = model->subject;

	if (!model->nr_blocks)
		return;
	model->why_shared = why_shared(subject);
	model->obstacle = why_wholly_fixed(model);
	if (model->obstacle)
		return;

	for (u32 i = 0; i < subject->nr_pins; i++)
		apply_pin(model, &subject->pins[i]);
	pin_named(model, user_pins);
	pin_first_member(model);
	pin_markers(model);
	pin_separators(model);
}
