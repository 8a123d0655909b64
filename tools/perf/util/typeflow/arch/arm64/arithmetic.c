// SPDX-License-Identifier: GPL-2.0
/* Lifts arm64's data-processing instructions, as far as they touch general registers. */
#include "arm64.h"

enum shift_type { LSL, LSR, ASR, ROR };

static u64 low_mask(unsigned int width)
{
	return width < 64 ? (1ULL << width) - 1 : ~0ULL;
}

static void with_constant(struct tf_insn *insn, enum tf_op op, u8 dst, u8 src, u64 value, u16 size)
{
	tf_insn__emit(insn, op, dst, tf_sum__offset(src, tf_sign_extend(value, size * 8)), size);
}

static void shift_right(struct tf_insn *insn, u8 dst, u8 src, unsigned int count, u16 size,
			bool is_signed)
{
	struct tf_uop *uop = tf_insn__emit(insn, TF_OP_SHR, dst, tf_sum__offset(src, count), size);

	uop->flags = is_signed ? TF_UOP_SIGNED : 0;
}

static void extend(struct tf_insn *insn, u8 dst, u8 src, u16 size, bool is_signed)
{
	tf_insn__copy(insn, dst, src, size)->flags = is_signed ? TF_UOP_SIGNED : 0;
}

/* Returns a register that holds Rm, extended as the option field says. */
u8 arm64__extend(struct tf_insn *insn, u32 word)
{
	u16 size = 1 << bits(word, 14, 13);

	if (size == 8)
		return reg_or_zero(word, RM);

	extend(insn, TF_REG_TMP1, reg_or_zero(word, RM), size, bit(word, 15));
	return TF_REG_TMP1;
}

/* Rn as the base, and the shifted Rm as the index. */
static struct tf_sum shifted_operands(struct tf_insn *insn, u32 word)
{
	u8 rn = reg_or_zero(word, RN), rm = reg_or_zero(word, RM);
	enum shift_type type = bits(word, 23, 22);
	unsigned int count = bits(word, 15, 10) & (data_size(word) * 8 - 1);

	if (!count || (type == LSL && count <= TF_MAX_SCALE_SHIFT))
		return tf_sum__indexed(rn, rm, 1 << count);

	if (type == LSR || type == ASR)
		shift_right(insn, TF_REG_TMP1, rm, count, data_size(word), type == ASR);
	else
		tf_insn__number(insn, TF_REG_TMP1, rm, TF_REG_NONE, data_size(word));
	return tf_sum__indexed(rn, TF_REG_TMP1, 1);
}

static struct tf_sum negate_operand(struct tf_sum sum)
{
	sum.scale = -sum.scale;
	sum.disp = -sum.disp;
	return sum;
}

static void lift_adr(struct tf_insn *insn, u32 word)
{
	u64 offset = signed_bits(word, 23, 5) * 4 + bits(word, 30, 29);
	u64 address = bit(word, 31) ? ((insn->target >> 12) + offset) << 12 : insn->target + offset;

	tf_insn__set(insn, reg_or_zero(word, RD), tf_sum__offset(TF_REG_IMAGE, address), 8);
}

/* add, sub, cmp and cmn, once @sum holds their two operands. */
static void add_or_subtract(struct tf_insn *insn, u32 word, u8 dst, struct tf_sum sum)
{
	bool subtracts = bit(word, 30), sets_flags = bit(word, 29);

	if (sets_flags) {
		dst = reg_or_zero(word, RD);
		/* A comparison tells nothing of a register that is overwritten at once. */
		if (dst != sum.base || dst == TF_REG_NONE)
			tf_insn__emit(insn, TF_OP_COMPARE, TF_REG_NONE,
				      subtracts ? sum : negate_operand(sum), data_size(word));
	}
	if (dst != TF_REG_NONE)
		tf_insn__set(insn, dst, subtracts ? negate_operand(sum) : sum, data_size(word));
	else
		insn->flags |= TF_INSN_FUSES;
}

static void lift_add_immediate(struct tf_insn *insn, u32 word)
{
	s64 value = bits(word, 21, 10) << (bit(word, 22) ? 12 : 0);

	add_or_subtract(insn, word, reg_or_sp(word, RD),
			tf_sum__offset(reg_or_sp(word, RN), value));
}

static void lift_add_shifted(struct tf_insn *insn, u32 word)
{
	add_or_subtract(insn, word, reg_or_zero(word, RD), shifted_operands(insn, word));
}

static void lift_add_extended(struct tf_insn *insn, u32 word)
{
	u8 index = arm64__extend(insn, word);

	add_or_subtract(insn, word, reg_or_sp(word, RD),
			tf_sum__indexed(reg_or_sp(word, RN), index, 1 << bits(word, 12, 10)));
}

/* and, orr, eor and ands, with their aliases mov and tst. */
static void logical(struct tf_insn *insn, u32 word, u8 dst, struct tf_sum sum)
{
	static const enum tf_op ops[] = { TF_OP_AND, TF_OP_OR, TF_OP_XOR, TF_OP_AND };
	unsigned int opc = bits(word, 30, 29);

	if (opc == 3 && reg_or_zero(word, RD) == TF_REG_NONE) {
		dst = TF_REG_TMP0;
		insn->flags |= TF_INSN_FUSES;
	}
	if (ops[opc] == TF_OP_AND || sum.base != TF_REG_NONE)
		tf_insn__emit(insn, ops[opc], dst, sum, data_size(word));
	else if (sum.scale == 1)
		tf_insn__copy(insn, dst, sum.index, data_size(word));
	else
		tf_insn__set(insn, dst, sum, data_size(word));
}

/* A run of ones, rotated within an element, and the element repeated. */
static u64 bitmask_immediate(u32 word)
{
	unsigned int imms = bits(word, 15, 10);
	unsigned int width = 1U << (31 - __builtin_clz(bit(word, 22) << 6 | (imms ^ 63) | 1));
	unsigned int rotation = bits(word, 21, 16) & (width - 1);
	u64 value = low_mask((imms & (width - 1)) + 1);

	if (rotation)
		value = (value >> rotation | value << (width - rotation)) & low_mask(width);
	for (; width < 64; width *= 2)
		value |= value << width;
	return value;
}

static void lift_logical_immediate(struct tf_insn *insn, u32 word)
{
	s64 value = tf_sign_extend(bitmask_immediate(word), data_size(word) * 8);

	logical(insn, word, reg_or_sp(word, RD), tf_sum__offset(reg_or_zero(word, RN), value));
}

static void lift_logical_shifted(struct tf_insn *insn, u32 word)
{
	struct tf_sum sum = shifted_operands(insn, word);
	u8 operand = sum.index;

	if (bit(word, 21)) {
		if (sum.scale > 1) {
			operand = TF_REG_TMP1;
			tf_insn__set(insn, operand,
				     tf_sum__indexed(TF_REG_NONE, sum.index, sum.scale),
				     data_size(word));
		}
		with_constant(insn, TF_OP_XOR, TF_REG_TMP1, operand, ~0ULL, data_size(word));
		sum = tf_sum__indexed(sum.base, TF_REG_TMP1, 1);
	}
	logical(insn, word, reg_or_zero(word, RD), sum);
}

/* movn, movz and movk */
static void lift_move_wide(struct tf_insn *insn, u32 word)
{
	unsigned int opc = bits(word, 30, 29), shift = bits(word, 22, 21) * 16;
	u64 value = (u64)bits(word, 20, 5) << shift;
	u16 size = data_size(word);
	u8 rd = reg_or_zero(word, RD);

	if (opc == 3) {
		with_constant(insn, TF_OP_AND, rd, rd, ~(0xffffULL << shift), size);
		with_constant(insn, TF_OP_OR, rd, rd, value, size);
	} else {
		with_constant(insn, TF_OP_SET, rd, TF_REG_NONE, opc ? value : ~value, size);
	}
}

/* A bit-field move takes @width bits at @from in Rn to @to in Rd; one of the two is 0. */
struct field {
	unsigned int from;
	unsigned int to;
	unsigned int width;
};

static struct field moved_field(u32 word)
{
	unsigned int top = data_size(word) * 8 - 1;
	unsigned int immr = bits(word, 21, 16) & top, imms = bits(word, 15, 10) & top;

	if (imms >= immr)
		return (struct field){ .from = immr, .width = imms - immr + 1 };
	return (struct field){ .to = top + 1 - immr, .width = imms + 1 };
}

/* Puts the field, extended, at the bottom of @dst. */
static void extract_field(struct tf_insn *insn, u32 word, u8 dst, struct field field)
{
	bool is_signed = bits(word, 30, 29) == 0;
	u8 rn = reg_or_zero(word, RN);
	u16 size = data_size(word);
	u64 mask = low_mask(field.width);

	if (field.from + field.width == size * 8U) {
		shift_right(insn, dst, rn, field.from, size, is_signed);
	} else if (!field.from && (field.width == 8 || field.width == 16 || field.width == 32)) {
		extend(insn, dst, rn, field.width / 8, is_signed);
	} else if (is_signed) {
		with_constant(insn, TF_OP_AND, TF_REG_TMP0, rn, mask << field.from, size);
		tf_insn__number(insn, dst, TF_REG_TMP0, TF_REG_NONE, size);
	} else {
		if (field.from)
			shift_right(insn, dst, rn, field.from, size, false);
		with_constant(insn, TF_OP_AND, dst, field.from ? dst : rn, mask, size);
	}
}

/* sbfm and ubfm: shifts, extensions, sbfx, ubfx, sbfiz and ubfiz */
static void lift_bitfield(struct tf_insn *insn, u32 word)
{
	struct field field = moved_field(word);
	u8 rd = reg_or_zero(word, RD);
	u16 size = data_size(word);

	if (!field.to) {
		extract_field(insn, word, rd, field);
	} else if (field.to + field.width == size * 8U) {
		tf_insn__shift_left(insn, rd, reg_or_zero(word, RN), field.to, size);
	} else {
		extract_field(insn, word, TF_REG_TMP0, field);
		tf_insn__shift_left(insn, rd, TF_REG_TMP0, field.to, size);
	}
}

/* bfi and bfxil */
static void lift_bitfield_insert(struct tf_insn *insn, u32 word)
{
	struct field field = moved_field(word);
	u8 rd = reg_or_zero(word, RD);
	u16 size = data_size(word);

	extract_field(insn, word, TF_REG_TMP0, field);
	if (field.to)
		tf_insn__shift_left(insn, TF_REG_TMP0, TF_REG_TMP0, field.to, size);
	with_constant(insn, TF_OP_AND, rd, rd, ~(low_mask(field.width) << field.to), size);
	tf_insn__emit(insn, TF_OP_OR, rd, tf_sum__indexed(rd, TF_REG_TMP0, 1), size);
}

/* csel, csinc, csinv and csneg */
static void lift_select(struct tf_insn *insn, u32 word)
{
	bool inverts = bit(word, 30), increments = bit(word, 10);
	struct tf_sum sum = tf_sum__indexed(reg_or_zero(word, RN), reg_or_zero(word, RM),
					    inverts ? -1 : 1);

	sum.disp = increments - inverts;
	tf_insn__emit(insn, TF_OP_SELECT, reg_or_zero(word, RD), sum, data_size(word));
}

/* madd and msub, and their forms that widen two words */
static void lift_multiply_add(struct tf_insn *insn, u32 word)
{
	u8 rd = reg_or_zero(word, RD), ra = reg_or_zero(word, RA);
	u8 rn = reg_or_zero(word, RN), rm = reg_or_zero(word, RM);
	bool subtracts = bit(word, 15), only_multiplies = ra == TF_REG_NONE && !subtracts;
	u16 size = data_size(word);

	if (bit(word, 21)) {
		extend(insn, TF_REG_TMP0, rn, 4, !bit(word, 23));
		extend(insn, TF_REG_TMP1, rm, 4, !bit(word, 23));
		rn = TF_REG_TMP0;
		rm = TF_REG_TMP1;
	}
	tf_insn__emit(insn, TF_OP_MUL, only_multiplies ? rd : TF_REG_TMP0,
		      tf_sum__indexed(rn, rm, 1), size);
	if (!only_multiplies)
		tf_insn__set(insn, rd, tf_sum__indexed(ra, TF_REG_TMP0, subtracts ? -1 : 1), size);
}

static void lift_number_of_two(struct tf_insn *insn, u32 word)
{
	tf_insn__number(insn, reg_or_zero(word, RD), reg_or_zero(word, RN), reg_or_zero(word, RM),
			data_size(word));
}

static void lift_number_of_one(struct tf_insn *insn, u32 word)
{
	tf_insn__number(insn, reg_or_zero(word, RD), reg_or_zero(word, RN), TF_REG_NONE,
			data_size(word));
}

static void lift_number_of_float(struct tf_insn *insn, u32 word)
{
	tf_insn__number(insn, reg_or_zero(word, RD), TF_REG_NONE, TF_REG_NONE, data_size(word));
}

/* A signature is no part of what a pointer points to. */
static void lift_authenticate(struct tf_insn *insn, u32 word)
{
	tf_insn__copy(insn, reg_or_zero(word, RD), reg_or_zero(word, RD), 8);
}

/* Nor is a memory tag. */
static void lift_random_tag(struct tf_insn *insn, u32 word)
{
	tf_insn__copy(insn, reg_or_sp(word, RD), reg_or_sp(word, RN), 8);
}

static void lift_add_tag(struct tf_insn *insn, u32 word)
{
	s64 bytes = bits(word, 21, 16) * 16;

	tf_insn__set(insn, reg_or_sp(word, RD),
		     tf_sum__offset(reg_or_sp(word, RN), bit(word, 30) ? -bytes : bytes), 8);
}

const struct arm64_class arm64_immediate_classes[] = {
	{ 0x1f800000, 0x11000000, lift_add_immediate },
	{ 0x1f800000, 0x12800000, lift_move_wide },
	{ 0x1f000000, 0x10000000, lift_adr },
	{ 0x1f800000, 0x12000000, lift_logical_immediate },
	{ 0x3f800000, 0x13000000, lift_bitfield },
	{ 0x7f800000, 0x33000000, lift_bitfield_insert },
	{ 0x7f800000, 0x13800000, lift_number_of_two },	/* extr, ror */
	{ 0xbfc00000, 0x91800000, lift_add_tag },
	{ 0, 0, arm64__lift_unlisted },
};

const struct arm64_class arm64_register_classes[] = {
	{ 0x1f000000, 0x0a000000, lift_logical_shifted },
	{ 0x1f200000, 0x0b000000, lift_add_shifted },
	{ 0x1f200000, 0x0b200000, lift_add_extended },
	{ 0x1fe00000, 0x1a800000, lift_select },
	{ 0x1fe00000, 0x1a400000, NULL },		/* ccmp, ccmn */
	{ 0x7f400000, 0x1b000000, lift_multiply_add },
	{ 0x7f400000, 0x1b400000, lift_number_of_two },	/* smulh, umulh */
	{ 0x1fe0fc00, 0x1a000000, lift_number_of_two },	/* adc, sbc */
	{ 0x3fe00000, 0x3a000000, NULL },		/* rmif, setf */
	{ 0xffe0fc00, 0x9ac01000, lift_random_tag },
	{ 0x5fe00000, 0x1ac00000, lift_number_of_two },	/* div, variable shifts, crc32 */
	{ 0xffff0000, 0xdac10000, lift_authenticate },	/* pac, aut, xpac */
	{ 0x5fe00000, 0x5ac00000, lift_number_of_one },	/* rbit, rev, clz */
	{ 0, 0, arm64__lift_unlisted },
};

const struct arm64_class arm64_float_classes[] = {
	{ 0x7f22fc00, 0x1e200000, lift_number_of_float }, /* fcvt to an integer */
	{ 0x7f260000, 0x1e000000, lift_number_of_float }, /* fcvt to fixed point */
	{ 0x7f27fc00, 0x1e260000, arm64__clobber_rd },	/* fmov to a general register */
	{ 0xbfe0ec00, 0x0e002c00, arm64__clobber_rd },	/* smov, umov */
	{ 0, 0, NULL },
};
