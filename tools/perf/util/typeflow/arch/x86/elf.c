// SPDX-License-Identifier: GPL-2.0
/* The relocations, thread-local layout and kernel tables of x86-64. */
#include <elf.h>

#include "x86.h"

#define WHOLE(what, bytes)	{ .kind = TF_RELOC_##what, .size = bytes }

static const struct tf_relocation_type relocations[] = {
	[R_X86_64_NONE]		= WHOLE(IGNORED, 0),
	[R_X86_64_COPY]		= WHOLE(IGNORED, 0),
	[R_X86_64_64]		= WHOLE(ABSOLUTE, 8),
	[R_X86_64_32]		= WHOLE(ABSOLUTE, 4),
	[R_X86_64_32S]		= WHOLE(ABSOLUTE, 4),
	[R_X86_64_GLOB_DAT]	= WHOLE(ABSOLUTE, 8),
	[R_X86_64_JUMP_SLOT]	= WHOLE(ABSOLUTE, 8),
	[R_X86_64_PC32]		= WHOLE(PC, 4),
	[R_X86_64_PLT32]	= WHOLE(PC, 4),
	[R_X86_64_PC64]		= WHOLE(PC, 8),
	[R_X86_64_RELATIVE]	= WHOLE(REBASED, 8),
	[R_X86_64_IRELATIVE]	= WHOLE(IFUNC, 8),
	[R_X86_64_DTPMOD64]	= WHOLE(TLS_MODULE, 8),
	[R_X86_64_DTPOFF64]	= WHOLE(TLS_OFFSET, 8),
	[R_X86_64_TPOFF64]	= WHOLE(TLS_FROM_THREAD, 8),
	[R_X86_64_TLSDESC]	= WHOLE(TLS_DESCRIPTOR, 8),
};

static const struct tf_entry_layout alternatives[] = {
	{ .size = 14, .detail = 12 },	/* a feature with flags */
	{ .size = 12, .detail = 10 },	/* a bare feature */
	{ .size = 13, .detail = 10 },	/* and the length of the padding */
	{ .size = 0 }
};

const struct tf_elf_arch x86_elf = {
	.machine	= EM_X86_64,
	.relocations	= relocations,
	.nr_relocations	= ARRAY_SIZE(relocations),
	.alternatives	= alternatives,
};
