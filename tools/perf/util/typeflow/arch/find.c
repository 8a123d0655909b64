// SPDX-License-Identifier: GPL-2.0
/* Finds an architecture by what an ELF file or perf calls it. */
#include <string.h>

#include "arch.h"
#include "elf-arch.h"

const struct tf_arch *tf_arch__find(unsigned int e_machine)
{
	const struct tf_arch * const *arch = tf_architectures;

	while (*arch && (*arch)->elf->machine != e_machine)
		arch++;
	return *arch;
}

const struct tf_arch *tf_arch__named(const char *name)
{
	const struct tf_arch * const *arch = tf_architectures;

	while (*arch && strcmp((*arch)->name, name))
		arch++;
	return *arch;
}
