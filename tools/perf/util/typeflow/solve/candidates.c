// SPDX-License-Identifier: GPL-2.0
/* Gathers every object that a pointer may point into, and how well each is known. */
#include <linux/kernel.h>

#include "typeflow/elf/image.h"
#include "typeflow/types/nesting.h"
#include "gather.h"

/* Additions and masks between a pointer and the address that is made from it. */
#define MAX_STEPS 8

static bool says_more(const struct tf_cand *a, const struct tf_cand *b)
{
	if (a->weak != b->weak)
		return b->weak;
	return a->dominance != b->dominance ? a->dominance > b->dominance :
					      a->distance < b->distance;
}

static void merge_cands(struct tf_cand *kept, const struct tf_cand *cand)
{
	if (says_more(cand, kept)) {
		kept->dominance = cand->dominance;
		kept->distance = cand->distance;
	}
	if (cand->evidence < kept->evidence) {
		kept->evidence = cand->evidence;
		kept->constraint = cand->constraint;
		kept->node = cand->node;
	}
	kept->weak &= cand->weak;
	kept->depth = max(kept->depth, cand->depth);
	if (cand->storage != TF_STORAGE_POINTER && kept->storage == TF_STORAGE_POINTER) {
		kept->storage = cand->storage;
		kept->global = cand->global;
		kept->variable = cand->variable ?: kept->variable;
	}
	kept->variable = kept->variable ?: cand->variable;
}

/* When the list is full, an object that the pointer is not in makes room. */
void tf_cands__add(struct tf_cands *cands, const struct tf_cand *cand)
{
	struct tf_cand *other, *spare = NULL;

	tf_cands__for_each(cands, other) {
		if (other->object.type == cand->object.type &&
		    other->object.offset == cand->object.offset &&
		    other->object.stride == cand->object.stride) {
			merge_cands(other, cand);
			return;
		}
		if (!other->inside &&
		    (!spare || other->object.type->size < spare->object.type->size))
			spare = other;
	}
	if (cands->count < TF_MAX_CANDS)
		cands->cands[cands->count++] = *cand;
	else if (spare && cand->inside)
		*spare = *cand;
}

bool tf_cand__move(struct tf_cand *cand, struct tf_value step)
{
	const struct tf_type *type = cand->object.type;

	cand->object.offset = tf_add(cand->object.offset, step.offset);
	cand->object.stride = tf_gcd(cand->object.stride, step.stride);
	cand->inside = true;
	if ((u64)cand->object.offset < type->size)
		return true;
	if (tf_distance(cand->object.offset, 0) > type->size + TF_MAX_STRAY_BYTES &&
	    (cand->constraint || !tf_object__is_inside(cand->object)))
		return false;

	/* a[i - 1], where the array is near the object's start */
	if (cand->object.offset < 0 && tf_type__is_aggregate(type) &&
	    tf_distance(cand->object.offset, 0) <= cand->object.stride &&
	    !tf_object__is_inside(cand->object) &&
	    tf_object__has_array(tf_value__plus(cand->object, cand->object.stride)))
		cand->object.offset += cand->object.stride;

	cand->inside = tf_object__is_inside(cand->object) || type->kind == TF_KIND_FUNCTION;
	/* Every stride is a multiple of a tiny header's size, whatever follows the header. */
	if (tf_type__is(type, TF_KIND_STRUCT) && type->size <= TF_TINY_STRUCT &&
	    cand->object.stride > type->size && (u64)cand->object.offset >= type->size)
		cand->inside = tf_type__is_flexible(type);
	return true;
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

	for (const struct tf_constraint *constraint =
		     gather->solver->constraints.of_node[node->id].first;
	     constraint; constraint = constraint->next) {
		struct tf_cand cand;

		if (!is_worth_a_look(cands, constraint, step, shared))
			continue;
		cand = tf_constraint__cand(constraint, node);
		if (!tf_cand__move(&cand, step))
			continue;
		if (!cand.inside &&
		    ((constraint->object.offset && constraint->source != TF_SOURCE_VARIABLE) ||
		     cands->count >= TF_MAX_CANDS / 2))
			continue;
		tf_gather__weigh_spans(gather, constraint->spans, &cand);
		tf_cands__add(cands, &cand);
	}
}

bool tf_solver__is_address(const struct tf_solver *solver, u64 constant)
{
	const struct tf_image *image = solver->code->image;

	/* A kernel's per-CPU data may start at 0, but small constants are just numbers. */
	if (tf_distance(constant, 0) < 0x10000 || (tf_image__is_kernel(image) && (s64)constant > 0))
		return false;
	return tf_image__has_absolute_addresses(image) &&
	       tf_image__region(image, constant) != TF_REGION_NONE;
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
		if (tf_cand__move(&cand, step))
			tf_cands__add(gather->cands, &cand);
		break;
	case TF_BASE_FRAME:
		tf_gather__frame(gather, address);
		break;
	case TF_BASE_PERCPU:
		if (tf_image__region(solver->code->image, address.offset) != TF_REGION_PERCPU ||
		    (address.stride && (u64)address.offset < 0x1000))
			break;
		fallthrough;
	case TF_BASE_IMAGE:
		tf_gather__globals(gather, address);
		break;
	case TF_BASE_UNKNOWN:
		address = tf_value__number(step.offset, 1);
		fallthrough;
	case TF_BASE_NUMBER:
		gather->counts_up |= node->kind == TF_NODE_SUM && node->scale > 1 &&
				     address.offset == gather->constant;
		if (tf_solver__is_address(solver, address.offset))
			tf_gather__globals(gather, address);
		break;
	default:
		break;
	}
}

/* Code that indexes up from an array's last element means a[i - 1] of the array after it. */
static void undo_bias(struct tf_cands *cands)
{
	struct tf_cand *cand;

	tf_cands__for_each(cands, cand) {
		struct tf_value next = tf_value__plus(cand->object, cand->object.stride);

		if (tf_type__is_aggregate(next.type) && (u64)next.offset < next.type->size &&
		    tf_object__ends_array(cand->object) && tf_object__has_array(next))
			cand->object = next;
	}
}

/* Where the compiler knows a whole object's class, it finds a virtual base at its end. */
static void add_virtual_base(struct tf_cands *cands, const struct tf_cand *whole)
{
	const struct tf_type *class = whole->object.type;
	const struct tf_virtual_base *base;
	struct tf_cand cand = *whole;
	u32 count;

	if (!(class->flags & TF_TYPE_CXX) || class->kind != TF_KIND_STRUCT ||
	    (u64)whole->object.offset >= class->size)
		return;
	base = tf_type__virtual_bases(class, &count);
	if (count != 1 || !base->type || base->type->size >= class->size ||
	    base->type->size % (tf_type__alignment(class) ?: 1))
		return;

	cand.object.type = base->type;
	cand.object.offset -= class->size - base->type->size;
	cand.weak = true;
	if (cand.object.offset >= 0)
		tf_cands__add(cands, &cand);
}

static void gather_all(struct tf_gather gather, struct tf_term term)
{
	const struct tf_solver *solver = gather.solver;
	struct tf_cands *cands = gather.cands;
	struct tf_value step = tf_value__number(term.offset, 0);
	const struct tf_node *node = term.node;

	gather.constant = term.offset;
	cands->count = 0;
	cands->region = TF_REGION_NONE;
	for (int steps = 0; node; steps++) {
		const struct tf_fact *fact = &solver->facts[node->id];

		if (!fact->through || steps == MAX_STEPS)
			gather_fact(&gather, node, step);
		gather_constraints(&gather, node, step);
		if (!fact->through || steps == MAX_STEPS)
			break;
		step = tf_value__sum(step, fact->step, 1);
		gather.counts_up = node->kind == TF_NODE_SUM && node->scale > 0 && step.stride &&
				   step.offset == term.offset;
		node = fact->through;
	}
	if (gather.counts_up)
		undo_bias(cands);
	if (cands->count)
		add_virtual_base(cands, cands->cands);
}

void tf_solver__cands(struct tf_solver *solver, struct tf_term term, u32 instr,
		      struct tf_cands *cands)
{
	gather_all((struct tf_gather){ .solver = solver, .cands = cands, .instr = instr }, term);
}

void tf_solver__access_cands(struct tf_solver *solver, const struct tf_access *access,
			     struct tf_cands *cands)
{
	struct tf_gather gather = { .solver = solver, .cands = cands, .instr = access->instr };

	gather.stores = access->uop->op == TF_OP_STORE;
	gather_all(gather, access->address);
}
