// SPDX-License-Identifier: GPL-2.0
/*
 * Walks back from a value's next round to its last one.  The value is a phi node at the
 * head of a loop, a word in memory that is loaded and stored again, or the argument of a
 * function that calls itself.  Where paths differ, the most of them decide: an interpreter's
 * program counter advances, although a jump loads it.
 */
#include <linux/kernel.h>

#include "typeflow/callers/origin.h"
#include "recurrence.h"

#define MAX_DEPTH	200
#define MAX_STEPS	(1 << 22)
#define MAX_STORES	8

static const struct tf_recurrence itself = { .kind = TF_RECURRENCE_ADDS, .linked = true };

static u64 key_of(struct tf_term address)
{
	return tf_hash__mix(address.node->id, address.offset);
}

const struct tf_access *tf_recurrences__store(const struct tf_recurrences *all,
					      struct tf_term address, const struct tf_access *before)
{
	u32 next = before ? all->earlier_store[before - all->graph->accesses] :
			    tf_table__get(&all->last_store, key_of(address));

	return next ? &all->graph->accesses[next - 1] : NULL;
}

bool tf_recurrences__init(struct tf_recurrences *all, const struct tf_graph *graph)
{
	struct tf_arena *arena = graph->code->arena;
	const struct tf_access *access;

	*all = (struct tf_recurrences){
		.graph = graph,
		.notes = tf_arena__array(arena, graph->nr_nodes, sizeof(*all->notes)),
		.earlier_store = tf_arena__array(arena, graph->nr_accesses, sizeof(u32)),
		.visited = tf_arena__take_array(arena, graph->nr_nodes, sizeof(*all->visited)),
		.steps_left = MAX_STEPS,
	};
	if (arena->exhausted)
		return false;

	tf_graph__for_each_access(graph, access) {
		u32 index = access - graph->accesses, count = 0;

		all->notes[access->address.node->id].dereferenced |= access->uop->size >= 4;
		if (access->uop->op != TF_OP_STORE || !access->value.node ||
		    (access->uop->flags & TF_UOP_IMPLICIT))
			continue;
		tf_recurrences__for_each_store(all, access->address, store)
			count++;
		all->earlier_store[index] = tf_table__get(&all->last_store, key_of(access->address));
		if (count < MAX_STORES && !tf_table__set(&all->last_store, key_of(access->address), index + 1))
			return false;
	}
	return true;
}

void tf_recurrences__exit(struct tf_recurrences *all)
{
	tf_table__exit(&all->last_store);
}

u32 tf_graph__sources(const struct tf_graph *graph, const struct tf_node *node,
		      struct tf_term sources[TF_MAX_SOURCES], bool *is_product)
{
	u32 count = 0;

	*is_product = false;
	for (const struct tf_node *load = node->previous;
	     load && load->instr == node->instr && load->kind != TF_NODE_PHI && !count;
	     load = load->previous) {
		if (load->kind == TF_NODE_LOAD)
			sources[count++] = (struct tf_term){ (struct tf_node *)load, 0 };
	}
	tf_instr__for_each_uop(&graph->code->instrs[node->instr], uop) {
		const u8 regs[] = { uop->base, uop->index };

		*is_product |= uop->op == TF_OP_MUL;
		for (int i = 0; i < 2 && uop->op != TF_OP_LOAD && uop->op != TF_OP_STORE; i++) {
			struct tf_term term = {};

			if (regs[i] < graph->code->arch->nr_regs)
				term = tf_graph__register(graph, regs[i], node->instr);
			if (term.node && term.node->id < node->id && count < TF_MAX_SOURCES &&
			    (!count || sources[0].node != term.node))
				sources[count++] = term;
		}
	}
	return count;
}

static struct tf_recurrence follow(struct tf_recurrences *all, struct tf_term term, int depth);

/* The paths that meet in one value. */
struct vote {
	struct tf_recurrence of_kind[TF_RECURRENCE_LOADS + 1];
	u32 count[TF_RECURRENCE_LOADS + 1];
	u32 nr_held;
};

static void add_vote(struct vote *vote, struct tf_recurrence path)
{
	struct tf_recurrence *all = &vote->of_kind[path.kind];

	if (path.kind && !tf_recurrence__moves(path)) {
		vote->nr_held++;
	} else if (!vote->count[path.kind]++) {
		*all = path;
	} else {
		all->inexact |= path.inexact || path.step != all->step;
		all->uneven |= path.uneven;
		all->wraps |= path.wraps;
		all->linked |= path.linked;
		all->branches |= path.branches || path.step != all->step;
	}
}

static struct tf_recurrence count_votes(const struct vote *vote)
{
	struct tf_recurrence winner = vote->nr_held ? itself : (struct tf_recurrence){};
	u32 most = 1;

	for (int kind = TF_RECURRENCE_ADDS; kind <= TF_RECURRENCE_LOADS; kind++) {
		if (vote->count[kind] >= most) {
			most = vote->count[kind];
			winner = vote->of_kind[kind];
		}
	}
	winner.uneven |= vote->nr_held || vote->count[TF_RECURRENCE_NONE];
	return winner;
}

static struct tf_recurrence follow_merge(struct tf_recurrences *all, const struct tf_node *node,
					 int depth)
{
	struct vote vote = {};

	for (u32 i = 0; i < node->nr_inputs; i++) {
		/* The rounds of an inner loop go on from what it starts with. */
		if (node->kind == TF_NODE_PHI && tf_cfg__goes_back(all->graph->cfg, node->link, i))
			all->notes[node->id].recurrence = count_votes(&vote);
		add_vote(&vote, follow(all, node->inputs[i], depth));
	}
	return count_votes(&vote);
}

static struct tf_recurrence follow_load(struct tf_recurrences *all, const struct tf_node *node,
					int depth)
{
	struct tf_recurrence address;
	struct vote vote = {};

	if (all->target->kind == TF_NODE_LOAD && tf_term__equal(all->target->inputs[0], node->inputs[0]))
		return itself;

	address = follow(all, node->inputs[0], depth);
	/* Here the step tells one link from another. */
	if (address.kind)
		return (struct tf_recurrence){
			.kind = TF_RECURRENCE_LOADS, .step = node->inputs[0].offset,
			.linked = address.linked && !node->narrow,
			.branches = address.branches || address.inexact,
		};

	tf_recurrences__for_each_store(all, node->inputs[0], store)
		add_vote(&vote, follow(all, store->value, depth));
	return count_votes(&vote);
}

/* A length of one byte takes a cursor to the next few lines at most. */
static bool is_byte(const struct tf_graph *graph, const struct tf_node *node)
{
	return node->kind == TF_NODE_LOAD && graph->accesses[node->link].uop->size == 1;
}

static struct tf_recurrence mix(struct tf_recurrence a, struct tf_recurrence b)
{
	u8 kind = max(a.kind, b.kind);

	return (struct tf_recurrence){ .kind = kind == TF_RECURRENCE_ADDS ? TF_RECURRENCE_MIXES : kind };
}

static struct tf_recurrence follow_sum(struct tf_recurrences *all, const struct tf_node *node,
				       int depth)
{
	struct tf_recurrence base = follow(all, node->inputs[0], depth);
	struct tf_recurrence index = follow(all, node->inputs[1], depth), sum;

	if (node->scale == 1 && index.kind == TF_RECURRENCE_ADDS &&
	    (!base.kind || is_byte(all->graph, node->inputs[0].node))) {
		sum = index;
	} else if (base.kind == TF_RECURRENCE_ADDS &&
		   (!index.kind || is_byte(all->graph, node->inputs[1].node))) {
		sum = base;
	} else if (base.kind == TF_RECURRENCE_ADDS && index.kind == TF_RECURRENCE_MIXES &&
		   node->scale < 0) {
		/* x - x / n * n */
		base.wraps = true;
		return base;
	} else {
		sum = mix(base, index);
		sum.linked = sum.branches = base.linked;
	}
	sum.inexact = true;
	return sum;
}

static struct tf_recurrence follow_bitwise(struct tf_recurrences *all, const struct tf_node *node,
					   int depth)
{
	struct tf_recurrence left = follow(all, node->inputs[0], depth);
	struct tf_recurrence right = follow(all, node->inputs[1], depth);

	if (node->kind == TF_NODE_XOR || node->kind == TF_NODE_SHR || (left.kind && right.kind))
		return mix(left, right);
	if (right.kind)
		left = right;
	left.wraps |= node->kind == TF_NODE_AND &&
		      (!tf_term__is(node->inputs[1], TF_NODE_ZERO) || node->inputs[1].offset > 0);
	return left;
}

/* Of what is not followed, only a remainder is likely to be applied to a cursor. */
static struct tf_recurrence follow_sources(struct tf_recurrences *all, const struct tf_node *node,
					   int depth)
{
	struct tf_term sources[TF_MAX_SOURCES];
	struct tf_recurrence joined = {};
	bool is_product;

	for (u32 i = tf_graph__sources(all->graph, node, sources, &is_product); i--;) {
		struct tf_recurrence source = follow(all, sources[i], depth);

		if (source.kind)
			joined = joined.kind || is_product ? mix(joined, source) : source;
	}
	joined.wraps = true;
	joined.linked = false;
	return joined;
}

/* node = next(node) */
static struct tf_recurrence follow_call(struct tf_recurrences *all, const struct tf_node *node,
					int depth)
{
	for (u32 i = 0; i < 2 && all->notes[all->target->id].dereferenced; i++) {
		if (follow(all, tf_graph__argument(all->graph, i, node->instr), depth).linked)
			return (struct tf_recurrence){ .kind = TF_RECURRENCE_LOADS, .linked = true };
	}
	return (struct tf_recurrence){};
}

static struct tf_recurrence follow_node(struct tf_recurrences *all, const struct tf_node *node,
					int depth)
{
	switch (node->kind) {
	case TF_NODE_LOAD:
		return follow_load(all, node, depth);
	case TF_NODE_RESULT:
		return follow_call(all, node, depth);
	case TF_NODE_SUM:
		return follow_sum(all, node, depth);
	case TF_NODE_NARROW:
		return follow(all, node->inputs[0], depth);
	case TF_NODE_AND ... TF_NODE_SHR:
		return follow_bitwise(all, node, depth);
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		return follow_merge(all, node, depth);
	default:
		return follow_sources(all, node, depth);
	}
}

static struct tf_recurrence follow(struct tf_recurrences *all, struct tf_term term, int depth)
{
	const struct tf_cfg *cfg = all->graph->cfg;
	const struct tf_node *node = term.node;
	struct tf_recurrence found = itself;

	if (node != all->target) {
		struct tf_recurrence_note *note = node ? &all->notes[node->id] : NULL;

		if (!node || node->kind <= TF_NODE_ENTRY || depth > MAX_DEPTH || !all->steps_left ||
		    (node->kind == TF_NODE_PHI ? cfg->blocks[node->link].rank :
						 tf_cfg__block(cfg, node->instr)->rank) < all->first_rank)
			return (struct tf_recurrence){};
		all->steps_left--;
		if (note->search != all->search) {
			note->search = all->search;
			note->recurrence = (struct tf_recurrence){};
			all->visited[all->nr_visited++] = node;
			note->recurrence = follow_node(all, node, depth + 1);
		}
		found = note->recurrence;
	}
	if (found.kind == TF_RECURRENCE_ADDS)
		found.step = tf_add(found.step, term.offset);
	return found;
}

struct tf_recurrence tf_recurrences__find(struct tf_recurrences *all, const struct tf_node *node,
					  struct tf_term next, u32 loop)
{
	struct tf_recurrence found;
	struct vote vote = {};

	all->target = node;
	all->first_rank = all->graph->cfg->blocks[loop].rank;
	all->nr_visited = 0;
	all->search++;
	if (next.node)
		add_vote(&vote, follow(all, next, 0));
	for (u32 i = 0; node->kind == TF_NODE_PHI && i < node->nr_inputs; i++) {
		if (tf_cfg__goes_back(all->graph->cfg, node->link, i))
			add_vote(&vote, follow(all, node->inputs[i], 0));
	}
	found = count_votes(&vote);

	for (u32 i = 0; found.kind == TF_RECURRENCE_LOADS && i < all->nr_visited; i++) {
		struct tf_recurrence_note *note = &all->notes[all->visited[i]->id];

		note->in_chase |= note->recurrence.kind != TF_RECURRENCE_NONE;
	}
	return found;
}
