/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The arm64 lifter.  An instruction is one word, and each class of encoding in
 * the Arm ARM has a row in a table, with a function that lifts it.  Fields go
 * by the names that they have there.
 */
#ifndef __PERF_TYPEFLOW_ARM64_H
#define __PERF_TYPEFLOW_ARM64_H

#include "typeflow/arch/lifter.h"

enum {
	ARM64_FP = 29,
	ARM64_LR,
	ARM64_SP,
	ARM64_NR_REGS
};

/* The lowest bit of each field that can name a register. */
enum arm64_register_field {
	RD = 0, RT = 0,
	RN = 5,
	RA = 10, RT2 = 10,
	RM = 16, RS = 16,
};

/*
 * A class holds each word with (word & @mask) == @value; the first match counts.
 * A table ends with a class that holds every word.  @lift may be NULL.  It finds
 * the instruction's address in @insn->target, which only a direct branch keeps.
 */
struct arm64_class {
	u32 mask;
	u32 value;
	void (*lift)(struct tf_insn *insn, u32 word);
};

extern const struct arm64_class arm64_immediate_classes[];
extern const struct arm64_class arm64_register_classes[];
extern const struct arm64_class arm64_float_classes[];
extern const struct arm64_class arm64_memory_classes[];
extern const struct arm64_class arm64_sve_classes[];

extern const struct tf_arch tf_arch_arm64;
extern const struct tf_elf_arch arm64_elf;

static inline u32 bits(u32 word, unsigned int high, unsigned int low)
{
	return word << (31 - high) >> (31 - high + low);
}

static inline bool bit(u32 word, unsigned int position)
{
	return word >> position & 1;
}

static inline s64 signed_bits(u32 word, unsigned int high, unsigned int low)
{
	return tf_sign_extend(word >> low, high - low + 1);
}

/* Register 31 is the stack pointer in some fields, and zero in the others. */
static inline u8 reg_or_sp(u32 word, enum arm64_register_field field)
{
	return word >> field & 31;
}

static inline u8 reg_or_zero(u32 word, enum arm64_register_field field)
{
	u8 reg = reg_or_sp(word, field);

	return reg == ARM64_SP ? TF_REG_NONE : reg;
}

/* In bytes, by the sf bit. */
static inline u16 data_size(u32 word)
{
	return bit(word, 31) ? 8 : 4;
}

u8 arm64__extend(struct tf_insn *insn, u32 word);
void arm64__clobber_rd(struct tf_insn *insn, u32 word);
void arm64__lift_unlisted(struct tf_insn *insn, u32 word);
int arm64__lift(const u8 *code, size_t size, u64 address, struct tf_insn *insn);

#endif /* __PERF_TYPEFLOW_ARM64_H */
