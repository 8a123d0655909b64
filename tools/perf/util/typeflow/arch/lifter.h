/* SPDX-License-Identifier: GPL-2.0 */
/* What the lifters share: the means to append micro-operations to an instruction. */
#ifndef __PERF_TYPEFLOW_LIFTER_H
#define __PERF_TYPEFLOW_LIFTER_H

#include <assert.h>

#include "arch.h"

#define TF_REG_BIT(reg) (1ULL << (reg))

/* A scale has 32 bits, and no array has elements as large as the shifts that do not fit. */
#define TF_MAX_SCALE_SHIFT 30

/* base + index * scale + disp */
struct tf_sum {
	s64 disp;
	s32 scale;
	u8 base;
	u8 index;
};

static inline struct tf_sum tf_sum__offset(u8 base, s64 disp)
{
	return (struct tf_sum){ .base = base, .index = TF_REG_NONE, .disp = disp };
}

static inline struct tf_sum tf_sum__constant(s64 value)
{
	return tf_sum__offset(TF_REG_NONE, value);
}

static inline struct tf_sum tf_sum__indexed(u8 base, u8 index, s32 scale)
{
	if (index == TF_REG_NONE)
		return tf_sum__offset(base, 0);
	return (struct tf_sum){ .base = base, .index = index, .scale = scale };
}

/* The engine cannot see that two terms are one value: i + i * 2 must reach it as i * 3. */
static inline struct tf_sum tf_sum__fold(struct tf_sum sum)
{
	if (sum.base != sum.index || sum.base == TF_REG_NONE)
		return sum;

	sum.base = TF_REG_NONE;
	if (++sum.scale == 0)
		sum.index = TF_REG_NONE;
	return sum;
}

/* The low @bits of @value, as a signed number. */
static inline s64 tf_sign_extend(u64 value, unsigned int bits)
{
	return (s64)(value << (64 - bits)) >> (64 - bits);
}

/* Makes @insn an instruction that does nothing. */
static inline void tf_insn__start(struct tf_insn *insn, u8 length)
{
	insn->target = 0;
	insn->length = length;
	insn->flow = TF_FLOW_NEXT;
	insn->via = TF_REG_NONE;
	insn->flags = 0;
	insn->nr_uops = 0;
}

static inline struct tf_uop *tf_insn__emit(struct tf_insn *insn, enum tf_op op, u8 dst,
					   struct tf_sum sum, u16 size)
{
	struct tf_uop *uop = &insn->uops[insn->nr_uops];

	assert(insn->nr_uops < TF_MAX_UOPS);
	insn->nr_uops++;
	*uop = (struct tf_uop){
		.op = op, .size = size, .dst = dst, .src = TF_REG_NONE, .segment = TF_REG_NONE,
		.base = sum.base, .index = sum.index, .scale = sum.scale, .disp = sum.disp,
	};
	return uop;
}

static inline struct tf_uop *tf_insn__set(struct tf_insn *insn, u8 dst, struct tf_sum sum, u16 size)
{
	return tf_insn__emit(insn, TF_OP_SET, dst, tf_sum__fold(sum), size);
}

static inline struct tf_uop *tf_insn__copy(struct tf_insn *insn, u8 dst, u8 src, u16 size)
{
	return tf_insn__set(insn, dst, tf_sum__offset(src, 0), size);
}

static inline void tf_insn__advance(struct tf_insn *insn, u8 reg, s64 bytes)
{
	tf_insn__set(insn, reg, tf_sum__offset(reg, bytes), 8);
}

static inline void tf_insn__number(struct tf_insn *insn, u8 dst, u8 a, u8 b, u16 size)
{
	tf_insn__emit(insn, TF_OP_NUMBER, dst, tf_sum__indexed(a, b, 1), size);
}

static inline void tf_insn__shift_left(struct tf_insn *insn, u8 dst, u8 src, unsigned int count,
				       u16 size)
{
	if (count <= TF_MAX_SCALE_SHIFT)
		tf_insn__set(insn, dst, tf_sum__indexed(TF_REG_NONE, src, 1 << count), size);
	else
		tf_insn__number(insn, dst, src, TF_REG_NONE, size);
}

static inline void tf_insn__clobber(struct tf_insn *insn, u64 regs)
{
	regs &= ~TF_REG_BIT(TF_REG_NONE);
	if (regs)
		tf_insn__emit(insn, TF_OP_CLOBBER, TF_REG_NONE, tf_sum__constant(regs), 8);
}

static inline struct tf_uop *tf_insn__load(struct tf_insn *insn, u8 dst, struct tf_sum address,
					   u16 size, u8 flags)
{
	struct tf_uop *uop = tf_insn__emit(insn, TF_OP_LOAD, dst, address, size);

	uop->flags = flags;
	return uop;
}

static inline struct tf_uop *tf_insn__store(struct tf_insn *insn, u8 src, struct tf_sum address,
					    u16 size, u8 flags)
{
	struct tf_uop *uop = tf_insn__emit(insn, TF_OP_STORE, TF_REG_NONE, address, size);

	uop->src = src;
	uop->flags = flags;
	return uop;
}

/* A function with a calling convention of its own. */
struct tf_helper {
	const char *name;	/* its symbol, or the start of several and then a '*' */
	u32 number;		/* the bit of the register in which it returns an integer, or 0 */
	u32 clobbers;		/* a bit for each other register that it changes */
};

/* If @symbol is among @helpers, gives the call @insn that helper's effects. */
void tf_insn__call_helper(struct tf_insn *insn, const char *symbol,
			  const struct tf_helper *helpers, size_t count);

#endif /* __PERF_TYPEFLOW_LIFTER_H */
