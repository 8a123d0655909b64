// SPDX-License-Identifier: GPL-2.0
/* Rules from signatures, for the values that cross a call: parameters, arguments and results. */
#include "typeflow/ir/abi.h"
#include "typeflow/solve/gather.h"

static bool constrain_pointer(struct tf_solver *solver, struct tf_term term,
			      const struct tf_type *type, struct tf_constraint_spec spec)
{
	if (!type)
		return false;

	spec.object = tf_value__object(type, 0, 0);
	spec.end = spec.first + 1;
	/* Anything is passed as bytes. */
	spec.weak = spec.source != TF_SOURCE_PARAMETER && tf_type__is_bytes(type);
	return tf_constraints__add(&solver->constraints, term, &spec);
}

/* What the parameter in a register is, if that holds @term: a thunk moves "this" first. */
static struct tf_term as_declared(struct tf_term term, const struct tf_signature *signature,
				  const struct tf_member *parameter)
{
	return parameter && !parameter->index ? tf_term__plus(term, -(s64)signature->this_offset) :
						term;
}

static bool rule_parameter(struct tf_solver *solver)
{
	const struct tf_code *code = solver->code;
	const struct tf_signature *signature = &code->function->signature;
	struct tf_constraint_spec spec = {
		.name = signature->name,
		.first = solver->graph->fixed[0]->instr,
		.source = TF_SOURCE_PARAMETER,
	};
	struct tf_passed passed;

	tf_abi__assign(code->arch, signature, &passed);
	for (u32 reg = 0; reg < code->arch->nr_regs; reg++) {
		struct tf_term term = { solver->graph->entry[reg], 0 };

		if (passed.regs & 1U << reg)
			constrain_pointer(solver,
					  as_declared(term, signature, passed.parameter[reg]),
					  tf_passed__pointee(&passed, reg), spec);
	}

	spec.end = code->nr_instrs;
	for (u32 i = 0; i < passed.nr_on_stack; i++) {
		spec.object = tf_value__object(tf_member__type(passed.on_stack[i]), 0, 0);
		tf_constraints__add(&solver->constraints,
				    tf_graph__fixed(solver->graph, TF_NODE_FRAME,
						    passed.stack_offset[i]),
				    &spec);
	}
	return true;
}

static bool rule_return(struct tf_solver *solver)
{
	const struct tf_code *code = solver->code;
	const struct tf_signature *signature = &code->function->signature;
	const struct tf_abi *abi = &code->arch->abi;
	struct tf_constraint_spec spec = { .name = signature->name, .source = TF_SOURCE_RETURN };
	u8 reg = abi->results[0];
	bool news = false;

	/* A clone may have lost its result. */
	for (; signature->intact && spec.first < code->nr_instrs; spec.first++) {
		struct tf_term term;

		if (code->instrs[spec.first].flow != TF_FLOW_RETURN)
			continue;
		term = tf_graph__register(solver->graph, reg, spec.first);
		news |= constrain_pointer(solver, term,
					  tf_abi__returned_pointee(abi, signature, reg), spec);
	}
	return news;
}

static bool rule_call_result(struct tf_forward *forward)
{
	const struct tf_abi *abi = &forward->solver->code->arch->abi;
	const struct tf_node *node = forward->node;
	struct tf_fact *fact = forward->fact;
	const struct tf_signature *callee;
	struct tf_signature indirect;
	const struct tf_type *type;

	if (node->kind != TF_NODE_RESULT)
		return false;

	callee = tf_solver__callee(forward->solver, node, &indirect);
	type = callee && callee->type ? tf_type__target(callee->type) : NULL;
	if (!tf_type__is_aggregate(type) && node->reg == abi->results[0])
		fact->holder.type = type;
	tf_fact__point_to(fact, type ? tf_abi__returned_pointee(abi, callee, node->reg) : NULL,
			  TF_REASON_UNTYPED_RESULT);
	return true;
}

/* The type of a load matters even if it leads nowhere: it may be from a union. */
static bool may_matter(const struct tf_solver *solver, struct tf_term term)
{
	const struct tf_code *code = solver->code;
	const struct tf_global *global = NULL;

	if (!term.node || term.node->kind == TF_NODE_ZERO)
		return false;
	if (term.node->kind != TF_NODE_IMAGE)
		return term.node->kind == TF_NODE_LOAD ||
		       (solver->uses.of_node[term.node->id].needed && !term.node->narrow);
	if (code->info->untyped_globals)
		global = code->info->ops->global(code->info, code->function, term.offset);
	return global && !global->type;
}

static bool constrain_arguments(struct tf_solver *solver, const struct tf_node *result)
{
	const struct tf_arch *arch = solver->code->arch;
	struct tf_constraint_spec spec = { .first = result->instr, .source = TF_SOURCE_ARGUMENT };
	const struct tf_signature *callee;
	struct tf_signature indirect;
	bool wanted = false, news = false;
	struct tf_passed passed;

	for (u32 i = 0; i <= arch->abi.nr_args && !wanted; i++) {
		u8 reg = i < arch->abi.nr_args ? arch->abi.args[i] : arch->abi.result_address;

		wanted = may_matter(solver, tf_graph__register(solver->graph, reg, result->instr));
	}
	callee = wanted ? tf_solver__callee(solver, result, &indirect) : NULL;
	if (!callee || solver->uses.foreign_calls)
		return false;

	spec.name = callee->name;
	tf_abi__assign(arch, callee, &passed);
	for (u32 regs = passed.regs; regs; regs &= regs - 1) {
		u8 reg = __builtin_ctz(regs);
		const struct tf_member *parameter = passed.parameter[reg];
		struct tf_term term = tf_graph__register(solver->graph, reg, result->instr);

		if (!may_matter(solver, term))
			continue;
		news |= constrain_pointer(solver, as_declared(term, callee, parameter),
					  tf_passed__pointee(&passed, reg), spec);
		if (parameter && term.node->kind == TF_NODE_LOAD)
			tf_constraints__label(&solver->constraints, term, parameter->name,
					      tf_member__type(parameter));
	}
	return news;
}

static bool rule_argument(struct tf_solver *solver)
{
	const struct tf_node *node;
	bool news = false;

	tf_graph__for_each_node(solver->graph, node) {
		if (tf_graph__is_call(solver->graph, node) &&
		    tf_term__is(node->inputs[0], TF_NODE_IMAGE))
			news |= constrain_arguments(solver, node);
	}
	return news;
}

static bool rule_indirect_argument(struct tf_solver *solver)
{
	const struct tf_node *node;
	bool news = false;

	tf_graph__for_each_node(solver->graph, node) {
		if (tf_graph__is_call(solver->graph, node) &&
		    !tf_term__is(node->inputs[0], TF_NODE_IMAGE) &&
		    tf_solver__has_news(solver, node->inputs[0].node))
			news |= constrain_arguments(solver, node);
	}
	return news;
}

const struct tf_rule tf_call_rules[] = {
	{ "parameter", TF_STAGE_SEED, .constrain = rule_parameter },
	{ "return", TF_STAGE_SEED, .constrain = rule_return },
	{ "argument", TF_STAGE_SEED, .constrain = rule_argument },
	{ "call-result", TF_STAGE_FORWARD, .forward = rule_call_result },
	{ "indirect-argument", TF_STAGE_BACKWARD, .constrain = rule_indirect_argument },
	{}
};
