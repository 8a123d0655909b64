// SPDX-License-Identifier: GPL-2.0
/* Reads and writes the facts of a function's nodes. */
#include "solver.h"

bool tf_solver__is_address(const struct tf_solver *solver, u64 constant)
{
	const struct tf_image *image = solver->code->image;

	/* A kernel's per-CPU data may start at 0, but small constants are just numbers. */
	if (tf_distance(constant, 0) < 0x10000 || (tf_image__is_kernel(image) && (s64)constant > 0))
		return false;
	return tf_image__has_absolute_addresses(image) &&
	       tf_image__region(image, constant) != TF_REGION_NONE;
}

const struct tf_function *tf_solver__source(struct tf_solver *solver)
{
	const struct tf_code *code = solver->code;

	if (!solver->source.info) {
		tf_function__read_source(code->function, code->arena, &solver->source);
		solver->source.info = code->info;
	}
	return &solver->source;
}

struct tf_value tf_solver__value(const struct tf_solver *solver, struct tf_term term)
{
	struct tf_value value;

	if (!term.node)
		return tf_value__unknown();

	value = solver->facts[term.node->id].cand.object;
	if (value.base == TF_BASE_UNKNOWN && tf_solver__is_address(solver, term.offset))
		value = tf_value__number(0, 1);
	value = tf_value__plus(value, term.offset);
	if (value.base == TF_BASE_NUMBER && tf_solver__is_address(solver, value.offset))
		value.base = TF_BASE_IMAGE;
	return value;
}

const struct tf_access *tf_solver__offset_load(const struct tf_solver *solver,
					       const struct tf_node *node)
{
	const struct tf_node *base = solver->facts[node->id].through;

	if (node->kind != TF_NODE_SUM || node->scale != 1 || !base)
		return NULL;
	node = node->inputs[node->inputs[0].node == base].node;
	while ((node->kind == TF_NODE_NARROW || node->kind == TF_NODE_AND) &&
	       !node->inputs[0].offset)
		node = node->inputs[0].node;
	return node->kind == TF_NODE_LOAD ? &solver->graph->accesses[node->link] : NULL;
}

const struct tf_access *tf_solver__deciding_load(const struct tf_solver *solver,
						 const struct tf_node *node)
{
	const struct tf_fact *fact = &solver->facts[node->id];

	if (node->kind == TF_NODE_LOAD && fact->reason == TF_REASON_UNTYPED_MEMBER)
		return &solver->graph->accesses[node->link];
	return tf_type__is_bytes(fact->cand.object.type) ? tf_solver__offset_load(solver, node) :
							   NULL;
}

void tf_fact__point_to(struct tf_fact *fact, const struct tf_type *type, enum tf_reason otherwise)
{
	bool known = type && type->kind != TF_KIND_OPAQUE;

	fact->cand.object = known ? tf_value__object(type, 0, 0) : tf_value__unknown();
	fact->cand.evidence = max_t(u8, fact->cand.evidence, TF_EVIDENCE_FORWARD);
	fact->reason = known ? TF_REASON_NONE : otherwise;
}
