/* SPDX-License-Identifier: GPL-2.0 */
/* Where a calling convention puts parameters and results. */
#ifndef __PERF_TYPEFLOW_IR_ABI_H
#define __PERF_TYPEFLOW_IR_ABI_H

#include "typeflow/arch/arch.h"
#include "typeflow/arch/passing.h"
#include "typeflow/types/debuginfo.h"

#define TF_MAX_ON_STACK 12

struct tf_passed {
	/* For each of @regs, the object that it points to or else the parameter that it holds. */
	u32 regs;
	const struct tf_type *in[TF_MAX_MACHINE_REGS];
	const struct tf_member *parameter[TF_MAX_MACHINE_REGS];

	/* The others, from the CFA up. */
	const struct tf_member *on_stack[TF_MAX_ON_STACK];
	u64 stack_offset[TF_MAX_ON_STACK];
	u64 stack_bytes;
	u32 nr_on_stack;
};

void tf_abi__assign(const struct tf_arch *arch, const struct tf_signature *signature,
		    struct tf_passed *passed);

/* What @reg points to, or NULL. */
const struct tf_type *tf_passed__pointee(const struct tf_passed *passed, u8 reg);

/* What the word of a function's result that comes back in @reg points to, or NULL. */
const struct tf_type *tf_abi__returned_pointee(const struct tf_abi *abi,
					       const struct tf_signature *signature, u8 reg);

/* In classify.c: how a calling convention passes a value of some type. */
struct tf_passing tf_abi__classify(const struct tf_abi *abi, const struct tf_type *type,
				   bool is_result);

#endif /* __PERF_TYPEFLOW_IR_ABI_H */
