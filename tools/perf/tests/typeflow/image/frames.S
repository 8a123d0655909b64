/* SPDX-License-Identifier: GPL-2.0 */
/* Each kind of rule for the CFA.  The nops make the offsets easy to count. */
	.cfi_sections SECTION
	.text
	.globl	framed
	.type	framed, @function
framed:
	.cfi_startproc
	nop
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	nop
	.cfi_def_cfa_register %rbp
	.fill	300, 1, 0x90
	.cfi_remember_state
	.cfi_def_cfa %rsp, 8
	nop
	.cfi_restore_state
	nop
	.cfi_escape 0x0f, 2, 0x76, 0x78		/* an expression: rbp - 8 */
	nop
	.cfi_escape 0x12, 7, 0x7d		/* rsp + -3 * -8 */
	nop
	.cfi_endproc
	nop
	.size	framed, . - framed

	.globl	vast
	.type	vast, @function
vast:
	.cfi_startproc
	nop
	.cfi_escape 0x0e, 0x90, 0x80, 0x80, 0x80, 0x10	/* an offset of 4 GiB + 16 */
	nop
	.cfi_def_cfa_offset 24
	nop
	.cfi_endproc
	.size	vast, . - vast
