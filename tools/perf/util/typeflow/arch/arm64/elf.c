// SPDX-License-Identifier: GPL-2.0
/* The relocations, thread-local layout and kernel tables of arm64. */
#include <elf.h>

#include "arm64.h"

/* adr and adrp keep the two low bits of their immediate apart from the other 19. */
static u32 scatter_adr(u32 insn, u64 value)
{
	return (insn & 0x9f00001f) | (value & 3) << 29 | (value >> 2 & 0x7ffff) << 5;
}

#define DATA(what, bytes)	{ .kind = TF_RELOC_##what, .size = bytes }
#define ADR(what, dropped)	\
	{ .kind = TF_RELOC_##what, .size = 4, .shift = dropped, .scatter = scatter_adr }
#define FIELD(what, dropped, width, at)	\
	{ .kind = TF_RELOC_##what, .size = 4, .shift = dropped, .bits = width, .position = at }

static const struct tf_relocation_type relocations[] = {
	[R_AARCH64_NONE]		= DATA(IGNORED, 0),
	[R_AARCH64_COPY]		= DATA(IGNORED, 0),
	[R_AARCH64_ABS64]		= DATA(ABSOLUTE, 8),
	[R_AARCH64_ABS32]		= DATA(ABSOLUTE, 4),
	[R_AARCH64_ABS16]		= DATA(ABSOLUTE, 2),
	[R_AARCH64_GLOB_DAT]		= DATA(ABSOLUTE, 8),
	[R_AARCH64_JUMP_SLOT]		= DATA(ABSOLUTE, 8),
	[R_AARCH64_PREL64]		= DATA(PC, 8),
	[R_AARCH64_PREL32]		= DATA(PC, 4),
	[R_AARCH64_PREL16]		= DATA(PC, 2),
	[R_AARCH64_RELATIVE]		= DATA(REBASED, 8),
	[R_AARCH64_IRELATIVE]		= DATA(IFUNC, 8),
	[R_AARCH64_TLS_DTPMOD]		= DATA(TLS_MODULE, 8),
	[R_AARCH64_TLS_DTPREL]		= DATA(TLS_OFFSET, 8),
	[R_AARCH64_TLS_TPREL]		= DATA(TLS_FROM_THREAD, 8),
	[R_AARCH64_TLSDESC]		= DATA(TLS_DESCRIPTOR, 8),
	[R_AARCH64_ADR_PREL_LO21]	= ADR(PC, 0),
	[R_AARCH64_ADR_PREL_PG_HI21]	= ADR(PAGE, 12),
	[R_AARCH64_ADR_PREL_PG_HI21_NC]	= ADR(PAGE, 12),
	[R_AARCH64_ADD_ABS_LO12_NC]	= FIELD(ABSOLUTE, 0, 12, 10),
	[R_AARCH64_LDST8_ABS_LO12_NC]	= FIELD(ABSOLUTE, 0, 12, 10),
	[R_AARCH64_LDST16_ABS_LO12_NC]	= FIELD(ABSOLUTE, 1, 11, 10),
	[R_AARCH64_LDST32_ABS_LO12_NC]	= FIELD(ABSOLUTE, 2, 10, 10),
	[R_AARCH64_LDST64_ABS_LO12_NC]	= FIELD(ABSOLUTE, 3, 9, 10),
	[R_AARCH64_LDST128_ABS_LO12_NC]	= FIELD(ABSOLUTE, 4, 8, 10),
	[R_AARCH64_MOVW_UABS_G0]	= FIELD(ABSOLUTE, 0, 16, 5),
	[R_AARCH64_MOVW_UABS_G0_NC]	= FIELD(ABSOLUTE, 0, 16, 5),
	[R_AARCH64_MOVW_UABS_G1]	= FIELD(ABSOLUTE, 16, 16, 5),
	[R_AARCH64_MOVW_UABS_G1_NC]	= FIELD(ABSOLUTE, 16, 16, 5),
	[R_AARCH64_MOVW_UABS_G2]	= FIELD(ABSOLUTE, 32, 16, 5),
	[R_AARCH64_MOVW_UABS_G2_NC]	= FIELD(ABSOLUTE, 32, 16, 5),
	[R_AARCH64_MOVW_UABS_G3]	= FIELD(ABSOLUTE, 48, 16, 5),
	[R_AARCH64_LD_PREL_LO19]	= FIELD(PC, 2, 19, 5),
	[R_AARCH64_CONDBR19]		= FIELD(PC, 2, 19, 5),
	[R_AARCH64_TSTBR14]		= FIELD(PC, 2, 14, 5),
	[R_AARCH64_JUMP26]		= FIELD(PC, 2, 26, 0),
	[R_AARCH64_CALL26]		= FIELD(PC, 2, 26, 0),
};

static const struct tf_entry_layout alternatives[] = {
	{ .size = 12, .detail = 10 },
	{ .size = 0 }
};

const struct tf_elf_arch arm64_elf = {
	.machine	= EM_AARCH64,
	.relocations	= relocations,
	.nr_relocations	= ARRAY_SIZE(relocations),
	.thread_header	= 16,
	.alternatives	= alternatives,
};
