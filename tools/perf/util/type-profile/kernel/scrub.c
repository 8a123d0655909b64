// SPDX-License-Identifier: GPL-2.0
/*
 * As it boots, a kernel patches secrets into its text: the addresses of tables on its heap,
 * the hashes that guard indirect calls, calls to code that was placed at random.  Nothing lists
 * those places afterwards, so every constant goes that could be one.  The analysis needs only
 * small numbers, masks, and addresses within the kernel's image.
 */
#include <elf.h>

#include "../../../../arch/x86/include/asm/insn.h"
#include "util/typeflow/base/cursor.h"
#include "internal.h"

#define SMALL		(1 << 20)
#define PLACEHOLDER	0x0123456789abcdefULL
#define X86_INT3	0xcc

struct scrubber {
	struct kernel_section *text;
	u64 image_end;
};

static bool in_image(const struct scrubber *scrubber, u64 address)
{
	return address >= scrubber->text->address && address <= scrubber->image_end;
}

/* Its ones are all next to each other. */
static bool is_mask(u64 value)
{
	return !((value + (value & -value)) & value);
}

static void store_le(u8 *bytes, size_t size, u64 value)
{
	value = htole64(value);
	memcpy(bytes, &value, size);
}

static void scrub_insn(const struct scrubber *scrubber, struct insn *insn, u8 *code, u64 address)
{
	size_t size = insn->length - insn_offset_immediate(insn);
	u8 *field = code + insn->length - size, opcode = insn->opcode.bytes[0];
	struct tf_cursor cursor = tf_cursor(field, size);
	u64 next = address + insn->length, value;

	if (size != sizeof(u32) && size != sizeof(u64))
		return;

	value = tf_cursor__signed(&cursor, size);
	/* A call, a jump or a branch counts from the next instruction. */
	if (opcode == 0xe8 || opcode == 0xe9 || opcode == 0x0f) {
		if (!in_image(scrubber, next + value))
			store_le(field, size, scrubber->image_end - next);
	} else if (value + SMALL > 2 * SMALL && !is_mask(value) && !is_mask(~value) &&
		   !in_image(scrubber, value)) {
		store_le(field, size, PLACEHOLDER);
	}
}

static void scrub_x86(const struct scrubber *scrubber, const struct kernel_symbol *symbol, u64 size)
{
	u8 *code = scrubber->text->bytes + (symbol->address - scrubber->text->address);
	struct insn insn;
	u64 at = 0;

	/* A function's preamble is little but its hash, and need not be instructions. */
	if (!strstarts(symbol->name, "__cfi_") && !strstarts(symbol->name, "__pfx_")) {
		for (; at < size && !insn_decode(&insn, code + at, size - at, INSN_MODE_64);
		     at += insn.length)
			scrub_insn(scrubber, &insn, code + at, symbol->address + at);
	}
	memset(code + at, X86_INT3, size - at);
}

#define IS_MOVE_WIDE(insn)	(((insn) & 0x1f800000) == 0x12800000)
#define IS_ADD(insn)		(((insn) & 0xff800000) == 0x91000000)
#define IS_ROTATE(insn)		(((insn) & 0xffe00000) == 0x93c00000)
#define IS_BRANCH(insn)		(((insn) & 0x7c000000) == 0x14000000)
#define SAME_RD(a, b)		(!(((a) ^ (b)) & 0x1f))

static void clear_bits(u8 *insn, u32 bits)
{
	store_le(insn, sizeof(u32), tf_read_le(insn, sizeof(u32)) & ~bits);
}

/* A pointer takes three or four moves.  The hypervisor's tag is added between two rotations. */
static void scrub_arm64(const struct scrubber *scrubber)
{
	u8 *code = scrubber->text->bytes;

	for (u64 at = 0; at + 4 * sizeof(u32) <= scrubber->text->size; at += sizeof(u32)) {
		u64 address = scrubber->text->address + at, to_end = scrubber->image_end - address;
		int moves = 0;
		bool rotates;
		u32 run[4];

		for (int i = 0; i < 4; i++) {
			run[i] = tf_read_le(code + at + i * sizeof(u32), sizeof(u32));
			moves += moves == i && IS_MOVE_WIDE(run[i]) && SAME_RD(run[0], run[i]);
		}
		rotates = IS_ROTATE(run[0]) && IS_ROTATE(run[3]);
		for (int i = 0; moves >= 3 && i < moves; i++)
			clear_bits(code + at + i * sizeof(u32), 0xffff << 5);
		for (int i = 1; i < 3 && rotates && IS_ADD(run[i]); i++)
			clear_bits(code + at + i * sizeof(u32), 0xfff << 10);
		if (IS_BRANCH(run[0]) && !in_image(scrubber, address + ((s32)(run[0] << 6) >> 4)))
			store_le(code + at, sizeof(u32),
				 (run[0] & 0xfc000000) | (to_end >> 2 & 0x3ffffff));
	}
}

bool kernel_text__scrub(struct kernel_section *text, const struct kernel_symbols *symbols,
			u16 machine)
{
	const struct kernel_symbol *last = &symbols->all[symbols->count - 1];
	struct scrubber scrubber = { text, last->address };
	u64 end = text->address + text->size;

	if (machine == EM_AARCH64)
		scrub_arm64(&scrubber);
	if (machine != EM_X86_64)
		return machine == EM_AARCH64;

	for (const struct kernel_symbol *symbol = symbols->all; symbol < last; symbol++) {
		if (symbol->address - text->address < text->size)
			scrub_x86(&scrubber, symbol, min(symbol[1].address, end) - symbol->address);
	}
	return true;
}
