// SPDX-License-Identifier: GPL-2.0
/*
 * Lifts arm64's loads and stores.  An access always comes before the write-back
 * of its base register, so that its address is in terms of the registers as the
 * instruction found them.
 */
#include "arm64.h"

/* What moves between memory and one register. */
struct transfer {
	u16 size;
	u8 flags;
	bool loads;
};

static struct tf_sum at_base(u32 word, s64 offset)
{
	return tf_sum__offset(reg_or_sp(word, RN), offset);
}

/* To a STORE, no register means an unknown value, and so zero needs one. */
static u8 stored_register(struct tf_insn *insn, u8 reg)
{
	if (reg != TF_REG_NONE)
		return reg;

	tf_insn__set(insn, TF_REG_TMP2, tf_sum__constant(0), 8);
	return TF_REG_TMP2;
}

static void transfer(struct tf_insn *insn, struct transfer what, u8 reg, struct tf_sum address)
{
	bool followed = !(what.flags & (TF_UOP_VECTOR | TF_UOP_PREFETCH));

	if (what.loads)
		tf_insn__load(insn, followed ? reg : TF_REG_NONE, address, what.size, what.flags);
	else
		tf_insn__store(insn, followed ? stored_register(insn, reg) : TF_REG_NONE, address,
			       what.size, what.flags);
}

static void transfer_pair(struct tf_insn *insn, struct transfer what, u8 first, u8 second,
			  struct tf_sum address)
{
	bool overwrites_base = what.loads && first == address.base && !(what.flags & TF_UOP_VECTOR);

	transfer(insn, what, overwrites_base ? TF_REG_TMP0 : first, address);
	address.disp += what.size;
	transfer(insn, what, second, address);
	if (overwrites_base)
		tf_insn__copy(insn, first, TF_REG_TMP0, 8);
}

static struct transfer vector_transfer(u16 size, bool loads)
{
	u8 flags = TF_UOP_VECTOR | (size == 4 || size == 8 ? TF_UOP_FLOAT : 0);

	return (struct transfer){ .size = size, .flags = flags, .loads = loads };
}

static const struct transfer prefetch = { .size = 1, .flags = TF_UOP_PREFETCH, .loads = true };

/* By the size, V and opc fields, which most classes share. */
static struct transfer single_transfer(u32 word)
{
	unsigned int opc = bits(word, 23, 22);
	u16 size = 1 << bits(word, 31, 30);

	if (bit(word, 26))
		return vector_transfer(opc & 2 ? 16 : size, opc & 1);
	if (size == 8 && opc == 2)
		return prefetch;
	return (struct transfer){
		.size = size, .flags = opc & 2 ? TF_UOP_SIGNED : 0, .loads = opc,
	};
}

/* What an offset is counted in. */
static int offset_unit(struct transfer what)
{
	return what.flags & TF_UOP_PREFETCH ? 8 : what.size;
}

/* With write-back to the stack pointer, a store is a push and a load a pop. */
static u8 stack_flag(u32 word, bool writes_back)
{
	return writes_back && reg_or_sp(word, RN) == ARM64_SP ? TF_UOP_IMPLICIT : 0;
}

static void lift_unsigned_offset(struct tf_insn *insn, u32 word)
{
	struct transfer what = single_transfer(word);

	transfer(insn, what, reg_or_zero(word, RT),
		 at_base(word, bits(word, 21, 10) * offset_unit(what)));
}

/* Unscaled, unprivileged, pre-indexed or post-indexed. */
static void lift_signed_offset(struct tf_insn *insn, u32 word)
{
	bool writes_back = bit(word, 10), after = writes_back && !bit(word, 11);
	struct transfer what = single_transfer(word);
	s64 offset = signed_bits(word, 20, 12);

	what.flags |= stack_flag(word, writes_back);
	transfer(insn, what, reg_or_zero(word, RT), at_base(word, after ? 0 : offset));
	if (writes_back)
		tf_insn__advance(insn, reg_or_sp(word, RN), offset);
}

static void lift_register_offset(struct tf_insn *insn, u32 word)
{
	struct transfer what = single_transfer(word);
	u8 index = arm64__extend(insn, word);
	int scale = bit(word, 12) ? offset_unit(what) : 1;

	transfer(insn, what, reg_or_zero(word, RT),
		 tf_sum__fold(tf_sum__indexed(reg_or_sp(word, RN), index, scale)));
}

static void lift_literal(struct tf_insn *insn, u32 word)
{
	unsigned int opc = bits(word, 31, 30);
	struct transfer what = { .size = opc == 1 ? 8 : 4, .loads = true };

	if (bit(word, 26))
		what = vector_transfer(4 << opc, true);
	else if (opc == 3)
		what = prefetch;
	else if (opc == 2)
		what.flags = TF_UOP_SIGNED;
	transfer(insn, what, reg_or_zero(word, RT),
		 tf_sum__offset(TF_REG_IMAGE, insn->target + signed_bits(word, 23, 5) * 4));
}

/* ldraa and ldrab */
static void lift_authenticated(struct tf_insn *insn, u32 word)
{
	s64 offset = tf_sign_extend(bit(word, 22) << 9 | bits(word, 20, 12), 10) * 8;

	tf_insn__load(insn, reg_or_zero(word, RT), at_base(word, offset), 8, 0);
	if (bit(word, 11))
		tf_insn__advance(insn, reg_or_sp(word, RN), offset);
}

static void lift_pair(struct tf_insn *insn, u32 word)
{
	bool writes_back = bit(word, 23), after = writes_back && !bit(word, 24);
	unsigned int opc = bits(word, 31, 30);
	struct transfer what = { .size = opc & 2 ? 8 : 4, .loads = bit(word, 22) };
	s64 offset = signed_bits(word, 21, 15);

	if (bit(word, 26)) {
		what = vector_transfer(4 << opc, what.loads);
	} else if (opc == 1 && what.loads) {
		what.flags = TF_UOP_SIGNED;
	} else if (opc == 1) {
		/* stgp counts in granules of two words. */
		what.size = 8;
		offset *= 2;
	}
	offset *= what.size;
	what.flags |= stack_flag(word, writes_back);

	transfer_pair(insn, what, reg_or_zero(word, RT), reg_or_zero(word, RT2),
		      at_base(word, after ? 0 : offset));
	if (writes_back)
		tf_insn__advance(insn, reg_or_sp(word, RN), offset);
}

static u16 integer_size(u32 word)
{
	return 1 << bits(word, 31, 30);
}

/* ldar, stlr and their kin */
static void lift_ordered(struct tf_insn *insn, u32 word)
{
	struct transfer what = { .size = integer_size(word), .loads = bit(word, 22) };

	transfer(insn, what, reg_or_zero(word, RT), at_base(word, 0));
}

static void lift_ldapr(struct tf_insn *insn, u32 word)
{
	tf_insn__load(insn, reg_or_zero(word, RT), at_base(word, 0), integer_size(word), 0);
}

static void lift_exclusive(struct tf_insn *insn, u32 word)
{
	struct transfer what = {
		.size = integer_size(word), .flags = TF_UOP_ATOMIC, .loads = bit(word, 22),
	};
	u8 rt = reg_or_zero(word, RT);

	if (bit(word, 21))
		transfer_pair(insn, what, rt, reg_or_zero(word, RT2), at_base(word, 0));
	else
		transfer(insn, what, rt, at_base(word, 0));
	if (!what.loads)
		tf_insn__number(insn, reg_or_zero(word, RS), TF_REG_NONE, TF_REG_NONE, 4);
}

static void load_atomic(struct tf_insn *insn, u32 word)
{
	tf_insn__load(insn, TF_REG_TMP0, at_base(word, 0), integer_size(word), TF_UOP_ATOMIC);
}

/* After load_atomic(): stores @value, and gives @old what was there. */
static void store_atomic(struct tf_insn *insn, u32 word, u8 value, u8 old)
{
	u16 size = integer_size(word);

	tf_insn__store(insn, stored_register(insn, value), at_base(word, 0), size, TF_UOP_ATOMIC);
	if (old != TF_REG_NONE)
		tf_insn__copy(insn, old, TF_REG_TMP0, size);
}

static void lift_cas(struct tf_insn *insn, u32 word)
{
	load_atomic(insn, word);
	store_atomic(insn, word, reg_or_zero(word, RT), reg_or_zero(word, RS));
}

static void lift_swp(struct tf_insn *insn, u32 word)
{
	load_atomic(insn, word);
	store_atomic(insn, word, reg_or_zero(word, RS), reg_or_zero(word, RT));
}

/* ldadd, ldclr, ldeor and ldset, then the minima and maxima */
static void lift_fetch_and_op(struct tf_insn *insn, u32 word)
{
	static const enum tf_op ops[] = {
		TF_OP_SET, TF_OP_AND, TF_OP_XOR, TF_OP_OR, [4 ... 7] = TF_OP_SELECT,
	};
	enum tf_op op = ops[bits(word, 14, 12)];
	u8 operand = reg_or_zero(word, RS);
	u16 size = integer_size(word);

	load_atomic(insn, word);
	if (op == TF_OP_AND) {
		tf_insn__emit(insn, TF_OP_XOR, TF_REG_TMP1, tf_sum__offset(operand, -1), size);
		operand = TF_REG_TMP1;
	}
	tf_insn__emit(insn, op, TF_REG_TMP1, tf_sum__indexed(TF_REG_TMP0, operand, 1), size);
	store_atomic(insn, word, TF_REG_TMP1, reg_or_zero(word, RT));
}

static void lift_casp(struct tf_insn *insn, u32 word)
{
	u16 size = bit(word, 30) ? 16 : 8;

	tf_insn__load(insn, TF_REG_NONE, at_base(word, 0), size, TF_UOP_ATOMIC);
	tf_insn__store(insn, TF_REG_NONE, at_base(word, 0), size, TF_UOP_ATOMIC);
	tf_insn__clobber(insn, 3ULL << reg_or_sp(word, RS) & (TF_REG_BIT(ARM64_SP) - 1));
}

/* ld1 to ld4 and st1 to st4 cover @size bytes in a row, however they spread them. */
static void transfer_structures(struct tf_insn *insn, u32 word, u16 size)
{
	struct transfer what = { .size = size, .flags = TF_UOP_VECTOR, .loads = bit(word, 22) };
	u8 base = reg_or_sp(word, RN), step = reg_or_zero(word, RM);

	transfer(insn, what, TF_REG_NONE, at_base(word, 0));
	if (!bit(word, 23))
		return;
	if (step == TF_REG_NONE)
		tf_insn__advance(insn, base, size);
	else
		tf_insn__set(insn, base, tf_sum__indexed(base, step, 1), 8);
}

static void lift_multiple_structures(struct tf_insn *insn, u32 word)
{
	unsigned int opcode = bits(word, 15, 12);
	unsigned int nr_regs = opcode < 4 ? 4 : opcode < 7 ? 3 : opcode == 7 ? 1 : 2;

	transfer_structures(insn, word, nr_regs * (bit(word, 30) ? 16 : 8));
}

static void lift_single_structure(struct tf_insn *insn, u32 word)
{
	unsigned int nr_regs = (bit(word, 13) << 1 | bit(word, 21)) + 1;
	unsigned int scale = bits(word, 15, 14);

	if (scale == 3)
		scale = bits(word, 11, 10);
	else if (scale == 2)
		scale += bit(word, 10);
	transfer_structures(insn, word, nr_regs << scale);
}

static void access_unknown(struct tf_insn *insn, bool loads)
{
	struct transfer what = { .size = 1, .flags = TF_UOP_VECTOR, .loads = loads };

	tf_insn__clobber(insn, TF_REG_BIT(TF_REG_TMP0));
	transfer(insn, what, TF_REG_NONE, tf_sum__offset(TF_REG_TMP0, 0));
	insn->flags |= TF_INSN_UNLISTED;
}

/* Tags, 64-byte atomics, memcpy and memset; any may write back, even to the stack pointer. */
static void lift_unlisted_access(struct tf_insn *insn, u32 word)
{
	bool is_ld64b = (word & 0xfffffc00) == 0xf83fd000;
	bool is_tag = bits(word, 31, 24) == 0xd9 && bit(word, 21);

	access_unknown(insn, true);
	arm64__lift_unlisted(insn, word);
	if (is_ld64b)
		tf_insn__clobber(insn, 0xffULL << reg_or_sp(word, RT) & (TF_REG_BIT(ARM64_SP) - 1));
	else if (is_tag && bit(word, 10))
		tf_insn__clobber(insn, TF_REG_BIT(reg_or_sp(word, RN)));
}

const struct arm64_class arm64_memory_classes[] = {
	{ 0x3b000000, 0x39000000, lift_unsigned_offset },
	{ 0x3a000000, 0x28000000, lift_pair },
	{ 0x3b200000, 0x38000000, lift_signed_offset },
	{ 0x3b200c00, 0x38200800, lift_register_offset },
	{ 0x3b000000, 0x18000000, lift_literal },
	{ 0x3fa00000, 0x08800000, lift_ordered },
	{ 0x3fa00000, 0x08a00000, lift_cas },
	{ 0xbfa00000, 0x08200000, lift_casp },
	{ 0x3f800000, 0x08000000, lift_exclusive },
	{ 0x3f208c00, 0x38200000, lift_fetch_and_op },
	{ 0x3f20fc00, 0x38208000, lift_swp },
	{ 0x3f20fc00, 0x3820c000, lift_ldapr },
	{ 0x3f200c00, 0x19000000, lift_signed_offset },	/* ldapur, stlur */
	{ 0xff200400, 0xf8200400, lift_authenticated },
	{ 0xbf000000, 0x0c000000, lift_multiple_structures },
	{ 0xbf000000, 0x0d000000, lift_single_structure },
	{ 0, 0, lift_unlisted_access },
};

/* SVE's offsets are in vectors, whose length the binary does not know. */
static void lift_sve_access(struct tf_insn *insn, u32 word)
{
	access_unknown(insn, bits(word, 31, 29) != 7);
}

/* addvl and addpl */
static void lift_sve_frame(struct tf_insn *insn, u32 word)
{
	tf_insn__clobber(insn, TF_REG_BIT(reg_or_sp(word, RD)));
}

const struct arm64_class arm64_sve_classes[] = {
	{ 0x80000000, 0x80000000, lift_sve_access },
	{ 0xffa0f000, 0x04205000, lift_sve_frame },
	/* Among these are all that count or extract into a general register. */
	{ 0xde000000, 0x04000000, arm64__clobber_rd },
	{ 0, 0, NULL },
};
