// SPDX-License-Identifier: GPL-2.0
/*
 * Picks the functions of a unit that may know what one of them wants to.
 *
 * A key is an access's displacement and size.  Code that uses the same member
 * has an access on the same key, and decoding alone finds those, at a small
 * part of what an analysis costs.  The nearest such functions are asked.
 */
#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "typeflow/cache/cache.h"
#include "typeflow/elf/image.h"
#include "guess.h"

/* What is kept of a function.  @keys has a bit for each access in its @size bytes of code. */
struct sibling {
	struct tf_summary summary;
	unsigned long *keys;
	u32 size;
};

struct unit {
	struct tf_cache *cache;
	struct tf_arena *arena;
	struct tf_summary *summary;
	u64 *entries;		/* sorted */
	bool *asked;
	size_t count;
	size_t own;
};

/* 0 if it is too large to ask.  Without a symbol, a function is taken to reach up to the next. */
static u32 size_of(const struct unit *unit, size_t index)
{
	u64 entry = unit->entries[index];
	const struct tf_symbol *symbol = tf_image__symbol(unit->cache->context.image, entry);
	u64 size = index + 1 < unit->count ? unit->entries[index + 1] - entry : 0;

	if (symbol && symbol->size)
		size = symbol->address + symbol->size - entry;
	return size > TF_MAX_SIBLING_BYTES ? 0 : size;
}

static void find_keys(struct tf_cache *cache, u64 entry, struct sibling *sibling)
{
	const struct tf_arch *arch = tf_image__arch(cache->context.image);
	struct tf_insn insn;
	size_t size;
	const u8 *bytes = tf_image__bytes(cache->context.image, entry, &size);

	size = bytes ? min_t(size_t, size, sibling->size) : 0;
	for (size_t done = 0; done < size; done += insn.length ?: 1) {
		arch->lift(bytes + done, size - done, entry + done, &insn);
		for (const struct tf_uop *uop = insn.uops; uop < insn.uops + insn.nr_uops; uop++) {
			if ((uop->op == TF_OP_LOAD || uop->op == TF_OP_STORE) &&
			    uop->base != arch->stack_pointer)
				__set_bit(tf_uop__access_key(uop), sibling->keys);
			if (uop->op == TF_OP_SET && uop->base >= TF_REG_IMAGE)
				__set_bit(tf_function_key(uop->disp), sibling->keys);
		}
		if (insn.flow == TF_FLOW_CALL || insn.flow == TF_FLOW_JUMP)
			__set_bit(tf_function_key(insn.target), sibling->keys);
	}
}

/* Return: how many bytes of code that took. */
static int ask(struct unit *unit, size_t index, u16 key)
{
	struct tf_cache *cache = unit->cache;
	struct tf_record *record = tf_cache__record(cache, unit->entries[index]);
	struct sibling *sibling = record->guesses ?: tf_arena__alloc(&cache->kept, sizeof(*sibling));

	record->guesses = sibling;
	if (!sibling->keys) {
		sibling->size = size_of(unit, index);
		sibling->keys = tf_arena__alloc(&cache->kept, (2 << TF_KEY_BITS) / 8);
		find_keys(cache, record->entry, sibling);
	}
	if (!test_bit(key, sibling->keys))
		return 0;

	if (!unit->asked[index]) {
		tf_cache__analysed(cache, record->entry);
		tf_summary__add_all(unit->summary, unit->arena, &sibling->summary);
		unit->asked[index] = true;
	}
	return sibling->size;
}

static void ask_nearest(struct unit *unit, u16 key, int budget)
{
	for (size_t away = 1; away < min_t(size_t, unit->count, TF_MAX_SIBLINGS) && budget > 0;
	     away++) {
		budget -= away <= unit->own ? ask(unit, unit->own - away, key) : 0;
		budget -= unit->own + away < unit->count ? ask(unit, unit->own + away, key) : 0;
	}
}

void tf_analysis__ask_siblings(struct tf_analysis *analysis, struct tf_cache *cache)
{
	struct tf_guesses *guesses = analysis->solver.guesses;
	struct tf_arena own = cache->scratch;
	struct unit unit = { .cache = cache, .arena = &own };
	const u64 *entries;

	/* The analysis of each sibling frees the scratch memory. */
	cache->scratch = (struct tf_arena){};
	unit.summary = tf_arena__alloc(&own, sizeof(*unit.summary));
	unit.count = cache->context.info->ops->siblings(cache->context.info, &analysis->function,
							&own, &entries);
	unit.entries = tf_arena__dup(&own, entries, unit.count * sizeof(*entries));
	unit.asked = tf_arena__array(&own, unit.count, sizeof(*unit.asked));

	tf_sort_by_address(unit.entries, unit.count, sizeof(*unit.entries));
	while (unit.own + 1 < unit.count && unit.entries[unit.own] < analysis->function.entry)
		unit.own++;
	for (u32 i = 0; i < guesses->nr_keys; i++)
		ask_nearest(&unit, guesses->keys[i], TF_MAX_SIBLING_BYTES);
	guesses->unit = unit.summary;
	tf_arena__exit(&cache->scratch);
	cache->scratch = own;
}

void *tf_analysis__keep_summary(const struct tf_analysis *analysis, void *kept,
				struct tf_arena *arena)
{
	struct sibling *sibling = kept ?: tf_arena__alloc(arena, sizeof(*sibling));

	tf_summary__add_all(&sibling->summary, arena, &tf_solver__guesses(&analysis->solver)->own);
	return sibling;
}
