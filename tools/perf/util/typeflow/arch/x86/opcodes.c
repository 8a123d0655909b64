// SPDX-License-Identifier: GPL-2.0
/*
 * What each x86-64 opcode does, and where its operands are.  Operands come in
 * Intel's order and with the letters of Intel's opcode map; a width is a number
 * of bytes or an enum x86_width.  Of a vector instruction only the memory
 * operand and any general register that it writes matter.
 */
#include "x86.h"

#define V	X86_WIDTH_V
#define Y	X86_WIDTH_Y
#define Z	X86_WIDTH_Z
#define STACK	X86_WIDTH_STACK
#define X	X86_WIDTH_X
#define HALF	X86_WIDTH_HALF
#define QUARTER	X86_WIDTH_QUARTER
#define EIGHTH	X86_WIDTH_EIGHTH
#define PACKED	X86_WIDTH_PACKED
#define FP	X86_WIDTH_FP
#define DUP	X86_WIDTH_DUP

#define ROLE(in, bytes)	{ .place = in, .width = bytes }
#define NONE		ROLE(X86_IN_NOTHING, STACK)
#define E(width)	ROLE(X86_IN_RM, width)
#define W(width)	ROLE(X86_IN_VECTOR_RM, width)
#define VSIB(width)	ROLE(X86_IN_VSIB, width)
#define G(width)	ROLE(X86_IN_REG, width)
#define B(width)	ROLE(X86_IN_VVVV, width)
#define OPREG(width)	ROLE(X86_IN_OPCODE, width)
#define AX(width)	ROLE(X86_IN_RAX, width)
#define CL		ROLE(X86_IN_RCX, 1)
#define DX(width)	ROLE(X86_IN_RDX, width)
#define I(width)	ROLE(X86_IN_IMMEDIATE, width)
#define ONE		ROLE(X86_IN_ONE, 1)
#define O(width)	ROLE(X86_IN_MOFFSET, width)
#define AT_SI(width)	ROLE(X86_AT_RSI, width)
#define AT_DI(width)	ROLE(X86_AT_RDI, width)

#define RAX	TF_REG_BIT(X86_RAX)
#define RBX	TF_REG_BIT(X86_RBX)
#define RCX	TF_REG_BIT(X86_RCX)
#define RDX	TF_REG_BIT(X86_RDX)
#define RBP	TF_REG_BIT(X86_RBP)
#define RSP	TF_REG_BIT(X86_RSP)
#define R11	TF_REG_BIT(X86_R11)

/* OP(action, destination, source), and then any other fields. */
#define OP(name, to, ...)	{ .action = X86_##name, .dst = to, .src = __VA_ARGS__ }
#define BY(what, count, ...)	\
	{ .action = X86_BY_##what, .rows = (const struct x86_row[count]) { __VA_ARGS__ } }

#define BY_REG(...)	BY(REG, 8, __VA_ARGS__)
#define BY_RM(...)	BY(RM, 8, __VA_ARGS__)
#define BY_MOD(...)	BY(MOD, 2, __VA_ARGS__)
#define BY_PREFIX(...)	BY(PREFIX, 4, __VA_ARGS__)
#define BY_W(...)	BY(W, 2, __VA_ARGS__)
#define BY_REX_B(...)	BY(REX_B, 2, __VA_ARGS__)
#define BY_VEX(...)	BY(VEX, 3, __VA_ARGS__)

#define UNLISTED	{ .action = X86_UNLISTED }
#define NO_EFFECT	OP(OPAQUE, NONE, NONE)
#define MARKED(flag)	OP(OPAQUE, NONE, NONE, .insn_flags = TF_INSN_##flag)
#define CLOBBER(regs)	OP(OPAQUE, NONE, NONE, .clobbers = (regs))
#define TRAP		OP(TRAP, NONE, NONE)
#define RETURN		OP(RETURN, NONE, NONE)
#define BRANCH		OP(BRANCH, NONE, I(8))
#define PREFETCH	OP(OPAQUE, NONE, W(1), .uop_flags = TF_UOP_PREFETCH)
#define READ(width)	OP(OPAQUE, NONE, W(width))
#define WRITE(width)	OP(OPAQUE, E(width), NONE)

/* The load or the store of a vector instruction.  With an F, the data is floating point. */
#define FLOAT		(TF_UOP_VECTOR | TF_UOP_FLOAT)
#define LD(width)	OP(OPAQUE, NONE, W(width), .uop_flags = TF_UOP_VECTOR)
#define ST(width)	OP(OPAQUE, W(width), NONE, .uop_flags = TF_UOP_VECTOR)
#define FLD(width)	OP(OPAQUE, NONE, W(width), .uop_flags = FLOAT)
#define FST(width)	OP(OPAQUE, W(width), NONE, .uop_flags = FLOAT)
#define EXTRACT(width)	OP(OPAQUE, E(width), NONE, .uop_flags = TF_UOP_VECTOR)
#define TO_INT(width)	OP(CONVERT, G(Y), W(width), .uop_flags = FLOAT)
#define TO_BITS		OP(CONVERT, G(4), NONE)

#define ALU(opcode, name)						\
	[(opcode) + 0] = OP(name, E(1), G(1)),				\
	[(opcode) + 1] = OP(name, E(V), G(V)),				\
	[(opcode) + 2] = OP(name, G(1), E(1)),				\
	[(opcode) + 3] = OP(name, G(V), E(V)),				\
	[(opcode) + 4] = OP(name, AX(1), I(1)),				\
	[(opcode) + 5] = OP(name, AX(V), I(V))

#define ALU_GROUP(w) BY_REG(						\
	OP(ADD, E(w), I(w)), OP(OR, E(w), I(w)), OP(ADC, E(w), I(w)), OP(SBB, E(w), I(w)), \
	OP(AND, E(w), I(w)), OP(SUB, E(w), I(w)), OP(XOR, E(w), I(w)), OP(CMP, E(w), I(w)))

#define SHIFT_GROUP(w, count) BY_REG(					\
	[0 ... 3] = OP(COMBINE, E(w), count), OP(SHL, E(w), count),	\
	OP(SHR, E(w), count), OP(SHL, E(w), count), OP(SAR, E(w), count))

#define UNARY_GROUP(w) BY_REG(						\
	[0 ... 1] = OP(TEST, E(w), I(w)), OP(NOT, E(w), NONE), OP(NEG, E(w), NONE), \
	[4 ... 7] = OP(WIDE, NONE, E(w)))

/* An extending load has the opcode of the truncating store, with another prefix. */
#define RESIZE(width)	BY_PREFIX(UNLISTED, LD(width), ST(width))
#define OR_NARROW(width) BY_PREFIX(UNLISTED, LD(X), ST(width))
#define SHIFT_COUNT	BY_PREFIX(LD(8), LD(16))
#define WIDEN		BY_VEX(LD(HALF), LD(HALF), BY_W(LD(HALF), LD(X)))
#define MASK_MOVE(move)	BY_PREFIX(BY_W(move(2), move(8)), BY_W(move(1), move(4)))
#define CMOV		OP(CMOV, G(V), E(V))
#define SETCC		OP(DERIVE, E(1), NONE)
#define BMI		OP(DERIVE, G(Y), E(Y))

#define FMA(opcode)							\
	[(opcode) + 0 ... (opcode) + 2] = FLD(X), FLD(Y), FLD(X), FLD(Y), FLD(X), FLD(Y), \
	FLD(X), FLD(Y)

#define FMA4(opcode)							\
	[opcode] = FLD(X), FLD(X), FLD(4), FLD(8), FLD(X), FLD(X), FLD(4), FLD(8)

static const struct x86_row one_byte_opcodes[256] = {
	ALU(0x00, ADD), ALU(0x08, OR), ALU(0x10, ADC), ALU(0x18, SBB),
	ALU(0x20, AND), ALU(0x28, SUB), ALU(0x30, XOR), ALU(0x38, CMP),
	[0x50 ... 0x57] = OP(PUSH, NONE, OPREG(STACK)),
	[0x58 ... 0x5f] = OP(POP, OPREG(STACK), NONE),
	[0x63] = BY_W(OP(MOV, G(V), E(V)), OP(MOVSX, G(8), E(4))),
	[0x68] = OP(PUSH, NONE, I(STACK)),
	[0x69] = OP(IMUL_IMM, G(V), E(V)),
	[0x6a] = OP(PUSH, NONE, I(STACK)),
	[0x6b] = OP(IMUL_IMM, G(V), E(V)),
	[0x6c] = OP(STRING, AT_DI(1), NONE),			/* ins */
	[0x6d] = OP(STRING, AT_DI(Z), NONE),
	[0x6e] = OP(STRING, NONE, AT_SI(1)),			/* outs */
	[0x6f] = OP(STRING, NONE, AT_SI(Z)),
	[0x70 ... 0x7f] = BRANCH,
	[0x80] = ALU_GROUP(1),
	[0x81] = ALU_GROUP(V),
	[0x83] = ALU_GROUP(V),
	[0x84] = OP(TEST, E(1), G(1)),
	[0x85] = OP(TEST, E(V), G(V)),
	[0x86] = OP(XCHG, E(1), G(1), .uop_flags = TF_UOP_ATOMIC),
	[0x87] = OP(XCHG, E(V), G(V), .uop_flags = TF_UOP_ATOMIC),
	[0x88] = OP(MOV, E(1), G(1)),
	[0x89] = OP(MOV, E(V), G(V)),
	[0x8a] = OP(MOV, G(1), E(1)),
	[0x8b] = OP(MOV, G(V), E(V)),
	[0x8c] = WRITE(2),					/* mov from a segment */
	[0x8d] = OP(LEA, G(V), W(1)),
	[0x8e] = READ(2),					/* mov to a segment */
	[0x8f] = OP(POP, E(STACK), NONE),
	[0x90] = BY_REX_B(BY_PREFIX(MARKED(NOP), MARKED(NOP), NO_EFFECT, NO_EFFECT), /* pause */
			  OP(XCHG, OPREG(V), AX(V))),
	[0x91 ... 0x97] = OP(XCHG, OPREG(V), AX(V)),
	[0x98] = BY_W(BY_PREFIX(OP(MOVSX, AX(4), AX(2)), OP(MOVSX, AX(2), AX(1))),
		      OP(MOVSX, AX(8), AX(4))),			/* cwtl, cbtw, cltq */
	[0x99] = OP(DERIVE, DX(V), AX(V)),			/* cltd, cqto */
	[0x9b] = NO_EFFECT,					/* fwait */
	[0x9c] = OP(PUSH, NONE, NONE),				/* pushf */
	[0x9d] = OP(POP, NONE, NONE, .insn_flags = TF_INSN_UNMASKS_IRQ),
	[0x9e] = NO_EFFECT,					/* sahf */
	[0x9f] = CLOBBER(RAX),					/* lahf */
	[0xa0] = OP(MOV, AX(1), O(1)),
	[0xa1] = OP(MOV, AX(V), O(V)),
	[0xa2] = OP(MOV, O(1), AX(1)),
	[0xa3] = OP(MOV, O(V), AX(V)),
	[0xa4] = OP(STRING, AT_DI(1), AT_SI(1)),		/* movs */
	[0xa5] = OP(STRING, AT_DI(V), AT_SI(V)),
	[0xa6] = OP(STRING_CMP, AT_SI(1), AT_DI(1)),		/* cmps */
	[0xa7] = OP(STRING_CMP, AT_SI(V), AT_DI(V)),
	[0xa8] = OP(TEST, AX(1), I(1)),
	[0xa9] = OP(TEST, AX(V), I(V)),
	[0xaa] = OP(STRING, AT_DI(1), AX(1)),			/* stos */
	[0xab] = OP(STRING, AT_DI(V), AX(V)),
	[0xac] = OP(STRING, AX(1), AT_SI(1)),			/* lods */
	[0xad] = OP(STRING, AX(V), AT_SI(V)),
	[0xae] = OP(STRING_CMP, AX(1), AT_DI(1)),		/* scas */
	[0xaf] = OP(STRING_CMP, AX(V), AT_DI(V)),
	[0xb0 ... 0xb7] = OP(MOV, OPREG(1), I(1)),
	[0xb8 ... 0xbf] = OP(MOV, OPREG(V), I(V)),
	[0xc0] = SHIFT_GROUP(1, I(1)),
	[0xc1] = SHIFT_GROUP(V, I(1)),
	[0xc2 ... 0xc3] = RETURN,
	[0xc6] = BY_REG(OP(MOV, E(1), I(1)), [7] = CLOBBER(RAX)),	/* xabort */
	[0xc7] = BY_REG(OP(MOV, E(V), I(V)),
			[7] = OP(BRANCH, NONE, I(8), .clobbers = RAX)),	/* xbegin */
	[0xc8] = CLOBBER(RSP | RBP),				/* enter */
	[0xc9] = OP(LEAVE, NONE, NONE),
	[0xca ... 0xcb] = RETURN,
	[0xcc] = OP(TRAP, NONE, NONE, .insn_flags = TF_INSN_NOP),	/* int3 */
	[0xcd] = CLOBBER(RAX),					/* int */
	[0xcf] = RETURN,					/* iret */
	[0xd0] = SHIFT_GROUP(1, ONE),
	[0xd1] = SHIFT_GROUP(V, ONE),
	[0xd2] = SHIFT_GROUP(1, CL),
	[0xd3] = SHIFT_GROUP(V, CL),
	[0xd6] = TRAP,						/* udb */

	/* x87 */
	[0xd8] = FLD(4),
	[0xd9] = BY_REG(FLD(4), NO_EFFECT, FST(4), FST(4), LD(28), LD(2), ST(28), ST(2)),
	[0xda] = LD(4),
	[0xdb] = BY_REG(LD(4), ST(4), ST(4), ST(4), NO_EFFECT, FLD(10), NO_EFFECT, FST(10)),
	[0xdc] = FLD(8),
	[0xdd] = BY_REG(FLD(8), ST(8), FST(8), FST(8), LD(108), NO_EFFECT, ST(108), ST(2)),
	[0xde] = LD(2),
	[0xdf] = BY_REG(LD(2), ST(2), ST(2), ST(2), BY_MOD(LD(10), CLOBBER(RAX)), LD(8), ST(10),
			ST(8)),

	[0xe0 ... 0xe2] = OP(BRANCH, NONE, I(8), .clobbers = RCX),	/* loop */
	[0xe3] = BRANCH,
	[0xe4 ... 0xe5] = OP(DERIVE, AX(4), NONE),		/* in */
	[0xe6 ... 0xe7] = NO_EFFECT,				/* out */
	[0xe8] = OP(CALL, NONE, I(8)),
	[0xe9] = OP(JUMP, NONE, I(8)),
	[0xeb] = OP(JUMP, NONE, I(8)),
	[0xec ... 0xed] = OP(DERIVE, AX(4), NONE),
	[0xee ... 0xef] = NO_EFFECT,
	[0xf1] = TRAP,						/* int1 */
	[0xf4] = MARKED(HALTS),
	[0xf5] = NO_EFFECT,					/* cmc */
	[0xf6] = UNARY_GROUP(1),
	[0xf7] = UNARY_GROUP(V),
	[0xf8 ... 0xfa] = NO_EFFECT,				/* clc, stc, cli */
	[0xfb] = MARKED(UNMASKS_IRQ),				/* sti */
	[0xfc ... 0xfd] = NO_EFFECT,				/* cld, std */
	[0xfe] = BY_REG(OP(ADD, E(1), ONE), OP(SUB, E(1), ONE)),
	[0xff] = BY_REG(OP(ADD, E(V), ONE), OP(SUB, E(V), ONE),
			OP(CALL, NONE, E(8)), OP(CALL, NONE, E(V)),
			OP(JUMP, NONE, E(8)), OP(JUMP, NONE, E(V)), OP(PUSH, NONE, E(STACK))),
};

static const struct x86_row opcodes_0f[256] = {
	[0x00] = BY_REG(WRITE(2), WRITE(2), [2 ... 5] = READ(2)),	/* sldt, str, lldt, verw */
	[0x01] = BY_MOD(
		BY_REG(WRITE(10), WRITE(10), READ(10), READ(10),	/* sgdt ... lidt */
		       WRITE(2), UNLISTED, READ(2), PREFETCH),		/* smsw, lmsw, invlpg */
		BY_REG(CLOBBER(RAX | RBX | RCX | RDX),			/* vmcall */
		       BY_RM(NO_EFFECT, MARKED(HALTS), NO_EFFECT, NO_EFFECT, /* mwait, stac */
			     [4 ... 7] = CLOBBER(RAX | RBX | RCX | RDX)),
		       CLOBBER(RAX | RBX | RCX | RDX),			/* xgetbv, enclu */
		       CLOBBER(RAX), WRITE(V), CLOBBER(RAX | RDX), NO_EFFECT, /* rdpkru */
		       BY_RM(NO_EFFECT, CLOBBER(RAX | RCX | RDX),	/* swapgs, rdtscp */
			     NO_EFFECT, MARKED(HALTS),				/* mwaitx */
			     [4 ... 7] = CLOBBER(RAX | RCX | RDX)))), /* rdpru, pvalidate */
	[0x02 ... 0x03] = OP(DERIVE, G(V), E(2)),		/* lar, lsl */
	[0x05] = CLOBBER(RAX | RCX | R11),			/* syscall */
	[0x06] = NO_EFFECT,					/* clts */
	[0x07] = RETURN,					/* sysret */
	[0x08 ... 0x09] = NO_EFFECT,				/* invd, wbinvd */
	[0x0b] = TRAP,						/* ud2 */
	[0x0d] = PREFETCH,
	[0x10] = BY_PREFIX(LD(X), LD(X), FLD(4), FLD(8)),	/* movups, movupd, movss, movsd */
	[0x11] = BY_PREFIX(ST(X), ST(X), FST(4), FST(8)),
	[0x12] = BY_PREFIX(LD(8), LD(8), LD(X), LD(DUP)),	/* movlps, movsldup, movddup */
	[0x13] = ST(8),
	[0x14 ... 0x15] = LD(X),				/* unpck */
	[0x16] = BY_PREFIX(LD(8), LD(8), LD(X)),		/* movhps, movshdup */
	[0x17] = ST(8),
	[0x18] = BY_REG([0 ... 3] = PREFETCH, [4 ... 7] = NO_EFFECT),
	[0x19 ... 0x1b] = OP(OPAQUE, NONE, G(V)),		/* hints, with a ModRM byte */
	[0x1c] = BY_PREFIX(BY_REG(PREFETCH)),			/* cldemote */
	[0x1d] = OP(OPAQUE, NONE, G(V)),
	[0x1e] = BY_MOD(NO_EFFECT, BY_REG(NO_EFFECT, WRITE(Y), [2 ... 7] = NO_EFFECT)), /* rdssp */
	[0x1f] = MARKED(NOP),
	[0x20 ... 0x21] = BY_MOD(UNLISTED, WRITE(8)),		/* mov from cr, dr */
	[0x22 ... 0x23] = NO_EFFECT,
	[0x28] = LD(X),						/* movaps */
	[0x29] = ST(X),
	[0x2a] = BY_PREFIX(LD(8), LD(8), LD(Y), LD(Y)),		/* cvtsi2sd */
	[0x2b] = ST(FP),					/* movntps */
	[0x2c ... 0x2d] = BY_PREFIX(FLD(8), FLD(X), TO_INT(4), TO_INT(8)),
	[0x2e ... 0x2f] = BY_PREFIX(FLD(4), FLD(8)),		/* comiss */
	[0x30] = NO_EFFECT,					/* wrmsr */
	[0x31 ... 0x33] = OP(WIDE, NONE, AX(4)),		/* rdtsc, rdmsr, rdpmc */
	[0x35] = RETURN,					/* sysexit */
	[0x37] = CLOBBER(RAX | RBX | RCX | RDX),		/* getsec */
	[0x40 ... 0x4f] = BY_VEX(CMOV, NO_EFFECT),		/* or logic on masks */
	[0x50] = TO_BITS,					/* movmskps */
	[0x51 ... 0x53] = FLD(FP),				/* sqrt, rsqrt, rcp */
	[0x54 ... 0x57] = LD(X),				/* andps ... xorps */
	[0x58 ... 0x59] = FLD(FP),				/* add, mul */
	[0x5a] = BY_PREFIX(FLD(HALF), FLD(X), FLD(4), FLD(8)),	/* cvtps2pd */
	[0x5b] = BY_PREFIX(LD(X), FLD(X), FLD(X)),		/* cvtdq2ps */
	[0x5c ... 0x5f] = FLD(FP),				/* sub, min, div, max */
	[0x60 ... 0x62] = BY_PREFIX(LD(4), LD(X)),		/* punpckl */
	[0x63 ... 0x6d] = LD(PACKED),
	[0x6e] = LD(Y),						/* movd */
	[0x6f ... 0x76] = LD(PACKED),
	[0x77] = NO_EFFECT,					/* emms, vzeroupper */
	[0x78] = BY_VEX(BY_PREFIX(WRITE(8)), UNLISTED,		/* vmread, vcvttps2udq */
			BY_PREFIX(FLD(X), WIDEN, TO_INT(4), TO_INT(8))),
	[0x79] = BY_VEX(BY_PREFIX(READ(8)), UNLISTED,		/* vmwrite, vcvtps2udq */
			BY_PREFIX(FLD(X), WIDEN, TO_INT(4), TO_INT(8))),
	[0x7a] = BY_PREFIX(UNLISTED, WIDEN, WIDEN, LD(X)),	/* vcvtudq2pd */
	[0x7b] = BY_PREFIX(UNLISTED, WIDEN, LD(Y), LD(Y)),	/* vcvtusi2sd */
	[0x7c ... 0x7d] = FLD(X),				/* hadd, hsub */
	[0x7e] = BY_PREFIX(EXTRACT(Y), EXTRACT(Y), LD(8)),	/* movd, movq */
	[0x7f] = ST(PACKED),
	[0x80 ... 0x8f] = BRANCH,
	[0x90] = BY_VEX(SETCC, MASK_MOVE(LD)),			/* or kmov */
	[0x91] = BY_VEX(SETCC, MASK_MOVE(ST)),
	[0x92] = BY_VEX(SETCC, NO_EFFECT),
	[0x93] = BY_VEX(SETCC, OP(CONVERT, G(Y), NONE)),
	[0x94 ... 0x9f] = BY_VEX(SETCC, NO_EFFECT),
	[0xa0] = OP(PUSH, NONE, NONE),				/* fs */
	[0xa1] = OP(POP, NONE, NONE),
	[0xa2] = CLOBBER(RAX | RBX | RCX | RDX),		/* cpuid */
	[0xa3] = OP(BT, E(V), G(V)),
	[0xa4 ... 0xa5] = OP(COMBINE, E(V), G(V)),		/* shld */
	[0xa8] = OP(PUSH, NONE, NONE),				/* gs */
	[0xa9] = OP(POP, NONE, NONE),
	[0xab] = OP(BTS, E(V), G(V)),
	[0xac ... 0xad] = OP(COMBINE, E(V), G(V)),		/* shrd */
	[0xae] = BY_MOD(
		BY_REG(ST(512), LD(512), LD(4), ST(4),			/* fxsave ... stmxcsr */
		       BY_PREFIX(ST(576), UNLISTED, READ(Y)), LD(576),	/* xsave, ptwrite */
		       BY_PREFIX(ST(576), PREFETCH), PREFETCH),		/* clwb, clflush */
		BY_REG(WRITE(Y), WRITE(Y), [2 ... 7] = NO_EFFECT)),	/* rdfsbase, fences */
	[0xaf] = OP(IMUL, G(V), E(V)),
	[0xb0] = OP(CMPXCHG, E(1), G(1)),
	[0xb1] = OP(CMPXCHG, E(V), G(V)),
	[0xb3] = OP(BTR, E(V), G(V)),
	[0xb6] = OP(MOV, G(V), E(1)),				/* movzx */
	[0xb7] = OP(MOV, G(V), E(2)),
	[0xb8] = OP(DERIVE, G(V), E(V)),			/* popcnt */
	[0xb9] = TRAP,						/* ud1 */
	[0xba] = BY_REG([4] = OP(BT, E(V), I(1)), OP(BTS, E(V), I(1)), OP(BTR, E(V), I(1)),
			OP(BTC, E(V), I(1))),
	[0xbb] = OP(BTC, E(V), G(V)),
	[0xbc ... 0xbd] = OP(DERIVE, G(V), E(V)),		/* bsf, bsr, tzcnt, lzcnt */
	[0xbe] = OP(MOVSX, G(V), E(1)),
	[0xbf] = OP(MOVSX, G(V), E(2)),
	[0xc0] = OP(XADD, E(1), G(1)),
	[0xc1] = OP(XADD, E(V), G(V)),
	[0xc2] = FLD(FP),					/* cmpps */
	[0xc3] = OP(MOV, E(Y), G(Y)),				/* movnti */
	[0xc4] = LD(2),						/* pinsrw */
	[0xc5] = TO_BITS,					/* pextrw */
	[0xc6] = LD(X),						/* shufps */
	[0xc7] = BY_MOD(
		BY_REG([1] = BY_W(OP(CMPXCHG, W(8), NONE, .clobbers = RAX | RDX),
				  OP(CMPXCHG, W(16), NONE, .clobbers = RAX | RDX)),
		       [3] = LD(576), ST(576), ST(576), READ(8), WRITE(8)), /* xrstors, vmptrld */
		BY_REG([6 ... 7] = OP(DERIVE, E(V), NONE))),		/* rdrand, rdpid */
	[0xc8 ... 0xcf] = OP(COMBINE, OPREG(V), NONE),		/* bswap */
	[0xd0] = FLD(X),					/* addsub */
	[0xd1 ... 0xd3] = SHIFT_COUNT,
	[0xd4 ... 0xd5] = LD(PACKED),
	[0xd6] = ST(8),						/* movq */
	[0xd7] = TO_BITS,					/* pmovmskb */
	[0xd8 ... 0xe0] = LD(PACKED),
	[0xe1 ... 0xe2] = SHIFT_COUNT,
	[0xe3 ... 0xe5] = LD(PACKED),
	[0xe6] = BY_PREFIX(UNLISTED, FLD(X), WIDEN, FLD(X)),	/* cvtdq2pd */
	[0xe7] = ST(PACKED),					/* movntdq */
	[0xe8 ... 0xf0] = LD(PACKED),
	[0xf1 ... 0xf3] = SHIFT_COUNT,
	[0xf4 ... 0xf6] = LD(PACKED),
	[0xf7] = OP(OPAQUE, AT_DI(PACKED), NONE, .uop_flags = TF_UOP_VECTOR),	/* maskmovdqu */
	[0xf8 ... 0xfe] = LD(PACKED),
	[0xff] = TRAP,						/* ud0 */
};

static const struct x86_row opcodes_0f38[256] = {
	[0x00 ... 0x0b] = LD(PACKED),
	[0x0c ... 0x0f] = LD(X),
	[0x10] = OR_NARROW(HALF), OR_NARROW(QUARTER), OR_NARROW(EIGHTH),	/* vpmovus */
	[0x13] = RESIZE(HALF), OR_NARROW(QUARTER), OR_NARROW(HALF),
	[0x16 ... 0x17] = LD(X),
	[0x18] = LD(4), LD(8), LD(16), LD(32),			/* vbroadcast */
	[0x1c ... 0x1f] = LD(PACKED),
	[0x20] = RESIZE(HALF), RESIZE(QUARTER), RESIZE(EIGHTH),	/* pmovsx */
	[0x23] = RESIZE(HALF), RESIZE(QUARTER), RESIZE(HALF),
	[0x26 ... 0x2c] = LD(X),
	[0x2d] = BY_VEX(UNLISTED, LD(X), FLD(Y)),		/* vmaskmovpd, vscalefsd */
	[0x2e ... 0x2f] = ST(X),				/* vmaskmov */
	[0x30] = RESIZE(HALF), RESIZE(QUARTER), RESIZE(EIGHTH),	/* pmovzx */
	[0x33] = RESIZE(HALF), RESIZE(QUARTER), RESIZE(HALF),
	[0x36 ... 0x41] = LD(X),
	[0x42] = FLD(X), FLD(Y),				/* vgetexp */
	[0x44 ... 0x47] = LD(X),
	[0x4c] = FLD(X), FLD(Y), FLD(X), FLD(Y),		/* vrcp14, vrsqrt14 */
	[0x50 ... 0x55] = LD(X),
	[0x58] = LD(4), LD(8), LD(16), LD(32),			/* vpbroadcast */
	[0x62] = BY_W(LD(1), LD(2)), BY_W(ST(1), ST(2)),	/* vpexpand, vpcompress */
	[0x64 ... 0x68] = LD(X),
	[0x70 ... 0x77] = LD(X),
	[0x78] = LD(1), LD(2),					/* vpbroadcast */
	[0x7a ... 0x7f] = LD(X),
	[0x80 ... 0x82] = READ(16),				/* invept, invvpid, invpcid */
	[0x83] = LD(X),
	[0x88] = LD(Y), LD(Y), ST(Y), ST(Y),			/* vexpand, vcompress */
	[0x8c] = LD(X), LD(X), ST(X), LD(X),			/* vpmaskmov */
	[0x90 ... 0x93] = OP(OPAQUE, NONE, VSIB(Y), .uop_flags = TF_UOP_VECTOR), /* gather */
	FMA(0x96),
	[0xa0 ... 0xa3] = OP(OPAQUE, VSIB(Y), NONE, .uop_flags = TF_UOP_VECTOR), /* scatter */
	FMA(0xa6),
	[0xb4 ... 0xb5] = LD(X),
	FMA(0xb6),
	[0xc4] = LD(X),
	[0xc8 ... 0xcd] = BY_VEX(LD(X)),			/* sha */
	[0xcf] = LD(X),
	[0xdb ... 0xdf] = BY_PREFIX(UNLISTED, LD(X)),		/* aes */
	[0xf0] = BY_PREFIX([0 ... 1] = OP(DERIVE, G(V), E(V)),	/* movbe, crc32 */
			   [3] = OP(COMBINE, G(Y), E(1))),
	[0xf1] = BY_PREFIX([0 ... 1] = OP(DERIVE, E(V), G(V)), [3] = OP(COMBINE, G(Y), E(V))),
	[0xf2] = OP(OPAQUE, G(Y), E(Y)),			/* andn */
	[0xf3] = OP(DERIVE, B(Y), E(Y)),			/* blsr, blsmsk, blsi */
	[0xf5] = BY_VEX(UNLISTED, BMI),				/* bzhi, pext, pdep */
	[0xf6] = BY_PREFIX([1 ... 2] = OP(COMBINE, G(Y), E(Y)),	/* adcx, adox, mulx */
			   OP(DERIVE, G(Y), E(Y), .writes_vvvv = true)),
	[0xf7] = BMI,						/* bextr, shlx, sarx, shrx */
	[0xf9] = OP(MOV, E(Y), G(Y)),				/* movdiri */
};

static const struct x86_row opcodes_0f3a[256] = {
	[0x00 ... 0x06] = LD(X),
	[0x08] = FLD(X), FLD(X), FLD(4), FLD(8),		/* round */
	[0x0c ... 0x0f] = LD(PACKED),
	[0x14] = BY_MOD(ST(1), WRITE(4)), EXTRACT(2), EXTRACT(Y), EXTRACT(4),	/* pextr */
	[0x18] = LD(16), ST(16), LD(32), ST(32),		/* vinsertf, vextractf */
	[0x1d] = ST(HALF),					/* vcvtps2ph */
	[0x1e ... 0x1f] = LD(X),
	[0x20] = LD(1), LD(4), LD(Y), LD(X),			/* pinsr */
	[0x25] = LD(X), FLD(X), FLD(Y),				/* vpternlog, vgetmant */
	[0x30 ... 0x33] = NO_EFFECT,				/* kshift */
	[0x38] = LD(16), ST(16), LD(32), ST(32),		/* vinserti, vextracti */
	[0x3e ... 0x4c] = LD(X),
	[0x50] = FLD(X), FLD(Y),				/* vrange */
	[0x54] = FLD(X), FLD(Y), FLD(X), FLD(Y),		/* vfixupimm, vreduce */
	[0x5c ... 0x5f] = FLD(X),
	[0x60 ... 0x63] = OP(OPAQUE, NONE, W(16), .uop_flags = TF_UOP_VECTOR,	/* pcmpistri */
			     .clobbers = RCX),
	[0x66] = FLD(X), FLD(Y),				/* vfpclass */
	FMA4(0x68),
	[0x70 ... 0x73] = LD(X),
	FMA4(0x78),
	[0xcc ... 0xcf] = LD(X),
	[0xdf] = LD(X),
	[0xf0] = BY_VEX(UNLISTED, BMI),				/* rorx */
};

const struct x86_row * const x86_opcode_maps[X86_NR_MAPS] = {
	one_byte_opcodes, opcodes_0f, opcodes_0f38, opcodes_0f3a,
};
