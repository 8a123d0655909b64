// SPDX-License-Identifier: GPL-2.0
/*
 * Finds an arm64 instruction's class of encoding, and lifts the classes that
 * steer the processor: branches, exceptions, hints and system registers.
 */
#include "arm64.h"

#define INSN_BYTES 4
/* DCZID_EL0 tells the size of the block that dc zva clears; nearly every core has this one. */
#define ZVA_BYTES 64

static u64 reg_bit(u32 word, enum arm64_register_field field)
{
	return TF_REG_BIT(reg_or_zero(word, field));
}

void arm64__clobber_rd(struct tf_insn *insn, u32 word)
{
	tf_insn__clobber(insn, reg_bit(word, RD));
}

/* Every register that it could name is lost. */
void arm64__lift_unlisted(struct tf_insn *insn, u32 word)
{
	tf_insn__clobber(insn, reg_bit(word, RD) | reg_bit(word, RN) | reg_bit(word, RT2) |
			       reg_bit(word, RM));
	insn->flags |= TF_INSN_UNLISTED;
}

static void go_to(struct tf_insn *insn, enum tf_flow flow, s64 words)
{
	insn->flow = flow;
	insn->target += words * INSN_BYTES;
}

static void lift_b(struct tf_insn *insn, u32 word)
{
	go_to(insn, bit(word, 31) ? TF_FLOW_CALL : TF_FLOW_JUMP, signed_bits(word, 25, 0));
}

static void lift_b_cond(struct tf_insn *insn, u32 word)
{
	bool always = bits(word, 3, 1) == 7;

	go_to(insn, always ? TF_FLOW_JUMP : TF_FLOW_BRANCH, signed_bits(word, 23, 5));
}

static void lift_cbz(struct tf_insn *insn, u32 word)
{
	u8 reg = reg_or_zero(word, RT);

	tf_insn__emit(insn, TF_OP_AND, TF_REG_TMP0, tf_sum__indexed(reg, reg, 1), data_size(word));
	go_to(insn, TF_FLOW_BRANCH, signed_bits(word, 23, 5));
}

static void lift_tbz(struct tf_insn *insn, u32 word)
{
	unsigned int position = bit(word, 31) << 5 | bits(word, 23, 19);
	s64 mask = tf_sign_extend(1ULL << position, data_size(word) * 8);

	tf_insn__emit(insn, TF_OP_AND, TF_REG_TMP0, tf_sum__offset(reg_or_zero(word, RT), mask),
		      data_size(word));
	go_to(insn, TF_FLOW_BRANCH, signed_bits(word, 18, 5));
}

/* br and blr, with or without pointer authentication. */
static void lift_br(struct tf_insn *insn, u32 word)
{
	insn->via = reg_or_zero(word, RN);
	insn->flow = bit(word, 21) ? TF_FLOW_CALL : TF_FLOW_JUMP;
	if (insn->via == TF_REG_NONE)
		insn->flow = TF_FLOW_TRAP;
}

static void lift_return(struct tf_insn *insn, u32 word __maybe_unused)
{
	insn->flow = TF_FLOW_RETURN;
}

static void lift_trap(struct tf_insn *insn, u32 word)
{
	insn->flow = TF_FLOW_TRAP;
	/* Linkers fill gaps with zeroes. */
	if (!word)
		insn->flags |= TF_INSN_NOP;
}

/* A system call changes x0; a call to a hypervisor or to firmware, up to x17. */
static void lift_svc(struct tf_insn *insn, u32 word)
{
	tf_insn__clobber(insn, TF_REG_BIT(bits(word, 1, 0) == 1 ? 1 : 18) - 1);
}

static void lift_nop(struct tf_insn *insn, u32 word __maybe_unused)
{
	insn->flags |= TF_INSN_NOP;
}

static void lift_wait(struct tf_insn *insn, u32 word __maybe_unused)
{
	insn->flags |= TF_INSN_HALTS;
}

static void lift_unmask(struct tf_insn *insn, u32 word __maybe_unused)
{
	insn->flags |= TF_INSN_UNMASKS_IRQ;
}

static void lift_zva(struct tf_insn *insn, u32 word)
{
	tf_insn__store(insn, TF_REG_NONE, tf_sum__offset(reg_or_zero(word, RT), 0), ZVA_BYTES,
		       TF_UOP_VECTOR);
}

static void lift_mrs_thread(struct tf_insn *insn, u32 word)
{
	tf_insn__copy(insn, reg_or_zero(word, RT), TF_REG_THREAD, 8);
}

static void lift_mrs_percpu(struct tf_insn *insn, u32 word)
{
	tf_insn__copy(insn, reg_or_zero(word, RT), TF_REG_PERCPU, 8);
}

static void lift_mrs_task(struct tf_insn *insn, u32 word)
{
	tf_insn__copy(insn, reg_or_zero(word, RT), TF_REG_TASK, 8);
}

static const struct arm64_class control_classes[] = {
	{ 0x7c000000, 0x14000000, lift_b },
	{ 0xff000000, 0x54000000, lift_b_cond },
	{ 0x7e000000, 0x34000000, lift_cbz },
	{ 0x7e000000, 0x36000000, lift_tbz },
	{ 0xfec00000, 0xd6000000, lift_br },
	{ 0xfe000000, 0xd6000000, lift_return },	/* ret, retaa, eret */
	{ 0xffffffff, 0xd503201f, lift_nop },
	{ 0xffffffff, 0xd503207f, lift_wait },		/* wfi */
	{ 0xffffffe0, 0xd5031020, lift_wait },		/* wfit */
	{ 0xfffff2ff, 0xd50342ff, lift_unmask },	/* msr daifclr, with I */
	{ 0xffffffe0, 0xd51b4220, lift_unmask },	/* msr daif */
	{ 0xffffffe0, 0xd5184600, lift_unmask },	/* msr icc_pmr_el1, for pseudo-NMIs */
	{ 0xffffffe0, 0xd53bd040, lift_mrs_thread },	/* tpidr_el0 */
	{ 0xffffffe0, 0xd538d080, lift_mrs_percpu },	/* tpidr_el1 */
	{ 0xffffffe0, 0xd53cd040, lift_mrs_percpu },	/* tpidr_el2 */
	{ 0xffffffe0, 0xd5384100, lift_mrs_task },	/* sp_el0 */
	{ 0xffffffe0, 0xd50b7420, lift_zva },		/* dc zva */
	{ 0xffffffe0, 0xd50b7480, lift_zva },		/* dc gzva */
	{ 0xffe00000, 0xd5200000, arm64__clobber_rd },	/* mrs, sysl */
	{ 0xffe00000, 0xd5000000, NULL },		/* hints, PAC, BTI, barriers, msr, sys */
	{ 0xffe00000, 0xd4000000, lift_svc },
	{ 0xff000000, 0xd4000000, lift_trap },		/* brk, hlt */
	{ 0, 0, arm64__lift_unlisted },
};

static const struct arm64_class reserved_classes[] = {
	{ 0xffff0000, 0x00000000, lift_trap },		/* udf */
	{ 0, 0, arm64__lift_unlisted },			/* SME */
};

/* By bits 28 to 25. */
static const struct arm64_class * const groups[16] = {
	reserved_classes, reserved_classes, arm64_sve_classes, reserved_classes,
	arm64_memory_classes, arm64_register_classes, arm64_memory_classes, arm64_float_classes,
	arm64_immediate_classes, arm64_immediate_classes, control_classes, control_classes,
	arm64_memory_classes, arm64_register_classes, arm64_memory_classes, arm64_float_classes,
};

int arm64__lift(const u8 *code, size_t size, u64 address, struct tf_insn *insn)
{
	const struct arm64_class *class;
	u32 word;

	tf_insn__start(insn, INSN_BYTES - address % INSN_BYTES);
	if (size < INSN_BYTES || insn->length != INSN_BYTES) {
		insn->flow = TF_FLOW_TRAP;
		return -EINVAL;
	}

	word = code[0] | code[1] << 8 | code[2] << 16 | (u32)code[3] << 24;
	class = groups[bits(word, 28, 25)];
	while ((word & class->mask) != class->value)
		class++;

	insn->target = address;
	if (class->lift)
		class->lift(insn, word);
	if (insn->flow == TF_FLOW_NEXT || insn->flow >= TF_FLOW_RETURN || insn->via != TF_REG_NONE)
		insn->target = 0;
	return 0;
}
