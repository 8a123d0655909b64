// SPDX-License-Identifier: GPL-2.0
/*
 * Answers a function in up to three passes.  The first is the solver's own, and gives the
 * function's usage summary.  With that and the guesses, the unsure answers are worked out
 * again.  Other functions of the unit are costly, so the third pass waits until someone
 * asks for an answer that may gain by them.
 */
#include <linux/bitmap.h>
#include <linux/hash.h>

#include "typeflow/cache/cache.h"
#include "guess.h"

#define MAX_KEY_STEPS 8

#define TF_KEY_BITS	10

/* A hash of displacement and size, to find the functions that may access the same member. */
static u16 tf_uop__access_key(const struct tf_uop *uop)
{
	return hash_64((u64)uop->disp * 16 + uop->size, TF_KEY_BITS);
}

/* As many keys again find the functions that call the one at @entry, or point to it. */
static u16 tf_function_key(u64 entry)
{
	return hash_64(entry, TF_KEY_BITS) | 1 << TF_KEY_BITS;
}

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
	u64 entry = unit->entries[index];
	struct sibling *sibling = tf_cache__keeps(cache, ask, entry, sizeof(*sibling), NULL);

	if (!sibling->keys) {
		sibling->size = size_of(unit, index);
		sibling->keys = tf_arena__alloc(&cache->kept, (2 << TF_KEY_BITS) / 8);
		find_keys(cache, entry, sibling);
	}
	if (!test_bit(key, sibling->keys))
		return 0;

	if (!unit->asked[index]) {
		tf_cache__analysed(cache, entry);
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

/*
 * Code that uses the same member has an access on the same key, and decoding alone finds
 * those, at a small part of what an analysis costs.  The nearest such functions are asked.
 */
static void ask_siblings(struct tf_analysis *analysis, struct tf_cache *cache)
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
	tf_summary__add_all(unit.summary, &own, &guesses->own);
	guesses->unit = unit.summary;
	tf_arena__exit(&cache->scratch);
	cache->scratch = own;
}

static void keep(const struct tf_analysis *analysis, struct tf_cache *cache, u64 entry)
{
	struct sibling *sibling = tf_cache__keeps(cache, ask, entry, sizeof(*sibling), NULL);

	tf_summary__add_all(&sibling->summary, &cache->kept, &analysis->solver.guesses->own);
}

static void add_key(struct tf_analysis *analysis, struct tf_site *site, u16 key)
{
	struct tf_guesses *guesses = analysis->solver.guesses;

	site->provisional = analysis->results.provisional = true;
	for (u32 i = 0; i < guesses->nr_keys; i++) {
		if (guesses->keys[i] == key)
			return;
	}
	if (guesses->nr_keys < TF_MAX_KEYS)
		guesses->keys[guesses->nr_keys++] = key;
}

/* A summary is about structs, members and globals, and so says nothing of a bare buffer. */
static bool is_about_declaration(struct tf_solver *solver, const struct tf_access *access)
{
	const struct tf_node *node = access->address.node;
	const struct tf_cand *cand;
	struct tf_cands cands;
	const char *name;

	tf_solver__access_cands(solver, access, &cands);
	tf_cands__for_each(&cands, cand) {
		if (cand->global || tf_cand__has_members(cand))
			return cand->inside || tf_solver__may_name_outer(solver, cand->object.type);
	}
	return !cands.count || tf_solver__holder(solver, node, &name);
}

/* The unit is to be asked about the first access on the way here that lost the type. */
static void note_key(struct tf_analysis *analysis, const struct tf_access *access)
{
	struct tf_site *site = &analysis->results.sites[access->instr];
	u8 reason = analysis->results.answers[site->answer].reason;
	const struct tf_node *node = access->address.node;
	struct tf_solver *solver = &analysis->solver;

	/* Callers may know a parameter, and so what is loaded from it, or indexed. */
	if (reason == TF_REASON_NO_VARIABLE) {
		for (int steps = 0; node && node->nr_inputs && steps < MAX_KEY_STEPS; steps++)
			node = node->inputs[0].node;
		if (node && node->kind == TF_NODE_ENTRY)
			add_key(analysis, site, tf_function_key(analysis->function.entry));
	}
	if (reason != TF_REASON_UNTYPED_MEMBER && reason != TF_REASON_UNION &&
	    reason != TF_REASON_MISFIT)
		return;

	for (int steps = 0; node && steps < MAX_KEY_STEPS; steps++) {
		if (node->kind == TF_NODE_SUM && tf_solver__deciding_load(solver, node))
			access = tf_solver__deciding_load(solver, node);
		if (solver->facts[node->id].reason != reason || solver->facts[node->id].through)
			break;
		if (node->kind == TF_NODE_LOAD)
			access = &analysis->graph.accesses[node->link];
		node = node->nr_inputs ? node->inputs[0].node : NULL;
	}
	if (is_about_declaration(solver, access))
		add_key(analysis, site, tf_uop__access_key(access->uop));
}

static void answer(struct tf_analysis *analysis)
{
	const struct tf_graph *graph = &analysis->graph;
	struct tf_solver *solver = &analysis->solver;
	struct tf_arena *arena = analysis->code.arena;
	u32 *unsure = tf_arena__take_array(arena, graph->nr_accesses, sizeof(*unsure));
	u32 *untyped = tf_arena__take_array(arena, graph->nr_accesses, sizeof(*untyped));
	u32 nr_unsure = 0, nr_untyped = 0;
	struct tf_choice choice;

	solver->guesses = tf_arena__alloc(arena, sizeof(struct tf_guesses));
	tf_solver__observe_nodes(solver);
	tf_graph__for_each_instr(graph, first) {
		const struct tf_access *access = tf_analysis__answer_site(analysis, first, &choice);
		enum tf_class class = analysis->results.sites[access->instr].class;
		bool typed = class == TF_CLASS_TYPED, unknown = class == TF_CLASS_UNKNOWN;

		if (unknown || (typed && tf_solver__wants_guess(solver, access, &choice)))
			untyped[nr_untyped++] = access - graph->accesses;
		else if (typed)
			tf_solver__observe_access(solver, access, &choice);
		if (unknown)
			tf_solver__observe_shape(solver, access);
		/* An arm that went into the summary must not vouch for itself. */
		if (unknown || (typed && (choice.place.in_bytes || choice.place.guessed ||
					  (choice.cand.doubts & ~(1 << TF_DOUBT_OVERLAP)))))
			unsure[nr_unsure++] = first - graph->accesses;
	}
	if (nr_untyped)
		tf_solver__guess(solver, untyped, nr_untyped);
	analysis->vias = NULL;
	for (u32 i = 0; i < nr_unsure; i++)
		note_key(analysis,
			 tf_analysis__answer_site(analysis, &graph->accesses[unsure[i]], &choice));
}

static void settle(struct tf_analysis *analysis, struct tf_cache *cache)
{
	const struct tf_graph *graph = &analysis->graph;
	const struct tf_site *sites = analysis->results.sites;
	u32 *untyped = tf_arena__take_array(analysis->code.arena, graph->nr_accesses,
					    sizeof(*untyped));
	struct tf_choice choice;
	u32 count = 0;

	tf_graph__for_each_instr(graph, first) {
		if (sites[first->instr].provisional)
			untyped[count++] = tf_analysis__answer_site(analysis, first, &choice) -
					   graph->accesses;
	}
	ask_siblings(analysis, cache);
	tf_solver__guess(&analysis->solver, untyped, count);
	analysis->vias = NULL;
	tf_graph__for_each_instr(graph, first) {
		if (sites[first->instr].provisional)
			tf_analysis__answer_site(analysis, first, &choice);
	}
}

const struct tf_guesser tf_three_passes = {
	.answer	= answer,
	.keep	= keep,
	.settle	= settle,
};
