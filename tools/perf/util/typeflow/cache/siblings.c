// SPDX-License-Identifier: GPL-2.0
/*
 * Picks the functions of a unit that may know what one of them wants to.
 *
 * A key is an access's displacement and size.  Code that uses the same member
 * has an access on the same key, and decoding alone finds those, at a small
 * part of what an analysis costs.  The nearest such functions are asked.
 */
#include <errno.h>
#include <linux/bitmap.h>
#include <linux/kernel.h>
#include <stdlib.h>

#include "typeflow/base/log.h"
#include "typeflow/elf/image.h"
#include "cache.h"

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

static void find_keys(struct tf_cache *cache, struct tf_record *record)
{
	const struct tf_arch *arch = tf_image__arch(cache->context.image);
	struct tf_insn insn;
	size_t size;
	const u8 *bytes = tf_image__bytes(cache->context.image, record->entry, &size);

	size = bytes ? min_t(size_t, size, record->size) : 0;
	for (size_t done = 0; done < size; done += insn.length ?: 1) {
		arch->lift(bytes + done, size - done, record->entry + done, &insn);
		for (const struct tf_uop *uop = insn.uops; uop < insn.uops + insn.nr_uops; uop++) {
			if ((uop->op == TF_OP_LOAD || uop->op == TF_OP_STORE) &&
			    uop->base != arch->stack_pointer)
				__set_bit(tf_uop__access_key(uop), record->keys);
			if (uop->op == TF_OP_SET && uop->base >= TF_REG_IMAGE)
				__set_bit(tf_function_key(uop->disp), record->keys);
		}
		if (insn.flow == TF_FLOW_CALL || insn.flow == TF_FLOW_JUMP)
			__set_bit(tf_function_key(insn.target), record->keys);
	}
}

/* Return: how many bytes of code that took, or -ENOMEM. */
static int ask(struct unit *unit, size_t index, u16 key)
{
	struct tf_cache *cache = unit->cache;
	struct tf_record *sibling = tf_cache__record(cache, unit->entries[index]);

	if (sibling && !sibling->keys) {
		sibling->size = size_of(unit, index);
		sibling->keys = tf_arena__alloc(&cache->kept, TF_NR_ACCESS_KEYS / 8);
		if (sibling->keys)
			find_keys(cache, sibling);
	}
	if (!sibling || !sibling->keys)
		return -ENOMEM;
	if (!test_bit(key, sibling->keys))
		return 0;

	if (!unit->asked[index]) {
		if (!tf_cache__analysed(cache, sibling->entry))
			return -ENOMEM;
		tf_summary__add_all(unit->summary, unit->arena, &sibling->summary);
		unit->asked[index] = true;
	}
	return sibling->size;
}

static int ask_nearest(struct unit *unit, u16 key, int budget)
{
	for (size_t away = 1; away < min_t(size_t, unit->count, TF_MAX_SIBLINGS) && budget > 0;
	     away++) {
		int before = away <= unit->own ? ask(unit, unit->own - away, key) : 0;
		int after = unit->own + away < unit->count ? ask(unit, unit->own + away, key) : 0;

		if (before < 0 || after < 0)
			return -ENOMEM;
		budget -= before + after;
	}
	return 0;
}

int tf_cache__gather_summary(struct tf_cache *cache, const struct tf_record *record,
			     struct tf_arena *arena, struct tf_summary *summary)
{
	struct unit unit = { .cache = cache, .arena = arena, .summary = summary };
	const struct tf_function function = { .routine = record->routine };
	const u64 *entries;
	int err = 0;

	unit.count = cache->context.info->ops->siblings(cache->context.info, &function, arena,
							&entries);
	unit.entries = tf_arena__dup(arena, entries, unit.count * sizeof(*entries));
	unit.asked = tf_arena__array(arena, unit.count, sizeof(*unit.asked));
	if (arena->exhausted)
		return -ENOMEM;

	tf_sort_by_address(unit.entries, unit.count, sizeof(*unit.entries));
	while (unit.own + 1 < unit.count && unit.entries[unit.own] < record->entry)
		unit.own++;
	for (u32 i = 0; i < record->results.nr_keys && !err; i++)
		err = ask_nearest(&unit, record->results.keys[i], TF_MAX_SIBLING_BYTES);
	return arena->exhausted ? -ENOMEM : err;
}
