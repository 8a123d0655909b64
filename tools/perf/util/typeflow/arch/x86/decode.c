// SPDX-License-Identifier: GPL-2.0
/*
 * Finds an x86-64 instruction's row in the opcode table, and its operands in the
 * fields where that row says they are.  The kernel's decoder splits the bytes.
 */
#include "../../../../../arch/x86/include/asm/insn.h"
#include "x86.h"

#define NO_INDEX	4
#define APX_MAP		4	/* of EVEX, for instructions on general registers */

enum x86_encoding { X86_LEGACY, X86_VEX, X86_EVEX };
enum x86_simd_prefix { X86_PREFIX_NONE, X86_PREFIX_66, X86_PREFIX_F3, X86_PREFIX_F2 };

/*
 * What the prefixes of @raw say, whichever of them carried it.  @r, @x and @b are
 * the high bits of the register numbers, already in place.  What is absent is 0.
 */
struct x86_fields {
	const struct insn *raw;
	u8 encoding;
	u8 map;
	u8 opcode;
	u8 modrm;
	u8 prefix;
	u8 segment;
	u8 vector_bytes;
	u8 r, x, b, vvvv;
	bool w;
	bool has_66;
	bool locked;
	bool broadcasts;
	bool in_memory;
};

static void read_legacy_prefixes(struct x86_fields *f, struct insn *raw)
{
	for (int i = 0; i < 4; i++) {
		u8 byte = raw->prefixes.bytes[i];

		if (byte == 0x64 || byte == 0x65)
			f->segment = byte == 0x64 ? TF_REG_THREAD : TF_REG_PERCPU;
		else if (byte == 0xf2 || byte == 0xf3)
			f->prefix = byte == 0xf2 ? X86_PREFIX_F2 : X86_PREFIX_F3;
		else if (byte == 0xf0)
			f->locked = true;
		else if (byte == 0x66)
			f->has_66 = true;
	}
	if (f->has_66 && !f->prefix)
		f->prefix = X86_PREFIX_66;
}

static void read_rex(struct x86_fields *f, struct insn *raw)
{
	const struct insn_field *opcode = &raw->opcode;
	bool is_rex2 = raw->rex_prefix.nbytes == 2;
	u8 rex = raw->rex_prefix.bytes[is_rex2];

	f->w = X86_REX_W(rex);
	f->r = (rex & 4) << 1;
	f->x = (rex & 2) << 2;
	f->b = (rex & 1) << 3;
	f->opcode = opcode->bytes[opcode->nbytes - 1];
	f->map = opcode->nbytes == 3 && opcode->bytes[1] == 0x3a ? 3 : opcode->nbytes - 1;
	if (is_rex2) {
		f->map = rex >> 7;
		f->r |= (rex & 0x40) >> 2;
		f->x |= (rex & 0x20) >> 1;
		f->b |= rex & 0x10;
	}
}

static void read_vex(struct x86_fields *f, struct insn *raw)
{
	const u8 *vex = raw->vex_prefix.bytes;
	u8 inverted = ~vex[1];

	f->encoding = X86_VEX;
	f->opcode = raw->opcode.bytes[0];
	f->map = insn_vex_m_bits(raw);
	f->prefix = X86_VEX_P(vex[2]);
	f->w = X86_VEX_W(vex[2]);
	f->vvvv = X86_VEX_V(vex[2]) ^ 15;
	f->vector_bytes = X86_VEX_L(vex[2]) ? 32 : 16;
	f->r = (inverted & 0x80) >> 4;
	if (raw->vex_prefix.nbytes == 2)
		return;

	f->x = (inverted & 0x40) >> 3;
	f->b = (inverted & 0x20) >> 2;
	if (raw->vex_prefix.nbytes == 3)
		return;

	f->encoding = X86_EVEX;
	f->vector_bytes = 16 << (vex[3] >> 5 & 3);
	f->broadcasts = vex[3] & 0x10;
	f->r |= inverted & 0x10;
	f->x |= (~vex[2] & 4) << 2;
	f->b |= (vex[1] & 8) << 1;
	f->vvvv |= (~vex[3] & 8) << 1;
}

/*
 * The kernel's opcode map lacks some extensions, such as FMA4, and some prefixed
 * forms.  All have a ModRM byte, so the decoder can be told their shape.
 */
static int split_with_modrm(struct insn *raw, const u8 *code, size_t size)
{
	insn_init(raw, code, size, true);
	insn_get_opcode(raw);
	if (!raw->opcode.nbytes)
		return -EINVAL;

	raw->attr = INAT_MODRM;
	if (raw->vex_prefix.nbytes && insn_vex_m_bits(raw) == 3)
		raw->attr |= INAT_MAKE_IMM(INAT_IMM_BYTE);
	raw->opcode.got = 1;
	return insn_get_length(raw);
}

static bool is_in_modrm(struct x86_role role)
{
	return role.place >= X86_IN_RM && role.place <= X86_IN_REG;
}

static unsigned int choose_row(const struct x86_fields *f, unsigned int by)
{
	switch (by) {
	case X86_BY_REG:
		return X86_MODRM_REG(f->modrm);
	case X86_BY_RM:
		return X86_MODRM_RM(f->modrm);
	case X86_BY_MOD:
		return !f->in_memory;
	case X86_BY_PREFIX:
		return f->prefix;
	case X86_BY_W:
		return f->w;
	case X86_BY_REX_B:
		return !!f->b;
	default:
		return f->encoding;
	}
}

static const struct x86_row *find_row(const struct x86_fields *f)
{
	static const struct x86_row unlisted = { .action = X86_UNLISTED };
	const struct x86_row *row;

	if (f->map >= X86_NR_MAPS || (f->encoding != X86_LEGACY && f->map == 0))
		return &unlisted;
	/* Half-precision instructions reuse this map's opcodes, with other widths. */
	if (f->encoding == X86_EVEX && f->map == 3 && f->prefix != X86_PREFIX_66)
		return &unlisted;

	row = &x86_opcode_maps[f->map][f->opcode];
	while (row->action >= X86_BY_REG)
		row = &row->rows[choose_row(f, row->action)];
	return row;
}

static s64 read_immediate(const struct insn *raw)
{
	if (raw->immediate2.nbytes == 4)
		return (u64)(u32)raw->immediate2.value << 32 | (u32)raw->immediate1.value;
	return raw->immediate.value;
}

static const struct x86_row *read_fields(struct x86_fields *f, struct insn *raw)
{
	*f = (struct x86_fields){
		.raw = raw,
		.modrm = raw->modrm.bytes[0],
		.in_memory = raw->modrm.nbytes && X86_MODRM_MOD(raw->modrm.bytes[0]) != 3,
		.segment = TF_REG_NONE,
		.vector_bytes = 16,
	};
	read_legacy_prefixes(f, raw);
	if (raw->vex_prefix.nbytes)
		read_vex(f, raw);
	else
		read_rex(f, raw);
	return find_row(f);
}

/* Return: the instruction's row, or NULL if the bytes are no instruction. */
static const struct x86_row *split(struct x86_fields *f, struct insn *raw, const u8 *code,
				   size_t size)
{
	const struct x86_row *row;

	if (!insn_decode(raw, code, size, INSN_MODE_64)) {
		row = read_fields(f, raw);
		if (raw->modrm.nbytes || !(is_in_modrm(row->dst) || is_in_modrm(row->src)))
			return row;
	} else if (raw->vex_prefix.nbytes < 2) {
		return NULL;
	}
	return split_with_modrm(raw, code, size) ? NULL : read_fields(f, raw);
}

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
	if (operand->size == 1 && number >= 4 && !f->raw->rex_prefix.nbytes &&
	    f->encoding == X86_LEGACY) {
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
	u8 sib = f->raw->sib.bytes[0];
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
	s64 disp = f->raw->displacement.value;
	bool is_vector = x86->uop_flags & TF_UOP_VECTOR;
	struct tf_sum address;

	/* APX puts other instructions into EVEX too, and their displacements count bytes. */
	if (is_vector && f->broadcasts)
		operand->size = f->w ? 8 : 4;
	if (is_vector && f->encoding == X86_EVEX && f->raw->displacement.nbytes == 1)
		disp *= operand->size;

	if (f->raw->sib.nbytes)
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
	bool is_apx = f->encoding == X86_EVEX && f->map == APX_MAP;
	u64 regs = TF_REG_BIT(X86_RAX) | TF_REG_BIT(X86_RCX) | TF_REG_BIT(X86_RDX);

	if (f->raw->modrm.nbytes)
		regs |= TF_REG_BIT(general_register(x86, X86_MODRM_REG(modrm) | f->r));
	if (f->raw->modrm.nbytes && !f->in_memory)
		regs |= TF_REG_BIT(general_register(x86, X86_MODRM_RM(modrm) | f->b));
	if (f->encoding != X86_LEGACY)
		regs |= TF_REG_BIT(general_register(x86, f->vvvv));
	/* Field value 4 is far more often a vector register, or part of the opcode. */
	x86->clobbers = regs & ~TF_REG_BIT(X86_RSP);
	if (is_apx && (f->opcode == 0x8f || (f->opcode == 0xff && X86_MODRM_REG(modrm) == 6)))
		x86->clobbers |= TF_REG_BIT(X86_RSP);	/* pop2, push2 */

	decode_operand(x86, f, &x86->src, (struct x86_role){ X86_IN_VECTOR_RM, 1 });
	/* EVEX counts a short displacement in operands, so the address is unknown too. */
	if (f->in_memory && f->encoding == X86_EVEX && !is_apx)
		x86->src.sum = tf_sum__offset(general_register(x86, X86_NR_REGS), 0);
}

int x86_insn__decode(struct x86_insn *x86, const u8 *code, size_t size, u64 address)
{
	struct x86_fields f;
	struct insn raw;
	const struct x86_row *row = split(&f, &raw, code,
					  size < MAX_INSN_SIZE ? size : MAX_INSN_SIZE);

	if (!row)
		return -EINVAL;

	x86->row = row;
	x86->next_address = address + raw.length;
	x86->immediate = read_immediate(&raw);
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
