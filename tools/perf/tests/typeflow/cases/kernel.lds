/* SPDX-License-Identifier: GPL-2.0 */
/* Lays kernel.c out as a vmlinux.  Before 6.15, x86-64's per-CPU data started at address 0. */
ENTRY(_text)

SECTIONS
{
	. = 0xffffffff81000000;
	.text : { _text = .; _stext = .; *(.text .text.*) _etext = .; }
	.altinstr_replacement : { *(.altinstr_replacement) }
	. = ALIGN(4096);
	.rodata : { *(.rodata .rodata.*) }
	__ex_table : { *(__ex_table) }
	__bug_table : { *(__bug_table) }
	__jump_table : { *(__jump_table) }
	.altinstructions : { *(.altinstructions) }
	. = ALIGN(4096);
	.data : { *(.data) *(.bss) }
	. = ALIGN(4096);
	__per_cpu_load = .;
	.data..percpu (DEFINED(zero_based) ? 0 : .) : AT(__per_cpu_load) {
		__per_cpu_start = .;
		*(.data..percpu..first)
		*(.data..percpu)
		__per_cpu_end = .;
	}
}
