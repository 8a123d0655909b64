// SPDX-License-Identifier: GPL-2.0
/* The list of architectures.  The ELF file chooses one, never the host. */
#include <elf.h>

#include "lifter.h"

const struct tf_arch *tf_arch__find(unsigned int e_machine)
{
	switch (e_machine) {
	case EM_AARCH64:
		return &tf_arch_arm64;
	case EM_X86_64:
		return &tf_arch_x86;
	default:
		return NULL;
	}
}
