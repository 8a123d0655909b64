// SPDX-License-Identifier: GPL-2.0
/*
 * What the x86-64 lifter makes of one instruction of each kind, at address 0x1000.
 * shell/typeflow_lifter_x86.sh compares it with a disassembler over whole libraries.
 */
#include <elf.h>

#include "typeflow-lifted.h"
#include "typeflow-suite.h"

static const struct lifted_case moves[] = {
	{ "mov 8(%rdi),%rax", "488b4708", "rax = load8 [rdi+0x8]" },
	{ "mov %esi,%edi", "89f7", "rdi = set4 rsi" },
	{ "mov $-1,%eax", "b8ffffffff", "rax = set4 -0x1" },
	{ "movabs $0x123456789a,%r8", "49b89a78563412000000", "r8 = set8 0x123456789a" },
	{ "movabs 0x123456789a,%eax", "a19a78563412000000", "rax = load4 [0x123456789a]" },
	{ "movq $0,0x10(%rbx)", "48c7431000000000", "t1 = set8 0; store8 [rbx+0x10] = t1" },
	{ "movzbl -0x7d72725a(%rax),%eax", "0fb680a68d8d82", "rax = load1 [rax-0x7d72725a]" },
	{ "movswq 2(%rdi,%rsi,4),%r9", "4c0fbf4cb702", "r9 = load2.signed [rdi+rsi*4+0x2]" },
	{ "movzbl %ah,%ecx", "0fb6cc", "rcx = shr2 rax, 0x8" },
	{ "mov %sil,%al", "4088f0", "rax = set1 rsi" },
	{ "mov %dh,1(%rdi)", "887701", "t1 = shr2 rdx, 0x8; store1 [rdi+0x1] = t1" },
	{ "mov %al,%bh", "88c7", "rbx = number8 rbx, rax" },
	{ "cltq", "4898", "rax = set4.signed rax" },
	{ "mov 0x10(%rip),%rdx", "488b1510000000", "rdx = load8 [image+0x1017]" },
	{ "movl $1,0x10(%rip)", "c7051000000001000000",
	  "t1 = set4 0x1; store4 [image+0x101a] = t1" },
	{ "mov %fs:0x28,%rax", "64488b042528000000", "rax = load8 thread:[0x28]" },
	{ "mov %gs:0x10(%rip),%rax", "65488b0510000000", "rax = load8 percpu:[image+0x1018]" },
	{ "mov (,%rax,8),%rax", "488b04c500000000", "rax = load8 [rax*8]" },
	{ "mov (%r13,%r12,1),%rax", "4b8b442500", "rax = load8 [r13+r12]" },
	{ "cmovne 8(%rdi),%rax", "480f454708", "t1 = load8 [rdi+0x8]; rax = select8 rax, t1" },
};

static const struct lifted_case arithmetic[] = {
	{ "lea -0x18(%rax),%rbx", "488d58e8", "rbx = set8 rax-0x18" },
	{ "lea (%rax,%rax,2),%eax", "8d0440", "rax = set4 rax*3" },
	{ "add %rsi,%rdi", "4801f7", "rdi = set8 rdi+rsi" },
	{ "add %rax,%rax", "4801c0", "rax = set8 rax*2" },
	{ "sub $0x20,%rsp", "4883ec20", "rsp = set8 rsp-0x20" },
	{ "sub 8(%rdi),%rax", "482b4708", "t1 = load8 [rdi+0x8]; rax = set8 rax+t1*-1" },
	{ "sub %eax,%eax", "29c0", "rax = set4 0" },
	{ "xor %r8d,%r8d", "4531c0", "r8 = set4 0" },
	{ "incl 4(%rdi)", "ff4704",
	  "t0 = load4 [rdi+0x4]; t0 = set4 t0+0x1; store4 [rdi+0x4] = t0" },
	{ "neg %rax", "48f7d8", "rax = set8 rax*-1" },
	{ "sbb $-1,%rdi", "4883dfff", "rdi = set8 rdi+0x1; rdi = select8 rdi, rdi-0x1" },
	{ "sbb %eax,%eax", "19c0", "rax = number4 rax, rax" },
	{ "shl $4,%rax", "48c1e004", "rax = set8 rax*16" },
	{ "shl $32,%rax", "48c1e020", "rax = number8 rax, 0" },
	{ "shl %cl,%eax", "d3e0", "rax = number4 rax, rcx" },
	{ "imul $0x38,4(%rsi),%rax", "486b460438", "t1 = load8 [rsi+0x4]; rax = set8 t1*56" },
	{ "imul %rsi,%rdi", "480faffe", "rdi = mul8 rdi, rsi" },
	{ "divq 8(%rdi)", "48f77708",
	  "t1 = load8 [rdi+0x8]; rax = number8 rax, t1; rdx = number8 rax, 0" },
	{ "sete 3(%rdi)", "0f944703", "t0 = number1 _, 0; store1 [rdi+0x3] = t0" },
	{ "popcnt %rdi,%rax", "f3480fb8c7", "rax = number8 rdi, 0" },
	{ "mulx (%rdi),%rax,%rbx", "c4e2fbf61f",
	  "t1 = load8 [rdi]; rbx = number8 t1, 0; clobber rax" },
};

static const struct lifted_case masks[] = {
	{ "andb $0xf7,5(%rdi)", "806705f7",
	  "t0 = load1 [rdi+0x5]; t0 = and1 t0, -0x9; store1 [rdi+0x5] = t0" },
	{ "and $-16,%rsp", "4883e4f0", "rsp = and8 rsp, -0x10" },
	{ "or $2,%ah", "80cc02", "rax = or8 rax, 0x200" },
	{ "and $0xfd,%ah", "80e4fd", "rax = and8 rax, -0x201" },
	{ "and $0xf0,%al", "24f0", "rax = and8 rax, -0x10" },
	{ "or $0x8000,%cx", "6681c90080", "rcx = or8 rcx, 0x8000" },
	{ "xor %al,%al", "30c0", "rax = and8 rax, -0x100" },
	{ "mov $0,%dil", "40b700", "rdi = and8 rdi, -0x100" },
	{ "not %eax", "f7d0", "rax = xor4 rax, -0x1" },
	{ "sar $3,%rdx", "48c1fa03", "rdx = shr8.signed rdx, 0x3" },
	{ "shr %eax", "d1e8", "rax = shr4 rax, 0x1" },
	{ "testb $4,1(%rdi)", "f6470104", "t0 = load1 [rdi+0x1]; t0 = and1 t0, 0x4; fuses" },
	{ "test %rax,%rax", "4885c0", "t0 = and8 rax, rax; fuses" },
	{ "cmpl $5,8(%rdi)", "837f0805", "t0 = load4 [rdi+0x8]; compare4 t0, 0x5; fuses" },
	{ "bt $33,%rax", "480fbae021", "t0 = and8 rax, 0x200000000" },
	{ "lock btrl $3,(%rdi)", "f00fba3703",
	  "t0 = load4.atomic [rdi]; t0 = and4 t0, -0x9; store4.atomic [rdi] = t0" },
	{ "lock bts %rsi,(%rdi)", "f0480fab37",
	  "t0 = load8.atomic [rdi]; t0 = number8 t0, rsi; store8.atomic [rdi] = t0" },
};

static const struct lifted_case exchanges[] = {
	{ "xchg %rax,8(%rdi)", "48874708",
	  "t0 = load8.atomic [rdi+0x8]; store8.atomic [rdi+0x8] = rax; rax = set8 t0" },
	{ "xchg %rax,%r8", "4990", "t0 = set8 r8; r8 = set8 rax; rax = set8 t0" },
	{ "lock xadd %eax,(%rdi)", "f00fc107",
	  "t0 = load4.atomic [rdi]; t1 = set4 t0+rax; store4.atomic [rdi] = t1; rax = set4 t0" },
	{ "lock cmpxchg %rdx,(%rdi)", "f0480fb117",
	  "t0 = load8.atomic [rdi]; store8.atomic [rdi] = rdx; rax = set8 t0" },
	{ "cmpxchg16b %gs:(%rsi)", "65480fc70e",
	  "load16 percpu:[rsi]; store16 percpu:[rsi] = _; clobber rax rdx" },
	{ "push %rbp", "55", "store8.implicit [rsp-0x8] = rbp; rsp = set8 rsp-0x8" },
	{ "push 8(%rdi)", "ff7708",
	  "t1 = load8 [rdi+0x8]; store8.implicit [rsp-0x8] = t1; rsp = set8 rsp-0x8" },
	{ "pop %r12", "415c", "r12 = load8.implicit [rsp]; rsp = set8 rsp+0x8" },
	{ "leave", "c9", "rsp = set8 rbp; rbp = load8.implicit [rsp]; rsp = set8 rsp+0x8" },
	{ "movsq", "48a5",
	  "t1 = load8 [rsi]; store8 [rdi] = t1; rsi = set8 rsi+0x8; rdi = set8 rdi+0x8" },
	{ "rep stosq", "f348ab",
	  "store8 [rdi] = rax; rdi = set8 rdi+rcx*8; rcx = set8 0; repeats" },
	{ "repnz scasb", "f2ae",
	  "t1 = load1 [rdi]; rcx = number8 rcx, 0; rdi = set8 rdi+rcx; repeats" },
};

static const struct lifted_case vectors[] = {
	{ "movups %xmm0,0x10(%rdi)", "0f114710", "store16.vector [rdi+0x10] = _" },
	{ "movhps 8(%rdi),%xmm0", "0f164708", "load8.vector [rdi+0x8]" },
	{ "addsd 8(%rdi),%xmm0", "f20f584708", "load8.float.vector [rdi+0x8]" },
	{ "cvtsi2sdl 4(%rdi),%xmm0", "f20f2a4704", "load4.vector [rdi+0x4]" },
	{ "cvttsd2si (%rdi),%rax", "f2480f2c07", "load8.float.vector [rdi]; rax = number8 _, 0" },
	{ "movq %xmm0,%rax", "66480f7ec0", "clobber rax" },
	{ "pextrd $1,%xmm0,4(%rdi)", "660f3a16470401", "store4.vector [rdi+0x4] = _" },
	{ "vpmovzxbd (%rdi),%ymm0", "c4e27d3107", "load8.vector [rdi]" },
	{ "vmovdqu64 %zmm16,0x80(%rdi)", "62e1fe487f4702", "store64.vector [rdi+0x80] = _" },
	{ "vaddpd 0x10(%rdi){1to8},%zmm0,%zmm0", "62f1fd58584702",
	  "load8.float.vector [rdi+0x10]" },
	{ "vgatherdps %ymm2,4(%rdi,%ymm4,4),%ymm0", "c4e26d9244a704",
	  "clobber t2; load4.vector [rdi+t2*4+0x4]" },
	{ "vfmaddsd 8(%rdi),%xmm1,%xmm2,%xmm3", "c4e3e96b5f0810", "load8.float.vector [rdi+0x8]" },
	{ "fstpt 0x10(%rsp)", "db7c2410", "store10.float.vector [rsp+0x10] = _" },
	{ "prefetcht0 0x40(%rdi)", "0f184f40", "load1.prefetch [rdi+0x40]" },
};

static const struct lifted_case control[] = {
	{ "jne .+0x20", "751e", "branch 0x1020" },
	{ "jmp .-0x10", "ebee", "jump 0xff0" },
	{ "call .+0x100", "e8fb000000", "call 0x1100" },
	{ "call *0x18(%rax)", "ff5018", "t1 = load8 [rax+0x18]; call t1" },
	{ "notrack jmp *%rax", "3effe0", "jump rax" },
	{ "jmp *0x2000(,%rax,8)", "ff24c500200000", "t1 = load8 [rax*8+0x2000]; jump t1" },
	{ "ret", "c3", "return" },
	{ "ud2", "0f0b", "trap" },
	{ "int3", "cc", "trap; nop" },
	{ "nopw 0(%rax,%rax,1)", "660f1f0400", "nop" },
	{ "endbr64", "f30f1efa", "" },
	{ "syscall", "0f05", "clobber rax rcx r11" },
	{ "sti", "fb", "unmasks-irq" },
	{ "popf", "9d", "t0 = load8.implicit [rsp]; rsp = set8 rsp+0x8; unmasks-irq" },
	{ "hlt", "f4", "halts" },
	{ "wrussq %rbx,(%rsi)", "66480f38f51e", "load1 [rsi]; clobber rax rdx rcx rbx; unlisted" },
};

static const struct lifted_case thunks[] = {
	{ "__x86_indirect_thunk_rax", "e8fb000000", "call rax" },
	{ "__x86_indirect_thunk_array", "e8fb000000", "call rax" },
	{ "__x86_indirect_its_thunk_r11", "2ee9fa000000", "jump r11" },
	{ "__llvm_retpoline_r11", "e8fb000000", "call r11" },
	{ "__x86_indirect_thunk_rip", "e8fb000000", "call 0x1100" },
	{ "__x86_return_thunk", "e9fb000000", "return" },
	{ "srso_alias_return_thunk", "e9fb000000", "return" },
	{ "__x86_return_thunk", "0f85fa000000", "branch 0x1100" },
	{ "set_return_thunk_mode", "e9fb000000", "jump 0x1100" },
	{ "__fentry__", "e8fb000000", "call 0x1100; serves-caller" },
	{ "mcount_total", "e8fb000000", "call 0x1100" },
	{ "__sw_hweight64", "e8fb000000", "rax = number8 _, 0; call 0x1100; serves-caller" },
	{ "__get_user_8", "e8fb000000",
	  "rax = number8 _, 0; clobber rdx; call 0x1100; serves-caller" },
};

/* What the assembler that the tests use may not know, and what is no instruction. */
static const struct lifted_case oddities[] = {
	{ "mov (%r16),%rax", "d5188b00", "clobber t2; rax = load8 [t2]" },
	{ "mov %rax,%r17", "d51889c1", "clobber t2; t2 = set8 rax" },
	{ "shlx %r17,0x8(%rdi),%rax", "62f2f500f74708", "t1 = load8 [rdi+0x8]; rax = number8 t1, 0" },
	{ "add %rax,0x8(%rdi),%rbx", "62f4e418014708",
	  "load1 [rdi+0x8]; clobber rax rdx rcx rbx; unlisted" },
	{ "push2 %rbx,%rbp", "62f45418fff3", "clobber rax rdx rcx rbx rsi rbp rsp; unlisted" },
	{ "vaddph 0x40(%rdi),%zmm0,%zmm0", "62f57c48584701",
	  "clobber t2; load1 [t2]; clobber rax rdx rcx; unlisted" },
	{ "movntsd %xmm0,8(%rdi)", "f20f2b4708", "store8.vector [rdi+0x8] = _" },
	{ "cut short", "488b87", NULL },
	{ "too long", "6666666666666666666666666666668b00", NULL },
};

LIFTED_TEST(EM_X86_64, moves)
LIFTED_TEST(EM_X86_64, arithmetic)
LIFTED_TEST(EM_X86_64, masks)
LIFTED_TEST(EM_X86_64, exchanges)
LIFTED_TEST(EM_X86_64, vectors)
LIFTED_TEST(EM_X86_64, control)
LIFTED_TEST(EM_X86_64, thunks)
LIFTED_TEST(EM_X86_64, oddities)

static int test__any_bytes(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return lifted__check_any_bytes(EM_X86_64) ? TEST_OK : TEST_FAIL;
}

static struct test_case cases[] = {
	TEST_CASE("moves", moves),
	TEST_CASE("arithmetic", arithmetic),
	TEST_CASE("masks", masks),
	TEST_CASE("exchanges and the stack", exchanges),
	TEST_CASE("vectors", vectors),
	TEST_CASE("control", control),
	TEST_CASE("calls to thunks", thunks),
	TEST_CASE("odd and invalid encodings", oddities),
	TEST_CASE("any bytes", any_bytes),
	{ .name = NULL }
};

TYPEFLOW_SUITE("x86-64 lifter", cases);
