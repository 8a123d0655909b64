/* SPDX-License-Identifier: GPL-2.0 */
/* What an architecture's ELF files and kernels look like: facts for the image's readers. */
#ifndef __PERF_TYPEFLOW_ARCH_ELF_ARCH_H
#define __PERF_TYPEFLOW_ARCH_ELF_ARCH_H

#include <linux/types.h>
#include <stddef.h>

/* What a relocation computes.  TARGET is its symbol's address plus its addend. */
enum tf_relocation_kind {
	TF_RELOC_UNKNOWN,
	TF_RELOC_IGNORED,
	TF_RELOC_ABSOLUTE,		/* TARGET */
	TF_RELOC_PC,			/* TARGET less the place */
	TF_RELOC_PAGE,			/* the same, between their 4 KiB pages */
	TF_RELOC_REBASED,		/* the addend, which is an address in this file */
	TF_RELOC_IFUNC,			/* what the function at the addend returns */
	TF_RELOC_TLS_MODULE,		/* the first word of an argument for __tls_get_addr() */
	TF_RELOC_TLS_OFFSET,		/* TARGET less the start of the thread-local block */
	TF_RELOC_TLS_FROM_THREAD,	/* TARGET less the thread pointer */
	TF_RELOC_TLS_DESCRIPTOR,
};

/**
 * struct tf_relocation_type - how to apply one type of relocation
 * @kind: an enum tf_relocation_kind
 * @size: the bytes that it changes
 * @shift: the low bits of the value that are not stored
 * @bits: the width of the field, if that is not all of the bytes
 * @position: of the field's lowest bit
 * @scatter: for a field in several parts: puts @value into @insn
 */
struct tf_relocation_type {
	u8 kind;
	u8 size;
	u8 shift;
	u8 bits;
	u8 position;
	u32 (*scatter)(u32 insn, u64 value);
};

/* An entry of a kernel's side table.  A list of layouts ends with a @size of 0. */
struct tf_entry_layout {
	u8 size;
	u8 detail;	/* the offset of a bug's flags, or of an alternative's two lengths */
};

/**
 * struct tf_elf_arch - one architecture's facts
 * @machine: its e_machine
 * @relocations: indexed by type
 * @nr_relocations: how many there are
 * @thread_header: the bytes from the thread pointer up to the thread-local
 *	block, before alignment; 0 if the block ends at the thread pointer
 * @alternatives: the layouts that struct alt_instr has had, newest first
 */
struct tf_elf_arch {
	u16 machine;
	const struct tf_relocation_type *relocations;
	size_t nr_relocations;
	u8 thread_header;
	const struct tf_entry_layout *alternatives;
};

#endif /* __PERF_TYPEFLOW_ARCH_ELF_ARCH_H */
