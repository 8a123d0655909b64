// SPDX-License-Identifier: GPL-2.0
/*
 * What the arm64 lifter makes of one instruction of each kind, at address 0x1000.
 * shell/typeflow_lifter_arm64.sh compares it with a disassembler over whole libraries.
 */
#include <elf.h>

#include "typeflow-lifted.h"
#include "typeflow-suite.h"

static const struct lifted_case addressing[] = {
	{ "ldr x0, [x1, #24]", "f9400c20", "x0 = load8 [x1+0x18]" },
	{ "ldursh w0, [x1, #-2]", "78dfe020", "x0 = load2.signed [x1-0x2]" },
	{ "strb wzr, [x1, #3]", "39000c3f", "t2 = set8 0; store1 [x1+0x3] = t2" },
	{ "ldr x0, [x1, #8]!", "f8408c20", "x0 = load8 [x1+0x8]; x1 = set8 x1+0x8" },
	{ "str w0, [x1], #4", "b8004420", "store4 [x1] = x0; x1 = set8 x1+0x4" },
	{ "ldr x0, [x1, x2, lsl #3]", "f8627820", "x0 = load8 [x1+x2*8]" },
	{ "ldr w0, [x1, w2, sxtw #2]", "b862d820", "t1 = set4.signed x2; x0 = load4 [x1+t1*4]" },
	{ "ldr x0, .+0x40", "58000200", "x0 = load8 [image+0x1040]" },
	{ "ldr d0, [x1, #8]", "fd400420", "load8.float.vector [x1+0x8]" },
	{ "str q0, [x1, #32]", "3d800820", "store16.vector [x1+0x20] = _" },
	{ "ld1 {v0.16b, v1.16b}, [x0], #32", "4cdfa000", "load32.vector [x0]; x0 = set8 x0+0x20" },
	{ "ld1r {v0.4s}, [x0]", "4d40c800", "load4.vector [x0]" },
	{ "prfm pldl1keep, [x0, #64]", "f9802000", "load1.prefetch [x0+0x40]" },
	{ "ldraa x0, [x1, #-16]", "f87fe420", "x0 = load8 [x1-0x10]" },
};

static const struct lifted_case pairs[] = {
	{ "ldp x1, x2, [x0, #16]", "a9410801", "x1 = load8 [x0+0x10]; x2 = load8 [x0+0x18]" },
	{ "ldp x0, x1, [x0]", "a9400400", "t0 = load8 [x0]; x1 = load8 [x0+0x8]; x0 = set8 t0" },
	{ "ldpsw x1, x2, [x0]", "69400801", "x1 = load4.signed [x0]; x2 = load4.signed [x0+0x4]" },
	{ "stp xzr, x1, [x0]", "a900041f", "t2 = set8 0; store8 [x0] = t2; store8 [x0+0x8] = x1" },
	{ "stp x29, x30, [sp, #-32]!", "a9be7bfd",
	  "store8.implicit [sp-0x20] = x29; store8.implicit [sp-0x18] = x30; sp = set8 sp-0x20" },
	{ "ldp x29, x30, [sp], #32", "a8c27bfd",
	  "x29 = load8.implicit [sp]; x30 = load8.implicit [sp+0x8]; sp = set8 sp+0x20" },
	{ "stp q0, q1, [x0]", "ad000400", "store16.vector [x0] = _; store16.vector [x0+0x10] = _" },
};

static const struct lifted_case atomics[] = {
	{ "ldar x0, [x1]", "c8dffc20", "x0 = load8 [x1]" },
	{ "ldaxr w0, [x1]", "885ffc20", "x0 = load4.atomic [x1]" },
	{ "stlxr w2, x0, [x1]", "c802fc20", "store8.atomic [x1] = x0; x2 = number4 _, 0" },
	{ "casal x0, x1, [x2]", "c8e0fc41",
	  "t0 = load8.atomic [x2]; store8.atomic [x2] = x1; x0 = set8 t0" },
	{ "swp x0, x1, [x2]", "f8208041",
	  "t0 = load8.atomic [x2]; store8.atomic [x2] = x0; x1 = set8 t0" },
	{ "ldadd w0, w1, [x2]", "b8200041",
	  "t0 = load4.atomic [x2]; t1 = set4 t0+x0; store4.atomic [x2] = t1; x1 = set4 t0" },
	{ "stclr x0, [x2]", "f820105f",
	  "t0 = load8.atomic [x2]; t1 = xor8 x0, -0x1; t1 = and8 t0, t1; "
	  "store8.atomic [x2] = t1" },
	{ "casp x0, x1, x2, x3, [x4]", "48207c82",
	  "load16.atomic [x4]; store16.atomic [x4] = _; clobber x0 x1" },
};

static const struct lifted_case arithmetic[] = {
	{ "adrp x0, .+0x5000", "b0000020", "x0 = set8 image+0x6000" },
	{ "mov x29, sp", "910003fd", "x29 = set8 sp" },
	{ "mov x0, x1", "aa0103e0", "x0 = set8 x1" },
	{ "mov w0, #-1", "12800000", "x0 = set4 -0x1" },
	{ "movk x0, #0x1234, lsl #16", "f2a24680",
	  "x0 = and8 x0, -0xffff0001; x0 = or8 x0, 0x12340000" },
	{ "sub sp, sp, #1, lsl #12", "d14007ff", "sp = set8 sp-0x1000" },
	{ "add x0, x1, x2, lsl #4", "8b021020", "x0 = set8 x1+x2*16" },
	{ "add x0, x1, x1, lsl #1", "8b010420", "x0 = set8 x1*3" },
	{ "add x0, x1, w2, uxtw #3", "8b224c20", "t1 = set4 x2; x0 = set8 x1+t1*8" },
	{ "sub x0, x1, x2, asr #2", "cb820820", "t1 = shr8.signed x2, 0x2; x0 = set8 x1+t1*-1" },
	{ "cmp w0, #5", "7100141f", "compare4 x0, 0x5; fuses" },
	{ "subs x0, x0, #1", "f1000400", "x0 = set8 x0-0x1" },
	{ "madd x0, x1, x2, x3", "9b020c20", "t0 = mul8 x1, x2; x0 = set8 x3+t0" },
	{ "smaddl x0, w1, w2, x3", "9b220c20",
	  "t0 = set4.signed x1; t1 = set4.signed x2; t0 = mul8 t0, t1; x0 = set8 x3+t0" },
	{ "csel x0, x1, xzr, ne", "9a9f1020", "x0 = select8 x1, 0" },
	{ "cinc x0, x1, eq", "9a811420", "x0 = select8 x1, x1+0x1" },
	{ "udiv w0, w1, w2", "1ac20820", "x0 = number4 x1, x2" },
	{ "fcvtzs x0, d0", "9e780000", "x0 = number8 _, 0" },
	{ "fmov x0, d0", "9e660000", "clobber x0" },
	{ "fadd d0, d1, d2", "1e622820", "" },
};

static const struct lifted_case masks[] = {
	{ "and x0, x1, #~15", "927cec20", "x0 = and8 x1, -0x10" },
	{ "bic w0, w1, w2", "0a220020", "t1 = xor4 x2, -0x1; x0 = and4 x1, t1" },
	{ "tst w0, #4", "721e001f", "t0 = and4 x0, 0x4; fuses" },
	{ "sxtw x0, w1", "93407c20", "x0 = set4.signed x1" },
	{ "lsl x0, x1, #3", "d37df020", "x0 = set8 x1*8" },
	{ "asr w0, w1, #2", "13027c20", "x0 = shr4.signed x1, 0x2" },
	{ "ubfx w0, w1, #3, #2", "53031020", "x0 = shr4 x1, 0x3; x0 = and4 x0, 0x3" },
	{ "sbfx w0, w1, #3, #2", "13031020", "t0 = and4 x1, 0x18; x0 = number4 t0, 0" },
	{ "sbfiz x0, x1, #3, #32", "937d7c20", "t0 = set4.signed x1; x0 = set8 t0*8" },
	{ "bfi w0, w1, #4, #3", "331c0820",
	  "t0 = and4 x1, 0x7; t0 = set4 t0*16; x0 = and4 x0, -0x71; x0 = or4 x0, t0" },
};

static const struct lifted_case control[] = {
	{ "b.hi .+0x20", "54000108", "branch 0x1020" },
	{ "b .-0x10", "17fffffc", "jump 0xff0" },
	{ "bl .+0x100", "94000040", "call 0x1100" },
	{ "cbz x0, .+8", "b4000040", "t0 = and8 x0, x0; branch 0x1008" },
	{ "tbnz w0, #3, .+8", "37180040", "t0 = and4 x0, 0x8; branch 0x1008" },
	{ "br x16", "d61f0200", "jump x16" },
	{ "blraa x1, x2", "d73f0822", "call x1" },
	{ "retaa", "d65f0bff", "return" },
	{ "brk #0x800", "d4210000", "trap" },
	{ "nop", "d503201f", "nop" },
	{ "paciasp", "d503233f", "" },
	{ "bti c", "d503245f", "" },
	{ "autia x0, x1", "dac11020", "x0 = set8 x0" },
	{ "svc #0", "d4000001", "clobber x0" },
	{ "mrs x0, tpidr_el0", "d53bd040", "x0 = set8 thread" },
	{ "mrs x0, tpidr_el1", "d538d080", "x0 = set8 percpu" },
	{ "mrs x0, tpidr_el2", "d53cd040", "x0 = set8 percpu" },
	{ "mrs x0, sp_el0", "d5384100", "x0 = set8 task" },
	{ "mrs x0, cntvct_el0", "d53be040", "clobber x0" },
	{ "msr daifclr, #3", "d50343ff", "unmasks-irq" },
	{ "msr daifset, #3", "d50343df", "" },
	{ "wfi", "d503207f", "halts" },
	{ "addvl sp, sp, #-1", "043f57ff", "clobber sp" },
	{ "cntb x3", "0420e3e3", "clobber x3" },
	{ "st1w {z0.s}, p0, [x0]", "e540e000", "clobber t0; store1.vector [t0] = _; unlisted" },
};

static const struct lifted_case thunks[] = {
	{ "__hwasan_check_x0_2", "94000040", "clobber x16 x17 x30; call 0x1100; serves-caller" },
	{ "memcpy", "94000040", "call 0x1100" },
};

static const struct lifted_case oddities[] = {
	{ "udf #0", "00000000", "trap; nop" },
	{ "cut short", "f940", NULL },
};

LIFTED_TEST(EM_AARCH64, addressing)
LIFTED_TEST(EM_AARCH64, pairs)
LIFTED_TEST(EM_AARCH64, atomics)
LIFTED_TEST(EM_AARCH64, arithmetic)
LIFTED_TEST(EM_AARCH64, masks)
LIFTED_TEST(EM_AARCH64, control)
LIFTED_TEST(EM_AARCH64, thunks)
LIFTED_TEST(EM_AARCH64, oddities)

static int test__any_bytes(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return lifted__check_any_bytes(EM_AARCH64) ? TEST_OK : TEST_FAIL;
}

static struct test_case cases[] = {
	TEST_CASE("addressing", addressing),
	TEST_CASE("pairs", pairs),
	TEST_CASE("atomics", atomics),
	TEST_CASE("arithmetic", arithmetic),
	TEST_CASE("masks", masks),
	TEST_CASE("control", control),
	TEST_CASE("calls to thunks", thunks),
	TEST_CASE("odd and invalid encodings", oddities),
	TEST_CASE("any bytes", any_bytes),
	{ .name = NULL }
};

TYPEFLOW_SUITE("arm64 lifter", cases);
