// SPDX-License-Identifier: GPL-2.0
/* Finds an x86-64 instruction's operands, in the fields where its row says that they are. */
#include <errno.h>

#include "fields.h"

#define NO_INDEX 4

static u16 width_in_bytes(const struct x86_fields *f, unsigned int width)
{
	switch (width) {
	case X86_WIDTH_V:
		return f->w ? 8 : f->has_66 ? 2 : 4;
	case X86_WIDTH_Y:
		return f->w ? 8 : 4;
	case X86_WIDTH_Z:
		return f->has_66 && !f->w ? 2 : 4;
	case X86_WIDTH_STACK:
		return f->has_66 && !f->w ? 2 : 8;
	case X86_WIDTH_X ... X86_WIDTH_EIGHTH:
		return f->vector_bytes >> (width - X86_WIDTH_X);
	case X86_WIDTH_PACKED:
		return f->prefix == X86_PREFIX_NONE ? 8 : f->vector_bytes;
	case X86_WIDTH_FP:
		return f->prefix == X86_PREFIX_F3 ? 4 :
		       f->prefix == X86_PREFIX_F2 ? 8 : f->vector_bytes;
	case X86_WIDTH_DUP:
		return f->vector_bytes == 16 ? 8 : f->vector_bytes;
	default:
		return width;
	}
}

static u8 general_register(struct x86_insn *x86, unsigned int number)
{
	static const u8 legacy[] = {
		X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSP, X86_RBP, X86_RSI, X86_RDI,
	};

	if (number < X86_NR_REGS)
		return number < 8 ? legacy[number] : number;

	x86->reads_unfollowed = true;
	return X86_UNFOLLOWED;
}

static void set_register(struct x86_insn *x86, const struct x86_fields *f,
			 struct x86_operand *operand, unsigned int number)
{
	operand->kind = X86_REGISTER;
	if (operand->size == 1 && number >= 4 && !f->has_rex && f->encoding == X86_LEGACY) {
		operand->kind = X86_HIGH_BYTE;
		number -= 4;
	}
	operand->sum.base = general_register(x86, number);
}

static void set_memory(struct x86_operand *operand, u8 segment, struct tf_sum address)
{
	operand->kind = X86_MEMORY;
	operand->segment = segment;
	operand->sum = address;
}

static struct tf_sum sib_address(struct x86_insn *x86, const struct x86_fields *f,
				 bool vector_index)
{
	u8 sib = f->sib;
	unsigned int index = vector_index ? X86_NR_REGS : X86_SIB_INDEX(sib) | f->x;
	u8 base = TF_REG_NONE;

	if (X86_SIB_BASE(sib) != 5 || X86_MODRM_MOD(f->modrm))
		base = general_register(x86, X86_SIB_BASE(sib) | f->b);
	if (index == NO_INDEX)
		return tf_sum__offset(base, 0);
	return tf_sum__indexed(base, general_register(x86, index), 1 << X86_SIB_SCALE(sib));
}

static void set_modrm_memory(struct x86_insn *x86, const struct x86_fields *f,
			     struct x86_operand *operand, bool vector_index)
{
	u8 modrm = f->modrm;
	s64 disp = f->displacement;
	struct tf_sum address;

	if (f->broadcasts)
		operand->size = f->w ? 8 : 4;
	if (f->encoding == X86_EVEX && f->displacement_bytes == 1)
		disp *= operand->size;

	if (f->has_sib)
		address = sib_address(x86, f, vector_index);
	else if (X86_MODRM_MOD(modrm) == 0 && X86_MODRM_RM(modrm) == 5)
		address = tf_sum__offset(TF_REG_IMAGE, x86->next_address);
	else
		address = tf_sum__offset(general_register(x86, X86_MODRM_RM(modrm) | f->b), 0);

	address.disp = (u64)address.disp + disp;
	set_memory(operand, f->segment, tf_sum__fold(address));
}

static void decode_operand(struct x86_insn *x86, const struct x86_fields *f,
			   struct x86_operand *operand, struct x86_role role)
{
	u8 modrm = f->modrm;

	operand->kind = X86_ABSENT;
	operand->sum = tf_sum__constant(0);
	operand->size = width_in_bytes(f, role.width);

	switch (role.place) {
	case X86_IN_RM:
	case X86_IN_VECTOR_RM:
	case X86_IN_VSIB:
		if (f->in_memory)
			set_modrm_memory(x86, f, operand, role.place == X86_IN_VSIB);
		else if (role.place == X86_IN_RM)
			set_register(x86, f, operand, X86_MODRM_RM(modrm) | f->b);
		break;
	case X86_IN_REG:
		set_register(x86, f, operand, X86_MODRM_REG(modrm) | f->r);
		break;
	case X86_IN_VVVV:
		set_register(x86, f, operand, f->vvvv);
		break;
	case X86_IN_OPCODE:
		set_register(x86, f, operand, (f->opcode & 7) | f->b);
		break;
	case X86_IN_RAX ... X86_IN_RDX:
		set_register(x86, f, operand, role.place - X86_IN_RAX);
		break;
	case X86_IN_IMMEDIATE:
	case X86_IN_ONE:
		operand->kind = X86_CONSTANT;
		operand->sum.disp = role.place == X86_IN_ONE ? 1 : x86->immediate;
		break;
	case X86_IN_MOFFSET:
		set_memory(operand, f->segment, tf_sum__constant(x86->immediate));
		break;
	case X86_AT_RSI:
		set_memory(operand, f->segment, tf_sum__offset(X86_RSI, 0));
		break;
	case X86_AT_RDI:
		set_memory(operand, TF_REG_NONE, tf_sum__offset(X86_RDI, 0));
		break;
	default:
		break;
	}
}

/* Every register that it could name is lost, and its memory operand has no known size. */
static void decode_unlisted(struct x86_insn *x86, const struct x86_fields *f)
{
	u8 modrm = f->modrm;
	u64 regs = TF_REG_BIT(X86_RAX) | TF_REG_BIT(X86_RCX) | TF_REG_BIT(X86_RDX);

	if (f->has_modrm)
		regs |= TF_REG_BIT(general_register(x86, X86_MODRM_REG(modrm) | f->r));
	if (f->has_modrm && !f->in_memory)
		regs |= TF_REG_BIT(general_register(x86, X86_MODRM_RM(modrm) | f->b));
	if (f->encoding != X86_LEGACY)
		regs |= TF_REG_BIT(general_register(x86, f->vvvv));
	/* Field value 4 is far more often a vector register, or part of the opcode. */
	x86->clobbers = regs & ~TF_REG_BIT(X86_RSP);

	decode_operand(x86, f, &x86->src, (struct x86_role){ X86_IN_VECTOR_RM, 1 });
	/* EVEX counts a short displacement in operands, so the address is unknown too. */
	if (f->in_memory && f->encoding == X86_EVEX)
		x86->src.sum = tf_sum__offset(general_register(x86, X86_NR_REGS), 0);
}

int x86_insn__decode(struct x86_insn *x86, const u8 *code, size_t size, u64 address)
{
	struct x86_fields f;
	const struct x86_row *row = x86_fields__split(&f, code, size);

	if (!row)
		return -EINVAL;

	x86->row = row;
	x86->next_address = address + f.length;
	x86->immediate = f.immediate;
	x86->uop_flags = row->uop_flags | (f.locked ? TF_UOP_ATOMIC : 0);
	x86->repeats = f.prefix >= X86_PREFIX_F3;
	x86->reads_unfollowed = false;
	x86->clobbers = row->clobbers;
	if (row->writes_vvvv)
		x86->clobbers |= TF_REG_BIT(general_register(x86, f.vvvv));

	decode_operand(x86, &f, &x86->dst, row->dst);
	decode_operand(x86, &f, &x86->src, row->src);
	if (row->action == X86_UNLISTED)
		decode_unlisted(x86, &f);
	return 0;
}
