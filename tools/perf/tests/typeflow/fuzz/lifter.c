// SPDX-License-Identifier: GPL-2.0
/* Fuzzes the lifters: the first byte picks the architecture, and the rest is code. */
#include <elf.h>
#include <string.h>

#include "fuzz.h"
#include "util/typeflow/arch/arch.h"

static bool is_register(const struct tf_arch *arch, u8 reg)
{
	return reg < arch->nr_regs || (reg >= TF_REG_TMP0 && reg < TF_NR_REGS);
}

static void check_uop(const struct tf_arch *arch, const struct tf_uop *uop)
{
	REQUIRE(uop->op <= TF_OP_CLOBBER);
	REQUIRE(is_register(arch, uop->dst) && is_register(arch, uop->src));
	REQUIRE(is_register(arch, uop->base) && is_register(arch, uop->index));
	REQUIRE(uop->dst <= TF_REG_TMP2 || uop->dst == TF_REG_NONE);
	REQUIRE(uop->segment == TF_REG_NONE || uop->segment == TF_REG_THREAD ||
		uop->segment == TF_REG_PERCPU);
	REQUIRE(uop->size || (uop->op != TF_OP_LOAD && uop->op != TF_OP_STORE));
}

/* With no byte to spare, x86 is left to the kernel's decoder, which must agree with ours. */
static void check_alone(const struct tf_arch *arch, const u8 *code, u64 address,
			const struct tf_insn *insn)
{
	struct tf_insn alone;

	REQUIRE(!arch->lift(code, insn->length, address, &alone));
	REQUIRE(alone.length == insn->length && alone.target == insn->target);
	REQUIRE(alone.nr_uops == insn->nr_uops);
	for (int i = 0; i < alone.nr_uops; i++)
		REQUIRE(!memcmp(&alone.uops[i], &insn->uops[i], offsetof(struct tf_uop, segment)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct tf_arch *arch = tf_arch__find(size && (data[0] & 1) ? EM_AARCH64 : EM_X86_64);
	u64 base = size && (data[0] & 2) ? 0xffffffff81000000 : 0x1000;
	struct tf_insn insn;

	for (size_t at = 1; at < size; at += insn.length) {
		int error = arch->lift(data + at, size - at, base + at - 1, &insn);

		REQUIRE(insn.length && (error || insn.length <= size - at));
		REQUIRE(error ? insn.flow == TF_FLOW_TRAP : insn.flow <= TF_FLOW_TRAP);
		if (!error)
			check_alone(arch, data + at, base + at - 1, &insn);
		if (!error && insn.flow != TF_FLOW_NEXT && (data[0] & 4) && arch->lift_thunk)
			arch->lift_thunk("__x86_indirect_thunk_r11", &insn);
		REQUIRE(insn.nr_uops <= TF_MAX_UOPS && is_register(arch, insn.via));
		for (int i = 0; i < insn.nr_uops; i++)
			check_uop(arch, &insn.uops[i]);
	}
	return 0;
}
