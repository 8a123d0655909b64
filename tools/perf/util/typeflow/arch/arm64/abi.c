// SPDX-License-Identifier: GPL-2.0
/* arm64's conventions: AAPCS64, and the calls that do not follow it. */
#include <linux/kernel.h>

#include "arm64.h"

/* x0 up to, but without, this one. */
#define REGS_BELOW(reg) (TF_REG_BIT(reg) - 1)

static const char * const reg_names[ARM64_NR_REGS] = {
	"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7",
	"x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
	"x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23",
	"x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
};

/* A linker's veneer may use x16 and x17 on the way to any function. */
#define CALL_REGS (TF_REG_BIT(16) | TF_REG_BIT(17) | TF_REG_BIT(ARM64_LR))

static const struct tf_helper helpers[] = {
	/* clang's outliner moves any run of instructions into one of these. */
	{ .name = "OUTLINED_FUNCTION_*", .clobbers = REGS_BELOW(ARM64_FP) | CALL_REGS },
	{ .name = "__hwasan_check_*", .clobbers = CALL_REGS },
};

static void arm64__lift_thunk(const char *symbol, struct tf_insn *insn)
{
	if (insn->flow == TF_FLOW_CALL)
		tf_insn__call_helper(insn, symbol, helpers, ARRAY_SIZE(helpers));
}

const struct tf_arch tf_arch_arm64 = {
	.name = "arm64",
	.elf = &arm64_elf,
	.reg_names = reg_names,
	.nr_regs = ARM64_NR_REGS,
	.stack_pointer = ARM64_SP,
	.frame_pointer = ARM64_FP,
	.task_type = "task_struct",
	.abi = {
		.clobbered = REGS_BELOW(19) | CALL_REGS,
		.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
		.nr_args = 8,
		.results = { 0, 1 },
		.result_address = 8,
		.nr_vector_args = 8,
		.rules = TF_ABI_AAPCS64,
	},
	.lift = arm64__lift,
	.lift_thunk = arm64__lift_thunk,
};
