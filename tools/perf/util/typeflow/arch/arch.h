/* SPDX-License-Identifier: GPL-2.0 */
/* What an architecture gives the engine, which then need not know which one it has. */
#ifndef __PERF_TYPEFLOW_ARCH_ARCH_H
#define __PERF_TYPEFLOW_ARCH_ARCH_H

#include <stdbool.h>
#include <stddef.h>

#include "uop.h"

#define TF_MAX_ARG_REGS 8

struct tf_elf_arch;
struct tf_passing;
struct tf_scalars;

/**
 * struct tf_abi - the calling convention
 * @clobbered: a bit for each register that a call may change
 * @args: the registers for integer and pointer arguments, in order
 * @nr_args: how many there are
 * @results: the registers for the first and the second word of a result
 * @result_address: the register that points to a result in memory; if it is
 *	also @args[0], the arguments start at @args[1]
 * @nr_vector_args: how many registers there are for floats and vectors
 * @home_bytes: if programs may use a second convention, the stack that this one has a
 *	caller leave to the callee
 * @classify: says how a parameter or a result travels, and returns an enum tf_pass_mode
 */
struct tf_abi {
	u32 clobbered;
	u8 args[TF_MAX_ARG_REGS];
	u8 nr_args;
	u8 results[2];
	u8 result_address;
	u8 nr_vector_args;
	u8 home_bytes;
	int (*classify)(const struct tf_scalars *value, bool is_result, struct tf_passing *how);
};

/**
 * struct tf_arch - an instruction set and its conventions
 * @name: as perf_env__arch() has it
 * @elf: what its files look like
 * @reg_names: of the general registers, for explanations
 * @sampled_regs: their numbers in a perf sample, or NULL if those are the same
 * @nr_regs: general registers, at most TF_MAX_MACHINE_REGS
 * @stack_pointer: its register
 * @frame_pointer: its register, where a function has one
 * @entry_cfa: the CFA less the stack pointer, at a function's first instruction
 * @canary_offset: of the stack canary from the thread pointer, or from the
 *	start of a kernel's zero-based per-CPU data; 0 if it is not kept there
 * @thread_points_to_itself: the word at the thread pointer holds the thread pointer
 * @task_type: the struct that TF_REG_TASK points to, or NULL
 * @abi: the calling convention
 * @lift: decodes the instruction at @code, which has @size bytes left and the
 *	ELF address @address.  Returns 0, or -EINVAL with @insn set to a trap
 *	that is as long as the step to the next possible instruction.
 * @lift_thunk: rewrites a direct call, jump or branch to @symbol, if that is a
 *	helper with a convention of its own, such as a retpoline.  May be NULL.
 */
struct tf_arch {
	const char *name;
	const struct tf_elf_arch *elf;
	const char * const *reg_names;
	const u8 *sampled_regs;
	u8 nr_regs;
	u8 stack_pointer;
	u8 frame_pointer;
	u8 entry_cfa;
	u8 canary_offset;
	bool thread_points_to_itself;
	const char *task_type;
	struct tf_abi abi;
	int (*lift)(const u8 *code, size_t size, u64 address, struct tf_insn *insn);
	void (*lift_thunk)(const char *symbol, struct tf_insn *insn);
};

/* Ends with NULL. */
extern const struct tf_arch * const tf_architectures[];

/* The architecture of a 64-bit little-endian ELF file with this e_machine, or NULL. */
const struct tf_arch *tf_arch__find(unsigned int e_machine);
const struct tf_arch *tf_arch__named(const char *name);

#endif /* __PERF_TYPEFLOW_ARCH_ARCH_H */
