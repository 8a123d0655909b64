// SPDX-License-Identifier: GPL-2.0
/* The list of architectures.  The ELF file chooses one, never the host. */
#include "elf-arch.h"
#include "lifter.h"

static const struct tf_arch * const architectures[] = {
	&tf_arch_arm64,
	&tf_arch_x86,
	NULL
};

const struct tf_arch *tf_arch__find(unsigned int e_machine)
{
	const struct tf_arch * const *arch = architectures;

	while (*arch && (*arch)->elf->machine != e_machine)
		arch++;
	return *arch;
}
