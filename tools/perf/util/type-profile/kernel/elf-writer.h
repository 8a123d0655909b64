/* SPDX-License-Identifier: GPL-2.0 */
/* Writes an ELF file with a kernel's symbols, and any of its sections. */
#ifndef __PERF_TYPE_PROFILE_KERNEL_ELF_WRITER_H
#define __PERF_TYPE_PROFILE_KERNEL_ELF_WRITER_H

#include <linux/types.h>

#include "util/typeflow/typeflow.h"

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

/* Reads those of vmlinux from a kallsyms file.  Return: 0, -ENOMEM, or -EPERM if all are 0. */
int kernel_symbols__read(struct kernel_symbols *symbols, const char *path);

/* The address of a symbol, or 0. */
u64 kernel_symbols__find(const struct kernel_symbols *symbols, const char *name);

/* Writes the symbols, with @slide taken off.  Return: 0 or a negative error. */
int kernel_symbols__write_elf(struct kernel_symbols *symbols, u64 slide, u16 machine,
			      const struct kernel_section *sections, size_t nr_sections, int fd);

#endif /* __PERF_TYPE_PROFILE_KERNEL_ELF_WRITER_H */
