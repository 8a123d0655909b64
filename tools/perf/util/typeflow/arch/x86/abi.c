// SPDX-License-Identifier: GPL-2.0
/*
 * x86-64's conventions: the System V ABI, and the helpers that compilers and
 * the kernel call with conventions of their own.
 */
#include "typeflow/arch/passing.h"
#include "x86.h"

static const char * const reg_names[X86_NR_REGS] = {
	"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp",
	"r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
};

/* Each is followed by the name of the register that holds the real target. */
static const char * const retpolines[] = {
	"__x86_indirect_thunk_",
	"__x86_indirect_call_thunk_",
	"__x86_indirect_jump_thunk_",
	"__x86_indirect_its_thunk_",
	"__x86_indirect_paranoid_thunk_",
	"__llvm_retpoline_",
	"__llvm_external_retpoline_",
	"__llvm_lvi_thunk_",
};

#define REG(name) TF_REG_BIT(X86_##name)

static const struct tf_helper helpers[] = {
	{ .name = "__fentry__" },
	{ .name = "mcount" },
	{ .name = "_mcount" },
	{ .name = "__rust_probestack" },
	{ .name = "preempt_schedule_thunk" },
	{ .name = "preempt_schedule_notrace_thunk" },
	{ .name = "__SCT__preempt_schedule*" },
	{ .name = "__sw_hweight*", .number = REG(RAX) },
	{ .name = "__get_user_*", .number = REG(RAX), .clobbers = REG(RDX) },
	{ .name = "__put_user_*", .number = REG(RCX), .clobbers = REG(RBX) },
	{ .name = "__raw_callee_save_*", .clobbers = REG(RAX) },
	{ .name = "this_cpu_cmpxchg16b_emu", .clobbers = REG(RAX) | REG(RDX) },
};

static u8 register_named(const char *name)
{
	/* The kernel's array of retpolines starts with the one for rax. */
	if (!strcmp(name, "array"))
		return X86_RAX;

	for (u8 reg = 0; reg < X86_NR_REGS; reg++) {
		if (!strcmp(name, reg_names[reg]))
			return reg;
	}
	return TF_REG_NONE;
}

static u8 retpoline_register(const char *symbol)
{
	for (size_t i = 0; i < ARRAY_SIZE(retpolines); i++) {
		size_t length = strlen(retpolines[i]);

		if (!strncmp(symbol, retpolines[i], length))
			return register_named(symbol + length);
	}
	return TF_REG_NONE;
}

static bool is_return_thunk(const char *symbol)
{
	const char *suffix = strstr(symbol, "_return_thunk");

	return suffix && !strcmp(suffix, "_return_thunk");
}

static void x86__lift_thunk(const char *symbol, struct tf_insn *insn)
{
	u8 via;

	/* A conditional branch to a thunk is a tail call like any other. */
	if (insn->flow != TF_FLOW_CALL && insn->flow != TF_FLOW_JUMP)
		return;

	via = symbol[0] == '_' ? retpoline_register(symbol) : TF_REG_NONE;
	if (via != TF_REG_NONE) {
		insn->via = via;
		insn->target = 0;
	} else if (insn->flow == TF_FLOW_CALL) {
		tf_insn__call_helper(insn, symbol, helpers, ARRAY_SIZE(helpers));
	} else if (is_return_thunk(symbol)) {
		insn->flow = TF_FLOW_RETURN;
		insn->target = 0;
	}
}

/* Section 3.2.3 of the System V psABI. */
static int classify(const struct tf_scalars *value, bool is_result, struct tf_passing *how)
{
	/* A wide vector is in a register only if the code was compiled for one that wide. */
	if (value->size > TF_MAX_SMALL && value->has_vectors && value->unit == value->size)
		return TF_PASS_UNCERTAIN;
	/* A result is on the x87 stack, which takes no other register. */
	if (value->has_x87 && is_result && value->is_scalar)
		return TF_PASS_IN_REGISTERS;
	if (value->size > TF_MAX_SMALL || value->unaligned)
		return TF_PASS_IN_MEMORY;
	if (value->has_x87 && (value->general || value->mixed))
		return TF_PASS_UNCERTAIN;
	if (value->has_x87)
		return is_result ? TF_PASS_IN_REGISTERS : TF_PASS_IN_MEMORY;

	/* Before version 18, clang spread an __int128 over the last register and the stack. */
	how->may_be_split = value->is_scalar && value->general && value->size > TF_WORD;
	for (u32 offset = 0; offset < value->size; offset += TF_WORD) {
		if (value->general & tf_byte_mask(offset, TF_WORD))
			how->offsets[how->nr_general++] = offset;
		else if (value->vector & tf_byte_mask(offset, TF_WORD))
			how->nr_vector += !offset || how->nr_general ||
					  (value->starts & tf_byte_mask(offset, TF_WORD));
		/* A hole may be an unnamed bit-field, which gcc passes and clang does not. */
		else if (value->size > 1)
			return TF_PASS_UNCERTAIN;
	}
	return TF_PASS_IN_REGISTERS;
}

const struct tf_arch tf_arch_x86 = {
	.name = "x86",
	.elf = &x86_elf,
	.reg_names = reg_names,
	.sampled_regs = (const u8[]){ 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23 },
	.nr_regs = X86_NR_REGS,
	.stack_pointer = X86_RSP,
	.frame_pointer = X86_RBP,
	.sampled_ip = 8,
	.entry_cfa = 8,
	.canary_offset = 0x28,
	.thread_points_to_itself = true,
	.abi = {
		.clobbered = REG(RAX) | REG(RDX) | REG(RCX) | REG(RSI) | REG(RDI) |
			     REG(R8) | REG(R9) | REG(R10) | REG(R11),
		.args = { X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9 },
		.nr_args = 6,
		.results = { X86_RAX, X86_RDX },
		.result_address = X86_RDI,
		.nr_vector_args = 8,
		.home_bytes = 32,	/* ms_abi */
		.classify = classify,
	},
	.lift = x86__lift,
	.lift_thunk = x86__lift_thunk,
};
