// SPDX-License-Identifier: GPL-2.0
/* Gathers every object that a pointer may point into, and how well each is known. */
#include "typeflow/ir/abi.h"
#include "gather.h"

/* Additions and masks between a pointer and the address that is made from it. */
#define MAX_STEPS 8

/* How far past its object a pointer is still taken to be about that object. */
#define TF_MAX_STRAY_BYTES (1 << 16)

#define MAX_WEIGHED_RANGES 16U

/* These find how far what is said in one part of a function holds at an instruction in another. */
static inline void weigh_point(struct tf_point here, struct tf_point there, struct tf_cand *cand)
{
	u32 distance = tf_distance(there.position, here.position);
	enum tf_dominance dominance = TF_DOM_NONE;

	if (there.tree_first == here.tree_first)
		dominance = there.position <= here.position ? TF_DOM_DOMINATES :
							      TF_DOM_LATER_IN_BLOCK;
	else if (here.tree_first - there.tree_first < there.tree_size)
		dominance = TF_DOM_DOMINATES;
	else if (there.tree_first - here.tree_first < here.tree_size)
		dominance = TF_DOM_DOMINATED;

	if (dominance > cand->dominance ||
	    (dominance == cand->dominance && distance < cand->distance)) {
		cand->dominance = dominance;
		cand->distance = distance;
	}
}

static void weigh_spans(const struct tf_gather *gather, const struct tf_constraint *constraint,
			struct tf_cand *cand)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	const struct tf_span *spans = constraint->spans;
	u32 instr = gather->instr, count = constraint->nr_spans;
	struct tf_point here;

	for (u32 i = 0; i < count; i++) {
		if (spans[i].first <= instr && instr < spans[i].end) {
			cand->dominance = TF_DOM_LIVE;
			cand->distance = min(cand->distance, instr - spans[i].first);
			cand->depth = max(cand->depth, spans[i].depth + 1);
		}
	}
	if (cand->dominance == TF_DOM_LIVE)
		return;

	here = tf_cfg__point(cfg, instr);
	for (u32 i = 0; i < count; i++) {
		if (spans[i].first < cfg->code->nr_instrs)
			weigh_point(here, spans[i].start, cand);
	}
}

static void weigh_scope(const struct tf_gather *gather, const struct tf_scope *scope,
			struct tf_cand *cand)
{
	const struct tf_cfg *cfg = gather->solver->graph->cfg;
	const struct tf_code *code = cfg->code;

	if (tf_scope__holds(scope, code->instrs[gather->instr].address)) {
		cand->dominance = TF_DOM_LIVE;
		return;
	}
	for (u32 i = 0; i < min(scope->nr_ranges, MAX_WEIGHED_RANGES); i++) {
		u32 first = tf_code__from(code, scope->ranges[i].start);

		if (first < code->nr_instrs)
			weigh_point(tf_cfg__point(cfg, gather->instr), tf_cfg__point(cfg, first),
				    cand);
	}
}

/* Moves @cand by the number @step.  Return: whether it is still worth a look. */
static bool move(struct tf_cand *cand, struct tf_value step)
{
	const struct tf_type *type = cand->object.type;

	cand->object.offset = tf_add(cand->object.offset, step.offset);
	cand->object.stride = tf_gcd(cand->object.stride, step.stride);
	cand->in_array = tf_object__steps_over(cand->object);
	cand->inside = true;
	if ((u64)cand->object.offset < type->size)
		return true;
	if (tf_distance(cand->object.offset, 0) > type->size + TF_MAX_STRAY_BYTES &&
	    (cand->constraint || !tf_object__is_inside(cand->object)))
		return false;

	cand->inside = tf_object__is_inside(cand->object) || type->kind == TF_KIND_FUNCTION;
	return true;
}

static void add_cand(struct tf_gather *gather, struct tf_cand *cand)
{
	gather->cand = cand;
	if (gather->cast) {
		cand->doubts |= 1 << TF_DOUBT_CAST;
		cand->dominance = min_t(u8, cand->dominance, TF_DOM_LATER_IN_BLOCK);
		cand->depth = 0;
	}
	tf_rules__all(gather->solver->rules, TF_STAGE_CANDIDATE, gather, gather);
	tf_cands__add(gather->cands, cand);
}

/* A variable that moves about is in a spill slot only as long as its location says. */
static bool is_spill_of(const struct tf_gather *gather, const struct tf_frame_object *object,
			const struct tf_cand *cand)
{
	const struct tf_span *span = object->constraint.spans;

	if (!tf_gather__stores(gather))
		return cand->dominance == TF_DOM_LIVE;
	if (cand->dominance == TF_DOM_LATER_IN_BLOCK)
		return cand->distance <= TF_DISTANCE_MAX_SPILL;
	return span->first <= gather->instr + 1 && gather->instr + 1 < span->end;
}

static bool is_spill_slot(const struct tf_frame_object *object)
{
	const struct tf_type *type = object->constraint.object.type;

	return object->is_variable && !object->scope &&
	       (u64)tf_subtract(object->end, object->start) <= 8 &&
	       (!tf_type__is_aggregate(type) || type->size > 8);
}

/* A slot has many spills, and this is quick to rule most out. */
static bool is_near(const struct tf_gather *gather, const struct tf_span *span)
{
	u32 reach = tf_gather__stores(gather) ? TF_DISTANCE_MAX_SPILL : 0;

	return span->first <= gather->instr + reach &&
	       (gather->instr < span->end ||
		(tf_gather__stores(gather) && gather->instr < span->first));
}

static void gather_frame_at(struct tf_gather *gather, struct tf_value address)
{
	const struct tf_node *frame = gather->solver->graph->fixed[TF_NODE_FRAME];
	const struct tf_frame_object *object, *end;

	end = tf_frame__find(&gather->solver->constraints.frame, address.offset,
			     tf_add(address.offset, 1), &object);
	for (; object < end; object++) {
		struct tf_cand cand;

		if (object->end <= address.offset ||
		    (is_spill_slot(object) && !is_near(gather, object->constraint.spans)))
			continue;
		cand = tf_constraint__cand(&object->constraint, frame);
		cand.storage = TF_STORAGE_STACK;
		if (!move(&cand, address))
			continue;

		if (object->scope)
			weigh_scope(gather, object->scope, &cand);
		else
			weigh_spans(gather, &object->constraint, &cand);

		if (is_spill_slot(object)) {
			if (!is_spill_of(gather, object, &cand))
				continue;
			cand.dominance = TF_DOM_LIVE;
		}
		add_cand(gather, &cand);
	}
}

static void gather_global_at(struct tf_gather *gather, struct tf_value address)
{
	const struct tf_code *code = gather->solver->code;
	enum tf_region region = tf_image__region(code->image, address.offset);
	const struct tf_global *global = NULL;
	struct tf_cand cand;

	gather->cands->region = gather->cands->region ?: region;
	if (region != TF_REGION_NONE && region != TF_REGION_GOT)
		global = code->info->ops->global(code->info, code->function, address.offset);
	if (!global || !global->type || global->type->kind == TF_KIND_OPAQUE)
		return;

	cand = (struct tf_cand){
		.object = tf_value__object(global->type, global->piece_offset - global->address, 0),
		.node = gather->solver->graph->fixed[TF_NODE_IMAGE],
		.global = global,
		.variable = global->name,
		.dominance = TF_DOM_LIVE,
		.evidence = TF_EVIDENCE_GLOBAL,
		.storage = region == TF_REGION_PERCPU ? TF_STORAGE_PERCPU :
			   region == TF_REGION_TLS ? TF_STORAGE_TLS : TF_STORAGE_GLOBAL,
	};
	if (move(&cand, address))
		add_cand(gather, &cand);
}

void tf_gather__variables(struct tf_gather *gather, struct tf_value address)
{
	gather->address = address;
	if (address.base == TF_BASE_FRAME)
		gather_frame_at(gather, address);
	else
		gather_global_at(gather, address);
}

/* Most constraints are about other members, so this is quick to say no. */
static bool is_worth_a_look(const struct tf_cands *cands, const struct tf_constraint *constraint,
			    struct tf_value step, bool shared)
{
	struct tf_value object = constraint->object;
	u64 offset = tf_add(object.offset, step.offset);

	if (offset < object.type->size)
		return true;
	if (shared)
		return false;
	if (object.stride || step.stride || !object.offset)
		return true;
	/* A pointer to a member says nothing about the members beside it. */
	if (tf_type__is_aggregate(object.type))
		return constraint->source == TF_SOURCE_VARIABLE || (s64)offset > 0;
	return constraint->source == TF_SOURCE_VARIABLE && !cands->count;
}

static void gather_constraints(struct tf_gather *gather, const struct tf_node *node,
			       struct tf_value step)
{
	/* All addresses in the image are one node, so a constraint must be about this very one. */
	bool shared = node->kind < TF_NR_FIXED_NODES && node->kind != TF_NODE_TASK;
	struct tf_cands *cands = gather->cands;

	tf_solver__for_each_constraint(gather->solver, node, constraint) {
		struct tf_cand cand;

		if (!is_worth_a_look(cands, constraint, step, shared))
			continue;
		cand = tf_constraint__cand(constraint, node);
		if (!move(&cand, step))
			continue;
		if (!cand.inside &&
		    ((constraint->object.offset && constraint->source != TF_SOURCE_VARIABLE) ||
		     cands->count >= TF_MAX_CANDS / 2))
			continue;
		weigh_spans(gather, constraint, &cand);
		add_cand(gather, &cand);
	}
}

static void gather_fact(struct tf_gather *gather, const struct tf_node *node, struct tf_value step)
{
	const struct tf_solver *solver = gather->solver;
	struct tf_cand cand = solver->facts[node->id].cand;
	struct tf_value address = cand.object.base == TF_BASE_OBJECT ? step :
				  tf_value__sum(cand.object, step, 1);

	switch (cand.object.base) {
	case TF_BASE_OBJECT:
		cand.constraint = NULL;
		cand.depth = 0;
		cand.node = node;
		cand.dominance = TF_DOM_DOMINATES;
		cand.distance = tf_distance(tf_cfg__position(solver->graph->cfg, node->instr),
					    tf_cfg__position(solver->graph->cfg, gather->instr)) +
				1;
		if (move(&cand, step))
			add_cand(gather, &cand);
		break;
	case TF_BASE_PERCPU:
		if (tf_image__region(solver->code->image, address.offset) != TF_REGION_PERCPU ||
		    (address.stride && (u64)address.offset < 0x1000))
			break;
		fallthrough;
	case TF_BASE_FRAME:
	case TF_BASE_IMAGE:
		tf_gather__variables(gather, address);
		break;
	case TF_BASE_UNKNOWN:
		address = tf_value__number(step.offset, 1);
		fallthrough;
	case TF_BASE_NUMBER:
		if (tf_solver__is_address(solver, address.offset))
			tf_gather__variables(gather, address);
		break;
	default:
		break;
	}
}

static void gather_all(struct tf_gather gather, struct tf_term term)
{
	const struct tf_solver *solver = gather.solver;
	struct tf_cands *cands = gather.cands;
	struct tf_value step = tf_value__number(term.offset, 0);
	const struct tf_node *node = term.node;

	cands->count = 0;
	cands->region = TF_REGION_NONE;
	cands->overflows = false;
	for (int steps = 0; node; steps++) {
		const struct tf_fact *fact = &solver->facts[node->id];

		if (!fact->through || steps == MAX_STEPS)
			gather_fact(&gather, node, step);
		gather_constraints(&gather, node, step);
		if (!fact->through || steps == MAX_STEPS)
			break;
		step = tf_value__sum(step, fact->step, 1);
		gather.cast |= fact->cast;
		node = fact->through;
	}
	if (cands->count || gather.address.base)
		tf_rules__all(solver->rules, TF_STAGE_GATHER, gather, &gather);
}

void tf_solver__cands(struct tf_solver *solver, struct tf_term term, u32 instr,
		      struct tf_cands *cands)
{
	gather_all((struct tf_gather){ .solver = solver, .cands = cands, .instr = instr }, term);
}

void tf_solver__access_cands(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_cands *cands)
{
	gather_all((struct tf_gather){ .solver = solver, .cands = cands, .instr = access->instr,
				       .access = access }, access->address);
}

bool tf_solver__best_cand(struct tf_solver *solver, struct tf_term term, u32 instr,
			  struct tf_cand *best)
{
	struct tf_cands cands;

	tf_solver__cands(solver, term, instr, &cands);
	tf_cands__rank(&cands);
	if (cands.count)
		*best = cands.cands[0];
	return cands.count;
}

struct tf_cand tf_solver__operand(struct tf_solver *solver, struct tf_term term, u32 instr)
{
	struct tf_cand cand = { .object = tf_solver__value(solver, term) };

	if (cand.object.base == TF_BASE_OBJECT || !tf_value__is_pointer(cand.object))
		tf_solver__best_cand(solver, term, instr, &cand);
	return cand;
}

const struct tf_signature *tf_solver__callee(struct tf_solver *solver, const struct tf_node *result,
					     struct tf_signature *indirect)
{
	const struct tf_code *code = solver->code;
	struct tf_term target = result->inputs[0];
	struct tf_value value = tf_solver__value(solver, target);
	struct tf_cand cand;

	if (tf_term__is(target, TF_NODE_IMAGE))
		return code->info->ops->callee(code->info, code->function, target.offset);
	if (value.base == TF_BASE_IMAGE && !value.stride)
		return code->info->ops->callee(code->info, code->function,
					       tf_image__call_target(code->image, value.offset));
	if (!tf_solver__best_cand(solver, target, result->instr, &cand) || cand.weak ||
	    cand.object.type->kind != TF_KIND_FUNCTION)
		return NULL;

	*indirect = (struct tf_signature){
		.type = cand.object.type,
		.intact = !(cand.object.type->flags & TF_TYPE_FOREIGN),
	};
	return indirect;
}

const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg)
{
	struct tf_signature indirect;
	const struct tf_signature *callee = tf_solver__callee(solver, result, &indirect);
	struct tf_passed passed;

	if (!callee || solver->uses.foreign_calls)
		return NULL;
	tf_abi__assign(solver->code->arch, callee, &passed);
	return tf_passed__pointee(&passed, reg);
}
