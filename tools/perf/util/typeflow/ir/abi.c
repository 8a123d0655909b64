// SPDX-License-Identifier: GPL-2.0
/* Classifies parameters and results, as a calling convention does. */
#include <linux/kernel.h>

#include "typeflow/types/member.h"
#include "typeflow/types/nesting.h"
#include "abi.h"

#define MAX_SURE_FLOATS 8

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

static void put_on_stack(struct tf_passed *passed, const struct tf_member *parameter)
{
	const struct tf_type *type = tf_member__type(parameter);

	passed->stack_bytes = roundup(passed->stack_bytes, max_t(u64, tf_type__alignment(type), 8));
	if (passed->nr_on_stack < TF_MAX_ON_STACK) {
		passed->on_stack[passed->nr_on_stack] = parameter;
		passed->stack_offset[passed->nr_on_stack++] = passed->stack_bytes;
	}
	passed->stack_bytes += type->size;
}

static void assign_by_abi(const struct tf_abi *abi, const struct tf_type *function,
			  struct tf_passed *passed)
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
