/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of an x86-64 instruction, whichever prefix carried them. */
#ifndef __PERF_TYPEFLOW_X86_FIELDS_H
#define __PERF_TYPEFLOW_X86_FIELDS_H

#include "../../../../../arch/x86/include/asm/insn.h"
#include "x86.h"

enum x86_encoding { X86_LEGACY, X86_VEX, X86_EVEX };
enum x86_simd_prefix { X86_PREFIX_NONE, X86_PREFIX_66, X86_PREFIX_F3, X86_PREFIX_F2 };

/*
 * @r, @x and @b are the high bits of the register numbers, already in place.
 * @displacement and @immediate are sign-extended.  What is absent is 0.
 */
struct x86_fields {
	s64 immediate;
	s32 displacement;
	u8 displacement_bytes;
	u8 length;
	u8 encoding;
	u8 map;
	u8 opcode;
	u8 modrm;
	u8 sib;
	u8 prefix;
	u8 segment;
	u8 vector_bytes;
	u8 r, x, b, vvvv;
	bool w;
	bool has_rex;
	bool has_66;
	bool has_modrm;
	bool has_sib;
	bool locked;
	bool broadcasts;
	bool in_memory;
};

/* Return: the instruction's row in the opcode table, or NULL if the bytes are no instruction. */
const struct x86_row *x86_fields__split(struct x86_fields *f, const u8 *code, size_t size);

#endif /* __PERF_TYPEFLOW_X86_FIELDS_H */
