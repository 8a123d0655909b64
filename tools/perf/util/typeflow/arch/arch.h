/* SPDX-License-Identifier: GPL-2.0 */
/* What an architecture gives the engine, which then need not know which one it has. */
#ifndef __PERF_TYPEFLOW_ARCH_ARCH_H
#define __PERF_TYPEFLOW_ARCH_ARCH_H

#include "uop.h"

#define TF_MAX_ARG_REGS 8

struct tf_elf_arch;
struct tf_passing;
struct tf_scalars;

/* The calling convention. */
struct tf_abi {
	u32 clobbered;			/* a bit for each register that a call may change */
	/* The registers for integer and pointer arguments, in order. */
	u8 args[TF_MAX_ARG_REGS];
	u8 nr_args;			/* how many there are */
	u8 results[2];	/* the registers for the first and the second word of a result */
	/*
	 * The register that points to a result in memory; if it is also @args[0], the arguments
	 * start at @args[1].
	 */
	u8 result_address;
	u8 nr_vector_args;		/* how many registers there are for floats and vectors */
	/*
	 * If programs may use a second convention, the stack that this one has a caller leave to
	 * the callee.
	 */
	u8 home_bytes;
	/* Says how a parameter or a result travels, and returns an enum tf_pass_mode. */
	int (*classify)(const struct tf_scalars *value, bool is_result, struct tf_passing *how);
};

/* An instruction set and its conventions. */
struct tf_arch {
	const char *name;		/* as perf_env__arch() has it */
	const struct tf_elf_arch *elf;	/* what its files look like */
	const char * const *reg_names;	/* of the general registers, for explanations */
	const u8 *sampled_regs;	/* their numbers in a perf sample, or NULL if those are the same */
	u8 nr_regs;			/* general registers, at most TF_MAX_MACHINE_REGS */
	u8 stack_pointer;		/* its register */
	u8 frame_pointer;		/* its register, where a function has one */
	u8 sampled_ip;			/* the number of the instruction pointer in a sample */
	u8 entry_cfa;	/* the CFA less the stack pointer, at a function's first instruction */
	/*
	 * Of the stack canary from the thread pointer, or from the start of a kernel's zero-based
	 * per-CPU data; 0 if it is not kept there.
	 */
	u8 canary_offset;
	/* The word at the thread pointer holds the thread pointer. */
	bool thread_points_to_itself;
	const char *task_type;		/* the struct that TF_REG_TASK points to, or NULL */
	struct tf_abi abi;		/* the calling convention */
	/*
	 * Decodes the instruction at @code, which has @size bytes left and the ELF address
	 * @address.  Returns 0, or -EINVAL with @insn set to a trap that is as long as the step to
	 * the next possible instruction.
	 */
	int (*lift)(const u8 *code, size_t size, u64 address, struct tf_insn *insn);
	/*
	 * Rewrites a direct call, jump or branch to @symbol, if that is a helper with a convention
	 * of its own, such as a retpoline.  May be NULL.
	 */
	void (*lift_thunk)(const char *symbol, struct tf_insn *insn);
};

/* Ends with NULL. */
extern const struct tf_arch * const tf_architectures[];

/* The architecture of a 64-bit little-endian ELF file with this e_machine, or NULL. */
const struct tf_arch *tf_arch__find(unsigned int e_machine);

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

/* How to apply one type of relocation. */
struct tf_relocation_type {
	u8 kind;	/* an enum tf_relocation_kind */
	u8 size;	/* the bytes that it changes */
	u8 shift;	/* the low bits of the value that are not stored */
	u8 bits;	/* the width of the field, if that is not all of the bytes */
	u8 position;	/* of the field's lowest bit */
	/* For a field in several parts: puts @value into @insn. */
	u32 (*scatter)(u32 insn, u64 value);
};

/* An entry of a kernel's side table.  A list of layouts ends with a @size of 0. */
struct tf_entry_layout {
	u8 size;
	u8 detail;	/* the offset of a bug's flags, or of an alternative's two lengths */
};

/* One architecture's facts. */
struct tf_elf_arch {
	u16 machine;		/* its e_machine */
	const struct tf_relocation_type *relocations;	/* indexed by type */
	size_t nr_relocations;	/* how many there are */
	/*
	 * The bytes from the thread pointer up to the thread-local block, before alignment; 0 if
	 * the block ends at the thread pointer.
	 */
	u8 thread_header;
	/* The layouts that struct alt_instr has had, newest first. */
	const struct tf_entry_layout *alternatives;
};

#endif /* __PERF_TYPEFLOW_ARCH_ARCH_H */
