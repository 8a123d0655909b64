// SPDX-License-Identifier: GPL-2.0
/*
 * Splits an x86-64 instruction into its fields, and finds its row in the opcode
 * table.  The kernel's decoder does the splitting, except for the few plain
 * forms that are nine tenths of compiled code and take a fraction of its time.
 */
#include <errno.h>

#include "typeflow/base/cursor.h"
#include "fields.h"

#define ESCAPE		0x0f
#define ESCAPED		0x100

/* What follows the opcode of a plain form.  The low bits are the size of the immediate. */
enum shape {
	IMMEDIATE_BYTES	= 7,
	BARE		= 8,
	IMM8		= BARE | 1,
	IMM32		= BARE | 4,
	MODRM		= 16,
};

#define ALU(opcode)							\
	[(opcode) ... (opcode) + 3] = MODRM, IMM8, IMM32

static const u8 plain_shapes[2 * ESCAPED] = {
	ALU(0x00), ALU(0x08), ALU(0x10), ALU(0x18), ALU(0x20), ALU(0x28), ALU(0x30), ALU(0x38),
	[0x50 ... 0x5f] = BARE,					/* push, pop */
	[0x63] = MODRM,						/* movsxd */
	[0x70 ... 0x7f] = IMM8,					/* jcc */
	[0x80] = MODRM | IMM8, MODRM | IMM32,			/* add ... cmp */
	[0x83] = MODRM | IMM8,
	[0x84 ... 0x8b] = MODRM,				/* test, xchg, mov */
	[0x8d] = MODRM,						/* lea */
	[0x90 ... 0x99] = BARE,					/* nop, xchg, cltq */
	[0xa8] = IMM8, IMM32,					/* test */
	[0xb8 ... 0xbf] = IMM32,				/* mov */
	[0xc0 ... 0xc1] = MODRM | IMM8,				/* shifts */
	[0xc3] = BARE,						/* ret */
	[0xc6] = MODRM | IMM8, MODRM | IMM32,			/* mov */
	[0xcc] = BARE,						/* int3 */
	[0xe8 ... 0xe9] = IMM32,				/* call, jmp */
	[0xeb] = IMM8,
	[ESCAPED + 0x1f] = MODRM,				/* nop */
	[ESCAPED + 0x40 ... ESCAPED + 0x4f] = MODRM,		/* cmov */
	[ESCAPED + 0x80 ... ESCAPED + 0x8f] = IMM32,		/* jcc */
	[ESCAPED + 0x90 ... ESCAPED + 0x9f] = MODRM,		/* setcc */
	[ESCAPED + 0xb6 ... ESCAPED + 0xb7] = MODRM,		/* movzx */
	[ESCAPED + 0xbe ... ESCAPED + 0xbf] = MODRM,		/* movsx */
};

static const struct x86_fields no_fields = { .segment = TF_REG_NONE, .vector_bytes = 16 };

static void set_rex(struct x86_fields *f, u8 rex)
{
	f->has_rex = true;
	f->w = rex & 8;
	f->r = (rex & 4) << 1;
	f->x = (rex & 2) << 2;
	f->b = (rex & 1) << 3;
}

static void set_modrm(struct x86_fields *f, u8 modrm)
{
	f->has_modrm = true;
	f->modrm = modrm;
	f->in_memory = X86_MODRM_MOD(modrm) != 3;
}

/* @size is 0, 1 or 4. */
static s32 read_signed(const u8 *at, u8 size)
{
	return size == 4 ? (s32)tf_read_le(at, 4) : size ? (s8)*at : 0;
}

/* Return: the end of the ModRM byte at @at, its SIB byte and its displacement. */
static const u8 *read_address(struct x86_fields *f, const u8 *at)
{
	u8 mod = X86_MODRM_MOD(*at), base = X86_MODRM_RM(*at);

	set_modrm(f, *at++);
	if (!f->in_memory)
		return at;
	if (base == 4) {
		f->has_sib = true;
		f->sib = *at++;
		base = X86_SIB_BASE(f->sib);
	}
	f->displacement_bytes = mod == 1 ? 1 : mod == 2 || base == 5 ? 4 : 0;
	f->displacement = read_signed(at, f->displacement_bytes);
	return at + f->displacement_bytes;
}

/* A form in plain_shapes, with no prefix but REX.  @code has MAX_INSN_SIZE bytes. */
static bool split_plain(struct x86_fields *f, const u8 *code)
{
	const u8 *at = code;
	u8 shape;

	*f = no_fields;
	if ((*at & 0xf0) == 0x40)
		set_rex(f, *at++);
	f->map = *at == ESCAPE;
	at += f->map;
	f->opcode = *at++;
	shape = plain_shapes[f->map * ESCAPED + f->opcode];
	/* With W, mov's immediate is 8 bytes long. */
	if (!shape || (f->w && shape == IMM32))
		return false;

	if (shape & MODRM)
		at = read_address(f, at);
	f->immediate = read_signed(at, shape & IMMEDIATE_BYTES);
	f->length = at + (shape & IMMEDIATE_BYTES) - code;
	return true;
}

static void read_legacy_prefixes(struct x86_fields *f, struct insn *raw)
{
	if (!raw->prefixes.nbytes)
		return;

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

	if (raw->rex_prefix.nbytes)
		set_rex(f, rex);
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
	*f = no_fields;
	read_legacy_prefixes(f, raw);
	if (raw->vex_prefix.nbytes)
		read_vex(f, raw);
	else
		read_rex(f, raw);
	if (raw->modrm.nbytes)
		set_modrm(f, raw->modrm.bytes[0]);
	f->has_sib = raw->sib.nbytes;
	f->sib = raw->sib.bytes[0];
	f->displacement = raw->displacement.value;
	f->displacement_bytes = raw->displacement.nbytes;
	f->immediate = read_immediate(raw);
	f->length = raw->length;
	return find_row(f);
}

static const struct x86_row *split_any(struct x86_fields *f, const u8 *code, size_t size)
{
	const struct x86_row *row;
	struct insn raw;

	if (!insn_decode(&raw, code, size, INSN_MODE_64)) {
		row = read_fields(f, &raw);
		if (f->has_modrm || !(is_in_modrm(row->dst) || is_in_modrm(row->src)))
			return row;
	} else if (raw.vex_prefix.nbytes < 2) {
		return NULL;
	}
	return split_with_modrm(&raw, code, size) ? NULL : read_fields(f, &raw);
}

const struct x86_row *x86_fields__split(struct x86_fields *f, const u8 *code, size_t size)
{
	if (size < MAX_INSN_SIZE)
		return split_any(f, code, size);
	return split_plain(f, code) ? find_row(f) : split_any(f, code, MAX_INSN_SIZE);
}
