// SPDX-License-Identifier: GPL-2.0
/*
 * A value that follows from its own last round starts a motion: a stream if something is
 * added to it, a chase if something is loaded through it, and else a random one.  Every
 * other value takes the motions of its inputs: a load makes a stream indirect, and a hash
 * makes anything random.
 */
#include <linux/kernel.h>

#include "typeflow/callers/origin.h"
#include "typeflow/solve/solver.h"
#include "motion.h"

#define MAX_DEPTH		200
/* A larger step is no stream once it wraps around, and a larger odd factor is a hash's. */
#define MAX_WRAPPED_STEP	4096
#define MAX_ODD_FACTOR		(1 << 16)
/* The arguments that are looked at for a pointer to an iterator, and the bytes of one. */
#define NR_ITERATOR_ARGS	3
#define ITERATOR_BYTES		64

static const struct tf_motion fixed;

static u64 magnitude(s64 value)
{
	return value < 0 ? -(u64)value : (u64)value;
}

static struct tf_motion changing(u32 loop, enum tf_pattern_kind kind, u32 instr)
{
	return (struct tf_motion){ .changes = { { .loop = loop, .kind = kind, .known = instr + 1 } } };
}

/* Of two changes by one loop.  They are added, or else @either applies. */
static struct tf_change combine(const struct tf_cfg *cfg, struct tf_change a, struct tf_change b,
				bool either)
{
	struct tf_change both = a.kind >= b.kind ? a : b;

	if (a.kind != b.kind)
		return both;

	both.inexact = a.inexact || b.inexact || (either && a.step != b.step);
	both.step = either ? a.step : tf_add(a.step, b.step);
	both.linked = a.linked || b.linked;
	both.branches = a.branches || b.branches;
	if (!a.known || (b.known && cfg &&
			 tf_cfg__position(cfg, b.known - 1) > tf_cfg__position(cfg, a.known - 1)))
		both.known = b.known;
	return both;
}

static void add_change(const struct tf_cfg *cfg, struct tf_motion *motion, struct tf_change change,
		       bool either)
{
	for (int i = 0; i < 2 && change.kind; i++) {
		struct tf_change own = motion->changes[i];

		if (own.kind && own.loop == change.loop) {
			motion->changes[i] = combine(cfg, own, change, either);
			return;
		}
		if (!own.kind || (cfg && cfg->blocks[change.loop].rank > cfg->blocks[own.loop].rank)) {
			motion->changes[i] = change;
			change = own;
		}
	}
}

static struct tf_motion merge(const struct tf_cfg *cfg, struct tf_motion a, struct tf_motion b,
			      bool either)
{
	add_change(cfg, &a, b.changes[0], either);
	add_change(cfg, &a, b.changes[1], either);
	for (int i = 0; i < TF_NR_PATTERN_ARGS; i++) {
		if (b.args[i].effect > a.args[i].effect)
			a.args[i] = b.args[i];
		else if (b.args[i].effect == a.args[i].effect && !either)
			a.args[i].factor += b.args[i].factor;
	}
	return a;
}

struct tf_motion tf_motion__add(const struct tf_cfg *cfg, struct tf_motion a, struct tf_motion b)
{
	return merge(cfg, a, b, /*either=*/false);
}

static void apply(struct tf_change *change, enum tf_effect effect, s64 factor)
{
	bool is_stream = change->kind == TF_PATTERN_STREAM;

	change->linked &= effect == TF_EFFECT_SCALED && factor == 1;
	if (effect == TF_EFFECT_SCALED)
		change->step = (u64)change->step * factor;
	if (effect == TF_EFFECT_LOADED && is_stream)
		change->kind = TF_PATTERN_INDIRECT;
	else if ((effect == TF_EFFECT_HASHED && change->kind) ||
		 (effect == TF_EFFECT_WRAPPED && is_stream && magnitude(change->step) > MAX_WRAPPED_STEP) ||
		 (effect != TF_EFFECT_LOADED && factor != 1 && change->kind == TF_PATTERN_RESULT))
		change->kind = TF_PATTERN_RANDOM;
}

struct tf_motion tf_motion__apply(struct tf_motion motion, enum tf_effect effect, s64 factor)
{
	bool hashes = effect == TF_EFFECT_HASHED ||
		      (effect == TF_EFFECT_SCALED && (factor & 1) && magnitude(factor) > MAX_ODD_FACTOR);
	struct tf_change *inner = &motion.changes[0], *outer = &motion.changes[1];

	/* A compiler's division is such a product too, so a stream waits for what comes next. */
	for (struct tf_change *change = inner; change <= outer; change++)
		apply(change, hashes && change->kind != TF_PATTERN_STREAM ? TF_EFFECT_HASHED : effect,
		      effect == TF_EFFECT_SCALED ? factor : 0);
	/* The probes of a hash table are few, and the first one is what waits. */
	if (effect == TF_EFFECT_WRAPPED && inner->kind == TF_PATTERN_STREAM &&
	    outer->kind == TF_PATTERN_RANDOM)
		inner->kind = TF_PATTERN_RANDOM;

	for (struct tf_dependence *arg = motion.args; arg < motion.args + TF_NR_PATTERN_ARGS; arg++) {
		if (!arg->effect)
			continue;
		arg->effect = max_t(u16, arg->effect, (hashes ? TF_EFFECT_HASHED : effect));
		if (arg->effect != TF_EFFECT_SCALED ||
		    __builtin_mul_overflow(arg->factor, factor, &arg->factor))
			arg->factor = 0;
		if (hashes)
			add_change(NULL, &motion, (struct tf_change){ .kind = TF_PATTERN_RANDOM }, true);
	}
	return motion;
}

/* The value that a loop ends with changes in the loop around that, by no one step. */
static struct tf_motion seen_from(const struct tf_motions *motions, struct tf_motion motion, u32 loop)
{
	struct tf_change changes[] = { motion.changes[0], motion.changes[1] };

	motion.changes[0] = motion.changes[1] = (struct tf_change){};
	for (int i = 0; i < 2; i++) {
		u32 common = tf_loops__common(&motions->loops, changes[i].loop, loop);

		changes[i].inexact |= common != changes[i].loop;
		changes[i].loop = common;
		add_change(motions->graph->cfg, &motion, changes[i], /*either=*/true);
	}
	return motion;
}

static struct tf_motion motion_of(struct tf_motions *motions, const struct tf_node *node, int depth);

static struct tf_motion input_motion(struct tf_motions *motions, struct tf_term input, u32 loop,
				     int depth)
{
	return seen_from(motions, motion_of(motions, input.node, depth), loop);
}

/* Adds to the motion of what a value @starts with that of its @recurrence in @loop. */
static struct tf_motion recur(const struct tf_motions *motions, struct tf_motion start,
			      struct tf_recurrence recurrence, u32 loop, u32 instr)
{
	static const u8 kinds[] = {
		[TF_RECURRENCE_ADDS] = TF_PATTERN_STREAM,
		[TF_RECURRENCE_MIXES] = TF_PATTERN_RANDOM,
		[TF_RECURRENCE_LOADS] = TF_PATTERN_CHASE,
	};
	struct tf_change change = {
		recurrence.step, loop, instr + 1, 0, kinds[recurrence.kind], recurrence.inexact,
		recurrence.linked, recurrence.linked && recurrence.branches,
	};

	/* A cursor that wraps around, and starts where an argument says, is a probe as well. */
	for (int i = 0; i < TF_NR_PATTERN_ARGS && recurrence.wraps; i++) {
		if (start.args[i].effect == TF_EFFECT_WRAPPED && change.kind == TF_PATTERN_STREAM)
			change.kind = TF_PATTERN_RANDOM;
	}
	add_change(motions->graph->cfg, &start, change, /*either=*/true);
	return recurrence.wraps && change.kind == TF_PATTERN_STREAM ?
	       tf_motion__apply(start, TF_EFFECT_WRAPPED, 0) : start;
}

static struct tf_motion merge_motion(struct tf_motions *motions, const struct tf_node *node, int depth)
{
	const struct tf_cfg *cfg = motions->graph->cfg;
	bool is_phi = node->kind == TF_NODE_PHI;
	u32 loop = is_phi ? motions->loops.innermost[node->link] : tf_loops__at(&motions->loops, node->instr);
	struct tf_recurrence recurrence = {};
	struct tf_motion motion = {};

	if (is_phi && tf_cfg__goes_back(cfg, node->link, node->nr_inputs - 1))
		recurrence = tf_recurrences__find(&motions->recurrences, node, (struct tf_term){},
						  node->link);
	for (u32 i = 0; i < node->nr_inputs; i++) {
		if (!tf_recurrence__moves(recurrence) || !tf_cfg__goes_back(cfg, node->link, i))
			motion = merge(cfg, motion, input_motion(motions, node->inputs[i], loop, depth), true);
	}
	return tf_recurrence__moves(recurrence) ? recur(motions, motion, recurrence, loop, node->instr) :
						  motion;
}

static u32 nr_passes(const struct tf_motions *motions, const struct tf_node *node, u32 loop)
{
	return tf_table__get(&motions->passed, (u64)node->id << 32 | loop);
}

static bool changes_in(const struct tf_motion *motion, u32 loop, const struct tf_cfg *cfg)
{
	return motion->changes[0].kind &&
	       cfg->blocks[motion->changes[0].loop].rank >= cfg->blocks[loop].rank;
}

/* A word that stays in place is a variable: the function's stores say how that changes. */
static struct tf_motion load_motion(struct tf_motions *motions, const struct tf_node *node, int depth)
{
	const struct tf_cfg *cfg = motions->graph->cfg;
	u32 own = tf_loops__at(&motions->loops, node->instr);
	struct tf_motion address = input_motion(motions, node->inputs[0], own, depth);
	struct tf_motion motion = tf_motion__apply(address, TF_EFFECT_LOADED, 0);

	for (int i = 0; i < 2 && motion.changes[i].kind; i++) {
		motion.changes[i].known = node->instr + 1;
		if (address.changes[i].kind == TF_PATTERN_STREAM)
			motion.changes[i].stream_load = node->instr + 1;
	}
	tf_recurrences__for_each_store(&motions->recurrences, node->inputs[0], store) {
		u32 loop = tf_loops__common(&motions->loops, own, tf_loops__at(&motions->loops, store->instr));
		struct tf_recurrence recurrence;

		if (changes_in(&address, loop, cfg))
			continue;
		recurrence = tf_recurrences__find(&motions->recurrences, node, store->value, loop);
		if (tf_recurrence__moves(recurrence))
			motion = recur(motions, motion, recurrence, loop, node->instr);
		else if (loop != TF_NO_LOOP || tf_cfg__dominates(cfg, store->instr, node->instr))
			motion = merge(cfg, motion, input_motion(motions, store->value, own, depth), true);
	}
	if ((own != TF_NO_LOOP || tf_term__is(node->inputs[0], TF_NODE_FRAME)) && !node->narrow &&
	    nr_passes(motions, node->inputs[0].node, own))
		motion = merge(cfg, motion, changing(own, TF_PATTERN_RELOADED, node->instr), true);
	return motion;
}

/* A function that passes itself a pointer from its own argument walks a tree. */
static struct tf_motion entry_motion(struct tf_motions *motions, const struct tf_node *entry)
{
	const struct tf_graph *graph = motions->graph;
	const struct tf_term itself = tf_graph__fixed(graph, TF_NODE_IMAGE, graph->code->function->entry);
	struct tf_motion motion = {};
	const struct tf_node *node;
	u32 index = 0;

	while (index < TF_NR_PATTERN_ARGS && graph->code->arch->abi.args[index] != entry->reg)
		index++;
	if (index == TF_NR_PATTERN_ARGS)
		return changing(TF_NO_LOOP, TF_PATTERN_RELOADED, TF_NOWHERE);

	motion.args[index] = (struct tf_dependence){ 1, TF_EFFECT_SCALED };
	tf_graph__for_each_node(graph, node) {
		struct tf_recurrence recurrence;

		if (!tf_graph__is_call(graph, node) || !tf_term__equal(node->inputs[0], itself))
			continue;
		recurrence = tf_recurrences__find(&motions->recurrences, entry,
						  tf_graph__argument(graph, index, node->instr), TF_NO_LOOP);
		recurrence.branches |= motion.changes[0].kind;
		if (recurrence.kind == TF_RECURRENCE_LOADS)
			motion = recur(motions, motion, recurrence, TF_NO_LOOP, TF_NOWHERE);
	}
	return motion;
}

/* What a table's size makes of a key in memory is an index into that table. */
static struct tf_motion wrap(struct tf_motion motion)
{
	bool is_loaded = false;

	for (int i = 0; i < TF_NR_PATTERN_ARGS; i++) {
		if (motion.args[i].effect && motion.args[i].effect < TF_EFFECT_LOADED)
			return tf_motion__apply(motion, TF_EFFECT_WRAPPED, 0);
		is_loaded |= motion.args[i].effect;
	}
	return tf_motion__apply(motion, is_loaded && !motion.changes[0].kind ? TF_EFFECT_HASHED :
									       TF_EFFECT_WRAPPED, 0);
}

static struct tf_motion shift(struct tf_motion motion, u32 bits)
{
	for (struct tf_change *change = motion.changes; change < motion.changes + 2; change++) {
		u64 step = magnitude(change->step);

		if (change->kind != TF_PATTERN_STREAM)
			continue;
		/* It is a division if the step is a multiple of the divisor, or less than it. */
		if (step >> bits && step >> bits << bits != step)
			change->kind = TF_PATTERN_RANDOM;
		change->inexact |= !(step >> bits);
		change->step = step >> bits ? change->step >> bits : 0;
	}
	return tf_motion__apply(motion, TF_EFFECT_WRAPPED, 0);
}

static struct tf_motion computed_motion(struct tf_motions *motions, const struct tf_node *node,
					int depth)
{
	struct tf_motion left = motion_of(motions, node->inputs[0].node, depth);
	struct tf_motion right = motion_of(motions, node->inputs[1].node, depth);
	bool by_constant = tf_term__is(node->inputs[1], TF_NODE_ZERO);

	if (node->kind == TF_NODE_SUM)
		right = tf_motion__apply(right, TF_EFFECT_SCALED, node->scale);
	left = tf_motion__add(motions->graph->cfg, left, right);
	if (node->kind == TF_NODE_SHR)
		return shift(left, node->inputs[1].offset & 63);
	if (node->kind == TF_NODE_XOR && !by_constant)
		return tf_motion__apply(left, TF_EFFECT_HASHED, 0);
	if (node->kind == TF_NODE_AND && !by_constant)
		return wrap(left);
	/* A mask of all the high bits only aligns a pointer, or clears its tag. */
	if (node->kind == TF_NODE_AND && (u64)node->inputs[1].offset <= UINT32_MAX)
		return tf_motion__apply(left, TF_EFFECT_WRAPPED, 0);
	return left;
}

static struct tf_motion unfollowed_motion(struct tf_motions *motions, const struct tf_node *node,
					  int depth)
{
	u32 loop = tf_loops__at(&motions->loops, node->instr);
	struct tf_term sources[TF_MAX_SOURCES];
	struct tf_motion motion = {};
	bool is_product;
	u32 count = tf_graph__sources(motions->graph, node, sources, &is_product);

	/* A flag has only two values.  What a vector register gives may be anything. */
	if (!count)
		return changing(loop, node->kind == TF_NODE_NUMBER ? TF_PATTERN_RELOADED :
								     TF_PATTERN_UNKNOWN, node->instr);
	while (count--)
		motion = merge(motions->graph->cfg, motion,
			       input_motion(motions, sources[count], loop, depth), /*either=*/true);
	motion = is_product ? tf_motion__apply(motion, TF_EFFECT_SCALED, 2 * MAX_WRAPPED_STEP) :
			      wrap(motion);
	motion.changes[0].inexact = motion.changes[1].inexact = true;
	for (int i = 0; i < TF_NR_PATTERN_ARGS; i++)
		motion.args[i].factor = 0;
	return motion;
}

static struct tf_motion evaluate(struct tf_motions *motions, const struct tf_node *node, int depth)
{
	switch (node->kind) {
	case TF_NODE_ENTRY:
		return entry_motion(motions, node);
	case TF_NODE_LOAD:
		return load_motion(motions, node, depth);
	case TF_NODE_RESULT:
		return changing(tf_loops__at(&motions->loops, node->instr), TF_PATTERN_RESULT, node->instr);
	case TF_NODE_SUM ... TF_NODE_SHR:
		return computed_motion(motions, node, depth);
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		return merge_motion(motions, node, depth);
	default:
		return unfollowed_motion(motions, node, depth);
	}
}

static struct tf_motion motion_of(struct tf_motions *motions, const struct tf_node *node, int depth)
{
	struct tf_motion motion;

	if (!node || node->kind < TF_NR_FIXED_NODES)
		return fixed;
	if (motions->of_node[node->id])
		return *motions->of_node[node->id];
	if (depth > MAX_DEPTH || !motions->recurrences.steps_left)
		return changing(tf_loops__at(&motions->loops, node->instr), TF_PATTERN_UNKNOWN, node->instr);

	/* This is what a value finds that is only kept for the next round. */
	motions->of_node[node->id] = &fixed;
	motion = evaluate(motions, node, depth + 1);
	if (motions->recurrences.notes[node->id].in_chase && motion.changes[0].kind == TF_PATTERN_RANDOM)
		motion.changes[0].kind = TF_PATTERN_CHASE;
	motions->of_node[node->id] = tf_arena__dup(motions->graph->code->arena, &motion,
						   sizeof(motion)) ?: &fixed;
	return motion;
}

struct tf_motion tf_motions__of(struct tf_motions *motions, const struct tf_node *node, u32 loop)
{
	return seen_from(motions, motion_of(motions, node, 0), loop);
}

bool tf_motions__may_change(const struct tf_motions *motions, struct tf_term pointer, u32 loop)
{
	for (int offset = 0; offset < ITERATOR_BYTES; offset += 8) {
		tf_recurrences__for_each_store(&motions->recurrences, tf_term__plus(pointer, offset), store) {
			if (tf_loops__common(&motions->loops, loop,
					     tf_loops__at(&motions->loops, store->instr)) == loop)
				return true;
		}
	}
	return nr_passes(motions, pointer.node, loop) > 1;
}

static bool count_pass(struct tf_motions *motions, const struct tf_node *node, u32 loop)
{
	if (!node || node->kind == TF_NODE_IMAGE || node->kind == TF_NODE_ZERO)
		return true;
	return tf_table__set(&motions->passed, (u64)node->id << 32 | loop, nr_passes(motions, node, loop) + 1) &&
	       (loop == TF_NO_LOOP || count_pass(motions, node, tf_loops__outer(&motions->loops, loop)));
}

bool tf_motions__init(struct tf_motions *motions, const struct tf_graph *graph,
		      struct tf_arena *kept)
{
	const struct tf_node *node;

	*motions = (struct tf_motions){
		.graph = graph,
		.of_node = tf_arena__array(graph->code->arena, graph->nr_nodes, sizeof(*motions->of_node)),
	};
	if (!tf_loops__find(&motions->loops, graph->cfg, kept) ||
	    !tf_recurrences__init(&motions->recurrences, graph))
		return false;

	tf_graph__for_each_node(graph, node) {
		for (u32 i = 0; tf_graph__is_call(graph, node) && i < NR_ITERATOR_ARGS; i++) {
			if (!count_pass(motions, tf_graph__argument(graph, i, node->instr).node,
					tf_loops__at(&motions->loops, node->instr)))
				return false;
		}
	}
	return true;
}

void tf_motions__exit(struct tf_motions *motions)
{
	tf_recurrences__exit(&motions->recurrences);
	tf_table__exit(&motions->passed);
}
