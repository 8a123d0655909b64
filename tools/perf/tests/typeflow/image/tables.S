/* SPDX-License-Identifier: GPL-2.0 */
/* An x86-64 kernel's side tables: those of today or, with -DOLD, those of 5.15. */

.macro alternative site, length, replacement
	.pushsection .altinstr_replacement, "ax"
1:	\replacement
2:	.popsection
	.pushsection .altinstructions, "a"
	.long	\site - ., 1b - .
#ifdef OLD
	.short	7
#else
	.long	7
#endif
	.byte	\length, 2b - 1b
	.popsection
.endm

.macro bug site, flags
	.pushsection __bug_table, "aw"
	.long	\site - ., text - .
#ifndef OLD
	.long	text - .
#endif
	.short	101, \flags
	.popsection
.endm

.macro entry table, fields:vararg
	.pushsection \table, "a"
	\fields
	.popsection
.endm

	.text
	.globl	_start
_start:
key:		.byte	0x66, 0x90
		entry	__jump_table, .long key - ., out - ., 0, 0
faults:		mov	(%rdi), %rax
		entry	__ex_table, .long faults - ., out - ., 1
warns:		ud2
		bug	warns, 0x901
dies:		ud2
		bug	dies, 0
static_call:	call	halt
		entry	.static_call_sites, .long static_call - ., 0
barrier:	.fill	3, 1, 0x90
		alternative barrier, 3, lfence
same_access:	prefetcht0 (%rdi)
		alternative same_access, 3, "prefetchw (%rdi)"
same_address:	mov	(%rdi), %rax
		mov	%rax, (%rdi)
		alternative same_address, 6, "incq (%rdi)"
other_access:	mov	(%rdi), %rax
		alternative other_access, 3, "mov (%rsi), %rax"
feature:	.fill	5, 1, 0x90
		alternative feature, 5, "jmp out"
unmasks:	call	*operations(%rip)
		alternative unmasks, 6, sti
halts:		call	*operations + 8(%rip)
#ifdef OLD
		entry	.parainstructions, .quad halts, 0x601
#else
		alternative halts, 6, "call out"
#endif
out:		ret
halt:		sti
		hlt
		ret

	.section .rodata
text:	.string	"tables.S"
__start_ro_after_init:
	.quad	0
__end_ro_after_init:

	.data
operations:
	.quad	out, halt, 8

	.section .data..percpu, "aw"
	.quad	0
counter:
	.quad	0
