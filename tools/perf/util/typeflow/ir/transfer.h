/* SPDX-License-Identifier: GPL-2.0 */
/* What one instruction does to the registers and the stack slots. */
#ifndef __PERF_TYPEFLOW_IR_TRANSFER_H
#define __PERF_TYPEFLOW_IR_TRANSFER_H

#include "graph.h"

/* @changed has a bit for each register that was written since its user cleared it. */
struct tf_state {
	struct tf_graph *graph;
	const struct tf_slots *slots;
	u64 changed;
	u32 instr;
	struct tf_term regs[TF_NR_REGS];
	struct tf_term in_slot[TF_MAX_SLOTS];
};

void tf_state__init(struct tf_state *state, struct tf_graph *graph, const struct tf_slots *slots);
void tf_state__write(struct tf_state *state, u8 reg, struct tf_term term);
void tf_state__transfer(struct tf_state *state, u32 instr);

/* The slots [*@first, returned) overlap @size bytes at @offset. */
u32 tf_slots__overlapping(const struct tf_slots *slots, s64 offset, u32 size, u32 *first);

#endif /* __PERF_TYPEFLOW_IR_TRANSFER_H */
