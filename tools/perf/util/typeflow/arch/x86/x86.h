/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The x86-64 lifter has three parts.  opcodes.c says what each opcode does and
 * where its operands are, decode.c finds the row and the operands of one
 * instruction, and lift.c turns those into micro-operations.
 */
#ifndef __PERF_TYPEFLOW_X86_H
#define __PERF_TYPEFLOW_X86_H

#include "typeflow/arch/lifter.h"

/* In DWARF's order, which is not that of the encoding. */
enum x86_reg {
	X86_RAX, X86_RDX, X86_RCX, X86_RBX, X86_RSI, X86_RDI, X86_RBP, X86_RSP,
	X86_R8, X86_R9, X86_R10, X86_R11, X86_R12, X86_R13, X86_R14, X86_R15,
	X86_NR_REGS
};

enum x86_action {
	X86_UNLISTED,

	X86_MOV,	/* also zero-extends */
	X86_MOVSX,
	X86_LEA,
	X86_CMOV,
	X86_XCHG,
	X86_XADD,
	X86_CMPXCHG,
	X86_PUSH,
	X86_POP,
	X86_LEAVE,
	X86_STRING,
	X86_STRING_CMP,

	X86_ADD,
	X86_SUB,
	X86_ADC,
	X86_SBB,
	X86_NEG,
	X86_IMUL,	/* dst = dst * src */
	X86_IMUL_IMM,	/* dst = src * the immediate */
	X86_SHL,
	X86_SHR,
	X86_SAR,
	X86_AND,
	X86_OR,
	X86_XOR,
	X86_NOT,
	X86_CMP,
	X86_TEST,
	X86_BT,
	X86_BTS,
	X86_BTR,
	X86_BTC,

	X86_DERIVE,	/* dst = some number, from src */
	X86_COMBINE,	/* dst = some number, from dst and src */
	X86_WIDE,	/* rdx:rax = some numbers, from rax and src */
	X86_CONVERT,	/* dst = some number, from a vector or from memory read as one */
	X86_OPAQUE,	/* reads src, and dst becomes unknown */

	/* In the order of enum tf_flow. */
	X86_BRANCH,
	X86_JUMP,
	X86_CALL,
	X86_RETURN,
	X86_TRAP,

	/* These choose among further rows. */
	X86_BY_REG,	/* ModRM.reg */
	X86_BY_RM,	/* ModRM.rm */
	X86_BY_MOD,	/* memory, register */
	X86_BY_PREFIX,	/* none, 66, f3, f2 */
	X86_BY_W,	/* REX.W or VEX.W */
	X86_BY_REX_B,
	X86_BY_VEX,	/* legacy, VEX, EVEX */
};

/* Where an operand is encoded. */
enum x86_place {
	X86_IN_NOTHING,
	X86_IN_RM,		/* a general register, or memory */
	X86_IN_VECTOR_RM,	/* a register that is not followed, or memory */
	X86_IN_VSIB,		/* memory, with a vector of indices */
	X86_IN_REG,
	X86_IN_VVVV,
	X86_IN_OPCODE,
	X86_IN_RAX,
	X86_IN_RCX,
	X86_IN_RDX,
	X86_IN_IMMEDIATE,
	X86_IN_ONE,		/* the constant 1 */
	X86_IN_MOFFSET,		/* memory at an absolute address */
	X86_AT_RSI,
	X86_AT_RDI,
};

/* An operand's width is a number of bytes, or one of these. */
enum x86_width {
	X86_WIDTH_V = 0x400,	/* the operand size: 2, 4 or 8 */
	X86_WIDTH_Y,		/* 4, or 8 with W */
	X86_WIDTH_Z,		/* the operand size, but at most 4 */
	X86_WIDTH_STACK,	/* 8, or 2 with prefix 66 */
	X86_WIDTH_X,		/* the vector length */
	X86_WIDTH_HALF,		/* ... and its fractions */
	X86_WIDTH_QUARTER,
	X86_WIDTH_EIGHTH,
	X86_WIDTH_PACKED,	/* the vector length, or 8 for MMX */
	X86_WIDTH_FP,		/* ps, pd, ss or sd, by the prefix */
	X86_WIDTH_DUP,		/* movddup: 8 for a vector of 16, else all of it */
};

struct x86_role {
	u16 place : 4;
	u16 width : 12;
};

/**
 * struct x86_row - what an opcode does
 * @action: an enum x86_action
 * @insn_flags: enum tf_insn_flag bits
 * @uop_flags: enum tf_uop_flag bits for its memory operand
 * @writes_vvvv: VEX.vvvv names a second destination
 * @clobbers: a bit for each register that it changes without naming it
 * @dst: the first operand, in Intel's order
 * @src: the second
 * @rows: for X86_BY_*, the rows to choose among
 */
struct x86_row {
	u8 action;
	u8 insn_flags;
	u8 uop_flags;
	bool writes_vvvv;
	u16 clobbers;
	union {
		struct {
			struct x86_role dst;
			struct x86_role src;
		};
		const struct x86_row *rows;
	};
};

/* One-byte opcodes, then those after 0f, 0f 38 and 0f 3a. */
#define X86_NR_MAPS 4
extern const struct x86_row * const x86_opcode_maps[X86_NR_MAPS];

extern const struct tf_arch tf_arch_x86;
extern const struct tf_elf_arch x86_elf;

enum x86_operand_kind {
	X86_ABSENT,	/* or a register that is not followed */
	X86_REGISTER,
	X86_HIGH_BYTE,	/* ah, bh, ch or dh */
	X86_CONSTANT,
	X86_MEMORY,
};

/* @sum is the address of memory, and otherwise the register or the constant. */
struct x86_operand {
	struct tf_sum sum;
	u16 size;
	u8 kind;
	u8 segment;
};

/*
 * Stands for what an instruction reads but the engine does not follow: a vector
 * of indices, or one of APX's further registers.
 */
#define X86_UNFOLLOWED TF_REG_TMP2

/* A decoded instruction. */
struct x86_insn {
	const struct x86_row *row;	/* what it does */
	struct x86_operand dst;		/* its first operand */
	struct x86_operand src;		/* its second */
	u64 next_address;		/* where it ends */
	s64 immediate;			/* sign-extended, or 0 */
	u64 clobbers;			/* those of @row, and what else has no operand of its own */
	u8 uop_flags;			/* enum tf_uop_flag bits for its memory operands */
	bool repeats;			/* it has a rep prefix */
	bool reads_unfollowed;		/* an operand uses X86_UNFOLLOWED */
};

int x86_insn__decode(struct x86_insn *x86, const u8 *code, size_t size, u64 address);
int x86__lift(const u8 *code, size_t size, u64 address, struct tf_insn *insn);

#endif /* __PERF_TYPEFLOW_X86_H */
