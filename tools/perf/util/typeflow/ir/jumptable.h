/* SPDX-License-Identifier: GPL-2.0 */
/* Where a function's indirect jumps can go. */
#ifndef __PERF_TYPEFLOW_IR_JUMPTABLE_H
#define __PERF_TYPEFLOW_IR_JUMPTABLE_H

#include "code.h"

/* An entry holds (target - @origin) / @scale. */
struct tf_jump_table {
	u64 address;
	u64 origin;
	u64 scale;
	u32 limit;		/* on its entries, or 0 */
	u8 entry_size;
	bool is_signed;
	u32 *targets;		/* instructions */
	u32 nr_targets;
	u32 *jumps;		/* the instructions that jump through it */
	u32 nr_jumps;
};

struct tf_jump_tables {
	struct tf_jump_table *tables;
	u32 count;
};

void tf_jump_tables__find(struct tf_jump_tables *found, struct tf_code *code);

#endif /* __PERF_TYPEFLOW_IR_JUMPTABLE_H */
