/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's interface: what an access does with its value, and what runs along with it. */
#ifndef __PERF_TYPEFLOW_API_OPERATIONS_H
#define __PERF_TYPEFLOW_API_OPERATIONS_H

#include "answer.h"

struct typeflow;

/**
 * struct tf_operation - one instruction that accesses memory
 * @address: of the instruction
 * @block_start: the first instruction of its basic block
 * @block_last: and the last
 * @nr_others: the instructions of that block that access no memory
 * @length: in bytes
 * @value: the register, as in struct tf_address_expr, that it leaves the loaded value in
 * @has_value: there is one
 * @compares: the value is loaded to be compared
 * @adds: it adds to the value in memory, and nothing depends on the sum
 * @prefetches: its function has a prefetch instruction
 */
struct tf_operation {
	u64 address;
	u64 block_start;
	u64 block_last;
	u32 nr_others;
	u8 length;
	u8 value;
	bool has_value;
	bool compares;
	bool adds;
	bool prefetches;
};

/* Of a sample with the @known answer; NULL if it is no access, or cannot be analysed. */
const struct tf_operation *typeflow__operation(struct typeflow *flow, struct tf_query query,
					       const struct tf_answer *known);

#endif /* __PERF_TYPEFLOW_API_OPERATIONS_H */
