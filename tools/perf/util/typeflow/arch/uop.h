/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Micro-operations: all that the engine knows of an instruction.  A lifter
 * turns bytes into a few of them, which take effect one after another.
 */
#ifndef __PERF_TYPEFLOW_ARCH_UOP_H
#define __PERF_TYPEFLOW_ARCH_UOP_H

#include "typeflow/base/base.h"

/* General registers go by their DWARF numbers.  Vector registers are not followed. */
enum tf_reg {
	TF_MAX_MACHINE_REGS = 32,

	/* Scratch registers, which mean nothing outside one instruction. */
	TF_REG_TMP0 = TF_MAX_MACHINE_REGS,
	TF_REG_TMP1,
	TF_REG_TMP2,

	/* These can only be read. */
	TF_REG_IMAGE,	/* where the file was loaded: PC-relative is this + an ELF address */
	TF_REG_THREAD,	/* the thread pointer */
	TF_REG_PERCPU,	/* the offset of this CPU's data, in a kernel */
	TF_REG_TASK,	/* the running task, in a kernel that keeps it in a register */
	TF_REG_NONE,	/* reads as zero; a write to it is dropped */
	TF_NR_REGS
};

/* Below, SUM is base + index * scale + disp, and OPERAND is index * scale + disp. */
enum tf_op {
	TF_OP_SET,	/* dst = SUM: moves, add, sub, neg, shift left, multiply by a constant */
	TF_OP_LOAD,	/* dst = memory[segment + SUM] */
	TF_OP_STORE,	/* memory[segment + SUM] = src */
	TF_OP_SELECT,	/* dst = either base or OPERAND */
	TF_OP_AND,	/* dst = base & OPERAND */
	TF_OP_OR,	/* dst = base | OPERAND */
	TF_OP_XOR,	/* dst = base ^ OPERAND */
	TF_OP_SHR,	/* dst = base >> disp, by a constant */
	TF_OP_MUL,	/* dst = base * index, both of them registers */
	TF_OP_NUMBER,	/* dst = an integer computed from base and index: no pointer */
	TF_OP_COMPARE,	/* flags = base compared with OPERAND */
	TF_OP_CLOBBER,	/* each register whose bit is set in disp gets an unknown value */
};

enum tf_uop_flag {
	TF_UOP_SIGNED	= 1 << 0,	/* LOAD, SET: sign-extends; SHR: arithmetic */
	TF_UOP_FLOAT	= 1 << 1,	/* LOAD, STORE: made for floats, but may copy others */
	TF_UOP_VECTOR	= 1 << 2,	/* LOAD, STORE: with a register that is not followed */
	TF_UOP_IMPLICIT	= 1 << 3,	/* LOAD, STORE: the stack access of a push or a pop */
	TF_UOP_ATOMIC	= 1 << 4,	/* LOAD, STORE: locked or exclusive */
	TF_UOP_PREFETCH	= 1 << 5,	/* LOAD: touches a cache line, and reads no member */
};

/*
 * One micro-operation.  Unused registers are TF_REG_NONE..
 *
 * A read-modify-write is a LOAD and a STORE with the same address.
 */
struct tf_uop {
	s64 disp;	/* a constant, sign-extended from the operation's width */
	s32 scale;	/* what @index is multiplied by */
	/*
	 * LOAD, STORE: the bytes accessed; for a string instruction, one element. Others: the
	 * width of the result, which is then extended to 8 bytes.  A write to part of a register
	 * is lifted as if it wrote all of it, unless it only applies a constant mask.
	 */
	u16 size;
	u8 op;		/* an enum tf_op */
	u8 flags;	/* enum tf_uop_flag bits */
	u8 dst;		/* the register written */
	/*
	 * STORE: the value, or TF_REG_NONE if it is unknown; a constant or a zero goes through a
	 * scratch register.
	 */
	u8 src;
	u8 base;	/* see enum tf_op */
	u8 index;	/* see enum tf_op */
	u8 segment;	/* LOAD, STORE: TF_REG_THREAD, TF_REG_PERCPU or TF_REG_NONE */
};

/* Where control goes after the micro-operations. */
enum tf_flow {
	TF_FLOW_NEXT,
	TF_FLOW_BRANCH,		/* to the target, or on */
	TF_FLOW_JUMP,
	TF_FLOW_CALL,		/* the engine applies the ABI; the return address is not lifted */
	TF_FLOW_RETURN,
	TF_FLOW_TRAP,		/* nowhere; but a kernel's WARN() resumes after it */
};

enum tf_insn_flag {
	TF_INSN_NOP		= 1 << 0,	/* may be padding */
	TF_INSN_REPEATS		= 1 << 1,	/* an interrupt leaves the PC on it: rep movs */
	TF_INSN_FUSES		= 1 << 2,	/* a compare that runs as one with its branch */
	TF_INSN_UNMASKS_IRQ	= 1 << 3,	/* may enable interrupts: sti, popf */
	TF_INSN_HALTS		= 1 << 4,	/* waits for an interrupt: hlt, mwait, wfi */
	TF_INSN_SERVES_CALLER	= 1 << 5,	/* a call that keeps every register: __fentry__ */
	TF_INSN_UNLISTED	= 1 << 6,	/* the lifter knows only its length and operands */
	TF_INSN_DISPLACED	= 1 << 7,	/* it accesses some way past its operand: bts %rax */
};

#define TF_MAX_UOPS 8

/* One lifted instruction. */
struct tf_insn {
	u64 target;	/* the ELF address that a direct branch, jump or call goes to */
	u8 length;	/* in bytes */
	u8 flow;	/* an enum tf_flow */
	/*
	 * The register with the target of an indirect jump or call, else TF_REG_NONE; a target in
	 * memory is first loaded into a scratch register.
	 */
	u8 via;
	u8 flags;	/* enum tf_insn_flag bits */
	u8 nr_uops;	/* how many of @uops are used */
	struct tf_uop uops[TF_MAX_UOPS];	/* its effects, in order */
};

#endif /* __PERF_TYPEFLOW_ARCH_UOP_H */
