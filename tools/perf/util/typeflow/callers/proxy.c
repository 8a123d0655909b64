// SPDX-License-Identifier: GPL-2.0
/*
 * A chain does not say where a call through a pointer went.  A proxy takes the same kind
 * of pointer as the sampled function, and ends in a tail call of that with another one.
 * It leaves no frame, so the only way to rule it out is to search the file for it.
 */
#include "typeflow/elf/image.h"
#include "route.h"

/* Searching this much takes about as long as a small report. */
#define MAX_CODE_BYTES (2 << 20)

/* A jump out of a function.  @target is 0 if it goes through a pointer. */
struct jump {
	u64 target;
	u64 function;
};

/* Those of one file, sorted. */
struct jumps {
	struct jump *all;
	u32 count;
};

struct tf_code tf_cache__decode(struct tf_cache *cache, const struct tf_symbol *symbol)
{
	struct tf_range range = { symbol->address, symbol->address + symbol->size };
	struct tf_scope body = { .ranges = &range, .nr_ranges = 1 };
	struct tf_function function = { .entry = range.start, .scopes = &body, .nr_scopes = 1 };
	struct tf_code code = {
		&cache->scratch, cache->context.image, NULL, tf_image__arch(cache->context.image),
		.function = &function,
	};

	if (tf_code__decode(&code))
		code.nr_instrs = 0;
	code.function = NULL;
	return code;
}

static void add_jumps(struct jumps *jumps, struct tf_cache *cache, const struct tf_symbol *symbol)
{
	struct tf_code code = tf_cache__decode(cache, symbol);

	for (u32 i = 0; i < code.nr_instrs; i++) {
		const struct tf_instr *instr = &code.instrs[i];
		u64 target = instr->via == TF_REG_NONE ? instr->target : 0;

		if ((instr->flow == TF_FLOW_JUMP || instr->flow == TF_FLOW_BRANCH) &&
		    target - symbol->address >= symbol->size)
			tf_arena__push(&cache->kept, jumps->all, jumps->count,
				       (struct jump){ target, symbol->address });
	}
	tf_arena__reset(&cache->scratch);
}

static const struct jumps *jumps_of(struct tf_cache *cache)
{
	const struct tf_symbol *symbol;
	struct jumps *jumps;
	size_t size;
	bool is_new;

	if (!tf_image__section(cache->context.image, ".text", &size) || size > MAX_CODE_BYTES)
		return NULL;

	jumps = tf_cache__keeps(cache, jumps_of, 0, sizeof(*jumps), &is_new);
	if (!is_new)
		return jumps;

	for (u64 at = 0; (symbol = tf_image__next_symbol(cache->context.image, at));
	     at = symbol->address) {
		if (symbol->function && !symbol->imported && symbol->size)
			add_jumps(jumps, cache, symbol);
	}
	tf_sort_by_address(jumps->all, jumps->count, sizeof(*jumps->all));
	return jumps;
}

/* The two may be of different files. */
static bool is_or_derives_from(const struct tf_type *type, const struct tf_type *base, int depth)
{
	const struct tf_member *members;
	u32 count;

	if (!type || !base || tf_type__identity(type) == tf_type__identity(base))
		return !type == !base;

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count && (members[i].flags & TF_MEMBER_BASE) && depth < 8; i++) {
		if (is_or_derives_from(tf_member__type(&members[i]), base, depth + 1))
			return true;
	}
	return false;
}

/* A search of one file for what passes a @type as argument @index. */
struct search {
	struct tf_cache *cache;
	const struct jumps *jumps;
	const struct tf_type *type;
	u32 index;
};

static bool passes_type(const struct search *search, u64 call)
{
	const struct tf_passed_object *arg = tf_cache__passed(search->cache, call, search->index);

	return arg && (!search->type || is_or_derives_from(arg->taken_as, search->type, 0) ||
		       (arg->object.type && !arg->taken_as &&
			tf_object__embeds(arg->object, tf_value__object(search->type, 0, 0))));
}

/* Looks among the functions that jump to @target, from where the argument is @changed or not. */
static bool find_proxy(const struct search *search, u64 target, bool changed, int depth)
{
	const struct jump *all = search->jumps->all;

	for (u32 i = tf_count_below(all, search->jumps->count, sizeof(*all), target);
	     i < search->jumps->count && all[i].target == target && depth < TF_MAX_STEPS; i++) {
		const struct tf_digest *function = tf_cache__digest_at(search->cache,
								       all[i].function);

		tf_digest__for_each_call(function, call) {
			struct tf_origin origin = call->origins[search->index];
			bool differs = changed || origin.args != 1 << search->index ||
				       origin.offset || origin.stride || origin.loads;
			const struct tf_passes *passes;

			if (!call->is_tail || call->target != target)
				continue;
			passes = differs ? tf_cache__passes(search->cache, call->address) : NULL;
			if (!target && !(passes && passes_type(search, call->address)))
				continue;
			if ((differs && (!passes || is_or_derives_from(passes->takes[search->index],
								       search->type, 0))) ||
			    find_proxy(search, function->entry, differs, depth + 1))
				return true;
		}
	}
	return false;
}

static enum tf_proxy search_file(struct tf_cache *cache, const struct tf_digest *callee, u32 index)
{
	const struct tf_passes *own = tf_cache__passes(callee->cache, callee->entry);
	const struct tf_symbol *symbol = tf_image__symbol(callee->cache->context.image,
							  callee->entry);
	struct search search = { cache, jumps_of(cache), own ? own->takes[index] : NULL, index };

	if (!search.jumps)
		return TF_PROXY_NOT_SEARCHED;
	if (symbol && cache != callee->cache)
		symbol = tf_image__symbol_named(cache->context.image, symbol->name);
	return (symbol && find_proxy(&search, symbol->address, false, 1)) ||
	       find_proxy(&search, 0, false, 1) ? TF_PROXY_FOUND : TF_PROXY_NONE;
}

enum tf_proxy tf_step__find_proxy(const struct tf_step *step, u32 index)
{
	struct tf_cache *cache = step->caller->cache;
	bool is_new;
	enum tf_proxy *known = tf_cache__keeps(cache, step->callee, index, sizeof(*known), &is_new);

	if (is_new) {
		*known = search_file(step->callee->cache, step->callee, index);
		if (*known == TF_PROXY_NONE && cache != step->callee->cache)
			*known = search_file(cache, step->callee, index);
	}
	return *known;
}
