// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a decoded x86-64 instruction into micro-operations, with one short
 * function for each action in the opcode table.  An operand in memory goes
 * through a scratch register: TMP0 for the destination, TMP1 for the source.
 */
#include "x86.h"

static bool is_register(const struct x86_operand *operand)
{
	return operand->kind == X86_REGISTER;
}

static struct tf_uop *load(struct tf_insn *insn, const struct x86_insn *x86,
			   const struct x86_operand *from, u8 reg)
{
	struct tf_uop *uop = tf_insn__load(insn, reg, from->sum, from->size, x86->uop_flags);

	uop->segment = from->segment;
	return uop;
}

/* Puts @from into @reg, zero-extended. */
static struct tf_uop *fetch(struct tf_insn *insn, const struct x86_insn *x86,
			    const struct x86_operand *from, u8 reg)
{
	if (from->kind == X86_MEMORY)
		return load(insn, x86, from, reg);
	if (from->kind == X86_HIGH_BYTE)
		return tf_insn__emit(insn, TF_OP_SHR, reg, tf_sum__offset(from->sum.base, 8), 2);
	return tf_insn__set(insn, reg, from->sum, from->size);
}

/* A register that holds @from: its own, or else @scratch. */
static u8 read_operand(struct tf_insn *insn, const struct x86_insn *x86,
		       const struct x86_operand *from, u8 scratch)
{
	if (is_register(from) || from->kind == X86_ABSENT)
		return from->sum.base;

	fetch(insn, x86, from, scratch);
	return scratch;
}

static u8 read_dst(struct tf_insn *insn, const struct x86_insn *x86)
{
	return read_operand(insn, x86, &x86->dst, TF_REG_TMP0);
}

static u8 read_src(struct tf_insn *insn, const struct x86_insn *x86)
{
	return read_operand(insn, x86, &x86->src, TF_REG_TMP1);
}

/* The destination as the base, and the source as the index or the constant. */
static struct tf_sum read_both(struct tf_insn *insn, const struct x86_insn *x86)
{
	u8 left = read_dst(insn, x86);

	if (x86->src.kind == X86_CONSTANT)
		return tf_sum__offset(left, x86->src.sum.disp);
	return tf_sum__indexed(left, read_src(insn, x86), 1);
}

/* Where to compute a result: in the destination itself, if that is a register. */
static u8 result_register(const struct x86_insn *x86)
{
	return is_register(&x86->dst) ? x86->dst.sum.base : TF_REG_TMP0;
}

static void write_operand(struct tf_insn *insn, const struct x86_insn *x86,
			  const struct x86_operand *to, u8 value)
{
	u8 flags = x86->uop_flags;

	if (to->kind == X86_MEMORY)
		tf_insn__store(insn, value, to->sum, to->size, flags)->segment = to->segment;
	else if (to->kind == X86_HIGH_BYTE)
		tf_insn__number(insn, to->sum.base, to->sum.base, value, 8);
	else if (is_register(to))
		tf_insn__copy(insn, to->sum.base, value, to->size);
}

/* After a result was computed in result_register(). */
static void write_result(struct tf_insn *insn, const struct x86_insn *x86)
{
	if (!is_register(&x86->dst))
		write_operand(insn, x86, &x86->dst, TF_REG_TMP0);
}

static struct tf_uop *compute(struct tf_insn *insn, const struct x86_insn *x86, enum tf_op op,
			      struct tf_sum sum)
{
	struct tf_uop *uop = tf_insn__emit(insn, op, result_register(x86), sum, x86->dst.size);

	write_result(insn, x86);
	return uop;
}

static bool names_one_register_twice(const struct x86_insn *x86)
{
	return is_register(&x86->dst) && is_register(&x86->src) &&
	       x86->dst.sum.base == x86->src.sum.base;
}

static bool is_part_of_register(const struct x86_operand *operand)
{
	return operand->kind == X86_HIGH_BYTE || (is_register(operand) && operand->size < 4);
}

/* A mask on al, ah or ax leaves the rest of rax alone: that is how gcc edits a pointer's tag. */
static void mask_part(struct tf_insn *insn, const struct x86_operand *part, enum tf_op op, u64 mask)
{
	unsigned int shift = part->kind == X86_HIGH_BYTE ? 8 : 0;
	u64 inside = (part->size == 1 ? 0xff : 0xffff) << shift;
	u8 reg = part->sum.base;

	mask = (mask << shift & inside) | (op == TF_OP_AND ? ~inside : 0);
	tf_insn__emit(insn, op, reg, tf_sum__offset(reg, mask), 8);
}

static void clear_register(struct tf_insn *insn, const struct x86_insn *x86)
{
	if (is_part_of_register(&x86->dst))
		mask_part(insn, &x86->dst, TF_OP_AND, 0);
	else
		compute(insn, x86, TF_OP_SET, tf_sum__constant(0));
}

static void lift_mov(struct tf_insn *insn, const struct x86_insn *x86)
{
	struct tf_uop *uop;

	if (x86->dst.kind != X86_MEMORY && x86->src.kind == X86_CONSTANT && !x86->src.sum.disp) {
		clear_register(insn, x86);
		return;
	}
	if (!is_register(&x86->dst)) {
		write_operand(insn, x86, &x86->dst, read_src(insn, x86));
		return;
	}
	uop = fetch(insn, x86, &x86->src, x86->dst.sum.base);
	if (x86->row->action == X86_MOVSX)
		uop->flags |= TF_UOP_SIGNED;
}

static void lift_lea(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_SET, x86->src.sum);
}

static void lift_cmov(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_SELECT, read_both(insn, x86));
}

static void lift_xchg(struct tf_insn *insn, const struct x86_insn *x86)
{
	u8 value = read_src(insn, x86);

	fetch(insn, x86, &x86->dst, TF_REG_TMP0);
	write_operand(insn, x86, &x86->dst, value);
	write_operand(insn, x86, &x86->src, TF_REG_TMP0);
}

static void lift_xadd(struct tf_insn *insn, const struct x86_insn *x86)
{
	u8 addend = read_src(insn, x86);

	fetch(insn, x86, &x86->dst, TF_REG_TMP0);
	tf_insn__set(insn, TF_REG_TMP1, tf_sum__indexed(TF_REG_TMP0, addend, 1), x86->dst.size);
	write_operand(insn, x86, &x86->dst, TF_REG_TMP1);
	write_operand(insn, x86, &x86->src, TF_REG_TMP0);
}

/* Whether it succeeds or not, rax ends up with what was there. */
static void lift_cmpxchg(struct tf_insn *insn, const struct x86_insn *x86)
{
	bool is_pair = x86->src.kind == X86_ABSENT;

	fetch(insn, x86, &x86->dst, is_pair ? TF_REG_NONE : TF_REG_TMP0);
	write_operand(insn, x86, &x86->dst, read_src(insn, x86));
	if (!is_pair)
		tf_insn__copy(insn, X86_RAX, TF_REG_TMP0, x86->dst.size);
}

static void lift_push(struct tf_insn *insn, const struct x86_insn *x86)
{
	int size = x86->src.size;

	tf_insn__store(insn, read_src(insn, x86), tf_sum__offset(X86_RSP, -size), size,
		       TF_UOP_IMPLICIT);
	tf_insn__advance(insn, X86_RSP, -size);
}

static void pop_into(struct tf_insn *insn, u8 reg, int size)
{
	tf_insn__load(insn, reg, tf_sum__offset(X86_RSP, 0), size, TF_UOP_IMPLICIT);
	if (reg != X86_RSP)
		tf_insn__advance(insn, X86_RSP, size);
}

static void lift_pop(struct tf_insn *insn, const struct x86_insn *x86)
{
	pop_into(insn, result_register(x86), x86->dst.size);
	write_result(insn, x86);
}

static void lift_leave(struct tf_insn *insn, const struct x86_insn *x86 __maybe_unused)
{
	tf_insn__copy(insn, X86_RSP, X86_RBP, 8);
	pop_into(insn, X86_RBP, 8);
}

/* The ABI keeps the direction flag clear, so the pointers go up. */
static void step_string(struct tf_insn *insn, const struct x86_insn *x86,
			const struct x86_operand *operand)
{
	u8 reg = operand->sum.base;

	if (operand->kind != X86_MEMORY)
		return;
	if (x86->repeats)
		tf_insn__set(insn, reg, tf_sum__indexed(reg, X86_RCX, operand->size), 8);
	else
		tf_insn__advance(insn, reg, operand->size);
}

static void lift_string(struct tf_insn *insn, const struct x86_insn *x86)
{
	bool compares = x86->row->action == X86_STRING_CMP;

	if (compares)
		read_both(insn, x86);
	else
		lift_mov(insn, x86);

	/* A comparison may stop early. */
	if (x86->repeats && compares)
		tf_insn__number(insn, X86_RCX, X86_RCX, TF_REG_NONE, 8);
	step_string(insn, x86, &x86->src);
	step_string(insn, x86, &x86->dst);
	if (x86->repeats && !compares)
		tf_insn__set(insn, X86_RCX, tf_sum__constant(0), 8);
	if (x86->repeats)
		insn->flags |= TF_INSN_REPEATS;
}

static struct tf_sum read_sum(struct tf_insn *insn, const struct x86_insn *x86, int sign)
{
	struct tf_sum sum = read_both(insn, x86);

	sum.scale *= sign;
	sum.disp *= sign;
	return tf_sum__fold(sum);
}

static void lift_add(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_SET, read_sum(insn, x86, x86->row->action == X86_SUB ? -1 : 1));
}

static void lift_derive(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_NUMBER, tf_sum__offset(read_src(insn, x86), 0));
}

static void lift_combine(struct tf_insn *insn, const struct x86_insn *x86)
{
	struct tf_sum sum = read_both(insn, x86);

	sum.disp = 0;
	compute(insn, x86, TF_OP_NUMBER, sum);
}

/* With a constant, this is how compilers step a pointer on a condition. */
static void lift_add_carry(struct tf_insn *insn, const struct x86_insn *x86)
{
	int sign = x86->row->action == X86_SBB ? -1 : 1;
	u8 result = result_register(x86);
	struct tf_sum either = tf_sum__indexed(result, result, 1);

	if (x86->src.kind != X86_CONSTANT) {
		lift_combine(insn, x86);
		return;
	}
	tf_insn__set(insn, result, read_sum(insn, x86, sign), x86->dst.size);
	either.disp = sign;
	compute(insn, x86, TF_OP_SELECT, either);
}

static void lift_neg(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_SET, tf_sum__indexed(TF_REG_NONE, read_dst(insn, x86), -1));
}

static void lift_imul(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_MUL, read_both(insn, x86));
}

static void lift_imul_imm(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_SET,
		tf_sum__indexed(TF_REG_NONE, read_src(insn, x86), x86->immediate));
}

static void lift_shift(struct tf_insn *insn, const struct x86_insn *x86)
{
	unsigned int count = x86->src.sum.disp & (x86->dst.size == 8 ? 63 : 31);
	struct tf_uop *uop;

	if (x86->src.kind != X86_CONSTANT) {
		lift_combine(insn, x86);
	} else if (x86->row->action == X86_SHL) {
		tf_insn__shift_left(insn, result_register(x86), read_dst(insn, x86), count,
				    x86->dst.size);
		write_result(insn, x86);
	} else {
		uop = compute(insn, x86, TF_OP_SHR, tf_sum__offset(read_dst(insn, x86), count));
		uop->flags = x86->row->action == X86_SAR ? TF_UOP_SIGNED : 0;
	}
}

static void lift_logic(struct tf_insn *insn, const struct x86_insn *x86)
{
	u8 action = x86->row->action;
	enum tf_op op = action == X86_AND ? TF_OP_AND : action == X86_OR ? TF_OP_OR : TF_OP_XOR;

	if (op == TF_OP_XOR && names_one_register_twice(x86))
		clear_register(insn, x86);
	else if (is_part_of_register(&x86->dst) && x86->src.kind == X86_CONSTANT)
		mask_part(insn, &x86->dst, op, x86->src.sum.disp);
	else
		compute(insn, x86, op, read_both(insn, x86));
}

static void lift_not(struct tf_insn *insn, const struct x86_insn *x86)
{
	compute(insn, x86, TF_OP_XOR, tf_sum__offset(read_dst(insn, x86), -1));
}

static void lift_cmp(struct tf_insn *insn, const struct x86_insn *x86)
{
	tf_insn__emit(insn, TF_OP_COMPARE, TF_REG_NONE, read_both(insn, x86), x86->dst.size);
	insn->flags |= TF_INSN_FUSES;
}

static void lift_test(struct tf_insn *insn, const struct x86_insn *x86)
{
	tf_insn__emit(insn, TF_OP_AND, TF_REG_TMP0, read_both(insn, x86), x86->dst.size);
	insn->flags |= TF_INSN_FUSES;
}

static void lift_bit(struct tf_insn *insn, const struct x86_insn *x86)
{
	unsigned int bits = x86->dst.size * 8;
	struct tf_sum sum = read_both(insn, x86);
	u8 action = x86->row->action;
	enum tf_op op = action == X86_BTS ? TF_OP_OR : action == X86_BTC ? TF_OP_XOR : TF_OP_AND;

	if (x86->src.kind == X86_CONSTANT) {
		sum.disp = tf_sign_extend(1ULL << (sum.disp & (bits - 1)), bits);
		if (action == X86_BTR)
			sum.disp = ~sum.disp;
	} else {
		op = TF_OP_NUMBER;
		/* A bit's number in a register is not cut to the size of a word in memory. */
		if (x86->dst.kind == X86_MEMORY)
			insn->flags |= TF_INSN_DISPLACED;
	}

	if (action == X86_BT)
		tf_insn__emit(insn, op, TF_REG_TMP0, sum, x86->dst.size);
	else
		compute(insn, x86, op, sum);
}

static void lift_wide(struct tf_insn *insn, const struct x86_insn *x86)
{
	u16 size = x86->src.size;

	tf_insn__number(insn, X86_RAX, X86_RAX, read_src(insn, x86), size == 1 ? 2 : size);
	if (size > 1)
		tf_insn__number(insn, X86_RDX, X86_RAX, TF_REG_NONE, size);
}

static void lift_opaque(struct tf_insn *insn, const struct x86_insn *x86)
{
	if (x86->src.kind == X86_MEMORY)
		load(insn, x86, &x86->src, TF_REG_NONE);
	if (x86->dst.kind == X86_MEMORY)
		write_operand(insn, x86, &x86->dst, TF_REG_NONE);
	else
		tf_insn__clobber(insn, TF_REG_BIT(x86->dst.sum.base));
}

/* Reads memory into no register that is followed, and gives a number. */
static void lift_convert(struct tf_insn *insn, const struct x86_insn *x86)
{
	if (x86->src.kind == X86_MEMORY)
		load(insn, x86, &x86->src, TF_REG_NONE);
	compute(insn, x86, TF_OP_NUMBER, tf_sum__constant(0));
}

static void lift_unlisted(struct tf_insn *insn, const struct x86_insn *x86)
{
	lift_opaque(insn, x86);
	insn->flags |= TF_INSN_UNLISTED;
}

static void lift_flow(struct tf_insn *insn, const struct x86_insn *x86)
{
	insn->flow = x86->row->action - X86_BRANCH + TF_FLOW_BRANCH;
	if (x86->src.kind != X86_CONSTANT)
		insn->via = read_src(insn, x86);
	else
		insn->target = x86->next_address + x86->immediate;
}

static void (* const lifters[])(struct tf_insn *insn, const struct x86_insn *x86) = {
	[X86_UNLISTED]			= lift_unlisted,
	[X86_MOV ... X86_MOVSX]		= lift_mov,
	[X86_LEA]			= lift_lea,
	[X86_CMOV]			= lift_cmov,
	[X86_XCHG]			= lift_xchg,
	[X86_XADD]			= lift_xadd,
	[X86_CMPXCHG]			= lift_cmpxchg,
	[X86_PUSH]			= lift_push,
	[X86_POP]			= lift_pop,
	[X86_LEAVE]			= lift_leave,
	[X86_STRING ... X86_STRING_CMP]	= lift_string,
	[X86_ADD ... X86_SUB]		= lift_add,
	[X86_ADC ... X86_SBB]		= lift_add_carry,
	[X86_NEG]			= lift_neg,
	[X86_IMUL]			= lift_imul,
	[X86_IMUL_IMM]			= lift_imul_imm,
	[X86_SHL ... X86_SAR]		= lift_shift,
	[X86_AND ... X86_XOR]		= lift_logic,
	[X86_NOT]			= lift_not,
	[X86_CMP]			= lift_cmp,
	[X86_TEST]			= lift_test,
	[X86_BT ... X86_BTC]		= lift_bit,
	[X86_DERIVE]			= lift_derive,
	[X86_COMBINE]			= lift_combine,
	[X86_WIDE]			= lift_wide,
	[X86_CONVERT]			= lift_convert,
	[X86_OPAQUE]			= lift_opaque,
	[X86_BRANCH ... X86_TRAP]	= lift_flow,
};

int x86__lift(const u8 *code, size_t size, u64 address, struct tf_insn *insn)
{
	struct x86_insn x86;

	if (x86_insn__decode(&x86, code, size, address)) {
		tf_insn__start(insn, 1);
		insn->flow = TF_FLOW_TRAP;
		return -EINVAL;
	}

	tf_insn__start(insn, x86.next_address - address);
	insn->flags = x86.row->insn_flags;
	if (x86.reads_unfollowed)
		tf_insn__clobber(insn, TF_REG_BIT(X86_UNFOLLOWED));
	lifters[x86.row->action](insn, &x86);
	tf_insn__clobber(insn, x86.clobbers);
	return 0;
}
