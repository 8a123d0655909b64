// SPDX-License-Identifier: GPL-2.0
/*
 * An access's pattern is the change that the innermost loop around it makes to its address.
 * Outside of any loop, the address follows from arguments, and the callers tell.
 */
#include <linux/kernel.h>

#include "typeflow/callers/route.h"
#include "motion.h"

/* Earlier accesses through a pointer that are looked at. */
#define MAX_EARLIER 64

/* A motion, whose loops go by their first instruction plus 1, and what is known of those. */
struct movement {
	struct tf_motion motion;
	struct tf_work rounds[2];
	u32 trips[2];
};

/* An address, or an argument, at one instruction. */
struct value {
	const struct movement *movement;
	bool in_loop;		/* the instruction is */
	bool stays;		/* the pointer was touched before the innermost loop, which keeps it */
	bool first_touch;
	bool may_change;	/* what the pointer leads to, from round to round */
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
	struct tf_cache *cache;
	struct tf_motions motions;
	struct tf_trips trips;
	u32 *first_access;	/* for each node: an index plus 1 */
	u32 *next_access;	/* likewise, for each access */
};

const char *tf_pattern_kind__name(enum tf_pattern_kind kind)
{
	static const char * const names[] = {
		[TF_PATTERN_FIXED]	= "fixed",
		[TF_PATTERN_RELOADED]	= "(reloaded)",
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

/* Most values move alike, so that each movement is kept once. */
static const struct movement *keep_movement(struct writer *writer, struct tf_motion motion,
					    const struct tf_access *string)
{
	struct movement *kept, movement = { .motion = motion };

	for (int i = 0; i < 2 && motion.changes[i].loop != TF_NO_LOOP; i++) {
		const struct tf_cfg *cfg = writer->motions.graph->cfg;
		u32 loop = motion.changes[i].loop;

		movement.rounds[i] = tf_loops__round(&writer->motions.loops, loop);
		movement.trips[i] = writer->trips.constant[loop];
		movement.motion.changes[i].loop = 1 + (cfg->blocks[loop].first < cfg->blocks[loop].end ?
						       cfg->blocks[loop].first : tf_cfg__last_instr(cfg, loop));
	}
	/* A string instruction is a loop by itself. */
	if (string) {
		movement.motion.changes[1] = movement.motion.changes[0];
		movement.rounds[1] = movement.rounds[0];
		movement.trips[1] = movement.trips[0];
		movement.motion.changes[0] = (struct tf_change){
			string->uop->size, string->instr + 1, .kind = TF_PATTERN_STREAM,
		};
		movement.rounds[0] = (struct tf_work){ .instructions = 1 };
		movement.trips[0] = 0;
	}
	kept = tf_cache__keeps(writer->cache, keep_movement, tf_hash__bytes(&movement, sizeof(movement)),
			       sizeof(movement), NULL);
	if (kept)
		*kept = movement;
	return kept;
}

static struct value value_of(struct writer *writer, struct tf_term term, u32 instr,
			     const struct tf_access *string)
{
	const struct tf_graph *graph = writer->motions.graph;
	const struct tf_loops *loops = &writer->motions.loops;
	u32 loop = tf_loops__at(loops, instr), next = term.node ? writer->first_access[term.node->id] : 0;
	struct tf_motion motion = tf_motions__of(&writer->motions, term.node, loop);
	struct value value = {
		.movement = keep_movement(writer, motion, string),
		.in_loop = loop != TF_NO_LOOP,
		.first_touch = true,
		.may_change = term.node && loop != TF_NO_LOOP &&
			      tf_motions__may_change(&writer->motions, term, loop),
	};

	for (int steps = 0; next && steps < MAX_EARLIER; steps++, next = writer->next_access[next - 1]) {
		u32 other = graph->accesses[next - 1].instr;

		if (other == instr || !tf_cfg__dominates(graph->cfg, other, instr))
			continue;
		value.first_touch = false;
		value.stays |= !string && tf_loops__at(loops, other) != loop && motion.changes[0].loop != loop;
	}
	return value;
}

static void write_values(struct patterns *patterns, struct writer *writer, const struct tf_digest *digest)
{
	const struct tf_graph *graph = writer->motions.graph;

	for (u32 i = graph->nr_accesses; i--;) {
		u32 *first = &writer->first_access[graph->accesses[i].address.node->id];

		writer->next_access[i] = *first;
		*first = i + 1;
	}
	for (u32 i = 0; i < digest->nr_operands; i++) {
		const struct tf_access *access = &graph->accesses[digest->operands[i].access];

		patterns->operands[i] = value_of(writer, access->address, access->instr,
			graph->code->instrs[access->instr].flags & TF_INSN_REPEATS ? access : NULL);
	}
	for (u32 i = 0; i < digest->nr_calls; i++) {
		u32 instr = tf_code__at(graph->code, digest->calls[i].address);

		for (u32 k = 0; k < TF_NR_PATTERN_ARGS; k++)
			patterns->arguments[i][k] = value_of(writer, tf_graph__argument(graph, k, instr), instr, NULL);
	}
}

static const void *write_patterns(const struct tf_digest *digest, const struct tf_graph *graph,
				  struct tf_arena *kept)
{
	struct tf_arena *scratch = graph->code->arena;
	struct writer writer = {
		.cache = digest->cache,
		.first_access = tf_arena__array(scratch, graph->nr_nodes, sizeof(u32)),
		.next_access = tf_arena__array(scratch, graph->nr_accesses, sizeof(u32)),
	};
	struct patterns patterns = {
		.operands = tf_arena__array(kept, digest->nr_operands, sizeof(*patterns.operands)),
		.arguments = tf_arena__array(kept, digest->nr_calls, sizeof(*patterns.arguments)),
	};
	bool ready = tf_motions__init(&writer.motions, graph, kept);

	if (ready)
		tf_trips__find(&writer.trips, &writer.motions);
	if (ready && !scratch->exhausted && !kept->exhausted)
		write_values(&patterns, &writer, digest);
	tf_motions__exit(&writer.motions);

	patterns.reach = writer.motions.loops.reach;
	patterns.nr_trip_sites = writer.trips.nr_sites;
	patterns.trip_sites = tf_arena__dup(kept, writer.trips.sites,
					    writer.trips.nr_sites * sizeof(*writer.trips.sites));
	if (!ready || scratch->exhausted || kept->exhausted || tf_cache__status(digest->cache))
		return NULL;
	return tf_arena__dup(kept, &patterns, sizeof(patterns));
}

/* What the values at one instruction make of an address.  @change is of the loop that decides. */
struct verdict {
	struct tf_change change;
	struct tf_motion rest;
	struct tf_work round;
	u32 trips;
	bool in_loop;
	bool passed_loop;
};

/* Adds what @value does to the address, through @dependence. */
static void add_value(struct verdict *verdict, const struct value *value,
		      struct tf_dependence dependence, bool of_start)
{
	struct tf_motion motion = tf_motion__apply(value->movement->motion, dependence.effect,
						   dependence.factor ?: 1);
	int level = of_start && motion.changes[0].loop;
	struct tf_change change = motion.changes[level];

	verdict->passed_loop |= level;
	verdict->in_loop |= value->in_loop && !level;
	if (!level && value->in_loop && (value->stays || !change.loop))
		change = (struct tf_change){};
	if (!change.kind && value->may_change && dependence.effect >= TF_EFFECT_LOADED)
		change.kind = TF_PATTERN_RELOADED;
	change.inexact |= !dependence.factor;

	motion.changes[0] = motion.changes[1] = (struct tf_change){};
	verdict->rest = tf_motion__add(NULL, verdict->rest, motion);
	if (change.kind == TF_PATTERN_STREAM && verdict->change.kind == TF_PATTERN_STREAM &&
	    change.loop == verdict->change.loop) {
		verdict->change.step += change.step;
		verdict->change.inexact |= change.inexact;
	} else if (change.kind > verdict->change.kind) {
		verdict->change = change;
		verdict->round = value->movement->rounds[level];
		verdict->trips = value->movement->trips[level];
	}
}

static u64 address_of(const struct tf_digest *digest, u32 index_plus_one)
{
	return index_plus_one ? digest->results.sites[index_plus_one - 1].address : 0;
}

/* Takes @trace to the instruction at @address, about which there is this @verdict. */
static void conclude(struct tf_pattern_trace *trace, const struct tf_digest *digest,
		     const struct patterns *patterns, u64 address, const struct verdict *verdict)
{
	struct tf_work here = patterns->reach[tf_digest__site(digest, address) - digest->results.sites];
	const struct tf_change *change = &verdict->change;
	struct tf_pattern *pattern = &trace->pattern;
	struct tf_work lead = pattern->lead;

	trace->cache = digest->cache;
	trace->place = address;
	trace->of_start &= !verdict->passed_loop;
	trace->open = false;
	for (int i = 0; i < TF_NR_PATTERN_ARGS; i++) {
		trace->args[i] = verdict->rest.args[i];
		trace->open |= trace->args[i].effect && !verdict->in_loop && !change->loop;
	}
	if (change->kind >= trace->own_kind) {
		struct tf_work known = change->known ? patterns->reach[change->known - 1] : (struct tf_work){};

		/* A rotated loop fetches the next round's pointer at its bottom. */
		if (known.instructions > here.instructions)
			here = tf_work__add(here, verdict->round);
		trace->own_kind = change->kind;
		*pattern = (struct tf_pattern){
			.known = address_of(digest, change->known),
			.stream_load = address_of(digest, change->stream_load),
			.lead = tf_work__add(lead, tf_work__subtract(here, known)),
			.stride = change->kind == TF_PATTERN_STREAM && !change->inexact &&
				  change->step == (s32)change->step ? change->step : 0,
			.linked = change->kind == TF_PATTERN_CHASE && change->linked,
			.branches = change->kind == TF_PATTERN_CHASE && change->linked && change->branches,
		};
	} else if (change->loop) {
		/* The callee makes the address, but it is this loop that repeats it. */
		pattern->known = pattern->stream_load = 0;
	} else {
		return;
	}
	pattern->flow = digest->cache->flow;
	pattern->instruction = address;
	pattern->loop = address_of(digest, change->loop);
	pattern->round = verdict->round;
	pattern->trips = verdict->trips;
	pattern->kind = trace->own_kind ?: trace->open ? TF_PATTERN_ARGUMENT : TF_PATTERN_FIXED;
}

int typeflow__pattern(struct typeflow *flow, struct tf_query query, const struct tf_answer *known,
		      bool of_start, struct tf_pattern_trace *trace)
{
	const struct tf_digest *digest = tf_cache__digest_at(&flow->cache, query.address);
	const struct tf_operand *operand = tf_digest__sampled(digest, query, known);
	const struct patterns *patterns = operand ? tf_digest__chapter(digest, write_patterns) : NULL;
	struct verdict verdict = {};

	*trace = (struct tf_pattern_trace){ .pattern.kind = TF_PATTERN_UNKNOWN, .of_start = of_start };
	if (patterns) {
		const struct value *value = &patterns->operands[operand - digest->operands];

		trace->first_touch = value->first_touch;
		add_value(&verdict, value, (struct tf_dependence){ 1, TF_EFFECT_SCALED }, of_start);
		conclude(trace, digest, patterns, operand->address, &verdict);
	}
	return tf_cache__status(&flow->cache);
}

/* A chain that comes back to a function with a pointer to load from is a walk by recursion. */
static bool closes_cycle(struct tf_pattern_trace *trace, const struct tf_step *step, bool loads)
{
	u64 *last = trace->loaded_in;

	for (size_t i = 0; loads && i < ARRAY_SIZE(trace->loaded_in); i++) {
		if (last[i] == step->call->address)
			return true;
	}
	if (loads) {
		memmove(last + 1, last, sizeof(trace->loaded_in) - sizeof(*last));
		last[0] = step->call->address;
	}
	return false;
}

static void take_step(struct tf_pattern_trace *trace, const struct tf_step *step)
{
	const struct patterns *patterns = tf_digest__chapter(step->caller, write_patterns);
	struct verdict verdict = {};
	bool loads = false;

	trace->open = patterns;
	for (int i = 0; patterns && i < TF_NR_PATTERN_ARGS; i++) {
		const struct value *value = &patterns->arguments[step->call - step->caller->calls][i];

		if (!trace->args[i].effect)
			continue;
		add_value(&verdict, value, trace->args[i], trace->of_start);
		for (int k = 0; k < TF_NR_PATTERN_ARGS; k++)
			loads |= value->movement->motion.args[k].effect == TF_EFFECT_LOADED;
	}
	if (closes_cycle(trace, step, loads)) {
		verdict.change = (struct tf_change){ .kind = TF_PATTERN_CHASE, .linked = true };
		verdict.in_loop = true;
	}
	if (patterns)
		conclude(trace, step->caller, patterns, step->call->address, &verdict);
}

struct outcome {
	const struct tf_pattern_trace *start;
	struct tf_pattern_trace end;
};

/* All routes must give the same pattern.  A jump through a pointer is taken only for lack of others. */
static bool take_route(void *context, const struct tf_route *route)
{
	struct outcome *outcome = context;
	struct tf_pattern_trace next = *outcome->start, *end = &outcome->end;

	if (end->cache && !route->steps[route->count - 1].call->target)
		return true;
	for (u32 i = route->count; i-- && next.open;)
		take_step(&next, &route->steps[i]);
	if (end->cache && end->pattern.kind != next.pattern.kind)
		return false;
	next.open &= !end->cache || !memcmp(end->args, next.args, sizeof(next.args));
	*end = next;
	return true;
}

int typeflow__follow_pattern(struct typeflow *caller, u64 address, enum tf_unwinding unwinding,
			     struct tf_pattern_trace *trace)
{
	struct outcome outcome = { .start = trace };
	struct tf_cache *callee = trace->cache;

	if (tf_routes__visit(callee, trace->place, &caller->cache, address, unwinding, take_route,
			     &outcome) && outcome.end.cache)
		*trace = outcome.end;
	else
		trace->open = false;
	return tf_cache__status(&caller->cache) ?: tf_cache__status(callee);
}

u64 typeflow__find_call(struct typeflow *caller, u64 address, const struct tf_pattern_trace *trace)
{
	const struct tf_digest *digest = tf_cache__digest_at(&caller->cache, address);
	u64 entry = tf_cache__digest_at(trace->cache, trace->place)->entry, found = 0;
	const struct patterns *patterns = tf_digest__chapter(digest, write_patterns);

	for (u32 i = 0; patterns && digest->cache == trace->cache && i < digest->nr_calls; i++) {
		if (digest->calls[i].target == entry && !digest->calls[i].is_tail &&
		    (!found || patterns->arguments[i][0].in_loop))
			found = digest->calls[i].address;
	}
	return found;
}

int typeflow__trip_expr(struct typeflow *flow, u64 address, struct tf_trip_expr *expr)
{
	const struct patterns *patterns =
		tf_digest__chapter(tf_cache__digest_at(&flow->cache, address), write_patterns);
	const struct tf_trip_site *site = patterns ?
		tf_find_address(patterns->trip_sites, patterns->nr_trip_sites, address) : NULL;

	*expr = site ? site->expr : (struct tf_trip_expr){};
	return tf_cache__status(&flow->cache);
}
