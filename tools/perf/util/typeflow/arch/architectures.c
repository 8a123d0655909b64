// SPDX-License-Identifier: GPL-2.0
/* The architectures.  The ELF file chooses one, never the host. */
#include "arch.h"

extern const struct tf_arch tf_arch_x86;
extern const struct tf_arch tf_arch_arm64;

const struct tf_arch * const tf_architectures[] = {
	&tf_arch_x86,
	&tf_arch_arm64,
	NULL
};
