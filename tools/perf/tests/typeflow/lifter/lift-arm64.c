// SPDX-License-Identifier: GPL-2.0
/* Prints the effects of each word of raw arm64 code on standard input, a line for each. */
#include "tests/typeflow-lifted.h"
#include "util/typeflow/arch/arm64/arm64.h"

int main(void)
{
	struct tf_insn insn;
	u8 code[4];

	for (u64 address = 0; fread(code, sizeof(code), 1, stdin); address += sizeof(code)) {
		tf_arch_arm64.lift(code, sizeof(code), address, &insn);
		lifted__print(stdout, &tf_arch_arm64, &insn);
		putchar('\n');
	}
	return 0;
}
