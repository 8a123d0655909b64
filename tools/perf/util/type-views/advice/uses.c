// SPDX-License-Identifier: GPL-2.0
/*
 * Finds which members are used together.  Samples show only the access that
 * missed the cache, and not those that then found the line there.  So they
 * just weigh a function; what it touches, or hands to a callee, comes from the engine.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <stdint.h>
#include <string.h>

#include "util/symbol.h"
#include "util/type-profile/types.h"
#include "advice.h"

#define MOST_USES		256U
/* A function with this many samples, none on a use, lends that use half a sample. */
#define HALF_SAMPLE_FUNCTION	16.0
/* Code around a loop is a use of its own if it has less than 1 in this many samples. */
#define RARE_OUTSIDE_LOOP	20

struct sampled_function {
	const struct tf_answer *answers;
	size_t nr_answers;
	const char *name;
	u64 nr_samples;
};

/* Every access is here once without a site, and again for each site that sampled it. */
struct indexed_access {
	const struct tf_answer *answer;
	const struct sampled_function *function;
	const struct type_site *site;
};

struct function_site {
	struct sampled_function function;
	const struct type_site *site;
};

struct function_sites {
	struct function_site *sites;
	size_t count;
	struct tf_arena *arena;
};

static int add_site(struct type_site *site, void *context)
{
	struct function_sites *list = context;
	struct function_site *entry;

	if (!site->sym || !site->dso->nr_typed || site->outcome >= TF_NR_CLASSES ||
	    site->outcome == TF_CLASS_ASSEMBLY || site->outcome == TF_CLASS_NO_DEBUG_INFO)
		return 0;

	entry = tf_arena__append(list->arena, list->sites, list->count);
	if (!entry)
		return -ENOMEM;
	entry->function.name = site->sym->name;
	entry->site = site;
	return typeflow__accesses(site->flow, site->answer.instruction, &entry->function.answers,
				  &entry->function.nr_answers);
}

static int by_function(const void *left, const void *right)
{
	const struct function_site *a = left, *b = right;

	return compare_values((uintptr_t)a->function.answers, (uintptr_t)b->function.answers) ?:
	       compare_values(a->function.nr_answers, b->function.nr_answers);
}

/* An instance on the stack is in the cache whatever its layout. */
static void index_access(struct use_index *index, const struct tf_answer *answer,
			 const struct sampled_function *function, const struct type_site *site,
			 struct tf_arena *arena)
{
	struct indexed_access *entry;

	if (!tf_type__is_aggregate(answer->type) || answer->storage == TF_STORAGE_STACK)
		return;
	entry = tf_arena__append(arena, index->accesses, index->count);
	if (entry)
		*entry = (struct indexed_access){ answer, function, site };
}

static int index_unsampled(struct use_index *index, const struct tf_answer *answers, size_t count,
			   const struct sampled_function *function, struct tf_arena *arena)
{
	for (size_t i = 0; i < count; i++) {
		struct tf_answer answer = answers[i], *kept;
		struct sampled_type *type;

		if (sampled_types__import(&answer, &type))
			return -ENOMEM;
		kept = type ? tf_arena__dup(arena, &answer, sizeof(answer)) : NULL;
		if (kept)
			index_access(index, kept, function, NULL, arena);
	}
	return 0;
}

static int index_function(struct use_index *index, const struct function_site *entry,
			  struct tf_arena *arena)
{
	const struct sampled_function *function = &entry->function;
	struct tf_answer *escapes;
	size_t nr_escapes;

	return typeflow__escapes(entry->site->flow, entry->site->answer.instruction, arena,
				 &escapes, &nr_escapes) ?:
	       index_unsampled(index, function->answers, function->nr_answers, function, arena) ?:
	       index_unsampled(index, escapes, nr_escapes, function, arena);
}

static int index_functions(struct use_index *index, struct function_sites *list,
			   struct tf_arena *arena)
{
	struct sampled_function *function = NULL;

	sort_array(list->sites, list->count, by_function);
	for (size_t i = 0; i < list->count; i++) {
		const struct type_site *site = list->sites[i].site;

		if (!i || by_function(&list->sites[i - 1], &list->sites[i])) {
			function = &list->sites[i].function;
			if (index_function(index, &list->sites[i], arena))
				return -ENOMEM;
		}
		function->nr_samples += site->count.nr_samples;
		if (site->type)
			index_access(index, &site->answer, function, site, arena);
	}
	return 0;
}

static int by_use(const void *left, const void *right)
{
	const struct indexed_access *a = left, *b = right;

	return compare_values((uintptr_t)a->answer->type, (uintptr_t)b->answer->type) ?:
	       compare_values((uintptr_t)a->function, (uintptr_t)b->function) ?:
	       compare_values(a->answer->object, b->answer->object);
}

int use_index__init(struct use_index *index, struct tf_arena *arena)
{
	struct function_sites list = { .arena = arena };

	*index = (struct use_index){};
	if (type_profile__visit_sites(add_site, &list) || index_functions(index, &list, arena))
		return -ENOMEM;
	sort_array(index->accesses, index->count, by_use);
	return arena->exhausted ? -ENOMEM : 0;
}

static void add_touch(struct struct_model *model, struct use *use, struct touch touch)
{
	struct touch *entry = tf_arena__append(model->arena, use->touches, use->nr_touches);

	if (entry)
		*entry = touch;
}

/* A wide access may run on into the blocks that follow. */
static void add_touches(struct struct_model *model, struct use *use, const struct tf_answer *answer)
{
	const struct block *block = struct_model__block_of(model, answer);
	u64 start = answer->offset, end = start + (answer->size ?: 1);
	struct touch touch = {
		.store = answer->flags & TF_ANSWER_STORE,
		.scattered = path_array_size(answer->path) > model->line_size,
	};

	if (!block)
		return;
	do {
		u64 block_end = block->offset + block->size;

		touch.block = block - model->blocks;
		touch.offset = start > block->offset ? start - block->offset : 0;
		touch.size = min(end, block_end) > block->offset + touch.offset ?
			     min(end, block_end) - block->offset - touch.offset : 1;
		add_touch(model, use, touch);
	} while (!touch.scattered && ++block < model->blocks + model->nr_blocks &&
		 block->offset < end);
}

static int by_place(const void *left, const void *right)
{
	const struct touch *a = left, *b = right;

	return compare_values(a->block, b->block) ?: compare_values(a->offset, b->offset);
}

static void merge_touches(struct use *use)
{
	u32 kept = 0;

	sort_array(use->touches, use->nr_touches, by_place);
	for (u32 i = 0; i < use->nr_touches; i++) {
		struct touch touch = use->touches[i];

		if (kept && !by_place(&use->touches[kept - 1], &touch)) {
			kept--;
			touch.store |= use->touches[kept].store;
			touch.size = max(touch.size, use->touches[kept].size);
		}
		use->touches[kept++] = touch;
	}
	use->nr_touches = kept;
}

/* The use of the accesses from @loop_depth on, with the samples above @sampled_until. */
static void add_use(struct struct_model *model, const struct indexed_access *accesses, size_t count,
		    u32 loop_depth, u32 sampled_until)
{
	double nr_samples = accesses->function->nr_samples;
	struct use *entry, use = { .function = accesses->function->name };

	for (size_t i = 0; i < count; i++) {
		const struct type_site *site = accesses[i].site, **slot;
		u32 depth = accesses[i].answer->loop_depth;

		if (depth < loop_depth)
			continue;
		add_touches(model, &use, accesses[i].answer);
		if (!site || depth >= sampled_until)
			continue;
		slot = tf_arena__append(model->arena, use.sites.sites, use.sites.nr_sites);
		if (slot)
			*slot = site;
		use.weight += site->count.nr_samples;
	}
	merge_touches(&use);
	if (!use.sites.nr_sites)
		use.weight = nr_samples / (nr_samples + HALF_SAMPLE_FUNCTION);

	entry = use.nr_touches ? tf_arena__append(model->arena, model->uses, model->nr_uses) : NULL;
	if (entry)
		*entry = use;
}

/* The depth of the loops that hold nearly all of the samples. */
static u32 hot_loop_depth(const struct indexed_access *accesses, size_t count)
{
	u64 at_depth[UINT8_MAX + 1] = {}, total = 0, outside = 0;
	u32 depth = 0;

	for (size_t i = 0; i < count; i++) {
		if (!accesses[i].site)
			continue;
		at_depth[accesses[i].answer->loop_depth] += accesses[i].site->count.nr_samples;
		total += accesses[i].site->count.nr_samples;
	}
	while ((outside + at_depth[depth]) * RARE_OUTSIDE_LOOP < total)
		outside += at_depth[depth++];
	return depth;
}

static void add_uses(struct struct_model *model, const struct indexed_access *accesses,
		     size_t count)
{
	u32 depth = hot_loop_depth(accesses, count);

	add_use(model, accesses, count, depth, UINT32_MAX);
	for (size_t i = 0; i < count; i++) {
		if (accesses[i].answer->loop_depth < depth) {
			add_use(model, accesses, count, 0, depth);
			break;
		}
	}
}

static int by_falling_weight(const void *left, const void *right)
{
	const struct use *a = left, *b = right;

	return compare_values(b->weight, a->weight) ?: strcmp(a->function, b->function) ?:
	       by_place(a->touches, b->touches) ?: compare_values(a->nr_touches, b->nr_touches);
}

/* A use shares its weight among its blocks, and a block's own samples count on top. */
static void add_heat(struct struct_model *model, const struct use *use)
{
	for (u32 i = 0; i < use->nr_touches; i++) {
		if (!use->touches[i].scattered)
			model->blocks[use->touches[i].block].heat += use->weight / use->nr_touches;
	}
	for (size_t i = 0; i < use->sites.nr_sites; i++) {
		const struct type_site *site = use->sites.sites[i];
		struct block *block = struct_model__block_of(model, &site->answer);

		if (block && block->heat > 0)
			block->heat += site->count.nr_samples;
	}
}

static size_t first_access_to(const struct use_index *index, const struct tf_type *type)
{
	size_t low = 0, high = index->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if ((uintptr_t)index->accesses[middle].answer->type < (uintptr_t)type)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int struct_model__find_uses(struct struct_model *model, const struct use_index *index)
{
	const struct indexed_access *accesses = index->accesses;
	const struct tf_type *type = model->type->type;
	size_t first = first_access_to(index, type);

	while (first < index->count && accesses[first].answer->type == type) {
		size_t end = first + 1;

		while (end < index->count && !by_use(&accesses[first], &accesses[end]))
			end++;
		add_uses(model, &accesses[first], end - first);
		first = end;
	}
	if (model->arena->exhausted)
		return -ENOMEM;

	sort_array(model->uses, model->nr_uses, by_falling_weight);
	model->nr_uses = min(model->nr_uses, MOST_USES);
	for (u32 i = 0; i < model->nr_uses; i++)
		add_heat(model, &model->uses[i]);
	return 0;
}
