/* SPDX-License-Identifier: GPL-2.0 */
/* Lifted instructions as text, which is how the lifters' tests state what they expect. */
#ifndef __PERF_TESTS_TYPEFLOW_LIFTED_H
#define __PERF_TESTS_TYPEFLOW_LIFTED_H

#include <stdio.h>
#include <linux/kernel.h>

#include "util/typeflow/arch/arch.h"

/**
 * lifted__print - write an instruction's effects on one line
 * @out: where to
 * @arch: whose registers they are
 * @insn: the instruction
 *
 * As in "t0 = load8 [rdi+0x8]; rax = set4 rax+t0*2; jump rax; nop".  A
 * micro-operation's name is followed by its size and its flags.
 */
void lifted__print(FILE *out, const struct tf_arch *arch, const struct tf_insn *insn);

/**
 * struct lifted_case - an instruction at address 0x1000, and its effects
 * @name: its assembly, or the symbol that it goes to
 * @code: in hexadecimal, as objdump prints it
 * @effects: as lifted__print() writes them, or NULL if it must be refused
 */
struct lifted_case {
	const char *name;
	const char *code;
	const char *effects;
};

bool lifted__check(unsigned int e_machine, const struct lifted_case *cases, size_t count);

/* Whether seeded random bytes all lift to instructions that keep the contract. */
bool lifted__check_any_bytes(unsigned int e_machine);

/* Defines the test case for an array of struct lifted_case. */
#define LIFTED_TEST(e_machine, cases)							\
static int test__##cases(struct test_suite *t __maybe_unused, int subtest __maybe_unused) \
{											\
	bool ok = lifted__check(e_machine, cases, ARRAY_SIZE(cases));			\
											\
	return ok ? TEST_OK : TEST_FAIL;						\
}

#endif /* __PERF_TESTS_TYPEFLOW_LIFTED_H */
