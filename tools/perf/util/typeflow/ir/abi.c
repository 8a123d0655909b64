// SPDX-License-Identifier: GPL-2.0
/*
 * Gives parameters and results their registers and their places on the stack.  It
 * stops at the first parameter whose place is not certain.
 */
#include "typeflow/types/member.h"
#include "typeflow/types/nesting.h"
#include "abi.h"

/* What the parameters so far have taken. */
struct assignment {
	const struct tf_abi *abi;
	struct tf_passed *passed;
	u32 nr_general;
	u32 nr_vector;
};

static const struct tf_type *pointee_at(const struct tf_type *type, u32 offset)
{
	const struct tf_type *pointer = tf_type__pointer_at(type, offset);

	return pointer ? tf_type__target(pointer) : NULL;
}

static void pass(struct tf_passed *passed, u8 reg, const struct tf_type *pointee,
		 const struct tf_member *parameter)
{
	passed->regs |= 1U << reg;
	passed->in[reg] = pointee;
	passed->parameter[reg] = parameter;
}

/* Reading what a pointer points to is costly, so that waits until somebody cares. */
const struct tf_type *tf_passed__pointee(const struct tf_passed *passed, u8 reg)
{
	if (!(passed->regs & 1U << reg))
		return NULL;
	if (passed->parameter[reg] && (passed->parameter[reg]->flags & TF_MEMBER_WORD))
		return pointee_at(tf_member__type(passed->parameter[reg]), 0);
	return passed->in[reg];
}

static void put_on_stack(struct tf_passed *passed, const struct tf_member *parameter, u64 alignment)
{
	passed->stack_bytes = roundup(passed->stack_bytes, max_t(u64, alignment, TF_WORD));
	if (passed->nr_on_stack < TF_MAX_ON_STACK) {
		passed->on_stack[passed->nr_on_stack] = parameter;
		passed->stack_offset[passed->nr_on_stack++] = passed->stack_bytes;
	}
	passed->stack_bytes += tf_member__type(parameter)->size;
}

static void pass_by_address(struct assignment *state, const struct tf_type *type)
{
	if (state->nr_general < state->abi->nr_args)
		pass(state->passed, state->abi->args[state->nr_general++], type, NULL);
	else
		state->passed->stack_bytes = roundup(state->passed->stack_bytes, TF_WORD) + TF_WORD;
}

/* A value is never split between registers and the stack.  Return: false if it did not fit. */
static bool pass_in_registers(struct assignment *state, const struct tf_member *parameter,
			      const struct tf_passing *how)
{
	const struct tf_abi *abi = state->abi;

	if (how->starts_even)
		state->nr_general = roundup(state->nr_general, 2);
	if (state->nr_general + how->nr_general > abi->nr_args ||
	    state->nr_vector + how->nr_vector > abi->nr_vector_args) {
		if (how->takes_rest && how->nr_general)
			state->nr_general = abi->nr_args;
		if (how->takes_rest && how->nr_vector)
			state->nr_vector = abi->nr_vector_args;
		return false;
	}
	state->nr_vector += how->nr_vector;
	for (u32 i = 0; i < how->nr_general; i++)
		pass(state->passed, abi->args[state->nr_general++],
		     pointee_at(tf_member__type(parameter), how->offsets[i]),
		     how->nr_general == 1 && !how->offsets[0] ? parameter : NULL);
	return true;
}

/* Return: false if its place is not certain. */
static bool assign_parameter(struct assignment *state, const struct tf_member *parameter)
{
	const struct tf_abi *abi = state->abi;
	struct tf_passing how;

	if ((parameter->flags & TF_MEMBER_WORD) && state->nr_general < abi->nr_args) {
		pass(state->passed, abi->args[state->nr_general++], NULL, parameter);
		return true;
	}
	how = tf_abi__classify(abi, tf_member__type(parameter), false);
	if (how.mode == TF_PASS_UNCERTAIN ||
	    (how.may_be_split && state->nr_general + how.nr_general > abi->nr_args))
		return false;
	if (how.mode == TF_PASS_BY_ADDRESS)
		pass_by_address(state, tf_member__type(parameter));
	else if (how.mode == TF_PASS_IN_MEMORY || !pass_in_registers(state, parameter, &how))
		put_on_stack(state->passed, parameter, how.alignment);
	return true;
}

static bool is_in_memory(struct tf_passing result)
{
	return result.mode == TF_PASS_IN_MEMORY || result.mode == TF_PASS_BY_ADDRESS;
}

static void assign_by_abi(const struct tf_abi *abi, const struct tf_type *function,
			  struct tf_passed *passed)
{
	bool returns_word = function->flags & TF_TYPE_RETURNS_WORD;
	const struct tf_type *result = returns_word ? NULL : tf_type__target(function);
	bool shifts_args = abi->result_address == abi->args[0];
	struct assignment state = { .abi = abi, .passed = passed };
	const struct tf_member *parameter;
	u32 count;

	if (result) {
		struct tf_passing how = tf_abi__classify(abi, result, true);

		if (how.mode == TF_PASS_UNCERTAIN && shifts_args)
			return;
		if (is_in_memory(how)) {
			pass(passed, abi->result_address, result, NULL);
			state.nr_general = shifts_args;
		}
	}
	parameter = tf_type__members(function, &count);
	while (count-- && assign_parameter(&state, parameter))
		parameter++;
}

void tf_abi__assign(const struct tf_arch *arch, const struct tf_signature *signature,
		    struct tf_passed *passed)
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

const struct tf_type *tf_abi__returned_pointee(const struct tf_abi *abi,
					       const struct tf_signature *signature, u8 reg)
{
	const struct tf_type *type = signature->type ? tf_type__target(signature->type) : NULL;
	u32 word = reg != abi->results[0];
	struct tf_passing how;

	if (tf_type__is(type, TF_KIND_POINTER))
		return word ? NULL : tf_type__target(type);
	/* Rust has a convention of its own, but an Option<&T> is just the pointer. */
	if (tf_type__is_aggregate(type) && (type->flags & TF_TYPE_RUST) && type->size == TF_WORD)
		return word ? NULL : pointee_at(type, 0);
	if (!tf_type__is_aggregate(type) || !signature->intact)
		return NULL;

	how = tf_abi__classify(abi, type, true);
	if (is_in_memory(how))
		return !word && abi->result_address == abi->args[0] ? type : NULL;
	return word < how.nr_general ? pointee_at(type, how.offsets[word]) : NULL;
}
