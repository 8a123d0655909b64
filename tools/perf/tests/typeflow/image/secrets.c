// SPDX-License-Identifier: GPL-2.0
/* What a running kernel holds that no copy of it may.  Each secret has the bytes 5e c2 e7. */

struct clock { long ticks, laps; } imported_clock;
__attribute__((used)) static const char key[] = "\x5e\xc2\xe7";
long seed = 0xe7c25e;

asm(".text\n"
	"__cfi_imported_function:\n"
	"	.byte 0x5e, 0xc2, 0xe7, 0x90\n"
	".globl imported_function\n"
	"imported_function:\n"
	"	movabs $0xffff88e7c25e0000, %rax\n"	/* a table on the heap */
	"	mov $0x9ae7c25e, %r10d\n"		/* the hash for an indirect call */
	"	.byte 0xe8; .long 0x3ee7c25e\n"		/* a call into a module */
	"	and $0x7ff00000, %eax\n"
	"	add $0x12345, %rax\n"
	"	ret\n");
