// SPDX-License-Identifier: GPL-2.0
/* What the architectures share: how one is found, and calls that keep registers. */
#include <strings.h>

#include "typeflow/api/image.h"
#include "lifter.h"

const struct tf_arch *tf_arch__find(unsigned int e_machine)
{
	const struct tf_arch * const *arch = tf_architectures;

	while (*arch && (*arch)->elf->machine != e_machine)
		arch++;
	return *arch;
}

bool tf_frame_regs__init(struct tf_frame_regs *regs, const char *name)
{
	const struct tf_arch * const *arch = tf_architectures;

	while (*arch && strcmp((*arch)->name, name))
		arch++;
	if (*arch)
		*regs = (struct tf_frame_regs){
			(*arch)->sampled_ip, (*arch)->stack_pointer, (*arch)->frame_pointer,
		};
	return *arch;
}

static bool matches(const char *pattern, const char *symbol)
{
	while (*pattern && *pattern == *symbol) {
		pattern++;
		symbol++;
	}
	return *pattern == '*' || *pattern == *symbol;
}

void tf_insn__call_helper(struct tf_insn *insn, const char *symbol,
			  const struct tf_helper *helpers, size_t count)
{
	for (const struct tf_helper *helper = helpers; helper < helpers + count; helper++) {
		if (!matches(helper->name, symbol))
			continue;

		insn->flags |= TF_INSN_SERVES_CALLER;
		if (helper->number)
			tf_insn__number(insn, ffs(helper->number) - 1, TF_REG_NONE, TF_REG_NONE, 8);
		tf_insn__clobber(insn, helper->clobbers);
		return;
	}
}
