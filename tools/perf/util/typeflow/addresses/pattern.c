// SPDX-License-Identifier: GPL-2.0
/*
 * Each source of an address changes in some loop: as a stream if something is added to it,
 * as a chase if something is loaded through it, and else at random.  A load makes a stream
 * indirect, and a hash makes anything random.  The innermost loop decides.  Outside of any
 * loop the address follows from arguments, and the callers tell.
 */
#include <linux/log2.h>

#include "typeflow/callers/route.h"
#include "loops.h"

/* A larger step is no stream once it wraps around. */
#define MAX_WRAPPED_STEP	4096
/* The accesses through one pointer that are looked at. */
#define MAX_ACCESSES		64

/* What a loop does to a value.  As in struct tf_pattern, but with an instruction's index plus 1. */
struct change {
	s64 step;
	struct tf_work round;
	u32 block;		/* that heads the loop */
	u32 loop;
	u32 stream_load;
	u32 kind;
	bool inexact;
	bool wraps;
	bool linked;
	bool branches;
};

/* The two innermost loops that change a value, the inner first. */
struct motion {
	struct change changes[2];
	struct tf_dependence args[TF_NR_PATTERN_ARGS];
};

/* An address, or an argument, at one instruction. */
struct value {
	const struct motion *motion;
	bool in_loop;		/* the instruction is */
	bool stays;		/* the innermost loop keeps a pointer that was touched before */
	bool first_touch;
	bool may_change;	/* what the pointer leads to, unseen */
	bool is_partial;	/* it may have more sources than a form holds */
};

/* What a digest says of patterns. */
struct patterns {
	struct value *operands;
	struct value (*arguments)[TF_NR_PATTERN_ARGS];
	struct tf_work *reach;
	struct tf_trip_site *trip_sites;
	u32 nr_trip_sites;
};

struct writer {
	const struct tf_digest *digest;
	const struct tf_graph *graph;
	const struct tf_form *const *forms;
	struct tf_loops loops;
	const struct tf_access **first_access;	/* through each node */
	const struct tf_access **next_access;
};

#define for_each_access_through(writer, node, access)					\
	for (const struct tf_access *access = (writer)->first_access[(node)->id]; access;	\
	     access = (writer)->next_access[access - (writer)->graph->accesses])

const char *tf_pattern_kind__name(enum tf_pattern_kind kind)
{
	static const char * const names[] = {
		[TF_PATTERN_FIXED]	= "fixed",
		[TF_PATTERN_UNFOLLOWED]	= "(not followed)",
		[TF_PATTERN_STREAM]	= "stream",
		[TF_PATTERN_RESULT]	= "(result of a call)",
		[TF_PATTERN_INDIRECT]	= "indirect",
		[TF_PATTERN_RANDOM]	= "random",
		[TF_PATTERN_CHASE]	= "chase",
		[TF_PATTERN_ARGUMENT]	= "(argument)",
		[TF_PATTERN_UNKNOWN]	= "(unknown)",
	};

	return names[kind];
}

static struct change apply(struct change change, enum tf_effect effect, s64 factor)
{
	bool is_stream = change.kind == TF_PATTERN_STREAM;

	change.wraps |= effect == TF_EFFECT_WRAPPED;
	/* A chase that is no walk over links goes through the hash itself. */
	if ((effect == TF_EFFECT_HASHED && change.kind &&
	     (change.kind != TF_PATTERN_CHASE || change.linked)) ||
	    (is_stream && change.wraps && tf_distance(change.step, 0) > MAX_WRAPPED_STEP) ||
	    (change.kind == TF_PATTERN_RESULT && (effect == TF_EFFECT_WRAPPED || factor != 1)))
		change.kind = TF_PATTERN_RANDOM;
	else if (is_stream && effect == TF_EFFECT_LOADED)
		change.kind = TF_PATTERN_INDIRECT;
	change.step = (u64)change.step * factor;
	change.inexact |= !factor;
	change.linked &= effect == TF_EFFECT_SCALED && factor == 1;
	return change;
}

/* Of two changes by one loop. */
static void combine(struct change *change, struct change other)
{
	if (other.kind > change->kind) {
		*change = other;
	} else if (other.kind == change->kind) {
		change->step = tf_add(change->step, other.step);
		change->inexact |= other.inexact;
		change->linked |= other.linked;
		change->branches |= other.branches;
	}
}

/* What it means that @round is a value's own part in its next one. */
static struct change recurrence(const struct tf_part *round)
{
	struct change change = { .kind = TF_PATTERN_RANDOM };

	if (round->flags & TF_PART_ADVANCES)
		return (struct change){
			.kind = TF_PATTERN_STREAM,
			.wraps = round->effect == TF_EFFECT_WRAPPED,
			/* A cursor may also stay where it is. */
			.step = round->added.offset ?: (s64)round->added.stride,
			.inexact = round->added.stride &&
				   round->added.stride != tf_distance(round->added.offset, 0),
		};
	if (round->loads || round->effect == TF_EFFECT_PASSED) {
		change.kind = TF_PATTERN_CHASE;
		change.linked = round->flags & TF_PART_POINTER;
		change.branches = round->added.stride;
	} else if (!round->source || (round->effect == TF_EFFECT_SCALED && round->factor == 1)) {
		change.kind = TF_PATTERN_FIXED;
	}
	return change;
}

static struct motion motion_of(const struct writer *writer, struct tf_term term, u32 loop,
			       int depth);

/* A word that stays in place is a variable, and the function's stores say how it changes. */
static struct change load_change(const struct writer *writer, const struct tf_node *load, int depth)
{
	u32 own = tf_loops__at(&writer->loops, load->instr);
	bool has_calls = own != TF_NO_LOOP && tf_loops__round(&writer->loops, own).calls;
	struct change change = {};

	if (has_calls || tf_term__is(load->inputs[0], TF_NODE_FRAME))
		change = (struct change){ .kind = TF_PATTERN_UNFOLLOWED,
					  .block = has_calls ? own : TF_NO_LOOP };

	for_each_access_through(writer, load->inputs[0].node, store) {
		u32 loop = tf_loops__common(&writer->loops, own,
					    tf_loops__at(&writer->loops, store->instr));
		struct change stored = {};
		struct tf_form form;

		if (store->uop->op != TF_OP_STORE ||
		    store->address.offset != load->inputs[0].offset)
			continue;
		tf_form__of(&form, writer->forms, store->value);
		tf_form__for_each_part(&form, part) {
			if (part->source->kind == TF_NODE_LOAD &&
			    tf_term__equal(part->source->inputs[0], store->address))
				stored = recurrence(part);
		}
		stored.block = loop;
		if (!stored.kind &&
		    (loop != TF_NO_LOOP ||
		     tf_cfg__dominates(writer->graph->cfg, store->instr, load->instr))) {
			stored.kind = TF_PATTERN_UNFOLLOWED;
			if (!depth)
				stored = motion_of(writer, store->value, own, depth + 1).changes[0];
		}
		if (stored.kind > change.kind)
			change = stored;
	}
	return change;
}

/* A function that passes itself a pointer from its own argument walks a tree. */
static struct change argument_change(const struct writer *writer, u32 index)
{
	struct change change = { .kind = index < TF_NR_PATTERN_ARGS ? TF_PATTERN_FIXED :
								      TF_PATTERN_UNFOLLOWED };

	tf_digest__for_each_call(writer->digest, call) {
		if (index < TF_NR_PATTERN_ARGS && call->target == writer->digest->entry &&
		    call->origins[index].args == 1 << index && call->origins[index].loads)
			change = (struct change){ .kind = TF_PATTERN_CHASE,
						  .linked = true,
						  .branches = true };
	}
	return change;
}

static struct change change_of(const struct writer *writer, const struct tf_part *part, int depth)
{
	const struct tf_part *round = &writer->forms[part->source->id]->round;
	struct change change = { .kind = TF_PATTERN_UNFOLLOWED };

	if (part->source->kind == TF_NODE_PHI)
		change = recurrence(round);
	else if (part->source->kind == TF_NODE_RESULT)
		change.kind = TF_PATTERN_RESULT;
	change.block = writer->graph->cfg->blocks[part->block].loop;

	if (part->source->kind == TF_NODE_LOAD)
		change = load_change(writer, part->source, depth);
	else if (part->source->kind == TF_NODE_ENTRY)
		change = argument_change(writer, part->argument);
	/* What a call makes of a cursor is the next node only if it is used as a pointer. */
	else if (part->source->kind == TF_NODE_PHI && round->effect == TF_EFFECT_PASSED &&
		 !(part->flags & TF_PART_POINTER))
		change.kind = TF_PATTERN_RANDOM;

	if (!change.kind && part->effect == TF_EFFECT_HASHED)
		change = (struct change){ .kind = TF_PATTERN_RANDOM };
	/* Between two calls, a pointer that lies behind another may well be changed. */
	else if (!change.kind && part->source->kind == TF_NODE_LOAD && part->loads)
		change = (struct change){ .kind = TF_PATTERN_UNFOLLOWED };
	change.stream_load = change.stream_load ?: part->first_load;
	change.inexact |= part->source->kind == TF_NODE_PHI && part->block != part->source->link;
	/* A loop may go on to the next node before it uses that. */
	if (change.linked && (part->flags & TF_PART_POINTER) && round->source &&
	    (!part->loads || part->added.offset == round->added.offset))
		return change;
	return apply(change, part->effect, part->factor);
}

static struct motion motion_of(const struct writer *writer, struct tf_term term, u32 loop,
			       int depth)
{
	const struct tf_block *blocks = writer->graph->cfg->blocks;
	struct motion motion = {};
	struct change *changes = motion.changes;
	struct tf_form form;

	tf_form__of(&form, writer->forms, term);
	changes[0].kind = form.reached && term.node ? 0 : TF_PATTERN_UNKNOWN;
	tf_form__for_each_part(&form, part) {
		struct change change = change_of(writer, part, depth), other;
		u32 index = part->argument, own = change.block;

		if (index < TF_NR_PATTERN_ARGS)
			motion.args[index] = (struct tf_dependence){
				part->factor == (s16)part->factor ? part->factor : 0, part->effect
			};

		/* What a loop ends with changes in the loop around that, by no one step. */
		change.block = tf_loops__common(&writer->loops, own, loop);
		change.inexact |= change.block != own;
		for (int i = 0; i < 2 && change.kind && part->effect != TF_EFFECT_PASSED; i++) {
			other = changes[i];
			if (!other.kind || other.block == change.block) {
				combine(&changes[i], change);
				break;
			}
			if (blocks[change.block].rank > blocks[other.block].rank) {
				changes[i] = change;
				change = other;
			}
		}
	}
	/* The probes of a hash table are few, and the first one is what waits. */
	if (changes[0].kind == TF_PATTERN_STREAM && changes[0].wraps &&
	    changes[1].kind == TF_PATTERN_RANDOM)
		changes[0].kind = TF_PATTERN_RANDOM;
	return motion;
}

/* @size is that of an element, for a string instruction, which is a loop by itself. */
static struct value value_of(const struct writer *writer, struct tf_term term, u32 instr, u32 size)
{
	const struct tf_cfg *cfg = writer->graph->cfg;
	u32 loop = tf_loops__at(&writer->loops, instr);
	struct motion *kept, motion = motion_of(writer, term, loop, 0);
	struct value value = {
		.in_loop = loop != TF_NO_LOOP,
		.first_touch = true,
		.is_partial = term.node && writer->forms[term.node->id]->nr_parts == TF_MAX_PARTS,
		.may_change = tf_term__is(term, TF_NODE_FRAME) ||
			      (loop == TF_NO_LOOP ?
				       tf_term__is(term, TF_NODE_LOAD) :
				       tf_loops__round(&writer->loops, loop).calls > 1),
	};

	for_each_access_through(writer, term.node ?: writer->graph->fixed[0], other) {
		if (other->instr == instr || !tf_cfg__dominates(cfg, other->instr, instr))
			continue;
		value.first_touch = false;
		value.stays |= tf_loops__at(&writer->loops, other->instr) != loop &&
			       motion.changes[0].block != loop && !size;
	}
	for (struct change *change = motion.changes; change < motion.changes + 2 && change->block;
	     change++) {
		change->round = tf_loops__round(&writer->loops, change->block);
		change->loop = 1 + min(cfg->blocks[change->block].first, cfg->code->nr_instrs - 1);
	}
	if (size) {
		motion.changes[1] = motion.changes[0];
		motion.changes[0] = (struct change){
			size, { 1, 0, 0 }, .loop = instr + 1, .kind = TF_PATTERN_STREAM
		};
	}
	/* Most values move alike. */
	kept = tf_cache__keeps(writer->digest->cache, value_of,
			       tf_hash__bytes(&motion, sizeof(motion)), sizeof(motion), NULL);
	value.motion = memcpy(kept, &motion, sizeof(motion));
	return value;
}

/* With a constant count, a string instruction only clears or copies one struct. */
static bool is_string(const struct tf_graph *graph, u32 index)
{
	const struct tf_instr *instr = &graph->code->instrs[index];

	tf_instr__for_each_uop(instr, uop) {
		if ((instr->flags & TF_INSN_REPEATS) && uop->op == TF_OP_SET &&
		    uop->index < TF_MAX_MACHINE_REGS)
			return !tf_term__is(tf_graph__register(graph, uop->index, index),
					    TF_NODE_ZERO);
	}
	return false;
}

static const void *write_patterns(const struct tf_digest *digest, const struct tf_graph *graph,
				  struct tf_arena *kept)
{
	struct tf_arena *scratch = graph->code->arena;
	struct writer writer = {
		digest,
		graph,
		digest->forms,
		.first_access = tf_arena__array(scratch, graph->nr_nodes,
						sizeof(*writer.first_access)),
		.next_access = tf_arena__array(scratch, graph->nr_accesses,
					       sizeof(*writer.next_access)),
	};
	struct patterns patterns = {
		.operands = tf_arena__array(kept, digest->nr_operands, sizeof(*patterns.operands)),
		.arguments = tf_arena__array(kept, digest->nr_calls, sizeof(*patterns.arguments)),
	};
	u32 *counts = tf_arena__array(scratch, graph->nr_nodes, sizeof(*counts));
	const struct tf_access *access;

	tf_loops__find(&writer.loops, graph->cfg, kept);
	tf_graph__for_each_access(graph, access) {
		u32 id = access->address.node->id;

		if ((access->uop->flags & TF_UOP_IMPLICIT) ||
		    (id < TF_NR_FIXED_NODES && access->uop->op != TF_OP_STORE) ||
		    counts[id]++ >= MAX_ACCESSES)
			continue;
		writer.next_access[access - graph->accesses] = writer.first_access[id];
		writer.first_access[id] = access;
	}
	for (u32 i = 0; i < digest->nr_operands; i++) {
		access = &graph->accesses[digest->operands[i].access];
		patterns.operands[i] =
			value_of(&writer, access->address, access->instr,
				 is_string(graph, access->instr) ? access->uop->size : 0);
	}
	for (u32 i = 0; i < digest->nr_calls; i++) {
		u32 instr = tf_code__at(graph->code, digest->calls[i].address);

		for (u32 k = 0; k < TF_NR_PATTERN_ARGS; k++)
			patterns.arguments[i][k] =
				value_of(&writer, tf_graph__argument(graph, k, instr), instr, 0);
	}
	patterns.reach = writer.loops.reach;
	patterns.nr_trip_sites = tf_loops__find_trips(&writer.loops, graph, digest->forms,
						      &patterns.trip_sites);
	tf_arena__keep(kept, patterns.trip_sites, patterns.nr_trip_sites);
	return tf_arena__dup(kept, &patterns, sizeof(patterns));
}

/* What the loop around the instruction at @address does to what follows from its @values. */
static struct change take_values(struct tf_pattern_trace *trace, u64 address,
				 const struct value *values)
{
	struct tf_pattern_trace before = *trace;
	bool in_loop = false, loads = false;
	struct change all = {};

	memset(trace->args, 0, sizeof(trace->args));
	trace->frame.open = false;
	for (int i = 0; i < TF_NR_PATTERN_ARGS; i++) {
		struct tf_dependence outer = before.args[i];
		const struct motion *motion = outer.effect ? values[i].motion : NULL;
		int level = motion && before.of_start && motion->changes[0].loop;
		struct change change;

		if (!motion)
			continue;
		change = apply(motion->changes[level], outer.effect, outer.factor);
		if (!level && values[i].in_loop && (values[i].stays || !change.loop))
			change = (struct change){};
		if (!change.kind && (values[i].is_partial ||
				     (values[i].may_change && outer.effect >= TF_EFFECT_LOADED)))
			change.kind = TF_PATTERN_UNFOLLOWED;
		combine(&all, change);
		trace->of_start &= !level;
		in_loop |= values[i].in_loop && !level;

		for (int k = 0; k < TF_NR_PATTERN_ARGS; k++) {
			struct tf_dependence inner = motion->args[k];

			loads |= inner.effect == TF_EFFECT_LOADED;
			trace->frame.open |= inner.effect;
			if (inner.effect && max(inner.effect, outer.effect) > trace->args[k].effect)
				trace->args[k] = (struct tf_dependence){
					inner.factor * outer.factor, max(inner.effect, outer.effect)
				};
		}
	}
	/* To come back to a call that loads the pointer is to walk by recursion. */
	if (loads && trace->loading == address)
		all = (struct change){ .kind = TF_PATTERN_CHASE, .linked = true };
	if (loads && is_power_of_2(++trace->nr_loading))
		trace->loading = address;
	trace->frame.open &= !in_loop && !all.loop && all.kind < TF_PATTERN_CHASE;
	return all;
}

/* Takes @trace to the instruction at @address, where the address follows from these @values. */
static void take_place(struct tf_pattern_trace *trace, const struct tf_digest *digest,
		       const struct patterns *patterns, u64 address, const struct value *values)
{
	const struct tf_site *sites = digest->results.sites;
	struct tf_work here = patterns->reach[tf_digest__site(digest, address) - sites];
	struct change change = take_values(trace, address, values);
	bool exact = change.kind == TF_PATTERN_STREAM && !change.inexact;
	u32 load = change.stream_load;
	bool linked = change.kind == TF_PATTERN_CHASE && change.linked;
	struct tf_pattern *pattern = &trace->pattern;

	trace->frame.cache = digest->cache;
	trace->frame.place = address;
	if (change.kind >= trace->own_kind) {
		trace->own_kind = change.kind;
		*pattern = (struct tf_pattern){
			.stream_load = load ? sites[load - 1].address : 0,
			.stride = exact && change.step == (s32)change.step ? change.step : 0,
			.linked = linked,
			.branches = linked && change.branches,
		};
	} else if (change.loop || trace->own_kind < TF_PATTERN_STREAM) {
		/* The callee makes the address, but it is this loop that repeats it. */
		pattern->stream_load = 0;
	} else {
		return;
	}
	pattern->flow = digest->cache->flow;
	pattern->instruction = address;
	pattern->loop = change.loop ? sites[change.loop - 1].address : 0;
	/* The shortest round may well pass the instruction by. */
	here = tf_work__add(here, (struct tf_work){ 1, !!tf_digest__call(digest, address), 0 });
	here = tf_work__subtract(here, change.loop ? patterns->reach[change.loop - 1] : here);
	pattern->round = tf_work__add(change.round, tf_work__subtract(here, change.round));
	pattern->kind = trace->frame.open && trace->own_kind < TF_PATTERN_STREAM ?
			TF_PATTERN_ARGUMENT : trace->own_kind;
}

/* All routes must agree.  A jump through a pointer is taken only for lack of others. */
static bool take_route(const void *start, const struct tf_route *route, void *outcome)
{
	struct tf_pattern_trace next = *(const struct tf_pattern_trace *)start, *end = outcome;

	if (end->frame.cache && !route->steps[route->count - 1].call->target)
		return true;
	for (u32 i = route->count; i-- && next.frame.open;) {
		const struct tf_step *step = &route->steps[i];
		const struct patterns *patterns = tf_digest__chapter(step->caller, write_patterns);

		take_place(&next, step->caller, patterns, step->call->address,
			   patterns->arguments[step->call - step->caller->calls]);
	}
	if (end->frame.cache && end->pattern.kind != next.pattern.kind)
		return false;
	next.frame.open &= !end->frame.cache || !memcmp(end->args, next.args, sizeof(next.args));
	*end = next;
	return true;
}

void typeflow__pattern(struct typeflow *flow, struct tf_query query, const struct tf_answer *known,
		       bool of_start, struct tf_pattern_trace *trace)
{
	static const struct tf_question question = { .size = sizeof(*trace), .take = take_route };
	const struct tf_digest *digest = tf_cache__digest_at(&flow->cache, query.address);
	const struct tf_operand *operand = tf_digest__sampled(digest, query, known);
	const struct patterns *patterns = operand ? tf_digest__chapter(digest, write_patterns) :
						    NULL;

	*trace = (struct tf_pattern_trace){
		.frame.question = &question,
		.pattern.kind = TF_PATTERN_UNKNOWN,
		.of_start = of_start,
		.args[0] = { 1, TF_EFFECT_SCALED },
	};
	if (patterns) {
		trace->first_touch = patterns->operands[operand - digest->operands].first_touch;
		take_place(trace, digest, patterns, operand->address,
			   &patterns->operands[operand - digest->operands]);
	}
}

u64 typeflow__find_call(struct typeflow *caller, u64 address, const struct tf_caller_frame *frame)
{
	const struct tf_digest *digest = tf_cache__digest_at(&caller->cache, address);
	u64 entry = tf_cache__digest_at(frame->cache, frame->place)->entry, found = 0;
	const struct patterns *patterns = tf_digest__chapter(digest, write_patterns);

	for (u32 i = 0; patterns && digest->cache == frame->cache && i < digest->nr_calls; i++) {
		if (digest->calls[i].target == entry && !digest->calls[i].is_tail &&
		    (!found || patterns->arguments[i][0].in_loop))
			found = digest->calls[i].address;
	}
	return found;
}

struct tf_trip_expr typeflow__trip_expr(struct typeflow *flow, u64 address)
{
	const struct patterns *patterns =
		tf_digest__chapter(tf_cache__digest_at(&flow->cache, address), write_patterns);
	const struct tf_trip_site *site = patterns ?
		tf_find_address(patterns->trip_sites, patterns->nr_trip_sites, address) : NULL;

	return site ? site->expr : (struct tf_trip_expr){};
}
