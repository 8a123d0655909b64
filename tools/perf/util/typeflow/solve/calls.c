// SPDX-License-Identifier: GPL-2.0
/* What signatures say about the values that cross a call: parameters, arguments and results. */
#include <linux/kernel.h>

#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "typeflow/types/nesting.h"
#include "solver.h"

#define MAX_ON_STACK	12
#define MAX_SURE_FLOATS	8

struct passed {
	/* For each of @regs, the object that it points to or else the parameter that it holds. */
	u32 regs;
	const struct tf_type *in[TF_MAX_MACHINE_REGS];
	const struct tf_member *parameter[TF_MAX_MACHINE_REGS];

	/* The others, from the CFA up. */
	const struct tf_member *on_stack[MAX_ON_STACK];
	u64 stack_offset[MAX_ON_STACK];
	u64 stack_bytes;
	u32 nr_on_stack;
};

static const struct tf_type *pointee_at(const struct tf_type *type, u32 offset)
{
	const struct tf_type *pointer = tf_type__pointer_at(type, offset);

	return pointer ? tf_type__target(pointer) : NULL;
}

static void pass(struct passed *passed, u8 reg, const struct tf_type *pointee,
		 const struct tf_member *parameter)
{
	passed->regs |= 1U << reg;
	passed->in[reg] = pointee;
	passed->parameter[reg] = parameter;
}

/* Reading what a pointer points to is costly, so that waits until somebody cares. */
static const struct tf_type *pointee_in(const struct passed *passed, u8 reg)
{
	if (!(passed->regs & 1U << reg))
		return NULL;
	if (passed->parameter[reg] && (passed->parameter[reg]->flags & TF_MEMBER_WORD))
		return pointee_at(tf_member__type(passed->parameter[reg]), 0);
	return passed->in[reg];
}

static bool is_returned_in_memory(const struct tf_type *type)
{
	return tf_type__is_aggregate(type) && (type->size > 16 || tf_type__passed_by_address(type));
}

static bool is_float_at(const struct tf_type *type, u32 offset)
{
	struct tf_probe probe = { .size = 1 };
	struct tf_place place;

	return tf_place__find(&place, tf_value__object(type, offset, 0), &probe) &&
	       place.leaf->kind == TF_KIND_FLOAT;
}

static bool is_float_word(const struct tf_type *type, u32 offset)
{
	return is_float_at(type, offset) &&
	       (offset + 4 >= type->size || is_float_at(type, offset + 4));
}

/* Lists the offsets of the words of a small value that travel in general registers. */
static u32 general_words(const struct tf_abi *abi, const struct tf_type *type, u32 offsets[2])
{
	u32 count = 0, nr_words = DIV_ROUND_UP(type->size, 8), nr_members = 1;

	if (tf_type__is_aggregate(type))
		tf_type__members(type, &nr_members);
	if (type->kind == TF_KIND_FLOAT || type->kind == TF_KIND_ARRAY || type->size > 16 ||
	    (!nr_members && abi->floats_by_word))
		return 0;

	for (u32 word = 0; word < nr_words; word++) {
		if (!tf_type__is_aggregate(type) || !is_float_word(type, 8 * word))
			offsets[count++] = 8 * word;
	}
	if (count && !abi->floats_by_word) {
		for (count = 0; count < nr_words; count++)
			offsets[count] = 8 * count;
	}
	return count;
}

static void put_on_stack(struct passed *passed, const struct tf_member *parameter)
{
	const struct tf_type *type = tf_member__type(parameter);

	passed->stack_bytes = roundup(passed->stack_bytes, max_t(u64, tf_type__alignment(type), 8));
	if (passed->nr_on_stack < MAX_ON_STACK) {
		passed->on_stack[passed->nr_on_stack] = parameter;
		passed->stack_offset[passed->nr_on_stack++] = passed->stack_bytes;
	}
	passed->stack_bytes += type->size;
}

static void assign_by_abi(const struct tf_abi *abi, const struct tf_type *function,
			  struct passed *passed)
{
	bool returns_word = function->flags & TF_TYPE_RETURNS_WORD;
	const struct tf_type *result = returns_word ? NULL : tf_type__target(function);
	const struct tf_member *parameter;
	u32 next = 0, count, nr_floats = 0;

	if (tf_type__is(result, TF_KIND_OPAQUE))
		return;
	if (is_returned_in_memory(result)) {
		pass(passed, abi->result_address, result, NULL);
		next = abi->result_address == abi->args[0];
	}
	for (parameter = tf_type__members(function, &count); count--; parameter++) {
		const struct tf_type *type;
		u32 offsets[2], nr_words;

		if ((parameter->flags & TF_MEMBER_WORD) && next < abi->nr_args) {
			pass(passed, abi->args[next++], NULL, parameter);
			continue;
		}
		type = tf_member__type(parameter);
		if (!type || type->kind == TF_KIND_OPAQUE)
			return;
		if (tf_type__is_aggregate(type) &&
		    (tf_type__passed_by_address(type) ||
		     (type->size > 16 && abi->large_args_by_address))) {
			if (next == abi->nr_args)
				return;
			pass(passed, abi->args[next++], type, NULL);
			continue;
		}

		nr_words = general_words(abi, type, offsets);
		if (next + nr_words > abi->nr_args ||
		    (type->size > 16 && tf_type__is_aggregate(type))) {
			/* Floats that ran out of registers would come before it. */
			if (nr_floats > MAX_SURE_FLOATS || (nr_words > 1 && next < abi->nr_args))
				return;
			put_on_stack(passed, parameter);
			continue;
		}
		if (!nr_words)
			nr_floats += type->size > 8 ? MAX_SURE_FLOATS + 1 : 2;
		for (u32 i = 0; i < nr_words; i++)
			pass(passed, abi->args[next++], pointee_at(type, offsets[i]),
			     nr_words == 1 ? parameter : NULL);
	}
}

static void assign(const struct tf_arch *arch, const struct tf_signature *signature,
		   struct passed *passed)
{
	passed->regs = passed->nr_on_stack = passed->stack_bytes = 0;
	if (signature->intact && signature->type) {
		assign_by_abi(&arch->abi, signature->type, passed);
		return;
	}
	for (u32 i = 0; i < signature->nr_arguments; i++) {
		const struct tf_argument *argument = &signature->arguments[i];

		if (argument->reg < arch->nr_regs)
			pass(passed, argument->reg,
			     pointee_at(argument->type, argument->piece_offset), NULL);
	}
}

/* What the word of a function's result that comes back in @reg points to. */
static const struct tf_type *returned_pointee(const struct tf_abi *abi,
					      const struct tf_signature *signature, u8 reg)
{
	const struct tf_type *type = signature->type ? tf_type__target(signature->type) : NULL;
	u32 offsets[2], word = reg != abi->results[0];

	if (!type)
		return NULL;
	/* Rust has a convention of its own for aggregates. */
	if (type->kind != TF_KIND_POINTER && !signature->intact)
		return NULL;
	if (is_returned_in_memory(type))
		return !word && abi->result_address == abi->args[0] ? type : NULL;
	return word < general_words(abi, type, offsets) ? pointee_at(type, offsets[word]) : NULL;
}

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

void tf_solver__constrain_signature(struct tf_solver *solver)
{
	const struct tf_code *code = solver->code;
	const struct tf_signature *signature = &code->function->signature;
	const struct tf_abi *abi = &code->arch->abi;
	struct tf_constraint_spec spec = {
		.name = signature->name,
		.first = solver->graph->fixed[0]->instr,
		.source = TF_SOURCE_PARAMETER,
	};
	struct passed passed;

	assign(code->arch, signature, &passed);
	for (u32 reg = 0; reg < code->arch->nr_regs; reg++) {
		struct tf_term term = { solver->graph->entry[reg], 0 };

		if (tf_constraints__are_wanted(&solver->constraints, term.node))
			constrain_pointer(solver, term, pointee_in(&passed, reg), spec);
	}

	spec.end = code->nr_instrs;
	for (u32 i = 0; i < passed.nr_on_stack; i++) {
		spec.object = tf_value__object(tf_member__type(passed.on_stack[i]), 0, 0);
		tf_constraints__add(&solver->constraints,
				    tf_graph__fixed(solver->graph, TF_NODE_FRAME,
						    passed.stack_offset[i]),
				    &spec);
	}

	/* A clone may have lost its result. */
	spec.source = TF_SOURCE_RETURN;
	for (spec.first = 0; signature->intact && spec.first < code->nr_instrs; spec.first++) {
		struct tf_term term;

		if (code->instrs[spec.first].flow != TF_FLOW_RETURN)
			continue;
		term = tf_graph__register(solver->graph, abi->results[0], spec.first);
		if (term.node && tf_constraints__are_wanted(&solver->constraints, term.node))
			constrain_pointer(solver, term,
					  returned_pointee(abi, signature, abi->results[0]), spec);
	}
}

/* @indirect is room for the signature of a function pointer. */
static const struct tf_signature *callee_of(struct tf_solver *solver, const struct tf_node *result,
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
		.intact = !(cand.object.type->flags & TF_TYPE_RUST),
	};
	return indirect;
}

const struct tf_type *tf_solver__result_type(struct tf_solver *solver, const struct tf_node *result,
					     const struct tf_type **pointee)
{
	const struct tf_abi *abi = &solver->code->arch->abi;
	struct tf_signature indirect;
	const struct tf_signature *callee = callee_of(solver, result, &indirect);
	const struct tf_type *type = callee && callee->type ? tf_type__target(callee->type) : NULL;

	*pointee = type ? returned_pointee(abi, callee, result->reg) : NULL;
	return tf_type__is_aggregate(type) || result->reg != abi->results[0] ? NULL : type;
}

const struct tf_type *tf_solver__argument_type(struct tf_solver *solver,
					       const struct tf_node *result, u8 reg)
{
	struct tf_signature indirect;
	const struct tf_signature *callee = callee_of(solver, result, &indirect);
	struct passed passed;

	if (!callee)
		return NULL;
	assign(solver->code->arch, callee, &passed);
	return pointee_in(&passed, reg);
}

/* The type of a load matters even if it leads nowhere: it may be from a union. */
static bool may_matter(const struct tf_solver *solver, struct tf_term term)
{
	if (!term.node || term.node->kind == TF_NODE_ZERO || term.node->kind == TF_NODE_IMAGE ||
	    !tf_constraints__are_wanted(&solver->constraints, term.node))
		return false;
	return term.node->kind == TF_NODE_LOAD ||
	       (solver->uses.of_node[term.node->id].needed && !term.node->narrow);
}

bool tf_solver__constrain_arguments(struct tf_solver *solver, const struct tf_node *result)
{
	const struct tf_arch *arch = solver->code->arch;
	struct tf_constraint_spec spec = { .first = result->instr, .source = TF_SOURCE_ARGUMENT };
	const struct tf_signature *callee;
	struct tf_signature indirect;
	bool wanted = false, news = false;
	struct passed passed;

	for (u32 i = 0; i <= arch->abi.nr_args && !wanted; i++) {
		u8 reg = i < arch->abi.nr_args ? arch->abi.args[i] : arch->abi.result_address;

		wanted = may_matter(solver, tf_graph__register(solver->graph, reg, result->instr));
	}
	callee = wanted ? callee_of(solver, result, &indirect) : NULL;
	if (!callee)
		return false;

	spec.name = callee->name;
	assign(arch, callee, &passed);
	for (u32 regs = passed.regs; regs; regs &= regs - 1) {
		u8 reg = __builtin_ctz(regs);
		const struct tf_member *parameter = passed.parameter[reg];
		struct tf_term term = tf_graph__register(solver->graph, reg, result->instr);

		if (!may_matter(solver, term))
			continue;
		news |= constrain_pointer(solver, term, pointee_in(&passed, reg), spec);
		if (parameter && term.node->kind == TF_NODE_LOAD)
			tf_constraints__label(&solver->constraints, term, (struct tf_label){
				.name = parameter->name,
				.type = tf_member__type(parameter),
			});
	}
	return news;
}
