/* SPDX-License-Identifier: GPL-2.0 */
/* How a calling convention passes a value of some type. */
#ifndef __PERF_TYPEFLOW_IR_CLASSIFY_H
#define __PERF_TYPEFLOW_IR_CLASSIFY_H

#include "typeflow/arch/arch.h"
#include "typeflow/types/types.h"

enum tf_pass_mode {
	TF_PASS_UNCERTAIN,	/* it depends on the compiler, its options, or more than is known */
	TF_PASS_IN_REGISTERS,	/* if enough are left */
	TF_PASS_IN_MEMORY,	/* on the stack; a result, where the caller points to */
	TF_PASS_BY_ADDRESS,	/* as a pointer to a copy */
};

/**
 * struct tf_passing - how one value travels
 * @alignment: on the stack
 * @mode: an enum tf_pass_mode
 * @nr_general: how many general registers it takes
 * @nr_vector: and how many vector registers
 * @offsets: of the word in each of the general registers
 */
struct tf_passing {
	u64 alignment;
	u8 mode;
	u8 nr_general;
	u8 nr_vector;
	u8 offsets[2];
};

struct tf_passing tf_abi__classify(const struct tf_abi *abi, const struct tf_type *type,
				   bool is_result);

#endif /* __PERF_TYPEFLOW_IR_CLASSIFY_H */
