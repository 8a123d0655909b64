// SPDX-License-Identifier: GPL-2.0
/* arm64's conventions: AAPCS64, and the calls that do not follow it. */
#include "typeflow/arch/passing.h"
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

#define MAX_HOMOGENEOUS 4	/* members of an aggregate in vector registers */

static int classify(const struct tf_scalars *value, bool is_result __maybe_unused,
		    struct tf_passing *how)
{
	bool homogeneous = value->vector == tf_byte_mask(0, value->size) && value->vector &&
			   !value->general && !value->mixed && value->unit <= TF_MAX_SMALL &&
			   value->size <= MAX_HOMOGENEOUS * value->unit;

	how->alignment = min_t(u64, value->natural_alignment, TF_MAX_SMALL);
	if (!homogeneous && value->size > TF_MAX_SMALL)
		return TF_PASS_BY_ADDRESS;
	/* gcc gives an empty C++ class a register, and some versions of clang do not. */
	if (value->size && !value->general && !value->vector)
		return TF_PASS_UNCERTAIN;

	how->starts_even = !homogeneous && value->size && how->alignment > TF_WORD;
	how->takes_rest = true;
	if (homogeneous)
		how->nr_vector = value->size / value->unit;
	for (u32 offset = 0; !homogeneous && offset < value->size; offset += TF_WORD)
		how->offsets[how->nr_general++] = offset;
	return TF_PASS_IN_REGISTERS;
}

const struct tf_arch tf_arch_arm64 = {
	.name = "arm64",
	.elf = &arm64_elf,
	.reg_names = reg_names,
	.nr_regs = ARM64_NR_REGS,
	.stack_pointer = ARM64_SP,
	.frame_pointer = ARM64_FP,
	.sampled_ip = 32,
	.task_type = "task_struct",
	.abi = {
		.clobbered = REGS_BELOW(19) | CALL_REGS,
		.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
		.nr_args = 8,
		.results = { 0, 1 },
		.result_address = 8,
		.nr_vector_args = 8,
		.classify = classify,
	},
	.lift = arm64__lift,
	.lift_thunk = arm64__lift_thunk,
};
