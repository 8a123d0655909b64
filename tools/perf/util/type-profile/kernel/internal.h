/* SPDX-License-Identifier: GPL-2.0 */
/* What the files share that put a kernel together without its debug package. */
#ifndef __PERF_TYPE_PROFILE_KERNEL_INTERNAL_H
#define __PERF_TYPE_PROFILE_KERNEL_INTERNAL_H

#include "util/typeflow/base/base.h"

#define KALLSYMS_LACK \
	"kallsyms shows no addresses; run as root, or set kernel.kptr_restrict to 0"

struct kernel_symbol {
	u64 address;
	const char *name;
	char type;
};

/* It starts zeroed, and ends with its arena. */
struct kernel_symbols {
	struct kernel_symbol *all;	/* by address */
	size_t count;
	struct tf_arena arena;
};

/* Without @bytes, it only takes room in memory. */
struct kernel_section {
	const char *name;
	u64 address;
	u64 size;
	u64 flags;
	u32 type;
	void *bytes;
};

/* Reads those of vmlinux from a kallsyms file.  Return: 0, or -EPERM if all are 0. */
int kernel_symbols__read(struct kernel_symbols *symbols, const char *path);

/* The address of a symbol, or 0. */
u64 kernel_symbols__find(const struct kernel_symbols *symbols, const char *name);

/* Writes the symbols, with @slide taken off.  Return: 0 or a negative error. */
int kernel_symbols__write_elf(struct kernel_symbols *symbols, u64 slide, u16 machine,
			      const struct kernel_section *sections, size_t nr_sections, int fd);

/* Takes out of a running kernel's @text the values that it has patched into itself, if it can. */
bool kernel_text__scrub(struct kernel_section *text, const struct kernel_symbols *symbols,
			u16 machine);

/*
 * Writes the running kernel as an ELF file.  Return: 0, or a negative error; @lack
 * is then set to a cause, a semicolon and a remedy, unless the fault is with @fd.
 */
int kernel_snapshot__write(int fd, const char **lack);

#endif /* __PERF_TYPE_PROFILE_KERNEL_INTERNAL_H */
